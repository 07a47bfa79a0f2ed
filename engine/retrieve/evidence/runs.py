"""Arithmetic on runs that lie end to end, such as the cases of one outcome after another."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Places = NDArray[np.intp]


def starts_of(lengths: Places) -> Places:
    """
    >>> starts_of(np.array([2, 3, 1])).tolist()
    [0, 2, 5]
    """
    return np.cumulative_sum(lengths, include_initial=True)[:-1]


def places_within(lengths: Places) -> Places:
    """
    >>> places_within(np.array([2, 3, 1])).tolist()
    [0, 1, 0, 1, 2, 0]
    """
    return np.arange(int(lengths.sum())) - starts_of(lengths).repeat(lengths)
