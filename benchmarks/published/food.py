"""Bounded greedy against the plain top five, on the food pack. Its note publishes no figures."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from msgspec import structs

from benchmarks.published import Row
from engine import Pack, load_pack
from engine.retrieve.diversity import suggest
from engine.retrieve.space import Space, query_of
from engine.spec import Value

FOLDER = Path(__file__).parents[2] / "packs" / "food"
TASTES = ("salty", "sweet", "sour", "spicy", "bitter")


def rows() -> Iterator[Row]:
    pack = load_pack(FOLDER)
    for size, name in ((1, "One taste"), (2, "Two tastes")):
        wishes: list[dict[str, Value]] = [
            {taste: 5 if taste in chosen else 1 for taste in TASTES}
            for chosen in combinations(TASTES, size)
        ]
        plain = np.mean([_scores(pack, wish, 0) for wish in wishes], axis=0)
        greedy = np.mean([_scores(pack, wish, 0.3) for wish in wishes], axis=0)
        for what, before, after in zip(("similarity", "diversity"), plain, greedy, strict=True):
            measured = f"{before:.3f} to {after:.3f} ({after / before - 1:+.1%})"
            yield f"{name}, {len(wishes)} wishes: {what}, top five to greedy", "", measured


def _scores(pack: Pack, wish: dict[str, Value], diversity: float) -> tuple[float, float]:
    """The five dishes' mean similarity to the wish, and their mean difference from each other."""
    reasoning = structs.replace(pack.spec.reasoning, diversity=diversity)
    dishes = suggest(Pack(structs.replace(pack.spec, reasoning=reasoning), pack.cases), wish)
    rows = np.array([row for row in range(len(pack.cases)) if pack.case(row).outcome in dishes])
    space = Space.of(pack.spec, pack.cases)
    between = [space.similarities(space.query_like(row), rows) for row in rows]
    return (
        fmean(space.similarities(query_of(pack.spec, wish), rows)),
        fmean(1 - between[one][other] for one, other in combinations(range(len(rows)), 2)),
    )
