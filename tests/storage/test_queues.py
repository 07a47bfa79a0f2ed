import random
import time

import pytest
import sqlalchemy as sa
from sqlmodel import Session

from bot.messages import Event, Reminder, Reply, Text
from bot.storage import inbox, outbox, retention, states
from bot.storage.database import scrub
from bot.storage.inbox import Arrival
from bot.storage.outbox import Letter
from bot.storage.tables import INBOX, OUTBOX, SEEN, STATES

ANI, BUDI, GROUP = 2**52 - 1, 2, -(2**51)


@pytest.fixture
def session(database):
    with Session(database) as session:
        yield session


def said(user, text="a", chat=None):
    return Arrival(Event(chat or user, user, Text(text), 0))


def fill(session, user):
    """A row of every kind: state, set-aside event, reminder, reply and referral."""
    inbox.store(session, {user: said(user)})
    inbox.set_aside(session, inbox.take_turns(session, [], 1)[0].id)
    inbox.schedule(session, Event(user, user, Reminder("v"), 0), time.time() + 1e9)
    states.save(session, {(user, user): b"private", (GROUP, user): b"in a group"})
    outbox.add(session, [Letter(user, user, Reply("x")), Letter(GROUP, user, Reply("y"))])


def counts(session):
    tables = (SEEN, INBOX, STATES, OUTBOX)
    return [session.scalar(sa.select(sa.func.count()).select_from(table)) for table in tables]


def test_updates_are_stored_once_and_come_out_in_order(session):
    assert inbox.store(session, {8: said(ANI, "second"), 7: said(ANI, "first")}) == 2
    assert inbox.store(session, {8: said(ANI, "again"), 9: said(BUDI)}) == 1
    turns = inbox.take_turns(session, [], 10)
    assert [(turn.read(), turn.waiting) for turn in turns] == [
        (said(ANI, "first"), 2),
        (said(BUDI), 1),
    ]


def test_a_person_waits_for_their_own_replies_only(session):
    inbox.store(session, {1: said(ANI, chat=GROUP), 2: said(BUDI, chat=GROUP), 3: said(ANI)})
    outbox.add(session, [Letter(GROUP, ANI, Reply("x"))])
    turns = inbox.take_turns(session, [], 10)
    assert [(turn.chat, turn.user) for turn in turns] == [(GROUP, BUDI), (ANI, ANI)]


def test_two_transactions_never_have_the_same_chat(session, database):
    if database.dialect.name == "sqlite":
        pytest.skip("SQLite lets one transaction write at a time")
    inbox.store(session, {1: said(ANI, chat=GROUP), 2: said(BUDI, chat=GROUP), 3: said(3)})
    session.commit()
    assert {turn.chat for turn in inbox.take_turns(session, [BUDI, 3], 10)} == {GROUP}
    with Session(database) as other:
        assert {turn.chat for turn in inbox.take_turns(other, [ANI], 10)} == {3}


def test_a_chat_has_one_sender_until_the_lease_runs_out(session):
    outbox.add(session, [Letter(ANI, ANI, Reply(text)) for text in ("first", "second")])
    later = time.time() + 99
    (first,) = outbox.lease(session, "one", later, 10)
    assert first.letter.reply.text == "first"
    assert outbox.lease(session, "other", later, 10) == []
    assert outbox.count_other_senders(session, "other") == 1
    assert outbox.renew(session, "one", time.time() - 1, [first.id]) == {first.id}
    assert outbox.lease(session, "other", later, 10) == [first]
    assert outbox.renew(session, "one", later, [first.id]) == set()


def test_erasing_one_person_leaves_the_others(session):
    fill(session, BUDI)
    fill(session, ANI)
    retention.erase_person(session, ANI)
    for table in (INBOX, STATES, OUTBOX):
        assert session.scalars(sa.select(table.c.user)).all() == [BUDI, BUDI]
    assert {user for _, user, _ in states.states_of(session)} == {BUDI}


@pytest.mark.parametrize(
    ("days", "left"), [(2, [1, 2, 2, 2]), (4, [0, 2, 2, 2]), (8, [0, 1, 2, 2]), (91, [0, 1, 0, 0])]
)
def test_old_rows_are_pruned(session, days, left):
    fill(session, ANI)
    retention.prune(session, time.time() + days * retention.DAY, keep_days=90)
    assert counts(session) == left


def test_erased_text_is_not_left_in_a_well_used_file(session, database, tmp_path):
    if database.dialect.name != "sqlite":
        pytest.skip("only SQLite's files are ours to clean")
    chance = random.Random(1)
    for _ in range(60):
        users = chance.sample(range(1, 1000), 100)
        states.save(session, {(u, u): b"<%d>" % u * chance.randint(1, 90) for u in users})
        session.commit()
    for user in range(1, 500):
        retention.erase_person(session, user)
    session.commit()
    scrub(database, rewrite=True)
    on_disk = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert [user for user in range(1, 500) if b"<%d>" % user in on_disk] == []
    assert b"<%d>" % max(users) in on_disk
