"""Prints the milliseconds that CBRkit takes to retrieve five cases. Run by `benchmarks.speed`.

This is the fastest use of its retriever that we found: one numpy call scores all the cases.
"""

import sys
from collections.abc import Sequence
from statistics import median
from timeit import repeat

import cbrkit
import numpy as np

count, features = map(int, sys.argv[1:])
vectors = np.random.default_rng(0).standard_normal((count + 1, features), np.float32)
query, matrix = vectors[0], vectors[1:]


def similarities(batches: Sequence[tuple[object, object]]) -> list[float]:
    return list((1 / (1 + np.linalg.norm(matrix - query, axis=1))).tolist())


cases = dict(enumerate(matrix))
retriever = cbrkit.retrieval.dropout(cbrkit.retrieval.build(similarities), limit=5)
times = repeat(lambda: cbrkit.retrieval.apply_query(cases, query, retriever), number=1, repeat=25)
print(1000 * median(times))
