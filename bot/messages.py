"""What comes in and what goes out, in terms that no channel owns."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct


class Body(Struct, frozen=True, tag=True, omit_defaults=True):
    """What happened. Stored in the inbox, so a class's name and fields are a stored format."""


class Text(Body, frozen=True):
    """Typed words. A command keeps its slash and loses its `@botname`."""

    text: str
    edited: bool = False
    quoted: str = ""  # the first line of our own message that this replies to
    numbered: bool = False  # the sender sees a number beside each option


class Tap(Body, frozen=True):
    data: str


class Location(Body, frozen=True):
    latitude: float
    longitude: float

    @classmethod
    def near(cls, latitude: float, longitude: float) -> "Location":
        """Rounded to about 11 km: enough for weather, too coarse to find a farm."""
        return cls(round(latitude, 1), round(longitude, 1))


class Media(Body, frozen=True):
    kind: Literal["photo", "voice"]
    file_id: str
    caption: str = ""
    album: str = ""


class Unreadable(Body, frozen=True):
    """A sticker, a video, a contact or anything else that we cannot use."""


class Reminder(Body, frozen=True):
    """It is time to ask whether a consultation's advice worked."""

    visit: str


class Advice(Body, frozen=True):
    """An adviser's answer: a diagnosis, words, or both."""

    visit: str
    topic: str = ""
    outcome: str = ""
    text: str = ""
    withdrawn: bool = False  # the diagnosis is taken back


class Event(Struct, frozen=True, omit_defaults=True):
    chat: int
    user: int
    body: Text | Tap | Location | Media | Unreadable | Reminder | Advice
    at: float  # Unix time
    language: str = ""  # the phone's setting, an IETF tag

    @property
    def private(self) -> bool:
        return self.chat == self.user


class Button(Struct, frozen=True, array_like=True):
    label: str  # plain text
    data: str


class Reply(Struct, frozen=True, omit_defaults=True):
    text: str  # Telegram's HTML; the caption when there is a picture or media
    buttons: tuple[tuple[Button, ...], ...] = ()
    replace: bool = False  # takes the place of the message whose button was tapped
    locate: str = ""  # the label of a share-location button, shown instead of `buttons`
    picture: bytes | None = None  # a PNG
    media: Media | None = None  # a farmer's photo or voice note, passed on
    chat: int | None = None  # where to, when not back to the event's chat


class Pending(Exception):
    """The dialog needs something slow.

    The channel runs `fetch`, which blocks and never raises, outside any transaction and without
    holding up other chats. Then it hands the dialog the same state and event again.
    """

    def __init__(self, fetch: Callable[[], None]) -> None:
        self.fetch = fetch
