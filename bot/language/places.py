"""Finds the name of a place: the words that the vocabulary does not know."""

from collections.abc import Sequence
from itertools import groupby

from bot.language.scanner import Token
from bot.language.text import is_word

MOST_WORDS = 4


def place_in(tokens: Sequence[Token], topic: str) -> str:
    """ "In Karnal" and "Karnal में" name a place; so does the one strange word of a short message."""
    styled = any(token.typed.islower() for token in tokens)
    marked, loose = [], []
    start = 0
    for is_name, group in groupby(tokens, lambda token: _could_name(token, topic, styled)):
        run = list(group)
        before, after = tokens[max(start - 1, 0) : start], tokens[start + len(run) :][:1]
        start += len(run)
        if not is_name or len(run) > MOST_WORDS:
            continue
        name = " ".join(token.typed for token in run)
        if any("place_before" in token.roles for token in before) or any(
            "place_after" in token.roles for token in after
        ):
            marked.append(name)
        elif len(tokens) <= MOST_WORDS + len(run) or (before and name.istitle()):
            loose.append(name)
    return next(iter(marked + loose), "")


def _could_name(token: Token, topic: str, styled: bool) -> bool:
    if not is_word(token.text) or token.roles:
        return False
    if any(meaning.topic == topic or meaning.sort == "wish" for meaning in token.meanings):
        return False
    if styled and token.typed.istitle() and "time" not in token.concepts and not token.concepts:
        return True
    # A name is often one slip or one ending away from a word that we know.
    guessed = token.mended or (
        token.inflected and token.lexicon is not None and token.lexicon.language != "en"
    )
    return not token.meanings or (guessed and "time" not in token.concepts)
