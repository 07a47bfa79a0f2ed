"""From the dialog's replies to letters that each fit one Telegram message."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.messages import Reply
from bot.storage.inbox import Arrival
from bot.storage.outbox import Letter
from bot.telegram import markup


def address(replies: Iterable[Reply], arrival: Arrival) -> list[Letter]:
    event, tapped = arrival.event, arrival.tapped
    letters = []
    for reply in (piece for whole in replies for piece in _fit(whole)):
        if reply.chat not in (None, event.chat):
            letters.append(Letter(reply.chat, event.user, reply))
            continue
        replaces = 0
        if reply.replace and not (reply.picture or reply.media or reply.locate):
            replaces, tapped = tapped, 0  # a second edit would wipe out the first
        letters.append(Letter(event.chat, event.user, reply, replaces, arrival.reply_to))
    return letters


def _fit(reply: Reply) -> list[Reply]:
    """The picture comes first and the buttons last."""
    attached = reply.picture or reply.media
    if markup.length(reply.text) <= (markup.CAPTION_LIMIT if attached else markup.TEXT_LIMIT):
        return [reply]
    *first, last = markup.split(reply.text)
    bare = replace(reply, picture=None, media=None, buttons=(), locate="")
    return [
        *([replace(bare, text="", picture=reply.picture, media=reply.media)] if attached else []),
        *(replace(bare, text=text) for text in first),
        replace(bare, text=last, buttons=reply.buttons, locate=reply.locate),
    ]
