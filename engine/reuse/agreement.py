"""Compares answers with cases sign by sign, as a person would."""

from collections.abc import Mapping
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.cases import CaseBase, encode
from engine.spec import Spec, Value

SAME_SIGN = 0.25  # numbers this many standard deviations apart
SAMPLE = 4096


class Agreement(NamedTuple):
    agreed: NDArray[np.intp]  # by case: how many of its signs the farmer gave too
    unknown: NDArray[np.intp]  # how many the farmer could not tell
    contradicted: NDArray[np.bool_]
    given: int  # how many signs the farmer gave in all

    @classmethod
    def of(
        cls, spec: Spec, cases: CaseBase, answers: Mapping[str, Value], spreads: NDArray[np.float64]
    ) -> "Agreement":
        agreed, unknown = np.zeros((2, len(cases)), np.intp)
        contradicted = np.zeros(len(cases), bool)
        given = 0
        for number, (key, feature) in enumerate(spec.features.items()):
            if key not in answers:
                continue
            answer, values = answers[key], cases.values[number]
            recorded = ~np.isnan(values)
            if isnan(value := encode(feature, answer)):
                unknown += recorded
                continue
            reach = (answer[1] - answer[0]) / 2 if isinstance(answer, tuple) else 0
            if number in cases.spans:
                reach = np.maximum(reach, cases.spans[number][1] - values)
            same = np.abs(values - np.float32(value)) <= reach + SAME_SIGN * spreads[number]
            agreed += same
            contradicted |= recorded & ~same
            given += 1
        return cls(agreed, unknown, contradicted, given)


def spreads(spec: Spec, cases: CaseBase) -> NDArray[np.float64]:
    """Each number's standard deviation, and 0 for options.

    Advisers' cases are left out, so that it makes no difference how many were retained before.
    """
    sample = cases[:SAMPLE]
    usable = ~np.isnan(sample.values) & ~sample.having("adviser")
    columns = zip(spec.features.values(), sample.values, usable, strict=True)
    return np.array(
        [row[kept].std(dtype=float) if f.numeric and kept.any() else 0 for f, row, kept in columns]
    )
