"""Distances between a query and many cases, all on values scaled to 0-1.

Each measure reads the triangle formed by the origin, the query and a case. Its squared sides
are sums over features, so one more answer costs one pass over the cases.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InputError

Floats = NDArray[np.float64]
MID_RANGE = 0.5


@dataclass(frozen=True)
class Triangles:
    """Weighted sums over the compared features, with one entry a case."""

    query: float  # ‖a‖²
    case: Floats  # ‖b‖²
    apart: Floats  # ‖a − b‖²
    gaps: Floats  # Σ |aᵢ − bᵢ|
    weight: float = 0.0
    features: int = 0

    @classmethod
    def empty(cls, count: int) -> "Triangles":
        return cls(0.0, np.zeros(count), np.zeros(count), np.zeros(count))

    def with_number(self, value: float, column: Floats, weight: float = 1.0) -> "Triangles":
        return self._with(value**2, column**2, np.abs(column - value), weight)

    def with_category(self, value: float, column: Floats, weight: float = 1.0) -> "Triangles":
        # Each option has an axis of its own, so any two lie 1 apart and equally far from zero.
        differs = np.where(np.isnan(column), np.nan, column != value)
        return self._with(0.5, np.full(len(column), 0.5), differs, weight)

    def padded(self, unanswered: float) -> "Triangles":
        """With both sides at mid-range on this weight of unanswered features.

        Leaving them out would put a partial query near the origin, where angles mean nothing.
        """
        extra = unanswered * MID_RANGE**2
        return replace(self, query=self.query + extra, case=self.case + extra)

    def _with(self, query: float, case: Floats, gaps: Floats, weight: float) -> "Triangles":
        if not weight or np.isnan(gaps).all():
            return self
        return Triangles(
            self.query + weight * query,
            self.case + weight * _blanks_as_average(case),
            self.apart + weight * _blanks_as_average(gaps**2),
            self.gaps + weight * _blanks_as_average(gaps),
            self.weight + weight,
            self.features + 1,
        )


@dataclass(frozen=True)
class Measure:
    distance: Callable[[Triangles], Floats]
    similarity: Callable[[Floats, float], Floats]  # of distances and the compared weight; 0-1


def triangular_similarity(query: ArrayLike, cases: ArrayLike) -> Floats:
    """One similarity a row of `cases`, after Zhai et al. (2019). NaN is unknown.

    >>> triangular_similarity([0.2, 0.9], [[0.2, 0.9], [0.9, 0.2], [0, 0]]).round(2).tolist()
    [1.0, 0.84, 0.4]
    """
    vector, matrix = np.asarray(query, float), np.atleast_2d(np.asarray(cases, float))
    if not matrix.size:
        return np.empty(0)
    if vector.ndim != 1 or matrix.shape[1:] != vector.shape:
        raise InputError(
            f"A query of shape {vector.shape} does not fit cases of shape {matrix.shape}: "
            "give one vector, and a matrix with a row a case."
        )
    triangles = Triangles.empty(len(matrix))
    for value, column in zip(vector, matrix.T, strict=True):
        triangles = triangles.with_number(value, column)
    distances = _triangular(triangles.padded(len(vector) - triangles.features))
    return TRIANGULAR.similarity(distances, triangles.weight)


def _blanks_as_average(terms: Floats) -> Floats:
    """A blank is as far from the query as the average case: neither a match nor a mismatch."""
    blank = np.isnan(terms)
    return np.where(blank, terms[~blank].mean(), terms) if blank.any() else terms


def _cosines(sides: Triangles) -> Floats:
    """NaN where there is no angle: a zero vector, or a single feature."""
    lengths = np.sqrt(sides.query * sides.case)
    dot = (sides.query + sides.case - sides.apart) / 2
    has_angle = (lengths > 0) & (sides.features > 1)
    return np.where(has_angle, dot / np.where(has_angle, lengths, 1), np.nan).clip(-1, 1)


def _cosine(sides: Triangles) -> Floats:
    cosines = _cosines(sides)
    gap = np.sqrt(sides.apart / (sides.weight or 1))
    # The trace of the gap ranks cases that point the same way.
    return np.where(np.isnan(cosines), gap, 1 - cosines + 1e-9 * gap)


def _triangular(sides: Triangles) -> Floats:
    query, case, apart = np.sqrt(sides.query), np.sqrt(sides.case), np.sqrt(sides.apart)
    sine_squared = 1 - _cosines(sides).clip(0) ** 2  # past a right angle, stay at the widest
    # The paper prints the first bracket squared, but its results come from this form.
    published = (apart + np.abs(query - case)) * (sine_squared + 0.001) * query * case / 4
    return np.where(np.isnan(published), apart, published)


def _share_left(distances: Floats, greatest: float) -> Floats:
    return (1 - distances / (greatest or 1)).clip(0)


EUCLIDEAN = Measure(lambda sides: np.sqrt(sides.apart), lambda d, w: _share_left(d, w**0.5))
MANHATTAN = Measure(lambda sides: sides.gaps, _share_left)
COSINE = Measure(_cosine, lambda distances, _: _share_left(distances, 1))
TRIANGULAR = Measure(_triangular, lambda distances, _: np.exp(-distances))
