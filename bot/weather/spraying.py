"""When the weather allows spraying. An hour with a gap in its forecast never does."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from bot.weather.forecast import Forecast
from bot.weather.hours import HOUR, Numbers, later, stretch
from bot.weather.place import Place
from bot.weather.sun import daylight
from engine.spec import Figure

HORIZON = 72  # hours
SHORTEST = HOUR  # a window shorter than this is gone before the sprayer is filled


@dataclass(frozen=True)
class Spraying:
    good: NDArray[np.bool_]  # for the present hour and each one after it
    obstacles: tuple[str, ...]  # what is wrong with the present hour
    window: tuple[datetime, datetime] | None  # the next good stretch, in the place's time


def spraying(
    forecast: Forecast, place: Place, figures: Mapping[str, Figure], now: float
) -> Spraying:
    first = forecast.hours.index(now)
    obstacles = {
        name: stretch(blocks.astype(float), first, HORIZON) == 1
        for name, blocks in _obstacles(forecast, place, figures).items()
    }
    obstacles["unknown"] |= np.isnan(stretch(forecast.hours.rain, first, HORIZON))
    good = ~np.any(list(obstacles.values()), axis=0)
    edges = np.flatnonzero(np.diff(good, prepend=False, append=False))
    windows = (
        (forecast.local(max(start, now)), forecast.local(end))
        for start, end in (forecast.hours.start + HOUR * (first + edges)).reshape(-1, 2).tolist()
        if end - max(start, now) >= SHORTEST
    )
    present = tuple(name for name, blocks in obstacles.items() if blocks[0])
    return Spraying(good, present, next(windows, None))


def _obstacles(
    forecast: Forecast, place: Place, figures: Mapping[str, Figure]
) -> dict[str, NDArray[np.bool_]]:
    """For the hour that starts at each reading, whether each thing stands in the way."""

    def limit(key: str) -> float:
        return float(figures[key].value.split()[0].rstrip("%"))

    def both_ends(values: Numbers) -> Numbers:
        return np.array([values, later(values, 1)])

    hours = forecast.hours
    wind, heat, humidity = map(both_ends, (hours.wind, hours.temperature, hours.humidity))
    wet = np.array([later(forecast.wet, ahead + 1) for ahead in range(int(limit("dry_hours")) + 1)])
    dry_heat = (heat > limit("dry_heat_most")) & (humidity < limit("dry_air"))
    since_sunrise, until_sunset = daylight(place, hours.times)
    return {
        "rain": (wet == 1).any(axis=0),
        "wind": (wind > limit("wind_most")).any(axis=0),
        "calm": (wind < limit("wind_least")).any(axis=0),
        "heat": ((heat > limit("heat_most")) | dry_heat).any(axis=0),
        "dark": (since_sunrise < limit("after_sunrise"))
        | (until_sunset - 1 < limit("before_sunset")),
        "unknown": np.isnan([*wet, *wind, *heat, *humidity]).any(axis=0),
    }
