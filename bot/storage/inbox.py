"""Events that wait for the dialog, in order for each person in each chat."""

import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec import Struct, msgpack
from sqlmodel import Session

from bot.messages import Event
from bot.storage.database import insert_into, try_lock
from bot.storage.tables import INBOX, OUTBOX, READY, SEEN, STATES


class Arrival(Struct, frozen=True, omit_defaults=True):
    """An event, and the messages that its replies refer to. A stored format."""

    event: Event
    tapped: int = 0  # the message that a reply may replace
    reply_to: int = 0


class Turn(NamedTuple):
    """A person's oldest event."""

    id: int
    chat: int
    user: int
    waiting: int  # this event and those behind it
    arrival: bytes
    state: bytes | None

    def read(self) -> Arrival:
        return msgpack.decode(self.arrival, type=Arrival)


def store(session: Session, arrivals: dict[int, Arrival]) -> int:
    """Queue the updates whose ids are new, and count them."""
    if not arrivals:
        return 0
    connection, now = session.connection(), time.time()
    remember = insert_into(session, SEEN).on_conflict_do_nothing().returning(SEEN.c.id)
    new = sorted(connection.scalars(remember, [{"id": id, "at": now} for id in sorted(arrivals)]))
    if new:
        connection.execute(INBOX.insert(), [_row(arrivals[id], now) for id in new])
    return len(new)


def schedule(session: Session, event: Event, due: float) -> None:
    """Put one of our own events in its chat's queue at this Unix time."""
    now = time.time()
    row = _row(Arrival(event), now) | {"due": due if due > now else READY, "scheduled": True}
    session.connection().execute(INBOX.insert(), row)


def release_due(session: Session, now: float) -> None:
    due = sa.select(INBOX.c.id).where(INBOX.c.due > READY, INBOX.c.due <= now)
    unlocked = INBOX.c.id.in_(due.with_for_update(skip_locked=True))
    session.connection().execute(INBOX.update().where(unlocked).values(due=READY))


def _row(arrival: Arrival, now: float) -> dict[str, Any]:
    return {
        "chat": arrival.event.chat,
        "user": arrival.event.user,
        "due": READY,
        "scheduled": False,
        "at": now,
        "arrival": msgpack.encode(arrival),
    }


# A person's next event waits until the replies to their last have gone out. So a flood stays in
# the inbox, where it is in nobody's way.
_queues = (
    sa.select(
        INBOX.c.chat,
        INBOX.c.user,
        sa.func.min(INBOX.c.id).label("id"),
        sa.func.count().label("waiting"),
    )
    .where(INBOX.c.due == READY)
    .group_by(INBOX.c.chat, INBOX.c.user)
    .having(
        INBOX.c.user.not_in(sa.bindparam("skipped")),
        ~sa.exists().where(OUTBOX.c.chat == INBOX.c.chat, OUTBOX.c.user == INBOX.c.user),
    )
)
_oldest = _queues.order_by("id").limit(sa.bindparam("limit")).subquery()
_LOCK_CHATS = sa.select(_oldest.c.chat).where(try_lock(_oldest.c.chat))
_heads = _queues.where(INBOX.c.chat.in_(sa.bindparam("chats"))).subquery()
_READ_TURNS = sa.select(
    _heads.c.id,
    _heads.c.chat,
    _heads.c.user,
    _heads.c.waiting,
    sa.select(INBOX.c.arrival).where(INBOX.c.id == _heads.c.id).scalar_subquery(),
    sa.select(STATES.c.state)
    .where(STATES.c.user == _heads.c.user, STATES.c.chat == _heads.c.chat)
    .scalar_subquery(),
).order_by(_heads.c.id)
_REMOVE = INBOX.delete().where(INBOX.c.id.in_(sa.bindparam("ids")))


def take_turns(session: Session, skipped: Collection[int], limit: int) -> list[Turn]:
    """One turn a person, from up to `limit` chats, which stay locked until the commit."""
    connection, given = session.connection(), {"skipped": list(skipped), "limit": limit}
    chats = connection.scalars(_LOCK_CHATS, given).all()
    if not chats:
        return []
    # Read after locking: another worker may have committed a turn in between.
    turns: dict[int, Turn] = {}
    for turn in map(Turn._make, connection.execute(_READ_TURNS, given | {"chats": chats})):
        turns.setdefault(turn.user, turn)
    return list(turns.values())


def remove(session: Session, ids: Sequence[int]) -> None:
    if ids:
        session.connection().execute(_REMOVE, {"ids": ids})


def set_aside(session: Session, id: int) -> None:
    session.connection().execute(INBOX.update().where(INBOX.c.id == id).values(due=None))


def count_waiting(session: Session) -> int:
    return session.scalar(sa.select(sa.func.count()).where(INBOX.c.due == READY)) or 0
