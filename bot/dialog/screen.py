"""What the farmer is shown next."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bot.dialog.state import Choice

Rows = tuple[tuple[Choice, ...], ...]
ROW_WIDTH = 30  # characters that a narrow phone shows across a row of buttons


@dataclass(frozen=True)
class Screen:
    text: str
    rows: Rows = ()
    topic: str = ""  # the pack that typed signs belong to, when not the visit's own
    feature: str = ""  # the question asked
    wants: Literal["", "place", "note"] = ""
    final: bool = False  # the consultation's result
    aside: bool = False  # the buttons of the screen before it stay in use
    outcome: str | None = None  # the diagnosis that the result advises on
    candidates: tuple[str, ...] = ()  # outcomes, best first
    picture: bytes | None = None  # sent in a second message
    locate: str = ""  # the label of a share-location button, sent in a second message
    caption: str = ""  # the second message's text


def grid(choices: Iterable[Choice], across: int = 2) -> Rows:
    """Rows of up to `across` buttons, fewer where a phone would cut their labels short."""
    rows: list[tuple[Choice, ...]] = []
    for choice in choices:
        joined = (*rows[-1], choice) if rows else ()
        widest = max((len(each.label) for each in joined), default=0)
        if 0 < len(joined) <= across and widest * len(joined) <= ROW_WIDTH:
            rows[-1] = joined
        else:
            rows.append((choice,))
    return tuple(rows)
