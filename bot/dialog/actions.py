"""What a button or a message can do. These are stored, so names and fields are a format."""

from typing import Literal

from msgspec import Struct

from bot.weather import Place
from engine.spec import Value


class _Action(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Answer(_Action, frozen=True):
    topic: str
    feature: str
    value: Value
    volunteered: bool = False  # typed without being asked


class Reask(_Action, frozen=True):
    """Ask this question next."""

    feature: str


class Named(_Action, frozen=True):
    """The farmer says what the problem is. A loose name fits several outcomes."""

    outcomes: tuple[str, ...]
    browsing: bool = False  # only to read about a candidate


class Check(_Action, frozen=True):
    """Find out by questions whether it is the named problem."""

    outcome: str


class Doubt(_Action, frozen=True):
    """The advice for this outcome did not work."""

    outcome: str


class Treat(_Action, frozen=True):
    outcome: str


class More(_Action, frozen=True):
    """One more question, or other dishes."""


class Like(_Action, frozen=True):
    dish: str


class Village(_Action, frozen=True):
    """A typed place name."""

    name: str
    asked: bool = False  # in answer to "Where is your farm?"


class Settle(_Action, frozen=True):
    place: Place


Step = Answer | Reask | Named | Check | Doubt | Treat | More | Like | Village | Settle
"""A consultation is a list of these, and Back removes the last."""


class Begin(_Action, frozen=True):
    topic: str
    words: str = ""  # an earlier message that did not say which topic it meant


class Add(_Action, frozen=True):
    """These words are more about the problem at hand."""

    words: str


class Back(_Action, frozen=True):
    pass


class Menu(_Action, frozen=True):
    pass


class Show(_Action, frozen=True):
    """Another view of the consultation, which changes nothing."""

    view: Literal["main", "why", "similar", "sources", "answers", "outcomes"] = "main"
    page: int = 0


class Refer(_Action, frozen=True):
    stage: Literal["offer", "send", "decline"] = "offer"


class Speak(_Action, frozen=True):
    language: str


Verdict = Literal["worked", "failed", "open", "quiet", "answer"]


class Recall(_Action, frozen=True):
    """About an earlier consultation. Its button stays good while others come and go."""

    visit: str
    verdict: Verdict


Action = Step | Begin | Add | Back | Menu | Show | Refer | Speak | Recall
