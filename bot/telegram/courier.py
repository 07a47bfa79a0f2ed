"""Delivering one letter, whatever Telegram answers."""

import asyncio
import html
import logging
import time
from functools import partial
from typing import Literal, NamedTuple

from msgspec.structs import replace
from telegram import InputFile, error
from telegram.constants import ParseMode

from bot.storage.outbox import Letter
from bot.telegram import markup
from bot.telegram.api import Api, describe, persist
from bot.telegram.pacing import SendingPace

log = logging.getLogger(__name__)


class Receipt(NamedTuple):
    result: Literal["sent", "refused", "blocked"]
    chat: int
    address: int  # differs from `chat` once a group has become a supergroup


class Courier:
    def __init__(self, api: Api, send_rate: float) -> None:
        self._api = api
        self.pace = SendingPace(send_rate)
        self.leased_until = 0.0

    async def deliver(self, letter: Letter, address: int) -> Receipt:
        """Tries until the letter is sent or can never be. Raises only if the token is revoked."""
        while True:
            try:
                await persist(partial(self._send, letter, address))
            except error.ChatMigrated as moved:
                address = moved.new_chat_id
                letter = replace(letter, replaces=0, reply_to=0)  # the new group counts afresh
            except error.Forbidden as refusal:
                log.info("Stopped sending to a chat: %s.", describe(refusal))
                return Receipt("blocked", letter.chat, address)
            except error.BadRequest as refusal:
                if "message is not modified" in refusal.message.lower():
                    return Receipt("sent", letter.chat, address)
                log.warning("Telegram refused a reply: %s.", describe(refusal))
                if (simpler := _simplify(letter, refusal.message.lower())) == letter:
                    return Receipt("refused", letter.chat, address)
                letter = simpler
            except error.InvalidToken:
                raise
            except Exception:  # or this letter would stop the bot again at every start
                log.exception("Could not send a reply.")
                return Receipt("refused", letter.chat, address)
            else:
                return Receipt("sent", letter.chat, address)

    async def _send(self, letter: Letter, address: int) -> None:
        await self.pace.wait(address, editing=bool(letter.replaces))
        while time.time() > self.leased_until:  # noqa: ASYNC110
            await asyncio.sleep(0.1)  # another worker may have taken the letter over
        method, parameters = _request(letter)
        await self._api.call(method, chat_id=address, parse_mode=ParseMode.HTML, **parameters)


def _request(letter: Letter) -> tuple[str, dict[str, object]]:
    reply = letter.reply
    common: dict[str, object] = {"reply_markup": _keyboard(letter)}
    text = {"text": reply.text, "link_preview_options": {"is_disabled": True}}
    if letter.replaces:
        return "editMessageText", {**common, **text, "message_id": letter.replaces}
    if letter.reply_to:
        quote = {"message_id": letter.reply_to, "allow_sending_without_reply": True}
        common["reply_parameters"] = quote
    if reply.picture:
        picture = InputFile(reply.picture, "chart.png")
        return "sendPhoto", {**common, "photo": picture, "caption": reply.text}
    if media := reply.media:
        method = "sendPhoto" if media.kind == "photo" else "sendVoice"
        return method, {**common, media.kind: media.file_id, "caption": reply.text}
    return "sendMessage", {**common, **text}


def _keyboard(letter: Letter) -> dict[str, object] | None:
    reply = letter.reply
    if reply.locate and letter.chat > 0:  # a group cannot be asked for a location
        share = {"text": reply.locate, "request_location": True}
        return {"keyboard": [[share]], "resize_keyboard": True, "one_time_keyboard": True}
    rows = [
        [{"text": one.label, "callback_data": one.data} for one in row] for row in reply.buttons
    ]
    return {"inline_keyboard": rows} if rows else None


def _simplify(letter: Letter, refusal: str) -> Letter:
    """The letter without what Telegram may have refused, so that the words still arrive."""
    reply = letter.reply
    if "chat not found" in refusal:
        return letter
    if "parse entities" in refusal:
        return replace(letter, reply=replace(reply, text=html.escape(markup.plain(reply.text))))
    if letter.replaces:
        return replace(letter, replaces=0)
    if (reply.picture or reply.media) and reply.text:
        return replace(letter, reply=replace(reply, picture=None, media=None))
    return replace(letter, reply_to=0, reply=replace(reply, buttons=(), locate=""))
