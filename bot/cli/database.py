"""The database, for the length of one command."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy.exc import OperationalError

from bot.settings import Settings
from bot.storage.database import cause, open_database
from engine import InputError


@contextmanager
def connected(settings: Settings) -> Iterator[sa.Engine]:
    database = open_database(settings.database_url)
    try:
        yield database
    except OperationalError as error:
        raise InputError(f"The database failed ({cause(error)}): run this again.") from None
    finally:
        database.dispose()
