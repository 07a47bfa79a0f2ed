"""Transactions, kept off the event loop."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlmodel import Session

from bot.storage.database import cause, is_outage, scrub
from bot.storage.retention import ERASED
from bot.telegram.metrics import DATABASE_FAILURES

log = logging.getLogger(__name__)
T = TypeVar("T")
_RECENT_SECONDS = 8


class Outage(Exception):
    """The database is locked, full or away. The transaction may or may not have been committed."""


class Transactions:
    """Runs them one after another on one thread, so the dialog never runs twice at once."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "database")
        self._worked_at = self._failed_at = self._next_scrub = self._next_rewrite = -math.inf
        self._erased = False

    @property
    def healthy(self) -> bool:
        """Reads work on a full disk, so a success does not make up for a recent failure."""
        return self._failed_at < time.monotonic() - _RECENT_SECONDS < self._worked_at

    async def run(self, work: Callable[[Session], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)
        except DBAPIError as error:
            if not is_outage(error):
                raise
            self._failed_at = time.monotonic()
            DATABASE_FAILURES.inc()
            log.warning("The database is not available (%s). Trying again.", cause(error))
            raise Outage from None

    def _run(self, work: Callable[[Session], T]) -> T:
        with Session(self._database) as session, session.begin():
            result = work(session)
        self._worked_at = now = time.monotonic()
        erasing = ERASED in session.info
        self._erased |= erasing
        rewrite = self._erased and now >= self._next_rewrite
        if erasing or rewrite or now >= self._next_scrub:
            self._scrub(rewrite)
        return result

    def _scrub(self, rewrite: bool) -> None:
        started = time.monotonic()
        with suppress(OperationalError):  # locked or full: there will be a next time
            scrub(self._database, rewrite)
            self._erased &= not rewrite
        now = time.monotonic()
        self._next_scrub = now + 1
        if rewrite:  # at most a twentieth of our time, however often people ask to be forgotten
            self._next_rewrite = now + 20 * (now - started)

    async def aclose(self) -> None:
        self._thread.shutdown(cancel_futures=True)
