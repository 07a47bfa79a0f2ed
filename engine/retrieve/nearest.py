"""Retrieval by an exact scan: the nearest cases vote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.cases import CaseBase
from engine.retrieve.belief import Belief, best_rows
from engine.retrieve.similarity import Floats, Rows
from engine.retrieve.space import Query, Space
from engine.spec import Spec

CONTENDERS = 8  # questions are chosen to separate this many times the cases that vote
NUMBER_BINS = 4


@dataclass(frozen=True, eq=False)
class Nearest(Belief):
    space: Space
    query: Query

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> Self:
        return cls(Space.of(spec, cases), {})

    def after(self, feature: int, value: float) -> Self:
        return self.given({feature: value})

    def given(self, query: Query) -> Self:
        return replace(self, query={**self.query, **query})

    @cached_property
    def retrieved(self) -> tuple[Rows, Floats]:
        """The rows that pass the filters, in rising order, and their distances."""
        rows = self.space.admitted(self.query)
        return rows, self.space.distances(self.query, rows)

    @cached_property
    def shares(self) -> Floats:
        rows, votes = self._votes(self.space.spec.reasoning.neighbours)
        outcomes = self.space.cases.outcomes[rows]
        return np.bincount(outcomes, votes, len(self.space.spec.outcomes)).astype(float)

    @property
    def unfamiliar(self) -> float:
        limit = self.space.spec.reasoning.similar_below
        return float(self.retrieved[1].min(initial=np.inf) >= (np.inf if limit is None else limit))

    def nearest(self, count: int) -> list[tuple[int, float]]:
        rows, distances = self.retrieved
        best = best_rows(-distances, count)
        similarities = self.space.measure.similarity(
            distances[best], self.space.answered(self.query)
        )
        return list(zip(rows[best].tolist(), similarities.tolist(), strict=True))

    def gains(self, features: Sequence[int]) -> Floats:
        rows, votes = self._votes(CONTENDERS * self.space.spec.reasoning.neighbours)
        return np.array([self._gain(feature, rows, votes) for feature in features])

    def _gain(self, feature: int, rows: Rows, votes: Floats) -> float:
        outcomes = len(self.space.spec.outcomes)
        if feature in self.space.filters:
            return float(np.log2(outcomes)) + 1  # more than any other answer can tell: ask it first
        axis = self.space.axes[feature]
        known = ~np.isnan(axis.values[rows])
        rows, votes = rows[known], votes[known]
        if not axis.weight or not votes.any():
            return 0.0
        values, levels = np.unique(axis.values[rows], return_inverse=True)
        if not axis.category and len(values) > NUMBER_BINS:
            levels = levels * NUMBER_BINS // len(values)
        joint = np.zeros((outcomes, levels.max() + 1))
        np.add.at(joint, (self.space.cases.outcomes[rows], levels), votes / votes.sum())
        return max(_bits(joint.sum(0)) + _bits(joint.sum(1)) - _bits(joint), 0) * float(votes.sum())

    def _votes(self, seats: int) -> tuple[Rows, Floats]:
        """The nearest rows and their votes, which sum to 1. Tied cases share the last seats."""
        rows, distances = self.retrieved
        if not len(rows):
            rows, distances = np.arange(len(self.space.cases)), np.zeros(len(self.space.cases))
        edge = distances[best_rows(-distances, seats)[-1]]
        tied = np.isclose(distances, edge, rtol=1e-6, atol=0)
        inside = (distances < edge) & ~tied
        voting = inside | tied
        votes = np.where(tied[voting], min((seats - inside.sum()) / tied.sum(), 1), 1)
        votes = votes * self.space.cases.weights[rows[voting]]
        votes *= self._say(distances[voting] / (edge or 1))
        return rows[voting], votes / votes.sum()

    def _say(self, distances: Floats) -> Floats:
        """A voter's say, by its distance from 0 to 1: an exact match outvotes ten at the edge."""
        return 1 / (distances + 0.1)


def _bits(shares: Floats) -> float:
    present = shares[shares > 0]
    return float(-(present * np.log2(present)).sum())
