"""Zhai et al., Sensors 19, 5118 (2019): their six rules, our search, and a plain scan.

A visit is one similarity between the query and a case. Each query's similarities are worked out
beforehand, and a search reads them through a function, one visit a call.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.published import Row, rice_cases
from engine.retrieve.associated import VISITS, Associated
from engine.retrieve.links import Links
from engine.retrieve.nearest import Nearest
from engine.retrieve.space import Query

ROUNDS = 100
EVERY = 10  # start from every tenth case; the paper starts from all 500
MORE_VISITS = 120
Similarity = Callable[[int], float]
Search = Callable[[Similarity, int], dict[int, float]]
Threes = Sequence[Sequence[int]]


def rows(data: Path) -> Iterator[Row]:
    past = rice_cases.read(data, "associated-past")
    pack = rice_cases.pack_of(past, "associated")
    prior = Associated.of(pack.spec, pack.cases)
    queries = [rice_cases.query(pack, new) for new in rice_cases.read(data, "associated-new")]
    everyone = np.arange(len(past))
    table = [prior.space.similarities(query, everyone).tolist() for query in queries]

    printed = _printed(past, "similar"), _printed(past, "dissimilar")
    three = Links.of(prior.space, similar=3)
    ours = three.similar.rows.tolist(), three.dissimilar.rows.tolist()
    agreeing = [
        link in own
        for theirs, recomputed in zip(printed, ours, strict=True)
        for links, own in zip(theirs, recomputed, strict=True)
        for link in links
    ]
    yield "The authors' links that we also make", "", f"{fmean(agreeing):.1%}"
    for name, links in (("the authors' links", printed), ("recomputed links", ours)):
        found, visits = _trial(table, partial(six_rules, *links))
        yield f"Six rules, {name}: best case found", "96.99%", f"{np.mean(found < np.inf):.2%}"
        yield f"Six rules, {name}: mean visits", "168.6", f"{visits:.1f}"
        yield f"Six rules, {name}: found within {VISITS}", "", f"{np.mean(found <= VISITS):.2%}"

    found, _ = _trial(table, lambda near, start: prior.links.search(near, [start], MORE_VISITS))
    for limit in (MORE_VISITS, VISITS, VISITS // 2):
        what = f"Ours: best case found within {limit} visits"
        yield what, "", f"{np.mean(found <= limit):.2%} of {len(found):,} runs"
    exact = Nearest(prior.space, {})
    same = sum(prior.given(query).nearest(1) == exact.given(query).nearest(1) for query in queries)
    yield "Ours, from a consultation's own starts: best case found", "", f"{same} of {len(queries)}"
    yield "Time a query: following links", "", _timed(prior, queries)
    yield "Time a query: exact scan", "", _timed(exact, queries)


def six_rules(
    similar: Threes, dissimilar: Threes, similarity: Similarity, start: int
) -> dict[int, float]:
    """Section 4.2. A round compares three linked cases; it returns every case compared."""
    visited = {start: similarity(start)}

    def ways_on(compared: Sequence[int]) -> list[Sequence[int]]:
        """Rules 1 to 5: the links to follow after a round, with the first choice last."""
        rising = sorted(compared, key=visited.__getitem__)
        alike = sum(visited[row] > 0.5 for row in rising)
        if visited[rising[-1]] > 0.75 or 2 * alike > len(rising):
            return [similar[row] for row in rising]
        return [dissimilar[row] for row in reversed(rising)]

    choices = ways_on([start])
    for _ in range(ROUNDS):
        while choices and all(row in visited for row in choices[-1]):
            choices.pop()  # rule 6: nothing new this way, so go back to the next best
        if not choices:
            break
        compared = choices.pop()
        visited |= {row: similarity(row) for row in compared if row not in visited}
        choices += ways_on(compared)
    return visited


def _printed(past: list[rice_cases.Record], kind: str) -> list[list[int]]:
    """The links in the authors' file, as rows, without ids that name no case."""
    rows = {record["Case ID"]: row for row, record in enumerate(past)}
    ids = ([record[f"{place} {kind}"] for place in ("1st", "2nd", "3rd")] for record in past)
    return [[rows[link] for link in links if link in rows] for links in ids]


def _trial(table: list[list[float]], search: Search) -> tuple[np.ndarray, float]:
    """For each run, the visit that reached the best case (or infinity); and the mean visits."""
    found, visits = [], []
    for number, similarities in enumerate(table):
        best = int(np.argmax(similarities))
        for start in range(number % EVERY, len(similarities), EVERY):
            calls: list[int] = []
            search(partial(_visit, similarities, calls), start)
            found.append(calls.index(best) + 1 if best in calls else np.inf)
            visits.append(len(calls))
    return np.array(found), fmean(visits)


def _visit(similarities: list[float], calls: list[int], row: int) -> float:
    calls.append(row)
    return similarities[row]


def _timed(prior: Nearest, queries: list[Query]) -> str:
    began = time.process_time()
    for query in queries:
        prior.given(query).nearest(1)
    return f"{1000 * (time.process_time() - began) / len(queries):.1f} ms"
