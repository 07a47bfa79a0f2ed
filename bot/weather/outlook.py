"""The next 24 hours' rain, judged from similar past days. The benchmark measures this."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine import Pack
from engine.cases import encode
from engine.spec import Value


@dataclass(frozen=True)
class Outlook:
    similar: int  # days
    rainy: int  # of them
    usual_rain: str | None  # the commonest outcome on the rainy ones
    level: str  # the likely outcome

    @property
    def chance(self) -> float:
        return self.rainy / self.similar


def outlook(pack: Pack, answers: Mapping[str, Value]) -> Outlook:
    """Refines the retrieval one known feature at a time, in the pack's order."""
    spec, belief = pack.spec, pack.prior
    numbers = {key: number for number, key in enumerate(spec.features)}
    for key in spec.reasoning.order:
        if not np.isnan(value := encode(spec.features[key], answers.get(key))):
            belief = belief.after(numbers[key], value)
    rows = [row for row, _ in belief.nearest(spec.reasoning.neighbours)]
    dry, *wet = np.bincount(pack.cases.outcomes[rows], minlength=len(spec.outcomes)).tolist()
    no_rain, *levels = spec.outcomes
    usual = levels[wet.index(max(wet))] if any(wet) else None
    return Outlook(len(rows), sum(wet), usual, usual if usual and sum(wet) >= dry else no_rain)
