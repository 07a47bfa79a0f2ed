"""Staying within Telegram's limits: 30 messages a second, 1 in a chat, 20 a minute in a group."""

import asyncio
import time
from dataclasses import dataclass, field

from bot.messages import Event

_FLOOD = 20  # a person with this many events waiting is told why the replies are slow
_FORGIVEN_SECONDS = 120


@dataclass
class Pace:
    """A token bucket, kept as the time at which it is full again."""

    full_at: float = 0

    def book(self, gap: float, burst: int) -> float:
        """Take the next slot, and say how many seconds away it is."""
        now = time.monotonic()
        self.full_at = max(self.full_at, now) + gap
        return max(0, self.full_at - burst * gap - now)


class SendingPace:
    """The bot's limit, which workers divide between them, and each group's."""

    def __init__(self, rate: float) -> None:
        self.workers = 1
        self._rate = rate
        self._overall = Pace()
        self._groups: dict[int, Pace] = {}

    async def wait(self, chat: int, editing: bool) -> None:
        if not self._rate:
            return
        if chat < 0 and not editing:
            now = time.monotonic()
            self._groups = {id: pace for id, pace in self._groups.items() if pace.full_at > now}
            await asyncio.sleep(self._groups.setdefault(chat, Pace()).book(gap=3, burst=12))
        # An edit answers a finger on a button, so it may run further ahead of the rate.
        if pause := self._overall.book(self.workers / self._rate, burst=15 if editing else 4):
            await asyncio.sleep(pause)


@dataclass
class _Run:
    pace: Pace = field(default_factory=Pace)
    rests_until: float = 0
    warned: bool = False


class Floods:
    """Slows those who write on without waiting for replies. Whoever waits is never slowed."""

    def __init__(self) -> None:
        self._runs: dict[int, _Run] = {}

    def resting(self) -> set[int]:
        now = time.monotonic()
        recent = now - _FORGIVEN_SECONDS
        self._runs = {user: run for user, run in self._runs.items() if run.rests_until > recent}
        return {user for user, run in self._runs.items() if run.rests_until > now}

    def charge(self, event: Event, waiting: int, replies: int) -> bool:
        """Count a turn's replies. True once a flood, when the person should be told."""
        if waiting == 1:
            self._runs.pop(event.user, None)
            return False
        run = self._runs.setdefault(event.user, _Run())
        gap, burst = (1, 8) if event.private else (6, 4)  # half a group's pace is left to others
        for _ in range(replies):
            run.rests_until = time.monotonic() + run.pace.book(gap, burst)
        if run.warned or not replies or waiting < _FLOOD:
            return False
        run.warned = True
        return True
