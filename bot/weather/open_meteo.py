"""Calls Open-Meteo: the free service, a paid plan or the office's own server.

Every call blocks, and gives None when the service fails. The reason goes to the log.
"""

import logging
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic
from typing import TypeVar

import httpx

from bot.settings import Settings
from bot.weather.allowance import FREE_LIMITS, Allowance, weight
from bot.weather.forecast import Forecast
from bot.weather.hours import HOUR, Hours
from bot.weather.place import Place
from bot.weather.replies import VARIABLES, read_places, read_series

T = TypeVar("T")

HOSTS = {"forecast": "api", "archive": "archive-api", "search": "geocoding-api"}
TIMEOUTS = {"forecast": 10, "archive": 90, "search": 10}  # seconds, in the queue and on the line
ARCHIVED = ("temperature", "humidity", "pressure", "wind", "rain")
ARCHIVE_DAYS = 3653
ARCHIVE_DELAY = timedelta(days=7)  # the last five days are not final

log = logging.getLogger(__name__)
# httpx logs each address that it calls, and ours hold a farm's place and the paid key.
logging.getLogger("httpx").addFilter(
    lambda record: not any(f"/v1/{api}?" in record.getMessage() for api in HOSTS)
)


class ServiceError(Exception):
    """Why a call failed, in words that are safe to log."""


class OpenMeteo:
    def __init__(self, settings: Settings) -> None:
        self._root, self._key = settings.weather_url.rstrip("/"), settings.weather_key
        free = not (self._root or self._key)
        self.allowance = Allowance(FREE_LIMITS if free else {})
        # Each free host serves a client one request at a time, and no server takes over five.
        shared = threading.Semaphore(4)
        self._lanes = {
            api: threading.Semaphore(1) if free or api == "archive" else shared for api in HOSTS
        }
        self._resume = dict.fromkeys(HOSTS, 0.0)
        self._tls = httpx.create_ssl_context()

    def url(self, api: str) -> str:
        plan = "customer-" if self._key else ""
        return f"{self._root or f'https://{plan}{HOSTS[api]}.open-meteo.com'}/v1/{api}"

    def places(self, name: str, language: str) -> tuple[Place, ...] | None:
        query = {"name": name, "language": language, "count": "20"}
        return self._call("search", query, partial(read_places, name=name))

    def forecast(self, place: Place) -> Forecast | None:
        days = {"past_days": "2", "forecast_days": "4", "timezone": "auto"}
        return self._call("forecast", _hourly(place, *VARIABLES) | days, read_series)

    def archive(self, place: Place, now: float) -> Hours | None:
        last = datetime.fromtimestamp(now, UTC).date() - ARCHIVE_DELAY
        days = {"start_date": str(last - timedelta(ARCHIVE_DAYS - 1)), "end_date": str(last)}
        calls = weight(len(ARCHIVED), ARCHIVE_DAYS)
        past = self._call("archive", _hourly(place, *ARCHIVED) | days, read_series, calls)
        return past.hours if past else None

    def _call(
        self, api: str, query: dict[str, str], read: Callable[[bytes], T], calls: float = 1
    ) -> T | None:
        if not self._lanes[api].acquire(timeout=TIMEOUTS[api]):
            log.warning("The weather service's %s was skipped: too many calls are waiting", api)
            return None
        try:
            return read(self._get(api, query, calls))
        except (httpx.HTTPError, httpx.InvalidURL) as error:  # its message may quote the address
            log.warning("The weather service's %s failed: %s", api, type(error).__name__)
        except (ServiceError, ValueError) as error:
            log.warning("The weather service's %s failed: %s", api, error)
        finally:
            self._lanes[api].release()
        return None

    def _get(self, api: str, query: dict[str, str], calls: float) -> bytes:
        if monotonic() < self._resume[api]:
            raise ServiceError("it asked us to wait")
        if not self.allowance.spend(calls, monotonic()):
            raise ServiceError(
                "the free limits are used up; set FIELDCASE_WEATHER_KEY to lift them"
            )
        key = {"apikey": self._key} if self._key else {}
        reply = httpx.get(
            self.url(api), params=query | key, timeout=TIMEOUTS[api], verify=self._tls
        )
        if reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
            reason = reply.text.lower()
            long = "hourly" in reason or "daily" in reason
            self._resume[api] = monotonic() + (HOUR if long else 60)
        if not reply.is_success:
            raise ServiceError(f"HTTP {reply.status_code}")
        return reply.content


def _hourly(place: Place, *variables: str) -> dict[str, str]:
    return {
        "latitude": f"{place.latitude:.1f}",
        "longitude": f"{place.longitude:.1f}",
        "hourly": ",".join(VARIABLES[name][0] for name in variables),
    }
