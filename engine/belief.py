"""What every reasoning method offers a consultation."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Belief(Protocol):
    """A method's view of the cases after some answers. Features and values are encoded."""

    def after(self, feature: int, value: float) -> "Belief":
        """The belief with one more answer. This one is unchanged."""

    @property
    def shares(self) -> NDArray[np.float64]:
        """Each outcome's confidence, if the problem is a known one. Sums to 1."""

    @property
    def unfamiliar(self) -> float:
        """The chance that the problem is none of the outcomes."""

    def nearest(self, count: int) -> list[tuple[int, float]]:
        """The most similar cases as (row, similarity from 0 to 1). Ties go to the lower row."""

    def gains(self, features: Sequence[int]) -> NDArray[np.float64]:
        """How much asking each feature is expected to tell, in bits."""
