"""Adds cases to a case base. One that repeats another adds weight, and no row."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.cases import CaseBase
from engine.reuse.agreement import spreads
from engine.spec import Spec

NEAR = 0.05  # numbers this many standard deviations apart


def merged(spec: Spec, known: CaseBase, new: CaseBase) -> tuple[CaseBase, NDArray[np.intp]]:
    """All the cases, with the new ones last, and the rows that are new or heavier."""
    related = np.flatnonzero(np.isin(known.origins, new.origins))
    related = related[np.isin(known.outcomes[related], new.outcomes)]
    pool = known[related] + new
    twins = _twins(spec, pool, len(related), NEAR * spreads(spec, known))
    weights = pool.weights * (twins == np.arange(len(pool)))
    repeats = np.flatnonzero(twins != np.arange(len(pool)))
    np.add.at(weights, twins[repeats], pool.weights[repeats])
    fresh = np.unique(twins[twins >= len(related)])
    cases = known + replace(pool[fresh], weights=weights[fresh])
    cases.weights[related] = weights[: len(related)]
    heavier = related[weights[: len(related)] != known.weights[related]]
    return cases, np.append(heavier, np.arange(len(known), len(cases)))


def _twins(
    spec: Spec, pool: CaseBase, first_new: int, tolerances: NDArray[np.float64]
) -> NDArray[np.intp]:
    """For each new case, the earlier one that it repeats; for all the rest, themselves."""
    numeric = np.array([feature.numeric for feature in spec.features.values()])
    blank = np.isnan(pool.values)
    options = np.where(blank, -1, np.where(numeric[:, None], 0, pool.values))
    exact = np.column_stack([options.T, pool.outcomes, pool.origins]).astype(np.int32)
    ends = [end for at in np.flatnonzero(numeric) for end in pool.ends(int(at))]
    numbers = np.nan_to_num(np.reshape(ends, (len(ends), len(pool))).T)
    limits = tolerances[numeric].repeat(2)
    twins = np.arange(len(pool))
    alike = defaultdict[bytes, list[int]](list)
    for row, key in enumerate(exact):
        earlier = alike[key.tobytes()]
        if row >= first_new and earlier:
            near = (np.abs(numbers[earlier] - numbers[row]) <= limits).all(1)
            if near.any():
                twins[row] = earlier[near.argmax()]
                continue
        earlier.append(row)
    return twins
