"""A topic's knowledge: its spec and its cases."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import structs

from engine.belief import Belief
from engine.cases import ORIGINS, Case, CaseBase, decode
from engine.methods import first_belief
from engine.spec import Outcome, Spec


@dataclass(frozen=True, eq=False)
class Pack:
    spec: Spec
    cases: CaseBase
    folder: Path | None = None

    @cached_property
    def prior(self) -> Belief:
        """What the pack's method believes before any answer."""
        return first_belief(self.spec, self.cases)

    def case(self, row: int) -> Case:
        cells = zip(self.spec.features.items(), self.cases.values[:, row].tolist(), strict=True)
        return Case(
            {key: decode(feature, cell) for (key, feature), cell in cells if not np.isnan(cell)},
            list(self.spec.outcomes)[self.cases.outcomes[row]],
            ORIGINS[self.cases.origins[row]],
            float(self.cases.weights[row]),
        )

    def retain(self, cases: Iterable[Case]) -> "Pack":
        """This pack with more cases."""
        known = map(self.case, range(len(self.cases)))
        return replace(self, cases=CaseBase.of(self.spec, [*known, *cases]))

    def revise(self, key: str, outcome: Outcome) -> "Pack":
        """This pack with a new outcome, or new advice for a known one."""
        outcomes = {**self.spec.outcomes, key: outcome}
        return replace(self, spec=structs.replace(self.spec, outcomes=outcomes))
