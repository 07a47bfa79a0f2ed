"""The next 24 hours' rain, judged from similar past days. The benchmark measures this."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine import Pack
from engine.retrieve.space import query_of
from engine.spec import Value

WARN_FROM = 1 / 3  # chance of rain: being caught out is taken to cost twice a false alarm


@dataclass(frozen=True)
class Outlook:
    similar: int  # days
    rainy: int  # of them
    usual_rain: str | None  # the commonest outcome on the rainy ones
    level: str  # the outcome to be ready for

    @property
    def chance(self) -> float:
        return self.rainy / self.similar


def outlook(pack: Pack, answers: Mapping[str, Value]) -> Outlook:
    """Refines the retrieval by each known feature in turn. The first outcome is no rain."""
    spec, belief = pack.spec, pack.prior
    for feature, value in query_of(spec, answers).items():
        belief = belief.after(feature, value)
    rows = [row for row, _ in belief.nearest(spec.reasoning.neighbours)]
    _, *wet = np.bincount(pack.cases.outcomes[rows], minlength=len(spec.outcomes)).tolist()
    no_rain, *levels = spec.outcomes
    usual = levels[wet.index(max(wet))] if any(wet) else None
    level = usual if usual and sum(wet) / len(rows) >= WARN_FROM else no_rain
    return Outlook(len(rows), sum(wet), usual, level)
