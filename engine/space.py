"""A pack's cases, scaled so that features in different units can be compared."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cases import CaseBase, encode
from engine.similarity import COSINE, EUCLIDEAN, MANHATTAN, TRIANGULAR, Floats, Measure, Triangles
from engine.spec import Feature, Method, Spec, Value

Query = Mapping[int, float]
"""Encoded answers, by feature number."""
Rows = NDArray[np.intp]

MEASURES: dict[Method, Measure] = {
    "manhattan": MANHATTAN,
    "cosine": COSINE,
    "triangular": TRIANGULAR,
    "associated": TRIANGULAR,
}


def query_of(spec: Spec, answers: Mapping[str, Value]) -> dict[int, float]:
    encoded = (encode(feature, answers.get(key)) for key, feature in spec.features.items())
    return {number: value for number, value in enumerate(encoded) if not np.isnan(value)}


@dataclass(frozen=True, eq=False)
class Space:
    spec: Spec
    cases: CaseBase
    values: Floats  # feature × case, scaled; a category keeps its option numbers
    lows: Floats
    ranges: Floats
    categories: tuple[bool, ...]
    filters: frozenset[int]
    weights: Floats  # zero for a filter, which selects cases and is not compared
    measure: Measure

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> "Space":
        features = spec.features.values()
        values = cases.values.astype(float)
        columns = zip(features, values, strict=True)
        lows, ranges = np.array([_scale(*pair, spec.reasoning.method) for pair in columns]).T
        for feature, column in zip(features, values, strict=True):
            if feature.usual is not None:
                silent = ~np.isin(cases.outcomes, cases.outcomes[~np.isnan(column)])
                column[silent] = encode(feature, feature.usual)
        filtering = np.array([key in spec.reasoning.filters for key in spec.features])
        return cls(
            spec,
            cases,
            (values - lows[:, None]) / ranges[:, None],
            lows,
            ranges,
            tuple(feature.kind in ("yes-no", "category") for feature in features),
            frozenset(np.flatnonzero(filtering).tolist()),
            np.where(filtering, 0.0, [feature.weight for feature in features]),
            MEASURES.get(spec.reasoning.method, EUCLIDEAN),
        )

    def query_like(self, row: int) -> dict[int, float]:
        """A case's own compared values, as a query."""
        cells = enumerate(self.cases.values[:, row].tolist())
        return {at: cell for at, cell in cells if at not in self.filters and not np.isnan(cell)}

    def admitted(self, query: Query) -> Rows:
        """The cases that match every answered filter. A blank matches nothing."""
        matching = np.ones(len(self.cases), bool)
        for number in self.filters.intersection(query):
            matching &= self.cases.values[number] == np.float32(query[number])
        return np.flatnonzero(matching)

    def extend(self, sides: Triangles, feature: int, value: float, rows: Rows | slice) -> Triangles:
        # Cases are held in single precision: round alike, or an equal value is not quite equal.
        scaled = (float(np.float32(value)) - self.lows[feature]) / self.ranges[feature]
        add = sides.with_category if self.categories[feature] else sides.with_number
        return add(scaled, self.values[feature, rows], self.weights[feature])

    def distances(self, sides: Triangles) -> Floats:
        return self.measure.distance(sides.padded(max(self.weights.sum() - sides.weight, 0)))

    def similarities(self, query: Query, rows: Rows) -> Floats:
        sides = Triangles.empty(len(rows))
        for feature, value in query.items():
            sides = self.extend(sides, feature, value, rows)
        return self.measure.similarity(self.distances(sides), sides.weight)


def _scale(feature: Feature, column: Floats, method: Method) -> tuple[float, float]:
    """The value that becomes 0, and the difference that becomes 1."""
    if feature.kind == "ordered":
        return 0, max(len(feature.options) - 1, 1)
    known = column[~np.isnan(column)]
    if not feature.numeric or not len(known):
        return 0, 1
    if method == "coarse-to-fine":
        # It reads long records of measurements, whose range one freak reading would stretch.
        return known.min(), 4 * known.std() or 1
    return known.min(), np.ptp(known) or 1
