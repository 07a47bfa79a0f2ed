"""The one reader of tables: CSV and Excel files, as people save them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from engine.cells import fold, tidy
from engine.column import Column
from engine.errors import InputError

Progress = Callable[[int], None]


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0].codes)

    def find(self, *names: str) -> Column | None:
        """The column with the first of these names, whatever its letter case."""
        found = {fold(column.name): column for column in self.columns}
        return next((found[fold(name)] for name in names if fold(name) in found), None)

    def column(self, name: str) -> Column:
        if column := self.find(name):
            return column
        names = ", ".join(column.name for column in self.columns)
        raise InputError(f"{self.path} has no column {name!r}. Its columns are: {names}.")


def read_table(path: str | Path, expect: Sequence[str] = ()) -> Table:
    path = Path(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        first = file.readline()
        header, *rows = csv.reader(chain([first], file), delimiter=max(",;\t", key=first.count))
    columns = []
    for name, cells in zip(header, zip(*rows)):
        seen = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, cells), np.int32)
        numbers = np.arange(2, len(rows) + 2, dtype=np.int32)
        columns.append(Column(path, tidy(name), np.array(list(seen), "T"), codes, numbers))
    return Table(path, tuple(columns))
