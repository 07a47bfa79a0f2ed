"""The tables that carry a message from Telegram to the dialog and back. Times are Unix times."""

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

# SQLite numbers only a plain INTEGER key by itself, and its integers have 64 bits anyway.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
READY = 0.0


class SeenUpdate(SQLModel, table=True):
    __tablename__ = "seen_updates"

    id: int = Field(
        primary_key=True, sa_type=sa.BigInteger, sa_column_kwargs={"autoincrement": False}
    )
    at: float = Field(sa_type=sa.Double)


class InboxRow(SQLModel, table=True):
    __tablename__ = "inbox"
    __table_args__ = (sa.Index("inbox_queue", "due", "chat", "user", "id"), _NEVER_REUSE_IDS)

    id: int | None = Field(None, sa_column=sa.Column(Serial, primary_key=True))
    chat: int = Field(sa_type=sa.BigInteger)
    user: int = Field(sa_type=sa.BigInteger)
    due: float | None = Field(sa_type=sa.Double)  # READY, a later time, or None if set aside
    scheduled: bool  # by us, rather than sent by the person
    at: float = Field(sa_type=sa.Double)
    arrival: bytes


class StateRow(SQLModel, table=True):
    __tablename__ = "states"

    user: int = Field(primary_key=True, sa_type=sa.BigInteger)
    chat: int = Field(primary_key=True, sa_type=sa.BigInteger)
    at: float = Field(sa_type=sa.Double)
    state: bytes


class OutboxRow(SQLModel, table=True):
    __tablename__ = "outbox"
    __table_args__ = (sa.Index("outbox_queue", "chat", "user"), _NEVER_REUSE_IDS)

    id: int | None = Field(None, sa_column=sa.Column(Serial, primary_key=True))
    chat: int = Field(sa_type=sa.BigInteger)
    user: int = Field(sa_type=sa.BigInteger)  # whose event it answers
    at: float = Field(sa_type=sa.Double)
    worker: str  # who is sending it
    leased_until: float = Field(sa_type=sa.Double)
    letter: bytes


class MovedChat(SQLModel, table=True):
    """A group that became a supergroup. Every other table goes on using its old id."""

    __tablename__ = "moved_chats"

    old: int = Field(
        primary_key=True, sa_type=sa.BigInteger, sa_column_kwargs={"autoincrement": False}
    )
    new: int = Field(sa_type=sa.BigInteger)


SEEN, INBOX, STATES, OUTBOX, MOVED = (
    SQLModel.metadata.tables[name]
    for name in ("seen_updates", "inbox", "states", "outbox", "moved_chats")
)
