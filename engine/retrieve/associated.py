"""Retrieval that follows links between cases and visits only a few, after Zhai et al. (2019)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.cases import CaseBase
from engine.retrieve.links import Links
from engine.retrieve.nearest import Nearest
from engine.retrieve.similarity import Floats, Rows
from engine.retrieve.space import Space
from engine.spec import Spec

VISITS = 84
CASES = 500  # beyond this many, visits grow with the square root of the cases
VISITS_A_START = 12


@dataclass(frozen=True, eq=False)
class Associated(Nearest):
    links: Links

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> Self:
        space = Space.of(spec, cases)
        return cls(space, {}, Links.of(space))

    def retaining(self, spec: Spec, cases: CaseBase, rows: Rows) -> "Associated | None":
        space = Space.of(spec, cases)
        if space.scales != self.space.scales:
            return None  # a value beyond the known range changes every similarity
        return Associated(space, {}, self.links.extended(space))

    @cached_property
    def retrieved(self) -> tuple[Rows, Floats]:
        space, rows = self.space, self.space.admitted(self.query)
        if len(rows) <= VISITS or not self._guided:
            return rows, space.distances(self.query, rows)
        visits = round(VISITS * max(len(rows) / CASES, 1) ** 0.5)
        spread = rows[:: len(rows) * VISITS_A_START // visits]
        starts = np.union1d(np.intersect1d(self.links.islands, rows), spread).tolist()
        visited = self.links.search(self._similarity, starts, visits)
        # A case with a blank filter is linked to cases of every kind.
        found = np.intersect1d(rows, list(visited))
        return found, space.distances(self.query, found)

    @property
    def _guided(self) -> bool:
        """Links join cases that are alike in everything, so they guide only a full query."""
        compared = (number for number, axis in enumerate(self.space.axes) if axis.weight)
        return self.space.filters.union(compared) <= self.query.keys()

    def _similarity(self, row: int) -> float:
        return float(self.space.similarities(self.query, np.array([row]))[0])
