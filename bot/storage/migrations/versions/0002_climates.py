"""Past weather, by place."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "climates",
        sa.Column("latitude", sa.Double, primary_key=True),
        sa.Column("longitude", sa.Double, primary_key=True),
        sa.Column("station", sa.String, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("days", sa.LargeBinary, nullable=False),
    )
