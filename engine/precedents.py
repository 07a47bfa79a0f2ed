"""An adviser's word on a set of signs outranks the statistics when those signs come again.

One short case among hundreds hardly moves the evidence, so a correction would not stick. Nor may
it simply weigh more, which would bend diagnoses that have little to do with it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import compress
from math import isnan

import numpy as np
from numpy.typing import NDArray

from engine.agenda import Agenda
from engine.cases import CaseBase, encode
from engine.repeats import spreads
from engine.spec import Spec, Value

Shares = NDArray[np.float64]

SAME_SIGN = 0.25  # numbers this many standard deviations apart
ENOUGH_TO_ASK = 1 / 3  # of a precedent's signs, before the rest are asked for
ENOUGH_TO_APPLY = 0.75
SAME_PICTURE = 0.5


@dataclass(frozen=True, eq=False)
class Precedents:
    spec: Spec
    cases: CaseBase
    rows: NDArray[np.intp]  # in the pack
    signs: NDArray[np.intp]  # how many each has
    tolerances: NDArray[np.float64]

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> "Precedents | None":
        rows = np.flatnonzero(cases.having("adviser") & (cases.weights > 0))
        if not len(rows):
            return None
        advised = cases[rows]
        signs = (~np.isnan(advised.values)).sum(0)
        return cls(spec, advised, rows, signs, SAME_SIGN * spreads(spec, cases))

    def compared(self, answers: Mapping[str, Value]) -> "Comparison":
        agreed = np.zeros(len(self.cases), np.intp)
        missed = np.zeros(len(self.cases), np.intp)
        contradicted = self.signs == 0
        given = 0
        for number, (key, feature) in enumerate(self.spec.features.items()):
            if key not in answers:
                continue
            answer, values = answers[key], self.cases.values[number]
            recorded = ~np.isnan(values)
            if isnan(value := encode(feature, answer)):
                missed += recorded
                continue
            reach = (answer[1] - answer[0]) / 2 if isinstance(answer, tuple) else 0
            reach = np.maximum(reach, self.cases.ends(number)[1] - values)
            same = np.abs(values - np.float32(value)) <= reach + self.tolerances[number]
            agreed += same
            contradicted |= recorded & ~same
            given += 1
        possible = ~contradicted & (self.signs - missed >= ENOUGH_TO_APPLY * self.signs)
        return Comparison(self, answers, agreed * possible, given)


@dataclass(frozen=True, eq=False)
class Comparison:
    precedents: Precedents
    answers: Mapping[str, Value]
    agreed: NDArray[np.intp]  # the signs shared with each precedent; 0 if it cannot apply
    given: int  # the signs that the farmer gave

    def to_check(self, leader: int, agenda: Agenda) -> list[str]:
        """What is left to ask of the closest precedent that would overrule the leading outcome."""
        cases, signs = self.precedents.cases, self.precedents.signs
        progress = self.agreed / np.maximum(signs, 1)
        hopeful = np.flatnonzero((progress >= ENOUGH_TO_ASK) & (cases.outcomes != leader))
        for row in hopeful[(-progress[hopeful]).argsort(kind="stable")]:
            recorded = compress(agenda.features, ~np.isnan(cases.values[:, row]))
            if questions := agenda.towards(recorded, self.answers):
                return questions
        return []

    def ruling(self, shares: Shares, shares_of: Callable[[int], Shares]) -> int | None:
        """The outcome that advisers gave for these signs, unless the farmer has real news.

        The precedents with most signs in common vote by weight, and a tie goes to the latest.
        """
        cases, signs, rows = self.precedents.cases, self.precedents.signs, self.precedents.rows
        repeated = (self.agreed > 0) & (self.agreed >= ENOUGH_TO_APPLY * signs)
        if not repeated.any():
            return None
        most = self.agreed[repeated].max()
        voters = np.flatnonzero(repeated & (self.agreed == most))[::-1]
        votes = np.bincount(cases.outcomes[voters], cases.weights[voters])
        winner = voters[votes[cases.outcomes[voters]].argmax()]
        # Many further signs are news only if they point elsewhere than the precedent's own did.
        if 2 * most <= self.given:
            if np.minimum(shares, shares_of(int(rows[winner]))).sum() < SAME_PICTURE:
                return None
        return int(cases.outcomes[winner])
