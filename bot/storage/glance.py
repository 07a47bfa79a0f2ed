"""Reads a SQLite file's lessons without SQLAlchemy, whose import would double `ask`'s time."""

import sqlite3
from contextlib import closing
from pathlib import Path


def stored_lessons(url: str) -> dict[int, bytes] | None:
    """None when it takes `open_database`: to reach PostgreSQL, to migrate, or to name a fault."""
    if not (name := url.partition("sqlite:///")[2]) or "?" in name:
        return None
    file = Path(name).expanduser()
    if not file.exists():
        return {}
    try:
        with closing(sqlite3.connect(file)) as connection:
            return dict(connection.execute("SELECT id, lesson FROM lessons ORDER BY id"))
    except sqlite3.Error:
        return None
