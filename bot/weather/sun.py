"""Sunrise and sunset, to within a few minutes."""

import numpy as np
from numpy.typing import NDArray

from bot.weather.hours import DAY, HOUR, Numbers
from bot.weather.place import Place

NOON_2000 = 946_728_000  # Unix time of the astronomers' epoch
HORIZON = np.radians(-0.833)  # the sun's centre when its rim appears


def daylight(place: Place, times: NDArray[np.int64]) -> tuple[Numbers, Numbers]:
    """Hours since sunrise and until sunset. At night one of them is negative."""
    days = (times - NOON_2000) / DAY
    mean = np.radians(280.46 + 0.9856474 * days)
    anomaly = np.radians(357.528 + 0.9856003 * days)
    true = mean + np.radians(1.915) * np.sin(anomaly)
    declination = np.arcsin(np.sin(np.radians(23.44)) * np.sin(true))
    sundial_ahead = 2.466 * np.sin(2 * true) - 1.915 * np.sin(anomaly)  # degrees
    since_noon = (times / HOUR + (place.longitude + sundial_ahead) / 15) % 24 - 12
    latitude = np.radians(place.latitude)
    rising = np.sin(HORIZON) - np.sin(latitude) * np.sin(declination)
    rising /= np.cos(latitude) * np.cos(declination)
    half_day = np.degrees(np.arccos(np.clip(rising, -1, 1))) / 15
    return half_day + since_noon, half_day - since_noon
