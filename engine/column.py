"""A column of a table, read as words, numbers or dates."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.cells import UNKNOWN, fold, number, quantity, tidy
from engine.errors import InputError

Texts = np.ndarray[tuple[int, ...], np.dtypes.StringDType]
LARGEST = 1e30  # cases are held as float32


@dataclass(frozen=True)
class Numbers:
    """One entry for each of a column's `texts`."""

    low: NDArray[np.float64]  # NaN where the text is unknown or no number
    high: NDArray[np.float64]
    unit: str
    faults: dict[int, str]  # what is wrong with a text, and the fix


@dataclass(frozen=True, eq=False)
class Column:
    """Repeated cells share one text, so that each is held and read once."""

    path: Path
    name: str
    texts: Texts
    codes: NDArray[np.int32]  # for each row, its place in `texts`
    rows: NDArray[np.int32]  # row numbers as a spreadsheet shows them
    mark: str = "."  # the decimal mark that this kind of file usually has

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def tally(self) -> Counter[str]:
        """How often each spelling occurs, in order of first appearance."""
        tally = Counter[str]()
        for text, count in zip(self.texts, self.counts().tolist(), strict=True):
            if count:
                tally[tidy(text)] += count
        return tally

    def words(self) -> list[str]:
        """Every row's text, or "" where it is unknown."""
        known = ["" if fold(text) in UNKNOWN else tidy(text) for text in self.texts]
        return [known[code] for code in self.codes.tolist()]

    def numbers(self) -> NDArray[np.float64]:
        """Every row's number or midpoint, or NaN where it is unknown."""
        read = self.read_numbers()
        for fault in self.locate(read.faults):
            raise InputError(fault)
        return ((read.low + read.high) / 2)[self.codes]

    def locate(self, faults: Mapping[int, str]) -> Iterator[str]:
        """A line for each faulty text, naming the first row that holds it."""
        if not faults:
            return
        places = np.flatnonzero(np.isin(self.codes, list(faults)))
        codes, first, counts = np.unique(self.codes[places], return_index=True, return_counts=True)
        for n in first.argsort():
            more = f" (and {counts[n] - 1} more)" if counts[n] > 1 else ""
            where = f"{self.path}, row {self.rows[places[first[n]]]}{more}, column {self.name!r}"
            yield f"{where}: {self.texts[codes[n]][:60]!r} {faults[codes[n]]}"

    def read_numbers(self) -> Numbers:
        ends = np.full((2, len(self.texts)), np.nan)
        written = {code: quantity(t) for code, t in enumerate(self.texts) if fold(t) not in UNKNOWN}
        faults = {}
        unit = ""
        for code, cell in written.items():
            pair = cell and [number(end, self.mark) for end in cell[:2]]
            if not cell or not pair or None in pair:
                faults[code] = "is not a number. Write a number, or leave the cell empty."
            else:
                ends[:, code], unit = pair, cell.unit
                if unit not in ("", "%"):
                    faults[code] = "is not a number. Write a number, or leave the cell empty."
        return Numbers(ends[0], ends[1], unit, faults)
