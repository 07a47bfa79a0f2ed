"""Where the outcomes stand, once failed treatments and advisers' rulings are counted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DOUBT = 0.05  # what is left of an outcome's chance after its treatment failed
ADVISERS_SAY = 0.97


class Standing(NamedTuple):
    shares: NDArray[np.float64]  # by outcome, if the problem is a known one
    unfamiliar: float  # the chance that it is not

    @property
    def leader(self) -> int:
        return int(self.shares.argmax())

    def doubting(self, outcomes: Sequence[int]) -> "Standing":
        """These fall behind the best of the rest, and the chance of "something else" rises."""
        shares = self.shares + 1e-60
        rival = np.delete(shares, outcomes).max(initial=0) or 1
        shares[outcomes] = np.minimum(DOUBT * shares[outcomes], rival / 2)
        familiar = (1 - self.unfamiliar) * float(shares.sum())
        return Standing(shares / shares.sum(), self.unfamiliar / (self.unfamiliar + familiar))

    def advised(self, outcome: int) -> "Standing":
        shares = (1 - ADVISERS_SAY) * self.shares
        shares[outcome] += ADVISERS_SAY
        return Standing(shares, (1 - ADVISERS_SAY) * self.unfamiliar)
