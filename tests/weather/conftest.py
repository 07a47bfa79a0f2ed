import os

import pytest

from bot.settings import read_settings
from bot.storage.database import open_database
from bot.weather import Weather
from tests.weather.support import at


@pytest.fixture
def server(weather_server):
    weather_server.now = at(9)
    return weather_server


@pytest.fixture
def database(_private_settings):
    engine = open_database(os.environ["FIELDCASE_DATABASE_URL"])
    yield engine
    engine.dispose()


@pytest.fixture
def start(server, database):
    """Starts the weather anew, as after a restart: only the database remembers anything."""

    def started():
        weather = Weather(read_settings(), lambda: database)
        for cache in (weather._places, weather._forecasts, weather._climates, weather._charts):
            cache.patience = 120  # a busy machine must not look like a slow service
        return weather

    return started


@pytest.fixture
def weather(start):
    return start()
