"""Past cases, one at a time and as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.spec import Feature, Spec, Value

Origin = Literal["observed", "literature", "adviser"]
ORIGINS: tuple[Origin, ...] = get_args(Origin)


class Case(Struct, frozen=True):
    answers: dict[str, Value]
    outcome: str
    origin: Origin = "observed"
    weight: float = 1.0


@dataclass(frozen=True)
class CaseBase:
    """Cases as columns. Features, options and outcomes are numbered in the spec's order."""

    values: NDArray[np.float32]  # feature × case: option number, number or midpoint; NaN is blank
    outcomes: NDArray[np.int32]
    origins: NDArray[np.int8]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, spec: Spec, cases: Iterable[Case]) -> "CaseBase":
        rows = list(cases)
        numbers = {key: number for number, key in enumerate(spec.outcomes)}
        values = [
            [encode(feature, case.answers.get(key)) for case in rows]
            for key, feature in spec.features.items()
        ]
        return cls(
            np.array(values, np.float32),
            np.array([numbers[case.outcome] for case in rows], np.int32),
            np.array([ORIGINS.index(case.origin) for case in rows], np.int8),
            np.array([case.weight for case in rows], np.float32),
        )

    def __len__(self) -> int:
        return len(self.outcomes)


def encode(feature: Feature, value: Value) -> float:
    """A value as the case base holds it."""
    if isinstance(value, str):
        return list(feature.options).index(value) if value in feature.options else np.nan
    if isinstance(value, tuple):
        return sum(value) / 2
    return np.nan if value is None else value


def decode(feature: Feature, number: float) -> Value:
    return float(f"{number:.7g}") if feature.numeric else list(feature.options)[int(number)]
