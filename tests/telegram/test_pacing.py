"""Floods and Telegram's limits."""

import time
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from bot.messages import Event, Text
from bot.telegram import pacing
from tests.standins.dialog import Counting


async def test_a_flooder_is_told_once_and_slowed_and_others_are_not(telegram, start_bot):
    flooder, other = telegram.phone(), telegram.phone()
    for _ in range(150):
        flooder.say("a")
    await start_bot(Counting(), send_rate=1000)
    await flooder.next("9: a")
    for number in range(1, 21):
        assert (await other.ask("b")).text == f"{number}: b"
    heard = [shown.text for shown in flooder.feed]
    assert heard.count("slow_down") == 1
    assert len(heard) <= 10 + time.monotonic() - telegram.calls[0].at


async def test_a_flooder_in_a_group_leaves_room_for_other_members(telegram, start_bot):
    flooder, other = telegram.phone(chat=-50), telegram.phone(chat=-50)
    for _ in range(50):
        flooder.say("/a")
    await start_bot(Counting(), send_rate=1000)
    await other.next("4: /a")
    await other.ask("/b", containing="1: /b")
    assert len(other.feed) < 12


async def test_a_busy_adviser_group_is_not_a_flood(telegram, start_bot):
    dialog = Counting()
    await start_bot(dialog, send_rate=1000, adviser_chat=-50, advisers="1")
    adviser = telegram.phone(1, chat=-50)
    await adviser.ask("/queue")
    for _ in range(25):
        adviser.tap("Again")
    await adviser.next("26: again")
    assert len(adviser.feed) == 26


async def test_many_chats_together_stay_within_the_rate(telegram, start_bot):
    phones = [telegram.phone() for _ in range(44)]
    for phone in phones:
        phone.say("a")
    await start_bot(Counting(), send_rate=100)
    last = max([(await phone.next()).at for phone in phones])
    assert last - telegram.called("getUpdates")[0].at >= 0.4


def test_whoever_waits_for_each_reply_is_never_slowed():
    floods = pacing.Floods()
    for _ in range(1000):
        assert not floods.charge(Event(1, 1, Text("a"), 0), waiting=1, replies=2)
    assert floods.resting() == set()


@given(st.lists(st.floats(0, 3), max_size=40), st.integers(1, 5))
def test_no_stretch_of_time_holds_more_than_its_share_and_a_burst(monkeypatch, pauses, burst):
    now, pace, sent = 0, pacing.Pace(), []
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: now))
    for pause in pauses:
        now += pause
        sent.append(now + pace.book(gap=1, burst=burst))
    for first in range(len(sent)):
        for last in range(first, len(sent)):
            assert last - first + 1 <= burst + sent[last] - sent[first] + 1e-9
