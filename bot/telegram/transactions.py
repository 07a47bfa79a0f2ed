"""Transactions, kept off the event loop."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError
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
        self._scrubbed_at = self._worked_at = self._failed_at = -math.inf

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
        if time.monotonic() > self._scrubbed_at + 1:
            self._scrub()
        with Session(self._database) as session, session.begin():
            result = work(session)
        self._worked_at = time.monotonic()
        if session.info.get(ERASED):
            self._scrub()
        return result

    def _scrub(self) -> None:
        self._scrubbed_at = time.monotonic()
        scrub(self._database)

    async def aclose(self) -> None:
        self._thread.shutdown(cancel_futures=True)
