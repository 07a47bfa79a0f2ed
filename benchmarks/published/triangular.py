"""Zhai et al., Sensors 19, 4605 (2019): Tables 3 and 4."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.published import Row, rice_cases
from engine.retrieve.nearest import Nearest
from engine.retrieve.similarity import TRIANGULAR, Floats, Measure, Triangles
from engine.retrieve.space import Space
from engine.spec import Method

NEW_CASES = (1, 2, 3, 4, 5, 151, 152, 153, 154, 155)
SIMILARITIES = (88.66, 91.82, 91.43, 89.92, 93.68, 89.97, 88.73, 89.72, 91.40, 94.01)
RETRIEVED: dict[Method, tuple[int, ...]] = {
    "triangular": (148, 412, 378, 387, 38, 611, 700, 918, 580, 672),
    "euclidean": (148, 412, 378, 387, 38, 983, 700, 918, 568, 672),
    "cosine": (237, 89, 253, 106, 183, 849, 732, 755, 772, 421),
}
Ranked = dict[int, list[tuple[int, float]]]


def rows(data: Path) -> Iterator[Row]:
    ranked = {method: _rank(data, method) for method in RETRIEVED}
    best = {new: 100 * past[0][1] for new, past in ranked["triangular"].items()}
    gaps = [abs(best[new] - theirs) for new, theirs in zip(NEW_CASES, SIMILARITIES, strict=True)]
    spread = f"{min(best.values()):.2f}%, {max(best.values()):.2f}%"
    yield "Table 3: the same past case", "10", _same(ranked["triangular"], "triangular")
    yield "Table 3: similarity within 0.1 points", "10", f"{sum(gap < 0.1 for gap in gaps)} of 10"
    yield f"Mean similarity of {len(best)} retrievals", "91.99%", f"{fmean(best.values()):.2f}%"
    yield "Lowest and highest similarity", "79.20%, 99.67%", spread
    printed = _rank(data, "triangular", replace(TRIANGULAR, distance=_as_printed))
    mean = fmean(past[0][1] for past in printed.values())
    yield "Equation 12 as printed: Table 3; mean", "", f"{_same(printed, 'triangular')}; {mean:.2%}"
    yield "Table 4, Euclidean: the same past case", "10", _same(ranked["euclidean"], "euclidean")
    yield "Table 4, cosine: the same past case", "10", _same(ranked["cosine"], "cosine")
    yield (
        "Table 4, cosine: theirs is our least similar case",
        "",
        _same(ranked["cosine"], "cosine", place=-1),
    )


def _as_printed(sides: Triangles) -> Floats:
    """Equation 12, which squares the bracket that the authors' results use once."""
    bracket = np.sqrt(sides.apart) + np.abs(np.sqrt(sides.query) - np.sqrt(sides.case))
    return np.asarray(bracket * TRIANGULAR.distance(sides))


def _same(ranked: Ranked, method: Method, place: int = 0) -> str:
    pairs = zip(NEW_CASES, RETRIEVED[method], strict=True)
    return f"{sum(ranked[new][place][0] == past for new, past in pairs)} of 10"


def _rank(data: Path, method: Method, measure: Measure | None = None) -> Ranked:
    """For each new case, the past cases' ids and similarities, nearest first."""
    pack = rice_cases.pack_of(rice_cases.read(data, "triangular-past"), method)
    ids = [int(key) for key in pack.spec.outcomes]
    space = Space.of(pack.spec, pack.cases)
    prior = Nearest(replace(space, measure=measure or space.measure), {})
    return {
        int(record["Case ID"]): [
            (ids[row], similarity)
            for row, similarity in prior.given(rice_cases.query(pack, record)).nearest(len(ids))
        ]
        for record in rice_cases.read(data, "triangular-new")
    }
