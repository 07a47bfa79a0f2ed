"""Retrieve on one feature, and add the next while the answer is not good enough.

After Lu et al. (2015). Distance is weighted Euclidean and an interval counts as its midpoint,
so the crisp and the interval algorithm are the same code.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

import numpy as np

from engine.retrieve.nearest import Nearest
from engine.retrieve.similarity import Floats
from engine.retrieve.space import asking_order, query_of
from engine.spec import Value


class CoarseToFine(Nearest):
    """In a consultation each question is one refinement, and the threshold ends them."""

    @property
    def order(self) -> list[int]:
        numbers = {key: number for number, key in enumerate(self.space.spec.features)}
        return [numbers[key] for key in asking_order(self.space.spec)]

    def gains(self, features: Sequence[int]) -> Floats:
        order = self.order
        gains = np.zeros(len(features))
        if len(features):
            gains[np.argmin([order.index(feature) for feature in features])] = 1
        return gains

    def stages(self, answers: Mapping[str, Value]) -> Iterator[Self]:
        """The belief after each known answer in turn, coarsest first."""
        query = query_of(self.space.spec, answers)
        for feature in self.order:
            if feature in query:
                self = self.after(feature, query[feature])
                yield self

    def _say(self, distances: Floats) -> Floats:
        """Equal, so that shares are frequencies: "of 60 similar cases, 20 had this outcome"."""
        return np.ones(len(distances))
