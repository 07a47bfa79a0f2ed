"""Excel files: calamine reads the values quickly, and openpyxl knows how they are shown."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from python_calamine import CalamineError, CalamineWorkbook

from engine.errors import InputError
from engine.tables.cells import fold, tidy
from engine.tables.sheets import Cell, Row, Sheet, guard, too_large

MOST_UNPACKED_MEGABYTES = 1000
SHEET_ROWS = 1_048_575  # all that Excel shows under a header
OPENING = 200  # rows in which to look for the header, and for percentages


def read_workbook(path: Path, expect: frozenset[str]) -> Sheet:
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 1e6:
                raise too_large(path, f"{MOST_UNPACKED_MEGABYTES:,} MB unpacked")
        name, percentages = _survey(path, expect)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except (
        BadZipFile,
        CalamineError,
        KeyError,
        SyntaxError,
    ) as error:  # broken XML is a SyntaxError
        raise InputError(
            f"{path} is damaged, locked or too large ({error}): "
            "copy its table to a new workbook, or save it as CSV."
        ) from None
    if sheet.start is None:
        return Sheet(iter([]), 0)
    left = sheet.start[1]  # calamine skips empty columns on the left, but not empty rows on top
    rows = _texts(sheet.iter_rows(preserve_errors=True), {place - left for place in percentages})
    merged = defaultdict(list)
    for (top, place), (bottom, _) in sheet.merged_cell_ranges:
        merged[top + 1].append((place - left, bottom + 1))
    return Sheet(_unmerged(rows, merged), sheet.total_height + 1)


def write_workbook(path: Path, rows: Iterator[list[Cell]], length: int) -> None:
    if length > SHEET_ROWS:
        raise InputError(f"A sheet holds {SHEET_ROWS:,} cases, not {length:,}: export as .csv.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("cases")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, tidy(guard(text) if text.startswith("'") else text))
        cell.data_type, cell.quotePrefix = "s", True  # text now, and still text once edited
        return cell

    for row in rows:
        sheet.append([as_text(c) if type(c) is str and not c[:1].isalpha() else c for c in row])
    book.save(path)


def _survey(path: Path, expect: frozenset[str]) -> tuple[str, set[int]]:
    """The sheet to read, and its columns that show 0.57 as 57%."""
    with (
        warnings.catch_warnings(action="ignore"),  # about styles and extensions that we never use
        closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
    ):
        found = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record them wrongly
            cells = [c for row in islice(sheet.rows, OPENING) for c in row if c.value is not None]
            expected = any(fold(str(cell.value)) in expect for cell in cells)
            shares = {
                c.column - 1 for c in cells if c.data_type == "n" and _is_percent(c.number_format)
            }
            found.append(
                ((expected, bool(cells), sheet.sheet_state == "visible"), sheet.title, shares)
            )
    return max(found, key=lambda entry: entry[0])[1:]


def _is_percent(style: str) -> bool:
    return "%" in style and '%"' not in style and "\\%" not in style


def _texts(rows: Iterator[Sequence[object]], percentages: set[int]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        texts = [f"{cell:.15g}" if type(cell) is float else str(cell) for cell in cells]
        for place in percentages:
            if type(share := cells[place]) is float:
                texts[place] = f"{share * 100:.12g}%"
        yield number, texts


def _unmerged(rows: Iterator[Row], merged: dict[int, list[tuple[int, int]]]) -> Iterator[Row]:
    """Repeats a merged cell down its rows. `merged` lists (column, last row) by first row."""
    running: list[tuple[int, int, str]] = []
    for number, texts in rows:
        running = [cell for cell in running if number <= cell[1]]
        for place, _, text in running if any(texts) else ():
            texts[place] = text
        starting = merged.get(number, ())
        running += [
            (place, last, texts[place]) for place, last in starting if 0 <= place < len(texts)
        ]
        yield number, texts
