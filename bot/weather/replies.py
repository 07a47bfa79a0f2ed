"""Turns Open-Meteo's replies into our own types. A malformed one raises `ValueError`."""

from collections import Counter
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from bot.weather.forecast import Forecast
from bot.weather.hours import DAY, HOUR, Hours, Numbers
from bot.weather.place import Place

# Our name: theirs, and the values that can be real.
VARIABLES = {
    "temperature": ("temperature_2m", -90, 60),
    "humidity": ("relative_humidity_2m", 0, 100),
    "pressure": ("pressure_msl", 850, 1100),
    "wind": ("wind_speed_10m", 0, 400),
    "rain": ("precipitation", 0, 400),
    "chance": ("precipitation_probability", 0, 100),
    "sunshine": ("sunshine_duration", 0, HOUR),
}
MOST_PLACES = 6


class _Series(Struct):
    utc_offset_seconds: Annotated[int, Meta(gt=-DAY, lt=DAY)]
    hourly: dict[str, msgspec.Raw]


class _Town(Struct):
    name: str
    latitude: Annotated[float, Meta(ge=-90, le=90)]
    longitude: Annotated[float, Meta(ge=-180, le=180)]
    admin1: str = ""
    admin2: str = ""
    country: str = ""

    def place(self, *, with_district: bool) -> Place:
        parts = (self.name, self.admin2 if with_district else "", self.admin1, self.country)
        name = ", ".join(dict.fromkeys(filter(None, parts)))
        return Place.near(self.latitude, self.longitude, name)


class _Search(Struct):
    results: tuple[_Town, ...] = ()


def read_series(body: bytes) -> Forecast:
    reply = msgspec.json.decode(body, type=_Series)
    clock = msgspec.json.decode(reply.hourly.get("time", b"[]"), type=list[str])
    times = np.array(clock, "datetime64[s]").astype(np.int64) - reply.utc_offset_seconds
    if not len(times) or (np.diff(times) != HOUR).any():
        raise ValueError("its times are not hourly")

    def column(name: str, least: float, most: float) -> Numbers:
        if name not in reply.hourly:
            return np.full(len(times), np.nan)
        values = np.array(msgspec.json.decode(reply.hourly[name], type=list[float | None]), float)
        if len(values) != len(times):
            raise ValueError(f"{name} does not match its times")
        return np.where((least <= values) & (values <= most), values, np.nan)

    columns = {ours: column(*theirs) for ours, theirs in VARIABLES.items()}
    return Forecast(Hours(int(times[0]), **columns), reply.utc_offset_seconds)


def read_places(body: bytes, name: str) -> tuple[Place, ...]:
    """The towns of that very name or, if there are none, those that start like it."""
    towns = msgspec.json.decode(body, type=_Search).results
    namesakes = Counter((town.name, town.admin1) for town in towns)
    found: dict[str, Place] = {}
    for town in towns:
        place = town.place(with_district=namesakes[town.name, town.admin1] > 1)
        if all(place.point != other.point for other in found.values()):
            found.setdefault(place.name, place)
    exact = [place for place in found.values() if place.called(name)]
    return tuple(exact or found.values())[:MOST_PLACES]
