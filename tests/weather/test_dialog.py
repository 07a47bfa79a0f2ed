import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from bot.cli.station import import_station
from bot.dialog import Dialog, State
from bot.knowledge.library import Library
from bot.messages import Event, Location, Tap, Text
from bot.settings import Settings
from bot.weather import Place
from bot.wording import plain
from tests.weather.support import KATIHAR, at, settled, station_file

LIBRARY = Library(Settings())
FAIR = {
    "temperature_2m": 24,
    "relative_humidity_2m": 60,
    "wind_speed_10m": 8,
    "precipitation": 0,
    "precipitation_probability": 5,
}
OBSERVATIONS = ("A lot: water runs off", "Very damp or misty", "Mild (18-24 °C)", "Don't know")


class Farmer:
    def __init__(self, weather, place=None):
        self.dialog = Dialog(LIBRARY, weather, Settings())
        self.state = State(place=place)

    def send(self, body):
        event = Event(1, 1, Text(body) if isinstance(body, str) else body, at(9, 10))
        turn = settled(self.dialog.handle, self.state, event)
        self.state, self.replies = State.loads(turn.state.dumps()), turn.replies
        self.buttons = {b.label: b.data for row in turn.replies[0].buttons for b in row}
        return plain(turn.replies[0].text)

    def lives_in(self, village):
        self.send("will it rain")
        return self.send(village)

    def tap(self, *labels):
        for label in labels:
            [data] = [data for shown, data in self.buttons.items() if label in shown]
            text = self.send(Tap(data))
        return text


@pytest.fixture
def farmer(weather):
    return Farmer(weather)


def test_a_shared_location_gets_the_whole_answer_with_no_question(server, farmer):
    server.steady = FAIR | {"precipitation": lambda clock: 6.2 * (clock.hour in (19, 20))}
    text = farmer.send(Location.near(25.53852, 87.57044))
    assert text.startswith("Forecast for 25.5, 87.6, next 24 hours:\nModerate rain (12.4 mm)")
    assert "Rain may start today at about 18:00." in text
    assert "good for spraying now, until 12:00." in text
    assert re.search(r"Of 60 similar days here, \d+ had rain", text)
    assert "Open-Meteo.com (https://open-meteo.com/)" in text
    assert Image.open(io.BytesIO(farmer.replies[1].picture)).format == "PNG"
    assert server.refusals == []


def test_a_bad_hour_gives_the_reasons_and_the_next_window(server, farmer):
    server.steady = FAIR | {"wind_speed_10m": lambda clock: 25 if clock.day == 10 else 8}
    text = farmer.lives_in("Katihar")
    assert (
        "Do not spray now: too windy.\nNext good time to spray: tomorrow, 07:00 to 15:00." in text
    )


def test_a_village_is_asked_for_once(server, farmer):
    assert farmer.send("will it rain").startswith("Where is your farm?")
    assert farmer.replies[1].locate
    assert "could not find “Xyzzy”" in farmer.send("Xyzzy")
    assert farmer.send("katihar").startswith("Forecast for Katihar, Bihar, India")
    assert farmer.send("will it rain").startswith("Forecast for Katihar, Bihar, India")
    assert len(server.calls("forecast")) == len(server.calls("archive")) == 1


def test_typed_coordinates_are_stored_and_sent_rounded(server, farmer):
    farmer.send("will it rain")
    assert farmer.send("25.53852, 87.57044").startswith("Forecast for 25.5, 87.6")
    assert "5385" not in farmer.state.dumps().decode() + str(server.requests)


def test_a_places_name_stays_text(server, farmer):
    server.towns = [("Katihar", 25.5, 87.6, "<b>A & B", "", "")]
    assert farmer.send("weather in Katihar").startswith("Forecast for Katihar, <b>A & B,")


def test_namesakes_get_buttons(farmer):
    assert farmer.lives_in("Rampur").startswith("Which place")
    assert farmer.state.place is None
    assert farmer.tap("Jaunpur").startswith("Forecast for Rampur, Jaunpur")
    assert farmer.state.place.point == (25.5, 82.6)


def test_a_name_that_only_starts_alike_is_not_taken_unasked(farmer):
    assert farmer.lives_in("Indra").startswith("Which place")


