"""python-telegram-bot's client over aiohttp, and how we retry its calls."""

import asyncio
import logging
import os
import random
import re
import time
import urllib.request
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any, TypeVar
from urllib.parse import urlsplit

import aiohttp
from telegram import Bot, error
from telegram.request import BaseRequest, RequestData

from bot.telegram.metrics import API_FAILURES

os.environ.setdefault("PTB_TIMEDELTA", "1")  # or every 429 comes with a deprecation warning

log = logging.getLogger(__name__)
T = TypeVar("T")

WANTED_UPDATES = ("message", "edited_message", "callback_query")
LONG_POLL_SECONDS = 20
_REPLY_SECONDS = 10
_FINAL = (error.BadRequest, error.Forbidden, error.ChatMigrated, error.InvalidToken)


class Transport(BaseRequest):
    """The library's own transport, httpx, takes several times the CPU for each call."""

    def __init__(self, root: str, patience: float) -> None:
        self._patience = patience
        self._session: aiohttp.ClientSession
        address = urlsplit(root)
        direct = urllib.request.proxy_bypass(address.hostname or "")
        self._proxy = None if direct else urllib.request.getproxies().get(address.scheme)
        self.last_call = (0.0, False)  # when it ended, and whether it got through

    @property
    def read_timeout(self) -> float:
        return self._patience

    async def initialize(self) -> None:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=256),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=self._proxy,
            timeout=aiohttp.ClientTimeout(60, sock_connect=5, sock_read=self._patience),
        )

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        form = _form(request_data or RequestData())
        try:
            async with self._session.post(url, data=form, allow_redirects=False) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as failure:
            self.last_call = (time.monotonic(), False)
            # Its message may quote the URL, which holds the token.
            raise error.NetworkError(type(failure).__name__) from None
        from_telegram = b'"ok"' in body
        self.last_call = (time.monotonic(), from_telegram and response.status < 500)
        if not from_telegram:  # a proxy's 403 does not mean that a farmer has blocked us
            raise error.NetworkError(
                f"FIELDCASE_TELEGRAM_URL gave a page that is not the Bot API's ({response.status})"
            )
        return response.status, body


class Api(Bot):
    def __init__(self, token: str, root: str) -> None:
        self._polls = polls = Transport(root, LONG_POLL_SECONDS + _REPLY_SECONDS)
        self._calls = calls = Transport(root, _REPLY_SECONDS)
        super().__init__(token, f"{root.rstrip('/')}/bot", request=calls, get_updates_request=polls)

    @asynccontextmanager
    async def connections(self) -> AsyncIterator[None]:
        """Unlike `async with api`, this works while Telegram is down."""
        async with self._polls, self._calls:
            yield

    @property
    def reachable(self) -> bool:
        """Whether the latest call got through, or failed so long ago that none is being retried."""
        at, worked = max(self._polls.last_call, self._calls.last_call)
        return worked or 0 < at < time.monotonic() - 2 * LONG_POLL_SECONDS

    async def call(self, method: str, **parameters: object) -> Any:
        """A call in plain dicts, for the busy paths.

        The library's typed methods add a quarter to the CPU time of a tap, and `get_updates` fails
        a whole batch for one update that it cannot parse.
        """
        return await self._post(method, parameters)


def _form(data: RequestData) -> aiohttp.FormData | aiohttp.BytesPayload:
    if not data.contains_files:
        encoded = data.url_encoded_parameters().encode()
        return aiohttp.BytesPayload(encoded, content_type="application/x-www-form-urlencoded")
    form = aiohttp.FormData(data.json_parameters)
    for field, (name, content, media_type) in data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=media_type)
    return form


def backoff() -> Iterator[float]:
    """Seconds to wait after each failure: doubling, capped, and apart from other workers."""
    seconds = 0.2
    while True:
        yield seconds * random.uniform(0.75, 1.25)
        seconds = min(seconds * 2, 5)


async def persist(call: Callable[[], Awaitable[T]]) -> T:
    """Repeat a call until it works, or fails in a way that waiting cannot mend."""
    pauses = backoff()
    while True:
        try:
            return await call()
        except _FINAL:
            raise
        except error.TelegramError as failure:
            API_FAILURES.labels(type(failure).__name__).inc()
            log.warning("Telegram: %s. Trying again.", describe(failure))
            await asyncio.sleep(max(next(pauses), _told_to_wait(failure)))


def describe(failure: error.TelegramError) -> str:
    """The start of Telegram's explanation. What follows may quote a farmer."""
    if isinstance(failure, error.Conflict):
        return "another program polls with this token or has set a webhook; stop it"
    return re.split(r"""[:"]|\. """, failure.message.removeprefix("Forbidden: "))[0][:100]


def _told_to_wait(failure: error.TelegramError) -> float:
    if not isinstance(failure, error.RetryAfter):
        return 0
    wait = failure.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
