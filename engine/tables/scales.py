"""Finds the order in a column's values, where they have one."""

import re
from itertools import pairwise

from engine.tables.cells import quantity, readings

# Words that share a step are separated by "/".
_SCALES = (
    "none/no/nil/absent trace very_low low/slight/mild/light medium/mid/moderate/normal/average "
    "high/severe/heavy very_high/very_severe/extreme",
    "none tiny/very_small small medium/normal large/big very_large/huge",
    "none few some/several many most all",
    "never rarely sometimes often usually always",
    "very_poor/very_bad poor/bad fair/average good very_good excellent",
    "very_cold cold cool mild/normal warm hot very_hot",
    "very_dry dry normal moist/damp wet very_wet/flooded",
    "early mid/middle late",
    "short medium long/tall",
    "tidak_ada rendah/ringan/kecil sedang tinggi/berat/parah/besar",
    "नहीं/नही बहुत_कम कम/हल्का/थोड़ा मध्यम/सामान्य अधिक/ज्यादा/ज़्यादा/गंभीर बहुत_अधिक/बहुत_ज्यादा",
)
_RANGE = re.compile(
    r"(?P<under><=?|≤|lt-|under|below|less than|up to)?(?P<over>>=?|≥|gt-|over|above|more than)?"
    r" ?(?P<number>.+?) ?(?P<more>\+|or more|more)?"
)
MOST_RANGES = 12


def in_order(levels: list[str]) -> list[str] | None:
    """Folded values from least to most, if they are words of one scale or ranges that follow on.

    >>> in_order(["high", "none", "low"]), in_order(["5+", "<2", "2-4"]), in_order(["red", "low"])
    (['none', 'low', 'high'], ['<2', '2-4', '5+'], None)
    """
    for scale in _SCALES:
        steps = {word: n for n, step in enumerate(scale.split()) for word in step.split("/")}
        found = {steps.get(re.sub("[ -]", "_", level), -1): level for level in levels}
        if -1 not in found and len(found) == len(levels):
            return [found[step] for step in sorted(found)]
    return _ranges_in_order(levels) if len(levels) <= MOST_RANGES else None


def _ranges_in_order(levels: list[str]) -> list[str] | None:
    spans, units = {}, set()
    for level in levels:
        match = _RANGE.fullmatch(level)
        cell = quantity(match["number"]) if match else None
        if not match or not cell or not all(map(readings, cell[:2])):
            return None
        low, high = (next(iter(readings(end).values())) for end in cell[:2])
        spans[level] = (
            float("-inf") if match["under"] else low,
            float("inf") if match["over"] or match["more"] else high,
        )
        units.add(cell.unit)
    order = sorted(levels, key=spans.__getitem__)
    apart = all(spans[one][1] <= spans[other][0] for one, other in pairwise(order))
    ranged = any(low < high for low, high in spans.values())
    return order if apart and ranged and len(units - {""}) <= 1 else None
