"""A pack's cases, scaled so that features in different units can be compared."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.cases import CaseBase, encode
from engine.retrieve import similarity
from engine.retrieve.similarity import Axis, Floats, Measure, Rows, Triangles
from engine.spec import Feature, Method, Spec, Value

Query = Mapping[int, float]
"""Encoded answers, by feature number."""

MEASURES: dict[Method, Measure] = {
    "manhattan": similarity.MANHATTAN,
    "cosine": similarity.COSINE,
    "triangular": similarity.TRIANGULAR,
    "associated": similarity.TRIANGULAR,
}


def asking_order(spec: Spec) -> list[str]:
    """The filters, then the pack's `order`, then the other features as written."""
    return list(dict.fromkeys([*spec.reasoning.filters, *spec.reasoning.order, *spec.features]))


def query_of(spec: Spec, answers: Mapping[str, Value]) -> dict[int, float]:
    encoded = (encode(feature, answers.get(key)) for key, feature in spec.features.items())
    return {number: value for number, value in enumerate(encoded) if not np.isnan(value)}


@dataclass(frozen=True)
class Scale:
    low: float = 0.0  # becomes 0
    span: float = 1.0  # becomes 1

    def apply(self, value: float) -> float:
        # Cases are held in single precision: round alike, or an equal value is not quite equal.
        return (float(np.float32(value)) - self.low) / self.span


@dataclass(frozen=True, eq=False)
class Space:
    spec: Spec
    cases: CaseBase
    axes: tuple[Axis, ...]  # a filter has no weight: it selects cases and is not compared
    scales: tuple[Scale, ...]
    filters: frozenset[int]
    measure: Measure

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> "Space":
        axes, scales, filters = [], [], set()
        for number, (key, feature) in enumerate(spec.features.items()):
            column = cases.values[number].astype(float)
            if feature.usual is not None:
                silent = ~np.isin(cases.outcomes, cases.outcomes[~np.isnan(column)])
                column[silent] = encode(feature, feature.usual)
            if key in spec.reasoning.filters:
                filters.add(number)
            weight = 0 if number in filters or np.isnan(column).all() else feature.weight
            scale = _scale(feature, column, spec.reasoning.method)
            category = feature.kind in ("yes-no", "category")
            axes.append(Axis((column - scale.low) / scale.span, weight, category))
            scales.append(scale)
        measure = MEASURES.get(spec.reasoning.method, similarity.EUCLIDEAN)
        return cls(spec, cases, tuple(axes), tuple(scales), frozenset(filters), measure)

    def query_like(self, row: int) -> dict[int, float]:
        """A case's own values, as a query."""
        cells = enumerate(self.cases.values[:, row].tolist())
        return {at: cell for at, cell in cells if not np.isnan(cell)}

    def admitted(self, query: Query) -> Rows:
        """The cases that match every answered filter. A blank matches nothing."""
        matching = np.ones(len(self.cases), bool)
        for number in self.filters.intersection(query):
            matching &= self.axes[number].values == self.scales[number].apply(query[number])
        return np.flatnonzero(matching)

    def answered(self, query: Query) -> float:
        """The weight of the features on which the query is compared."""
        return sum(self.axes[number].weight for number in query)

    def distances(self, query: Query, rows: Rows) -> Floats:
        values = (scale.apply(query.get(at, np.nan)) for at, scale in enumerate(self.scales))
        return self.measure.distance(Triangles.between(zip(self.axes, values, strict=True), rows))

    def similarities(self, query: Query, rows: Rows) -> Floats:
        return self.measure.similarity(self.distances(query, rows), self.answered(query))


def _scale(feature: Feature, column: Floats, method: Method) -> Scale:
    if feature.kind == "ordered":
        return Scale(0, max(len(feature.options) - 1, 1))
    known = column[~np.isnan(column)]
    if not feature.numeric or not len(known):
        return Scale()
    # Coarse to fine reads long series of readings, whose range one freak would stretch.
    span = 4 * known.std() if method == "coarse-to-fine" else np.ptp(known)
    return Scale(float(known.min()), float(span) or 1)
