"""Fitting Telegram's HTML into messages. Lengths are of the visible text, in UTF-16 units."""

import html
import re

TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
_TAG = re.compile(r"<[^<>]*>")
_TOKEN = re.compile(r"<[^<>]*>|&#?\w+;|.", re.DOTALL)


def plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def length(markup: str) -> int:
    return len(plain(markup).encode("utf-16-le")) // 2


def split(markup: str, limit: int = TEXT_LIMIT) -> list[str]:
    """Cut between lines or words where possible, closing and reopening tags at each cut."""
    if length(markup) <= limit:
        return [markup]
    tokens, start = _TOKEN.findall(markup), 0
    pieces: list[str] = []
    opened: list[str] = []
    while start < len(tokens):
        end = _cut(tokens, start, limit)
        piece = "".join([*opened, *tokens[start:end]])
        for tag in filter(_TAG.fullmatch, tokens[start:end]):
            opened = opened[:-1] if tag.startswith("</") else [*opened, tag]
        closing = (re.sub(r"<([\w-]+).*", r"</\1>", tag, flags=re.DOTALL) for tag in opened[::-1])
        pieces.append(piece + "".join(closing))
        start = end
    return [piece for piece in pieces if plain(piece).strip()]


def _cut(tokens: list[str], start: int, limit: int) -> int:
    used = 0
    after: dict[str, int] = {}
    for position in range(start, len(tokens)):
        used += length(tokens[position])
        if used > limit:
            return after.get("\n") or after.get(" ") or position
        if used > limit // 2:
            after[tokens[position]] = position + 1
    return len(tokens)
