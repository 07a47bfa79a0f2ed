"""Rows of text from and to CSV and Excel files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from engine.errors import InputError

MOST_ROWS = 2_000_000
MOST_MEGABYTES = 300
WORKBOOKS = (".xlsx", ".xlsm")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")  # text that a spreadsheet would run, or its guarded form

Row = tuple[int, list[str]]
Cell = str | float | None


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[Row]  # with their numbers, as a spreadsheet shows them
    length: int  # there are no more rows than this
    mark: str = "."  # the decimal mark that this kind of file usually has


@contextmanager
def open_sheet(path: Path, expect: frozenset[str]) -> Iterator[Sheet]:
    """Of a workbook's sheets, opens the first that holds one of the `expect`ed folded texts."""
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise too_large(path, f"{MOST_MEGABYTES} MB")
        if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
            raise InputError(f"{path} is not a CSV or xlsx file: save it as one of those.")
        if path.suffix.lower() in WORKBOOKS:
            from engine.tables.workbooks import read_workbook  # its libraries are slow to load

            yield read_workbook(path, expect)
            return
        length = _count_lines(path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            opening = list(islice(file, 200))
            separator = max(",;\t|", key=partial(_regularity, opening))
            rows = _rows(path, chain(opening, file), separator)
            yield Sheet(rows, length, "," if separator == ";" else ".")
    except UnicodeDecodeError:
        raise not_utf8(path, 'save it as "CSV UTF-8", or as xlsx') from None
    except OSError as error:
        raise unreadable(path, error) from None


def guard(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def too_large(path: Path, limit: str) -> InputError:
    return InputError(f"{path} is over the limit of {limit}: use a part of it.")


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot read {path} ({error.strerror or error}): check the path.")


def not_utf8(path: Path, fix: str) -> InputError:
    with path.open(encoding="utf-8", errors="replace") as file:
        line = next((n for n, text in enumerate(file, 1) if "\ufffd" in text), 1)
    return InputError(f"{path}, line {line}: the text is not UTF-8: {fix}.")


def _count_lines(path: Path) -> int:
    if not path.is_file():
        raise InputError(f"{path} is not a file: name a CSV or xlsx file.")
    lines = 1
    with path.open("rb") as file:
        for block in iter(partial(file.read, 1 << 20), b""):
            lines += block.count(b"\n") + block.count(b"\r") - block.count(b"\r\n")
            if lines > MOST_ROWS + 100:  # room for a title and the header
                raise too_large(path, f"{MOST_ROWS:,} rows")
    return lines


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into one same number of cells, and that number."""
    if not any(separator in line for line in lines):
        return 0, 0
    try:
        widths = Counter(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return 0, 0
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        raise InputError(
            f"{path}, row {number + 1}: a quoted cell does not end at a separator, or is over "
            f"{csv.field_size_limit():,} characters: close or remove its quotation marks."
        ) from None
