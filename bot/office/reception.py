"""Takes each stored event to the dialog or the advisers' desk, and records what follows."""

from typing import Literal

import sqlalchemy as sa
from msgspec import structs
from sqlmodel import Session

from bot.dialog import Dialog, State, commands
from bot.dialog.effects import Forget
from bot.knowledge.library import Library
from bot.messages import Event, Reply
from bot.office import cards, clerk, desk, teaching
from bot.settings import PREFIX, Settings
from bot.storage.retention import DAY
from bot.weather import Weather
from bot.wording import ENGLISH
from engine import InputError


class Reception:
    def __init__(self, settings: Settings, database: sa.Engine) -> None:
        self.settings = settings
        self.library = Library(settings)
        self.dialog = Dialog(self.library, Weather(settings, lambda: database), settings)
        if settings.office_language not in self.dialog.voices:
            known = ", ".join(self.dialog.voices)
            raise InputError(f"{PREFIX}OFFICE_LANGUAGE is not valid: set it to one of {known}.")
        self.office_voice = self.dialog.voices[settings.office_language]
        self.dialog.prepare()

    def catch_up(self, session: Session) -> None:
        teaching.catch_up(session, self.library)

    def receive(
        self, session: Session, event: Event, state: bytes | None
    ) -> tuple[bytes | None, list[Reply]]:
        """The state to store, or None to store none, and the replies to send."""
        if event.chat == self.settings.adviser_chat:
            return None, desk.answer(session, self.office_voice, event, self.settings.adviser_ids)
        turn = self.dialog.handle(State.loads(state), event)
        replies = list(turn.replies)
        for effect in turn.effects:
            if referral := clerk.record(session, event, effect):
                shown = cards.present(self.office_voice, cards.Card.of(referral, self.library))
                replies += [
                    structs.replace(each, chat=self.settings.adviser_chat) for each in shown
                ]
        return None if Forget() in turn.effects else turn.state.dumps(), replies

    def notice(
        self, kind: Literal["apology", "slow_down"], event: Event, state: bytes | None
    ) -> Reply:
        return Reply(self.dialog.context(State.loads(state), event).voice.say(f"general.{kind}"))

    def commands(self) -> dict[str, list[tuple[str, str]]]:
        """The command menu in each language. The default has the empty code."""
        names = commands.offered(self.settings.adviser_chat is not None)
        return {
            "" if language == ENGLISH else language: [
                (name, voice.label("general.command", name=name)) for name in names
            ]
            for language, voice in self.dialog.voices.items()
        }

    def prune(self, session: Session, now: float) -> None:
        clerk.prune(session, before=now - self.settings.keep_days * DAY)
