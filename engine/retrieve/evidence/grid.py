"""Every level of every feature side by side: one column for each answer a farmer can give."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.cases import CaseBase, encode
from engine.retrieve.evidence.ruler import Ruler
from engine.retrieve.evidence.runs import Floats, Places, starts_of
from engine.spec import Spec

CAUTION = (0.5, 3.0)  # imaginary cases of no particular outcome in a profile: one for two real
UNSEEN = 0.2  # how many outcomes' worth of room to leave for an answer that no case has shown
PRESUMED = 8.0  # a feature's `usual` option counts as this many cases


@dataclass(frozen=True, eq=False)
class Grid:
    rulers: tuple[Ruler, ...]
    mistakes: float  # the share of answers taken to be wrong

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> "Grid":
        rulers = (Ruler.of(feature, at, cases) for at, feature in enumerate(spec.features.values()))
        return cls(tuple(rulers), spec.reasoning.mistakes)

    @cached_property
    def levels(self) -> Places:
        return np.array([ruler.levels for ruler in self.rulers], np.intp)

    @cached_property
    def starts(self) -> Places:
        """Each feature's first column."""
        return starts_of(self.levels)

    @cached_property
    def features(self) -> Places:
        """Each column's feature."""
        return np.arange(len(self.rulers)).repeat(self.levels)

    def columns(self, feature: int) -> slice:
        return slice(self.starts[feature], self.starts[feature] + self.levels[feature])

    def profiles(self, tally: Floats) -> tuple[Floats, Floats]:
        """From outcome × column counts: what each outcome usually shows, and what any might."""
        tally = tally + self._presumed * (self._totals(tally) == 0)
        totals = self._totals(tally)
        background = (tally / (totals + 1)).sum(0) + UNSEEN
        background /= self._totals(background)
        caution = np.clip(totals / 2, *CAUTION)
        return (tally + caution * background) / (totals + caution), background

    def reported(self, true: Floats, columns: slice = slice(None)) -> Floats:
        """The chance of hearing each answer, from the chance that it is the true one."""
        return true * (1 - self.mistakes - self._slips[columns]) + self._slips[columns]

    def _totals(self, tally: Floats) -> Floats:
        return np.add.reduceat(tally, self.starts, axis=-1)[..., self.features]

    @cached_property
    def _slips(self) -> Floats:
        """The chance of each answer when it is not the true one."""
        return (self.mistakes / (self.levels - 1)).astype(np.float32)[self.features]

    @cached_property
    def _presumed(self) -> Floats:
        presumed = np.zeros(len(self.features), np.float32)
        for start, ruler in zip(self.starts, self.rulers, strict=True):
            if ruler.feature.usual in ruler.feature.options:
                presumed[start + int(encode(ruler.feature, ruler.feature.usual))] = PRESUMED
        return presumed
