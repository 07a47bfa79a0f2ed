"""Finds substances that must never reach a farmer as advice."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import rtoml

from bot.knowledge.folders import SHIPPED
from engine.files.loading import SPEC_FILE

# Hindi spells foreign names freely: vowel length and the dot below a letter vary by writer.
_LOOSE = str.maketrans("ॉीूैई", "ोिुेइ", "\u093c\u200c\u200d\u00ad")


def banned_in(text: str) -> list[str]:
    """The English names of the banned substances that the text names, in any language."""
    plain = _plain(text)
    return [name for name, pattern in _patterns().items() if pattern.search(plain)]


def banned_lines(folder: Path) -> Iterator[str]:
    """A fault for each line of a pack or of its translations that names a banned substance."""
    translations = sorted(folder.glob("locale/*.po"))
    for file in filter(Path.is_file, [folder / SPEC_FILE, *translations]):
        text = file.read_text(encoding="utf-8", errors="replace")
        for name in banned_in(text.replace('"\n"', "")):  # catalogues wrap long sentences
            lines = [n for n, line in enumerate(text.split("\n"), 1) if name in banned_in(line)]
            for where in [f"{file}, line {line}" for line in lines] or [str(file)]:
                yield f"{where}: {name} is a banned substance: remove it, even from a warning."


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    listed = rtoml.load(SHIPPED / "banned.toml")
    return {name: _any_of([name, *others]) for name, others in listed.items()}


def _any_of(names: list[str]) -> re.Pattern[str]:
    spelt = (r"[\s-]*".join(map(re.escape, _plain(name).replace(" ", ""))) for name in names)
    return re.compile(rf"(?<![a-z])(?:{'|'.join(spelt)})(?:e?s|e|nya)?(?![a-z])")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold().translate(_LOOSE)
