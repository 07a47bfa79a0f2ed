"""A dialog that numbers what it hears, so that anything lost, doubled or reordered shows.

`python -m tests.standins.dialog` serves it as `fieldcase serve` serves the real one.
"""

import html

from bot.messages import Button, Reply, Tap, Text
from bot.settings import read_settings
from bot.storage.database import open_database
from bot.telegram.service import run

BUTTONS = ((Button("Again", "again"),),)


class Counting:
    def __init__(self, **scripts):
        """A script answers the command of its name: `(session, event)` to a list of replies."""
        self.scripts = scripts
        self.events = []

    def receive(self, session, event, state):
        self.events.append(event)
        count, body = int(state or 0) + 1, event.body
        said = body.text if isinstance(body, Text) else getattr(body, "data", type(body).__name__)
        if said.startswith("/fail"):
            raise ValueError(said)
        if script := self.scripts.get(said.removeprefix("/")):
            replies = script(session, event)
        else:
            text = f"{count}: {html.escape(said)}"
            replies = [Reply(text, BUTTONS, replace=isinstance(body, Tap))]
        return None if said == "/forget" else b"%d" % count, replies

    def notice(self, kind, event, state):
        return Reply(kind)

    def commands(self):
        return {"": [("start", "Start")], "id": [("start", "Mulai")]}

    def catch_up(self, session):
        pass

    def prune(self, session, now):
        pass


if __name__ == "__main__":
    settings = read_settings()
    run(settings, open_database(settings.database_url), Counting())