def test_only_change_place_moves_the_farm(weather):
    farmer = Farmer(weather, KATIHAR)
    assert farmer.send("weather in Indramayu").startswith("Forecast for Indramayu")
    assert farmer.state.place == KATIHAR
    farmer.tap("Change place")
    farmer.send("Indramayu")
    assert farmer.state.place == Place("Indramayu, West Java, Indonesia", -6.3, 108.3)


def test_backing_out_of_change_place_keeps_the_farm(weather):
    farmer = Farmer(weather, KATIHAR)
    farmer.send("will it rain")
    assert farmer.tap("Change place", "Back").startswith("Forecast for Katihar")


@pytest.mark.parametrize("switch", ["down", "limited", "nulls"])
def test_the_forecast_stands_when_only_the_archive_fails(server, farmer, switch):
    setattr(server, switch, {"archive"})
    text = farmer.lives_in("Katihar")
    assert text.startswith("Forecast for Katihar")
    assert "similar days" not in text


def test_a_slow_archive_is_left_behind_and_holds_up_nobody(server, weather):
    server.slow = {"archive"}
    weather._climates.patience = 0
    assert "still fetching" in Farmer(weather, KATIHAR).send("will it rain")
    assert Farmer(weather).lives_in("Indramayu").startswith("Forecast for Indramayu")
    server.release.set()
    while any(weather.gathering(place, at(9, 10)) for place in (KATIHAR, Place("", -6.3, 108.3))):
        pass
    assert "Of 60 similar days here" in Farmer(weather, KATIHAR).send("will it rain")


@pytest.mark.parametrize("switch", ["down", "limited", "nulls", "slow"])
def test_without_a_forecast_the_farmers_eyes_meet_the_stored_days(server, start, switch):
    settled(start().climate, KATIHAR, at(9))
    setattr(server, switch, {"forecast", "archive"})
    weather = start()
    if switch == "slow":
        weather._forecasts.patience = 0
    farmer = Farmer(weather, KATIHAR)
    assert farmer.send("will it rain").startswith("The weather service is not available")
    wet = farmer.tap(*OBSERVATIONS)
    assert "No forecast is available" in wet
    assert int(re.search(r"Of 60 similar days here, (\d+) had rain", wet)[1]) > 30
    assert "cannot pick a time to spray" in wet


def test_one_null_hour_is_not_read_as_dry(server, weather):
    server.steady = FAIR | {"precipitation": lambda clock: None if clock.hour == 15 else 0}
    assert "no forecast for Katihar" in Farmer(weather, KATIHAR).send("will it rain")


def test_with_no_days_of_its_own_a_place_gets_no_guess(server, weather):
    server.down = {"forecast", "archive"}
    farmer = Farmer(weather, KATIHAR)
    text = farmer.send("will it rain")
    assert "I will not guess" in text
    assert "from 2 km/h to 15 km/h" in text
    example = farmer.tap("Example", *OBSERVATIONS)
    assert example.startswith("Example only: LaGuardia Airport, New York.")
    assert "similar days there" in example
    assert "Katihar" not in example
    assert farmer.state.place == KATIHAR


def test_the_example_never_becomes_the_farm(server, farmer):
    server.down = {"search"}
    assert "cannot look that place up" in farmer.lives_in("Katihar")
    assert farmer.tap("Example").startswith("Example only")
    farmer.tap(*OBSERVATIONS)
    assert farmer.state.place is None


def test_a_station_is_named(tmp_path, server, farmer):
    import_station(station_file(tmp_path / "Mill.csv"), "25.5, 87.6")
    assert "Of 60 similar days at the Mill station" in farmer.lives_in("Katihar")
    assert server.calls("archive") == []


def test_charts_drawn_at_once_are_alike_and_small(server, start):
    server.down = {"archive"}
    server.steady = {"temperature_2m": lambda clock: None if clock.hour % 2 else -3}

    def chart(_):
        farmer = Farmer(start(), KATIHAR)
        farmer.send("will it rain")
        return farmer.replies[1].picture

    with ThreadPoolExecutor(3) as pool:
        [picture] = set(pool.map(chart, range(3)))
    assert len(picture) < 20_000
