"""Groups that became supergroups, and so changed their ids."""

from collections.abc import Collection

from sqlmodel import Session

from bot.storage.database import insert_into
from bot.storage.tables import MOVED


def record(session: Session, old: int, new: int) -> None:
    statement = insert_into(session, MOVED).on_conflict_do_nothing()
    session.connection().execute(statement, {"old": old, "new": new})


def former_ids(session: Session, groups: Collection[int]) -> dict[int, int]:
    if not groups:
        return {}
    moves = session.connection().execute(MOVED.select().where(MOVED.c.new.in_(groups)))
    return {move.new: move.old for move in moves}
