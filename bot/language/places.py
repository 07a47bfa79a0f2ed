"""Finds the name of a place, chiefly as the words that the vocabulary does not know."""

from collections.abc import Sequence
from itertools import groupby

from bot.language.scanner import Token
from bot.language.text import is_word

MOST_WORDS = 4
SURE_SLIP = 7  # a longer word that is one slip from a known one is that word


def place_in(tokens: Sequence[Token], topic: str) -> str:
    """A name is marked, as in "in Karnal" and "Karnal में", or stands out, as in "rain Karnal"."""
    marked, loose = [], []
    end = 0
    for could_name, group in groupby(tokens, lambda token: _could_name(token, topic)):
        run = list(group)
        start, end = end, end + len(run)
        strange = [token for token in run if _strange(token)]
        if not could_name or len(run) > MOST_WORDS:
            continue
        after_marker = start > 0 and "place_before" in tokens[start - 1].roles
        before_marker = end < len(tokens) and "place_after" in tokens[end].roles
        if after_marker and (strange or run[0].typed.istitle()):
            marked.append(run[: run.index(strange[-1]) + 1] if strange else run)
        elif before_marker and strange:
            marked.append(run[run.index(strange[0]) :])
        elif strange and (len(tokens) <= MOST_WORDS or (start and strange[0].typed.istitle())):
            loose.append(strange)
    return " ".join(token.typed for token in next(iter(marked + loose), []))


def _could_name(token: Token, topic: str) -> bool:
    if not is_word(token.text) or "time" in token.concepts or (token.roles and not token.mended):
        return False
    return not (token.speaks_of(topic) or token.keys("wish"))


def _strange(token: Token) -> bool:
    """Many names are one slip or one ending away from a word that we know."""
    guessed = token.mended or (token.inflected and token.typed.istitle())
    return not token.meanings or (guessed and len(token.typed) < SURE_SLIP)
