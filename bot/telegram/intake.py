"""Storing updates, whether they come by polling or by webhook."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlmodel import Session
from telegram.error import TelegramError

from bot.storage import inbox, moves
from bot.storage.inbox import Arrival
from bot.telegram.api import LONG_POLL_SECONDS, WANTED_UPDATES, Api, backoff, persist
from bot.telegram.metrics import UPDATES
from bot.telegram.transactions import Outage, Transactions
from bot.telegram.updates import Listener, Update

log = logging.getLogger(__name__)
_SPINNER_SECONDS = 15  # by then the phone has stopped waiting for an answer to its tap


class Intake:
    def __init__(
        self,
        api: Api,
        transactions: Transactions,
        adviser_chat: int | None,
        on_stored: Callable[[], None],
    ) -> None:
        self._api = api
        self._listener = Listener(api.id, api.username)
        self._transactions = transactions
        self._adviser_chat = adviser_chat
        self._on_stored = on_stored
        self._batch: list[Update] = []
        self._storing = asyncio.Lock()
        self._answered: deque[str] = deque(maxlen=256)
        self._answering: set[asyncio.Task[None]] = set()

    async def accept(self, payloads: Sequence[object]) -> None:
        """Returns once the updates are on disk. Those that arrive together share a commit."""
        batch = self._batch
        for update in filter(None, map(_read, payloads)):
            batch.append(update)
            if update.callback_query:
                self._answer(update.callback_query.id)
        async with self._storing:
            if batch is self._batch:
                self._batch = []
            if batch:
                await self._transactions.run(partial(self._store, batch))
                batch.clear()
                self._on_stored()

    async def poll(self) -> None:
        """Telegram drops an update when we ask for the next, so we ask only after storing."""
        ask, offset = partial(self._api.call, "getUpdates", allowed_updates=WANTED_UPDATES), None
        while True:
            payloads = await persist(partial(ask, offset=offset, timeout=LONG_POLL_SECONDS))
            await self._insist(payloads)
            # Ids restart at random after a quiet week, so an offset is used only once.
            offset = payloads[-1]["update_id"] + 1 if payloads else None
            if not payloads:
                await asyncio.sleep(0.01)  # in case the server does not hold the request open

    async def finish(self) -> None:
        if self._answering:
            await asyncio.wait(self._answering, timeout=1)
        for task in self._answering:
            task.cancel()

    async def _insist(self, payloads: list[dict[str, Any]]) -> None:
        pauses = backoff()
        while True:
            try:
                return await self.accept(payloads)
            except Outage:
                await asyncio.sleep(next(pauses))

    def _store(self, updates: list[Update], session: Session) -> None:
        for move in filter(None, (update.move for update in updates)):
            log.info("Group %d is now %d.", *move)
            moves.record(session, *move)
        heard = {u.update_id: arrival for u in updates if (arrival := self._listener.hear(u))}
        groups = {arrival.event.chat for arrival in heard.values() if not arrival.event.private}
        former = moves.former_ids(session, groups - {self._adviser_chat})
        arrivals = {id: _under_former_id(arrival, former) for id, arrival in heard.items()}
        stored = inbox.store(session, arrivals)
        UPDATES.labels("stored").inc(stored)
        UPDATES.labels("ignored").inc(len(updates) - stored)

    def _answer(self, tap: str) -> None:
        if tap not in self._answered:
            self._answered.append(tap)
            task = asyncio.create_task(self._stop_spinner(tap))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)

    async def _stop_spinner(self, tap: str) -> None:
        with suppress(TelegramError, TimeoutError):  # an expired tap still counts
            async with asyncio.timeout(_SPINNER_SECONDS):
                await persist(partial(self._api.answer_callback_query, tap))


def _read(payload: object) -> Update | None:
    try:
        return msgspec.convert(payload, Update)
    except msgspec.ValidationError as error:  # its message names a field, never a value
        UPDATES.labels("malformed").inc()
        log.warning("Skipped a malformed update: %s", error)
        return None


def _under_former_id(arrival: Arrival, former: dict[int, int]) -> Arrival:
    if arrival.event.chat not in former:
        return arrival
    return replace(arrival, event=replace(arrival.event, chat=former[arrival.event.chat]))
