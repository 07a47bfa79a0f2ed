"""From a Telegram update to an event. Names and exact places go no further than this file.

The structs list only what we read, so a field that Telegram adds or changes cannot lose a message.
"""

import re
import time
from typing import Annotated

from msgspec import Meta, Struct, field

from bot.messages import Event, Location, Media, Tap, Text, Unreadable
from bot.storage.inbox import Arrival

Id = Annotated[int, Meta(gt=-(2**62), lt=2**62)]
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_COMMAND = re.compile(r"(/\w+)(?:@(\w+))?")


class User(Struct):
    id: Id
    language_code: str | None = None


class Chat(Struct):
    id: Id


class File(Struct):
    file_id: str


class Point(Struct):
    latitude: Annotated[float, Meta(ge=-90, le=90)]
    longitude: Annotated[float, Meta(ge=-180, le=180)]


class Message(Struct):
    message_id: Id
    chat: Chat
    sender: User | None = field(name="from", default=None)
    text: str | None = None
    caption: str | None = None
    photo: list[File] | None = None
    voice: File | None = None
    location: Point | None = None
    media_group_id: str | None = None
    reply_to_message: "Message | None" = None
    forum_topic_created: object = None
    migrate_to_chat_id: Id | None = None
    migrate_from_chat_id: Id | None = None

    @property
    def words(self) -> str:
        return _storable(self.text or self.caption)

    @property
    def parent(self) -> "Message | None":
        """In a forum, every message is also a reply to the notice that opened its topic."""
        parent = self.reply_to_message
        return parent if parent and parent.forum_topic_created is None else None


class CallbackQuery(Struct):
    id: str
    sender: User = field(name="from")
    message: Message | None = None
    data: str | None = None


class Update(Struct):
    update_id: Id
    message: Message | None = None
    edited_message: Message | None = None
    callback_query: CallbackQuery | None = None

    @property
    def move(self) -> tuple[int, int] | None:
        """The old and new ids of a group that has just become a supergroup."""
        if self.message and self.message.migrate_to_chat_id:
            return self.message.chat.id, self.message.migrate_to_chat_id
        if self.message and self.message.migrate_from_chat_id:
            return self.message.migrate_from_chat_id, self.message.chat.id
        return None


class Listener:
    """Hears what is addressed to one bot."""

    def __init__(self, bot_id: int, username: str) -> None:
        self._id = bot_id
        self._username = username.lower()
        self._mention = re.compile(rf"(?<!\w)@{re.escape(username)}\b[,:]? ?", re.IGNORECASE)

    def hear(self, update: Update) -> Arrival | None:
        if update.callback_query:
            return self._tap(update.callback_query)
        message = update.message or update.edited_message
        if message is None or message.sender is None:
            return None
        edited = update.message is None
        if edited and message.location:
            return None  # a live location, which moves every few seconds
        in_group = message.chat.id < 0
        if in_group and not self._addressed(message):
            return None
        event = _event(message.chat.id, message.sender, self._body(message, edited))
        return Arrival(event, reply_to=message.message_id if in_group else 0)

    def _tap(self, query: CallbackQuery) -> Arrival:
        body, message = Tap(_storable(query.data)), query.message
        if message is None:
            return Arrival(_event(query.sender.id, query.sender, body))
        event = _event(message.chat.id, query.sender, body)
        if message.chat.id > 0:
            return Arrival(event, tapped=message.message_id)
        parent = message.parent
        if parent is None or parent.sender is None or parent.sender.id == self._id:
            return Arrival(event, tapped=message.message_id, reply_to=message.message_id)
        if parent.sender.id == event.user:
            return Arrival(event, tapped=message.message_id, reply_to=parent.message_id)
        return Arrival(event, reply_to=message.message_id)  # another member's question stays

    def _addressed(self, message: Message) -> bool:
        if command := _COMMAND.match(message.words):
            return (command[2] or self._username).lower() == self._username
        return self._is_ours(message.parent) or bool(self._mention.search(message.words))

    def _is_ours(self, message: Message | None) -> bool:
        return bool(message and message.sender and message.sender.id == self._id)

    def _body(self, message: Message, edited: bool) -> Text | Location | Media | Unreadable:
        words = message.words
        if command := _COMMAND.match(words):
            words = command[1] + words[command.end() :]
        words = self._mention.sub("", words).strip()
        if message.location:
            return Location.near(message.location.latitude, message.location.longitude)
        if message.photo and not edited:
            album = _storable(message.media_group_id)
            return Media("photo", _storable(message.photo[-1].file_id), words, album)
        if message.voice and not edited:
            return Media("voice", _storable(message.voice.file_id), words)
        if not message.words:
            return Unreadable()
        parent = message.parent
        quoted = parent.words.partition("\n")[0] if parent and self._is_ours(parent) else ""
        return Text(words or "/start", edited, quoted)  # a bare mention calls the bot over


def _event(chat: int, user: User, body: Text | Tap | Location | Media | Unreadable) -> Event:
    return Event(chat, user.id, body, time.time(), _storable(user.language_code))


def _storable(text: str | None) -> str:
    return _UNSTORABLE.sub("\ufffd", text or "")
