"""The dialog outside Telegram. It reads what the office has taught, and records nothing."""

import logging
import os
import time
from threading import Lock
from typing import TYPE_CHECKING

from msgspec import structs

from bot.dialog import Dialog, State, Turn
from bot.knowledge.lessons import decoded
from bot.knowledge.library import Library
from bot.messages import Event, Pending, Text
from bot.settings import read_settings
from bot.storage.glance import stored_lessons
from bot.weather import Weather
from bot.wording import plain

if TYPE_CHECKING:
    import sqlalchemy as sa

PERSON = 1


class Terminal:
    def __init__(self) -> None:
        # The reply says when the weather service fails, so its warning need not be printed.
        logging.getLogger("bot.weather").addHandler(logging.NullHandler())
        # Nobody could bring an adviser's answer back here, so none is promised.
        self.settings = structs.replace(read_settings(), adviser_chat=None, advisers="")
        self.library = Library(self.settings)
        self.dialog = Dialog(self.library, Weather(self.settings, self.database), self.settings)
        self.language = os.environ.get("LANG", "")[:2]
        self._database: sa.Engine | None = None
        self._opening = Lock()

    def database(self) -> "sa.Engine":
        from bot.storage.database import open_database

        with self._opening:  # the weather is fetched in threads
            self._database = self._database or open_database(self.settings.database_url)
            return self._database

    def catch_up(self) -> None:
        if (stored := stored_lessons(self.settings.database_url)) is not None:
            self.library.learn(decoded(stored))
            return
        from bot.cli.database import read_lessons

        read_lessons(self.settings, self.library)

    def say(self, state: State, words: str) -> Turn:
        event = Event(PERSON, PERSON, Text(words, numbered=True), time.time(), self.language)
        while True:
            try:
                return self.dialog.handle(state, event)
            except Pending as pending:
                pending.fetch()


def render(turn: Turn) -> str:
    """The turn's text, with its buttons numbered."""
    texts = [plain(reply.text) for reply in turn.replies if not (reply.picture or reply.locate)]
    choices = enumerate(turn.state.prompt.choices, start=1)
    options = [f"  {number}. {choice.label}" for number, choice in choices]
    return "\n\n".join([*texts, "\n".join(options)]).strip()
