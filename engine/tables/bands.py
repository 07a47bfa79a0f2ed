"""Buttons and limits for a number feature, from the numbers that its cases hold."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.spec import Band, Span

BANDS = 4


def bands_for(values: NDArray[np.float64], unit: str) -> tuple[Band, ...]:
    """Round bands that each hold about as many cases.

    >>> [band.label for band in bands_for(np.linspace(18.2, 33.7, 50), "°C")]
    ['18–22 °C', '22–26 °C', '26–30 °C', '30–34 °C']
    """
    distinct = np.unique(values)
    if len(distinct) <= BANDS + 1:
        return tuple(_band(value, value, unit) for value in distinct.tolist())
    if np.mean(values == distinct[0]) > 0.5:  # such as no rain, on most days
        commonest = _band(distinct[0], distinct[0], unit)
        return (commonest, *_even_bands(values[values > distinct[0]], unit))
    return _even_bands(values, unit)


def _even_bands(values: NDArray[np.float64], unit: str) -> tuple[Band, ...]:
    shares = np.linspace(0, 1, BANDS + 1)
    cuts = np.quantile(values, shares, method="nearest")
    if len(set(cuts)) <= BANDS:
        cuts = np.quantile(np.unique(values), shares, method="nearest")
    digits = -math.floor(math.log10(np.diff(cuts).min()))
    inner = (round(cut, digits) for cut in cuts[1:-1].tolist())
    edges = {_round_down(cuts[0], digits), *inner, -_round_down(-cuts[-1], digits)}
    return tuple(_band(low, high, unit) for low, high in pairwise(sorted(edges)))


def possible_for(low: float, high: float, counted: bool) -> Span:
    """Limits wide enough for any true answer, which still catch a slip of the finger.

    >>> possible_for(1, 12, counted=True), possible_for(1.5, 12, counted=False)
    ((0.0, 200.0), (-10.0, 200.0))
    >>> possible_for(38.7, 41.2, counted=False)
    (10.0, 70.0)
    """
    spread = high - low
    if 3 * spread < low:  # narrow and far from zero, as a body's temperature is
        return _one_digit(low / 2), -_one_digit(-1.5 * high)
    reach = -_one_digit(-10 * max(-low, high))
    if low >= 0 and counted:
        return 0.0, reach
    least = _round_down(low - spread, -math.floor(math.log10(spread)))
    return (-reach if low < 0 else min(0.0, least)), reach


def _one_digit(number: float) -> float:
    return _round_down(number, -math.floor(math.log10(abs(number))))


def _round_down(number: float, digits: int) -> float:
    rounded = round(float(number), digits)
    return rounded if rounded <= number else round(rounded - 10.0**-digits, digits)


def _band(low: float, high: float, unit: str) -> Band:
    low, high = float(low) + 0.0, float(high) + 0.0  # no negative zero
    between = " … " if low < 0 else "–"
    label = f"{low:.12g}" if low == high else f"{low:.12g}{between}{high:.12g}"
    return Band(f"{label}{unit}" if unit in ("", "%") else f"{label} {unit}", (low, high))
