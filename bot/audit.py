"""Everything that `fieldcase pack check` looks at in a pack and its subpacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.banned import banned_in
from engine import Pack, load_pack
from engine.checking import sentences
from engine.loading import SPEC_FILE, PackError, subpacks

_DOSE = re.compile(r"\d ?(mg|g|kg|ml|l|cc|iu|ppm|ppt)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Audit:
    folder: Path
    pack: Pack | None  # None if it does not load
    faults: list[str]
    cautions: list[str]  # worth a look, but the pack works


def audit(folder: Path) -> Iterator[Audit]:
    banned = list(_banned(folder))
    try:
        pack = load_pack(folder)
    except PackError as error:
        yield Audit(folder, None, error.faults + banned, [])
    else:
        yield Audit(folder, pack, banned, list(_cautions(pack, folder / SPEC_FILE)))
    for inner in subpacks(folder):
        yield from audit(inner)


def _banned(folder: Path) -> Iterator[str]:
    inner = set(subpacks(folder))
    translations = [file for file in sorted(folder.rglob("*.po")) if inner.isdisjoint(file.parents)]
    for file in filter(Path.is_file, [folder / SPEC_FILE, *translations]):
        text = file.read_text(encoding="utf-8", errors="replace")
        for name in banned_in(text.replace('"\n"', "")):  # catalogues wrap long sentences
            lines = [n for n, line in enumerate(text.split("\n"), 1) if name in banned_in(line)]
            for where in [f"{file}, line {line}" for line in lines] or [str(file)]:
                yield f"{where}: {name} is a banned substance: remove it, even from a warning."


def _cautions(pack: Pack, file: Path) -> Iterator[str]:
    for key, text in sentences(pack.spec):
        if _DOSE.search(text):
            yield (
                f"{file}, {key}: {text!r} seems to hold a dose: move it to [figures], "
                "with dose = true and a source of grade A."
            )
