"""Forgetting: one person on request, and everyone in time."""

from sqlmodel import Session

from bot.storage.tables import INBOX, OUTBOX, READY, SEEN, STATES

DAY = 86_400
ERASED = "erased"  # a key of `Session.info`: the files must be scrubbed after the commit
_SEEN_DAYS = 3  # Telegram repeats an update for one day, and may reuse its id after seven
_STUCK_DAYS = 7


def erase_person(session: Session, user: int) -> None:
    """Erase a person's states, reminders, set-aside events and unsent replies.

    What they have sent since asking is still handled, as if from a newcomer.
    """
    unasked = INBOX.c.scheduled | INBOX.c.due.is_distinct_from(READY)
    for statement in (
        STATES.delete().where(STATES.c.user == user),
        INBOX.delete().where(INBOX.c.user == user, unasked),
        OUTBOX.delete().where((OUTBOX.c.user == user) | (OUTBOX.c.chat == user)),
    ):
        session.connection().execute(statement)
    session.info[ERASED] = True


def prune(session: Session, now: float, keep_days: int) -> None:
    stuck_since = now - min(keep_days, _STUCK_DAYS) * DAY
    for statement in (
        SEEN.delete().where(SEEN.c.at < now - _SEEN_DAYS * DAY),
        INBOX.delete().where(INBOX.c.due.is_(None), INBOX.c.at < stuck_since),
        OUTBOX.delete().where(OUTBOX.c.at < now - keep_days * DAY),
        STATES.delete().where(STATES.c.at < now - keep_days * DAY),
    ):
        session.connection().execute(statement)
    session.info[ERASED] = True
