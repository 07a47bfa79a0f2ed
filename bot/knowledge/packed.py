"""Many cases in little space, in a form that outlasts edits to their pack."""

import zlib
from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.cases import ORIGINS, CaseBase
from engine.spec import Spec


class PackedColumn(Struct, frozen=True):
    numbers: bytes  # compressed float32: places in `keys`, numbers, or low ends then high ends
    keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, numbers: NDArray[np.number], keys: Iterable[str] = ()) -> "PackedColumn":
        return cls(zlib.compress(numbers.astype("<f4").tobytes(), 1), tuple(keys))

    def unpack(self, keys: Iterable[str] = ()) -> NDArray[np.float32]:
        """The numbers, or the places in today's `keys`; NaN for a key that is gone."""
        numbers = np.frombuffer(zlib.decompress(self.numbers), "<f4")
        if not self.keys:
            return numbers
        today = {key: place for place, key in enumerate(keys)}
        places = np.array([*(today.get(key, np.nan) for key in self.keys), np.nan], np.float32)
        return np.asarray(places[np.nan_to_num(numbers, nan=-1).astype(np.int32)])

    def tally(self, weights: NDArray[np.float32]) -> list[tuple[str | float, float]]:
        """The weight of the cases with each key in use. All numbers count together, as 0."""
        numbers = self.unpack(self.keys)[: len(weights)]
        known = ~np.isnan(numbers)
        places = numbers[known].astype(np.intp) if self.keys else np.zeros(known.sum(), np.intp)
        totals = np.bincount(places, weights[known]).tolist()
        return [(self.keys[n] if self.keys else 0, sum_) for n, sum_ in enumerate(totals) if sum_]


class PackedCases(Struct, frozen=True):
    answers: dict[str, PackedColumn]
    outcomes: PackedColumn
    origins: PackedColumn
    weights: PackedColumn

    @classmethod
    def of(cls, spec: Spec, cases: CaseBase) -> "PackedCases":
        return cls(
            {
                key: PackedColumn.of(cases.spans.get(place, cases.values[place]), feature.options)
                for place, (key, feature) in enumerate(spec.features.items())
            },
            PackedColumn.of(cases.outcomes, spec.outcomes),
            PackedColumn.of(cases.origins, ORIGINS),
            PackedColumn.of(cases.weights),
        )

    def unpack(self, spec: Spec) -> CaseBase:
        """The cases whose outcomes the spec still has, with the answers that still fit it."""
        outcomes = self.outcomes.unpack(spec.outcomes)
        kept = ~np.isnan(outcomes)
        values = np.full((len(spec.features), kept.sum()), np.nan, np.float32)
        spans = {}
        for place, (key, feature) in enumerate(spec.features.items()):
            if (column := self.answers.get(key)) and feature.numeric == (not column.keys):
                ends = column.unpack(feature.options).reshape(-1, len(kept))[:, kept]
                values[place] = ends.mean(0, np.float64)
                if len(ends) == 2:
                    spans[place] = ends
        return CaseBase(
            values,
            outcomes[kept].astype(np.int32),
            self.origins.unpack(ORIGINS)[kept].astype(np.int8),
            self.weights.unpack()[kept],
            spans,
        )
