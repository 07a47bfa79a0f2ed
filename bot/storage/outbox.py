"""Replies that wait to be sent. A worker leases a chat's oldest, sends it, then deletes it."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa
from msgspec import Struct, msgpack
from sqlmodel import Session

from bot.messages import Reply
from bot.storage.database import try_lock
from bot.storage.tables import INBOX, MOVED, OUTBOX, READY


class Letter(Struct, frozen=True, omit_defaults=True):
    """A reply that fits one Telegram message. A stored format."""

    chat: int
    user: int
    reply: Reply
    replaces: int = 0
    reply_to: int = 0


class Leased(NamedTuple):
    id: int
    letter: Letter
    address: int  # the chat's id today


def add(session: Session, letters: Sequence[Letter]) -> None:
    common = {"at": time.time(), "worker": "", "leased_until": 0.0}
    rows = [
        common | {"chat": letter.chat, "user": letter.user, "letter": msgpack.encode(letter)}
        for letter in letters
    ]
    if rows:
        session.connection().execute(OUTBOX.insert(), rows)


_heads = (
    sa.select(OUTBOX.c.chat, sa.func.min(OUTBOX.c.id).label("id"))
    .group_by(OUTBOX.c.chat)
    .having(sa.func.max(OUTBOX.c.leased_until) < sa.bindparam("now"))
    .order_by("id")
    .limit(sa.bindparam("limit"))
    .subquery()
)
_new_lease = OUTBOX.update().values(worker=sa.bindparam("me"), leased_until=sa.bindparam("until"))
_LEASE = _new_lease.where(
    OUTBOX.c.id.in_(sa.select(_heads.c.id).where(try_lock(_heads.c.chat))),
    OUTBOX.c.leased_until < sa.bindparam("now"),
).returning(OUTBOX.c.id, OUTBOX.c.letter)
_listed = OUTBOX.c.id.in_(sa.bindparam("ids"))
_RENEW = _new_lease.where(_listed, OUTBOX.c.worker == sa.bindparam("me")).returning(OUTBOX.c.id)
_REMOVE = OUTBOX.delete().where(_listed)


def lease(session: Session, worker: str, until: float, limit: int) -> list[Leased]:
    """Take the oldest letter of each chat in which nobody is sending."""
    connection = session.connection()
    given = {"me": worker, "until": until, "now": time.time(), "limit": limit}
    letters = {
        id: msgpack.decode(letter, type=Letter) for id, letter in connection.execute(_LEASE, given)
    }
    moved: dict[int, int] = {}
    if groups := [letter.chat for letter in letters.values() if letter.chat < 0]:
        moves = connection.execute(MOVED.select().where(MOVED.c.old.in_(groups)))
        moved = {move.old: move.new for move in moves}
    return [
        Leased(id, letter, moved.get(letter.chat, letter.chat))
        for id, letter in sorted(letters.items())
    ]


def renew(session: Session, worker: str, until: float, ids: Collection[int]) -> set[int]:
    """Move the end of these leases. Returns those that the worker still had."""
    if not ids:
        return set()
    given = {"me": worker, "until": until, "ids": list(ids)}
    return set(session.connection().scalars(_RENEW, given))


def remove(session: Session, ids: Sequence[int]) -> None:
    if ids:
        session.connection().execute(_REMOVE, {"ids": ids})


def give_up(session: Session, chat: int) -> None:
    """Drop a chat's letters and reminders, because it has shut us out."""
    session.connection().execute(OUTBOX.delete().where(OUTBOX.c.chat == chat))
    session.connection().execute(INBOX.delete().where(INBOX.c.chat == chat, INBOX.c.due > READY))


def count_waiting(session: Session) -> int:
    return session.scalar(sa.select(sa.func.count()).select_from(OUTBOX)) or 0


def count_other_senders(session: Session, worker: str) -> int:
    others = (OUTBOX.c.worker != worker) & (OUTBOX.c.leased_until > time.time())
    return session.scalar(sa.select(sa.func.count(OUTBOX.c.worker.distinct())).where(others)) or 0
