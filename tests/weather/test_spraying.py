from datetime import UTC, datetime, timedelta
from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.weather import Place
from bot.weather.forecast import SOON
from bot.weather.spraying import spraying
from bot.weather.sun import daylight
from engine.files.loading import load_spec
from tests.weather.support import FAIR, KATIHAR, RAIN, at, forecast_of

FIGURES = load_spec(RAIN).figures


def window(now, **changes):
    found = spraying(forecast_of(**changes), KATIHAR, FIGURES, now).window
    return found and f"{found[0]:%d %H:%M}-{found[1]:%H:%M}"


@pytest.mark.parametrize(
    ("now", "changes", "expected"),
    [
        (at(3), {}, "10 07:00-15:00"),
        (at(9, 20), {}, "10 09:20-15:00"),
        (at(14, 30), {}, "11 07:00-15:00"),
        (at(3), {"rain": {17: 0.1}}, "10 07:00-10:00"),
        (at(3), {"chance": {17: 60}}, "10 07:00-10:00"),
        (at(3), {"rain": {9: 2}}, "10 09:00-15:00"),
        (at(3), {"temperature": {12: 30.1}}, "10 07:00-11:00"),
        (at(3), {"temperature": 30, "wind": 15}, "10 07:00-15:00"),
        (at(3), {"wind": {7: 1.9, 8: 1.9}}, "10 09:00-15:00"),
        (at(3), {"rain": {17: nan}}, "10 07:00-10:00"),
        (at(3), {"chance": nan}, "10 07:00-15:00"),
        (at(3), {"wind": 15.1}, None),
        (at(3), {"temperature": 26, "humidity": 39}, None),
        (at(200), {}, None),
    ],
)
def test_the_next_window(now, changes, expected):
    assert window(now, **changes) == expected


@pytest.mark.parametrize("missing", ["rain", "wind", "temperature", "humidity"])
def test_a_null_is_neither_dry_nor_calm(missing):
    spray = spraying(forecast_of(**{missing: nan}), KATIHAR, FIGURES, at(9))
    assert (spray.window, spray.obstacles) == (None, ("unknown",))


def test_every_present_obstacle_is_named():
    forecast = forecast_of(rain=1, wind=30, temperature=35)
    assert spraying(forecast, KATIHAR, FIGURES, at(20)).obstacles == (
        "rain",
        "wind",
        "heat",
        "dark",
    )


def changes(*values):
    return st.dictionaries(st.integers(0, 40), st.sampled_from([nan, *values]), max_size=5)


@given(changes(0.1, 9), changes(0, 16), changes(31), st.integers(0, 24 * 60))
def test_no_window_breaks_a_limit(rain, wind, temperature, minute):
    forecast = forecast_of(rain=rain, wind=wind, temperature=temperature)
    start, end = spraying(forecast, KATIHAR, FIGURES, at(0, minute)).window
    first, last = (int((moment.timestamp() - at(0)) // 3600) for moment in (start, end))
    assert start.timestamp() >= at(0, minute)
    assert end - start >= timedelta(hours=1)
    assert 7 <= start.hour < end.hour <= 15
    assert not set(range(first, last + 1)) & {*wind, *temperature}
    assert not set(range(first + 1, last + 7)) & set(rain)


def test_sunrise_agrees_with_a_recorded_reply():
    sunrise = datetime(2026, 10, 17, 6, 1, tzinfo=UTC).timestamp()  # by Open-Meteo.com
    since, _ = daylight(Place("", 52.276, 6.873), np.array([int(sunrise)]))
    assert abs(since[0]) * 60 < 3


def test_the_polar_night_has_no_window():
    assert spraying(forecast_of(), Place("", 90, 0), FIGURES, at(9)).window is None


def test_readings_are_those_of_the_hour_and_the_local_day():
    forecast = forecast_of(temperature={-1: 5, 0: 18, 10: 28, 23: 31, 24: 40}, chance={30: 45})
    assert forecast.readings(at(9, 40)) == {
        "temperature": 28,
        "temperature-min": 18,
        "temperature-max": 31,
        "humidity": 60,
        "wind": 8,
        "rain-chance": 45,
        "sunshine": 6,
        "rain-soon": "no",
    }


@pytest.mark.parametrize(
    ("rain", "soon"),
    [
        ({9: 5}, "no"),
        ({16: 1}, "yes"),
        ({17: 1}, "no"),
        ({12: nan}, None),
        ({12: nan, 13: 1}, "yes"),
    ],
)
def test_rain_soon_covers_the_packs_dry_hours(rain, soon):
    assert int(FIGURES["dry_hours"].value) == SOON
    assert forecast_of(rain=rain).readings(at(9, 40)).get("rain-soon") == soon


def test_nothing_is_read_from_nulls_or_past_the_end():
    assert forecast_of(**dict.fromkeys(FAIR, nan)).readings(at(9)) == {}
    assert forecast_of().readings(at(500)) == {}
    assert forecast_of(rain={20: nan}).rain(at(9)) is None
    assert forecast_of(rain={9: 7, 10: 1.5, 33: 2, 34: 9}).rain(at(9)) == 3.5
