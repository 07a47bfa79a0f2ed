"""Past cases, one at a time and as arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.errors import InputError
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
    # For each feature that holds an interval: 2 × case, the low ends and the high ends.
    spans: Mapping[int, NDArray[np.float32]] = field(default_factory=dict)

    @classmethod
    def of(cls, spec: Spec, cases: Iterable[Case]) -> "CaseBase":
        rows = list(cases)
        numbers = {key: number for number, key in enumerate(spec.outcomes)}
        if strange := next((case.outcome for case in rows if case.outcome not in numbers), None):
            raise InputError(f"{spec.name} has no outcome {strange!r}: add it before its cases.")
        values = np.empty((len(spec.features), len(rows)), np.float32)
        spans = {}
        for number, (key, feature) in enumerate(spec.features.items()):
            cells = [case.answers.get(key) for case in rows]
            values[number] = [encode(feature, cell) for cell in cells]
            for row, cell in enumerate(cells):
                if isinstance(cell, tuple):
                    if number not in spans:
                        spans[number] = values[[number, number]]
                    spans[number][:, row] = cell
        return cls(
            values,
            np.array([numbers[case.outcome] for case in rows], np.int32),
            np.array([ORIGINS.index(case.origin) for case in rows], np.int8),
            np.array([case.weight for case in rows], np.float32),
            spans,
        )

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "CaseBase":
        return CaseBase(
            self.values[:, rows],
            self.outcomes[rows],
            self.origins[rows],
            self.weights[rows],
            {feature: ends[:, rows] for feature, ends in self.spans.items()},
        )

    def __add__(self, other: "CaseBase") -> "CaseBase":
        return CaseBase(
            np.hstack([self.values, other.values]),
            np.hstack([self.outcomes, other.outcomes]),
            np.hstack([self.origins, other.origins]),
            np.hstack([self.weights, other.weights]),
            {at: np.hstack([self.ends(at), other.ends(at)]) for at in {*self.spans, *other.spans}},
        )

    def ends(self, feature: int) -> NDArray[np.float32]:
        """Every case's low end and high end, which are equal for a plain value."""
        return self.spans.get(feature, np.broadcast_to(self.values[feature], (2, len(self))))

    def having(self, origin: Origin) -> NDArray[np.bool_]:
        return np.equal(self.origins, ORIGINS.index(origin))


def encode(feature: Feature, value: Value) -> float:
    """A value as the case base holds it. An option that the feature lacks is blank."""
    if isinstance(value, str):
        return list(feature.options).index(value) if value in feature.options else np.nan
    if isinstance(value, tuple):
        return sum(value) / 2
    return np.nan if value is None else value


def decode(feature: Feature, number: float, high: float | None = None) -> Value:
    """The value behind a number of the case base, or the interval from `number` to `high`."""
    if not feature.numeric:
        return list(feature.options)[int(number)]
    if high is None or high == number:
        return _as_written(number)
    return _as_written(number), _as_written(high)


def _as_written(number: float) -> float:
    """The shortest decimal with this single-precision value.

    >>> _as_written(38.599998474121094)
    38.6
    """
    return float(str(np.float32(number)))
