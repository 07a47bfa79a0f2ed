"""Distances between a query and many cases, all on values scaled to 0-1.

Each measure reads the triangle formed by the origin, the query and a case. Its squared sides
are sums over features, so categories, weights and blanks are handled once for all four.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InputError

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
MID_RANGE = 0.5


@dataclass(frozen=True)
class Axis:
    """One feature of every case. NaN is blank."""

    values: Floats
    weight: float = 1.0
    category: bool = False

    def terms(self, value: float, rows: Rows) -> Floats:
        """The squared value, the squared gap and the gap to `value`, with a column a row."""
        cells = self.values[rows]
        terms = self._terms(value, cells)
        if (blank := np.isnan(cells)).any():
            # A blank is as far away as the average case: neither a match nor a mismatch.
            recorded = self.values[~np.isnan(self.values)]
            terms[:, blank] = self._terms(value, recorded).mean(1, keepdims=True)
        return terms

    def square(self, values: Floats | float) -> Floats:
        # Each option has a direction of its own, so any two lie 1 apart and equally far from zero.
        return np.full(np.shape(values), 0.5) if self.category else np.square(values)

    def _terms(self, value: float, cells: Floats) -> Floats:
        gaps = cells != value if self.category else np.abs(cells - value)
        return np.array([self.square(cells), gaps * gaps, gaps])


@dataclass(frozen=True)
class Triangles:
    """Weighted sums over the compared features, with one entry a case."""

    query: float  # ‖a‖²
    case: Floats  # ‖b‖²
    apart: Floats  # ‖a − b‖²
    gaps: Floats  # Σ |aᵢ − bᵢ|
    weight: float
    features: int

    @classmethod
    def between(cls, query: Iterable[tuple[Axis, float]], rows: Rows) -> "Triangles":
        """The query has a value on every axis, NaN where it is unanswered."""
        sums = np.zeros((3, len(rows)))
        square = weight = unanswered = 0.0
        features = 0
        for axis, value in query:
            if np.isnan(value):
                unanswered += axis.weight
            elif axis.weight:
                sums += axis.weight * axis.terms(value, rows)
                square += axis.weight * float(axis.square(value))
                weight += axis.weight
                features += 1
        # Both sides sit at mid-range on what is unanswered. Leaving it out would put a partial
        # query near the origin, where angles mean nothing.
        padding = unanswered * MID_RANGE**2
        return cls(square + padding, sums[0] + padding, sums[1], sums[2], weight, features)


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
    axes = [Axis(column, weight=float(not np.isnan(column).all())) for column in matrix.T]
    sides = Triangles.between(zip(axes, vector, strict=True), np.arange(len(matrix)))
    return TRIANGULAR.similarity(TRIANGULAR.distance(sides), sides.weight)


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
