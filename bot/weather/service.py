"""What the dialog may ask about the weather. Each answer raises `Pending` until it is at hand."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.settings import Settings
from bot.weather.cache import Cache
from bot.weather.forecast import Forecast
from bot.weather.hours import DAY, HOUR
from bot.weather.place import Place

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from bot.weather.open_meteo import OpenMeteo

LONGEST_NAME = 100


class Weather:
    def __init__(self, settings: Settings, database: Callable[[], "Engine"]) -> None:
        self._settings = settings
        self._database = database
        self._client: OpenMeteo | None = None
        self._opening = threading.Lock()
        self._places = Cache[tuple[Place, ...]](size=2048, lifetime=DAY, patience=5)
        self._forecasts = Cache[Forecast](size=2048, lifetime=HOUR, patience=5)

    def places(self, name: str, language: str) -> tuple[Place, ...] | None:
        """The places of that name, or None if the service failed."""
        name = " ".join(name.split())
        if not 2 <= len(name) <= LONGEST_NAME:
            return ()
        key = name.casefold(), language
        return self._places.get(key, lambda: self._service().places(name, language))

    def forecast(self, place: Place, now: float) -> Forecast | None:
        """The forecast, or None if the service failed or knew nothing."""

        def fetch() -> Forecast | None:
            forecast = self._service().forecast(place)
            return forecast if forecast and forecast.readings(now) else None

        return self._forecasts.get((place.point, now // HOUR), fetch)

    def _service(self) -> "OpenMeteo":
        from bot.weather.open_meteo import OpenMeteo  # httpx is slow to import

        with self._opening:
            self._client = self._client or OpenMeteo(self._settings)
            return self._client
