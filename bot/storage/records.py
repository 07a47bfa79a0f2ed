"""What the office keeps: consultations, referrals, unanswered questions and lessons."""

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from bot.storage.tables import Serial


class ConsultationRow(SQLModel, table=True):
    """For the report. Nothing here says whose it was."""

    __tablename__ = "consultations"

    visit: str = Field(primary_key=True)
    at: float = Field(sa_type=sa.Double)
    topic: str
    outcome: str | None = None
    worked: bool | None = None


class ReferralRow(SQLModel, table=True):
    """A farmer's question for the advisers, or a success for them to review."""

    __tablename__ = "referrals"

    id: int | None = Field(default=None, sa_column=sa.Column(Serial, primary_key=True))
    at: float = Field(sa_type=sa.Double)
    chat: int | None = Field(default=None, sa_type=sa.BigInteger)
    user: int | None = Field(default=None, sa_type=sa.BigInteger, index=True)
    visit: str = Field(index=True)
    review: bool = False
    question: bytes  # a `Referred`
    waiting: bool = Field(default=True, index=True)
    verdict: str | None = None
    agreed: bool | None = None  # with the bot's best guess
    lesson: int | None = Field(default=None, sa_type=sa.BigInteger)


class UnansweredRow(SQLModel, table=True):
    __tablename__ = "unanswered"

    id: int | None = Field(default=None, sa_column=sa.Column(Serial, primary_key=True))
    at: float = Field(sa_type=sa.Double)
    user: int = Field(sa_type=sa.BigInteger, index=True)
    text: str


class LessonRow(SQLModel, table=True):
    """Rows are only ever added, so their count tells a worker whether it is up to date."""

    __tablename__ = "lessons"

    id: int | None = Field(default=None, sa_column=sa.Column(Serial, primary_key=True))
    at: float = Field(sa_type=sa.Double)
    lesson: bytes
