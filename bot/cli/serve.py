"""`fieldcase serve`."""

from bot.settings import read_settings
from engine import InputError


def serve() -> None:
    """Run the Telegram bot until it is stopped."""
    settings = read_settings()
    if not settings.token:
        raise InputError(
            "FIELDCASE_TOKEN is not set: get a token from @BotFather, or try `fieldcase chat`."
        )

    from bot.office.reception import Reception
    from bot.storage.database import open_database
    from bot.telegram.service import run

    database = open_database(settings.database_url)
    try:
        run(settings, database, Reception(settings, database))
    finally:
        database.dispose()
