"""Suggestions that are close to a wish and unlike each other, by bounded greedy selection."""

from collections.abc import Iterable, Mapping

import numpy as np

from engine.errors import InputError
from engine.pack import Pack
from engine.retrieve.nearest import Nearest
from engine.retrieve.space import Space, query_of
from engine.spec import Value

BOUND = 3  # choose among this many times as many outcomes as are wanted


def suggest(
    pack: Pack,
    answers: Mapping[str, Value],
    *,
    like: str | None = None,
    exclude: Iterable[str] = (),
    count: int = 5,
) -> list[str]:
    """Up to `count` outcomes. `like` wishes for that outcome's values, and keeps the filters."""
    spec, prior = pack.spec, Nearest.of(pack.spec, pack.cases)
    keys = list(spec.outcomes)
    outcomes = [keys[number] for number in pack.cases.outcomes]
    # Someone who is not vegetarian may still be offered vegetables.
    waived = {key for key in spec.reasoning.filters if answers.get(key) == "no"}
    query = query_of(spec, {key: value for key, value in answers.items() if key not in waived})
    if like is not None:
        if like not in outcomes:
            raise InputError(f"No case has the outcome {like!r}: name one of the pack's outcomes.")
        filters, own = prior.space.filters, prior.space.query_like(outcomes.index(like))
        query = {at: query[at] for at in query.keys() & filters}
        query |= {at: own[at] for at in own.keys() - filters}

    seen = {like, *exclude}
    candidates: dict[int, float] = {}
    for row, similarity in prior.given(query).nearest(len(pack.cases)):
        if outcomes[row] not in seen and len(candidates) < BOUND * count:
            seen.add(outcomes[row])
            candidates[row] = similarity
    return [outcomes[row] for row in _pick(prior.space, candidates, count)]


def _pick(space: Space, candidates: dict[int, float], count: int) -> list[int]:
    """Each pick has the best mix of similarity and mean difference from the picks before it."""
    diversity = space.spec.reasoning.diversity
    rows, similarities = np.array(list(candidates)), np.array(list(candidates.values()))
    differences = np.zeros(len(rows))
    picked: list[int] = []
    while len(picked) < min(count, len(rows)):
        quality = (1 - diversity) * similarities + diversity * differences / max(len(picked), 1)
        quality[picked] = -np.inf
        picked.append(int(quality.argmax()))
        differences += 1 - space.similarities(space.query_like(rows[picked[-1]]), rows)
    return [int(rows[place]) for place in picked]
