"""All that is remembered about one farmer in one chat. Stored, so a new field needs a default."""

from msgspec import Struct, json, structs

from bot.dialog.actions import Action, Answer, Recall, Step
from bot.messages import Media
from bot.weather import Place
from engine.spec import Value


class Visit(Struct, frozen=True, omit_defaults=True):
    """One consultation. What to show is worked out from its steps on every turn."""

    id: str
    topic: str
    started: float
    steps: tuple[Step, ...] = ()

    def then(self, *steps: Step) -> "Visit":
        return structs.replace(self, steps=(*self.steps, *steps))

    def answers(self, topic: str) -> dict[str, Value]:
        """The latest answer to each of the topic's questions."""
        return {
            step.feature: step.value
            for step in self.steps
            if isinstance(step, Answer) and step.topic == topic
        }

    def volunteered(self, topic: str) -> set[str]:
        return {
            step.feature
            for step in self.steps
            if isinstance(step, Answer) and step.topic == topic and step.volunteered
        }

    @property
    def last(self) -> Step | None:
        return self.steps[-1] if self.steps else None


class Past(Struct, frozen=True, omit_defaults=True):
    """A consultation that reached a result."""

    visit: Visit
    outcome: str | None = None
    advised: bool = False  # the outcome is an adviser's
    reminder_set: bool = False
    worked: bool | None = None


class Choice(Struct, frozen=True, array_like=True):
    label: str
    action: Action


class Prompt(Struct, frozen=True, omit_defaults=True):
    """What the farmer was last asked, and so what a tap or typed words can mean."""

    token: str = ""  # in its buttons' data, to tell them from any other screen's
    choices: tuple[Choice, ...] = ()
    topic: str = ""
    feature: str = ""
    wants: str = ""  # "place" or "note" when typed text is that
    final: bool = False  # a result, which stays in the chat

    @property
    def follows_up(self) -> bool:
        """It asks whether earlier advice worked."""
        first = self.choices[0].action if self.choices else None
        return isinstance(first, Recall) and first.verdict == "worked"


class State(Struct, omit_defaults=True):
    language: str = ""
    language_chosen: bool = False  # with /language, so it no longer follows their writing
    place: Place | None = None
    diet: tuple[str, ...] = ()
    follow_ups: bool = True
    visit: Visit | None = None
    history: tuple[Past, ...] = ()
    prompt: Prompt = Prompt()
    notes: tuple[str, ...] = ()  # their words, in case they ask for an adviser
    media: tuple[Media, ...] = ()
    album: str = ""  # the last one, which was answered once
    thread: str = ""  # the visit whose adviser they are answering
    advised_on: str = ""  # the visit that an adviser last wrote about
    last_tap: str = ""
    replaced: bool = False  # that tap's message took the next screen
    last_seen: float = 0

    def past(self, visit: str) -> Past | None:
        return next((past for past in self.history if past.visit.id == visit), None)

    @classmethod
    def loads(cls, stored: bytes | None) -> "State":
        return json.decode(stored, type=cls) if stored else cls()

    def dumps(self) -> bytes:
        return json.encode(self)
