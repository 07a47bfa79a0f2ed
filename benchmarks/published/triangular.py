"""Zhai et al., Sensors 19, 4605 (2019): Tables 3 and 4."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.published import Row, rice_cases
from engine.nearest import Nearest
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

    def same(method: Method, place: int = 0) -> str:
        pairs = zip(NEW_CASES, RETRIEVED[method], strict=True)
        return f"{sum(ranked[method][new][place][0] == past for new, past in pairs)} of 10"

    best = {new: 100 * past[0][1] for new, past in ranked["triangular"].items()}
    gaps = [abs(best[new] - theirs) for new, theirs in zip(NEW_CASES, SIMILARITIES, strict=True)]
    spread = f"{min(best.values()):.2f}%, {max(best.values()):.2f}%"
    yield "Table 3: the same past case", "10", same("triangular")
    yield "Table 3: similarity within 0.1 points", "10", f"{sum(gap < 0.1 for gap in gaps)} of 10"
    yield f"Mean similarity of {len(best)} retrievals", "91.99%", f"{fmean(best.values()):.2f}%"
    yield "Lowest and highest similarity", "79.20%, 99.67%", spread
    yield "Table 4, Euclidean: the same past case", "10", same("euclidean")
    yield "Table 4, cosine: the same past case", "10", same("cosine")
    yield "Table 4, cosine: theirs is our least similar case", "", same("cosine", place=-1)


def _rank(data: Path, method: Method) -> Ranked:
    """For each new case, the past cases' ids and similarities, nearest first."""
    pack = rice_cases.pack_of(rice_cases.read(data, "triangular-past"), method)
    ids = [int(key) for key in pack.spec.outcomes]
    prior = Nearest.of(pack.spec, pack.cases)
    return {
        int(record["Case ID"]): [
            (ids[row], similarity)
            for row, similarity in prior.given(rice_cases.query(pack, record)).nearest(len(ids))
        ]
        for record in rice_cases.read(data, "triangular-new")
    }
