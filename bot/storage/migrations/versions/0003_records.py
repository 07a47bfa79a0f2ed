"""Consultations, referrals, unanswered questions and lessons."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "consultations",
        sa.Column("visit", sa.String, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("topic", sa.String, nullable=False),
        sa.Column("outcome", sa.String),
        sa.Column("worked", sa.Boolean),
    )
    op.create_table(
        "referrals",
        sa.Column("id", serial, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("chat", sa.BigInteger),
        sa.Column("user", sa.BigInteger, index=True),
        sa.Column("visit", sa.String, nullable=False, index=True),
        sa.Column("review", sa.Boolean, nullable=False),
        sa.Column("question", sa.LargeBinary, nullable=False),
        sa.Column("waiting", sa.Boolean, nullable=False, index=True),
        sa.Column("verdict", sa.String),
        sa.Column("agreed", sa.Boolean),
        sa.Column("lesson", sa.BigInteger),
    )
    op.create_table(
        "unanswered",
        sa.Column("id", serial, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("user", sa.BigInteger, nullable=False, index=True),
        sa.Column("text", sa.String, nullable=False),
    )
    op.create_table(
        "lessons",
        sa.Column("id", serial, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("lesson", sa.LargeBinary, nullable=False),
    )
