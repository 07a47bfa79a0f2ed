"""The round: strike off what was sent, handle what has arrived, lease what is to be sent."""

import asyncio
import time
import uuid
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sqlmodel import Session

from bot.settings import Settings
from bot.storage import inbox, moves, outbox, retention
from bot.telegram.api import Api, backoff
from bot.telegram.courier import Courier, Receipt
from bot.telegram.dispatcher import Dialog, Dispatcher, guarded
from bot.telegram.metrics import REPLIES, WAITING
from bot.telegram.transactions import Outage, Transactions

_LEASE_SECONDS = 4  # how long a dead worker holds up its chats
_RENEW_SECONDS = 1
_IDLE_SECONDS = 0.25  # how soon we notice work that another process stored
_PRUNE_SECONDS = 3600
_MOST_SENDING = 500
_MOST_LEASED = 100


class _Round(NamedTuple):
    turns: int
    leased: list[outbox.Leased]
    lost: set[int]  # letters that were erased, or taken over by another worker
    renewed_until: float


class Worker:
    def __init__(
        self, dialog: Dialog, settings: Settings, api: Api, transactions: Transactions
    ) -> None:
        self._name = uuid.uuid4().hex
        self._dialog = dialog
        self._keep_days = settings.keep_days
        self._transactions = transactions
        self._woken = asyncio.Event()
        self.wake = self._woken.set
        wake_safely = partial(asyncio.get_running_loop().call_soon_threadsafe, self.wake)
        self._dispatcher = Dispatcher(dialog, settings, wake_safely)
        self._courier = Courier(api, settings.send_rate)
        self._sending: dict[int, asyncio.Task[Receipt]] = {}
        self._pruned_at = 0.0
        self._stop_at: float | None = None

    def stop(self, within: float) -> None:
        """Let `run` return when nothing is left to do, or after this many seconds."""
        self._stop_at = time.monotonic() + within
        self.wake()

    async def run(self) -> None:
        try:
            await self._work()
            await self._hand_over()
        finally:
            for task in self._sending.values():
                task.cancel()
            await asyncio.gather(*self._sending.values(), return_exceptions=True)
            self._dispatcher.close()

    async def _work(self) -> None:
        pauses = backoff()
        while self._stop_at is None or time.monotonic() < self._stop_at:
            self._woken.clear()
            stopping = self._stop_at is not None
            try:
                busy = await self._round()
            except Outage:
                await asyncio.sleep(min(next(pauses), 1))
                continue
            pauses = backoff()
            if stopping and not (busy or self._sending or self._dispatcher.fetching):
                return
            if not busy:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_SECONDS):
                        await self._woken.wait()

    async def _round(self) -> bool:
        receipts = self._receipts()
        unsent = self._sending.keys() - receipts
        done = await self._transactions.run(partial(self._transact, receipts, unsent))
        for id, receipt in receipts.items():
            del self._sending[id]
            REPLIES.labels(receipt.result).inc()
        for id in done.lost:
            self._sending.pop(id).cancel()
        self._courier.leased_until = done.renewed_until
        for id, letter, address in done.leased:
            if id not in self._sending:
                self._sending[id] = asyncio.create_task(self._courier.deliver(letter, address))
                self._sending[id].add_done_callback(lambda _: self.wake())
        return bool(done.turns) or len(done.leased) == _MOST_LEASED

    def _receipts(self) -> dict[int, Receipt]:
        return {id: task.result() for id, task in self._sending.items() if task.done()}

    def _transact(self, receipts: dict[int, Receipt], unsent: set[int], session: Session) -> _Round:
        _strike_off(session, receipts)
        now, until, lost = time.time(), self._courier.leased_until, set[int]()
        if abs(now + _LEASE_SECONDS - until) > _RENEW_SECONDS:  # the clock may be set back
            until = now + _LEASE_SECONDS
            lost = unsent - outbox.renew(session, self._name, until, unsent)
            self._keep_house(session, now)
        turns = self._dispatcher.handle(session)
        room = min(_MOST_LEASED, _MOST_SENDING - len(unsent))
        leased = outbox.lease(session, self._name, time.time() + _LEASE_SECONDS, room)
        return _Round(turns, leased, lost, until)

    def _keep_house(self, session: Session, now: float) -> None:
        inbox.release_due(session, now)
        self._courier.pace.workers = 1 + outbox.count_other_senders(session, self._name)
        WAITING.labels("inbox").set(inbox.count_waiting(session))
        WAITING.labels("outbox").set(outbox.count_waiting(session))
        if now > self._pruned_at + _PRUNE_SECONDS:
            retention.prune(session, now, self._keep_days)
            guarded(session, lambda _: self._dialog.prune(session, now), "Could not prune.")
            self._pruned_at = now

    async def _hand_over(self) -> None:
        """Start no more calls, let those under way end, and free the rest for another worker."""
        self._courier.leased_until = 0
        if self._sending:
            await asyncio.wait(self._sending.values(), timeout=1)
            with suppress(Outage):  # then the leases run out by themselves
                await self._transactions.run(partial(self._release, self._receipts()))

    def _release(self, receipts: dict[int, Receipt], session: Session) -> None:
        _strike_off(session, receipts)
        outbox.renew(session, self._name, 0, self._sending)


def _strike_off(session: Session, receipts: dict[int, Receipt]) -> None:
    outbox.remove(session, list(receipts))
    for result, chat, address in receipts.values():
        if address != chat:
            moves.record(session, chat, address)
        if result == "blocked":
            outbox.give_up(session, chat)
