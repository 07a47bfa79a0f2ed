"""A small office's spreadsheet, and ways to compare what is made of it."""

import csv

import numpy as np
import openpyxl

HEADER = ["Fever", "Gums", "Weight", "Dung", "Diagnosis"]
ROWS = [
    ["no", "pink", "31.5", "low", "Bloat"],
    ["no", "pink", "42", "none", "Bloat"],
    ["no", "pink", "38.25", "none", "Bloat"],
    ["no", "pale white", "14.5", "high", "Worms"],
    ["", "pale white", "17", "high", "Worms"],
    ["no", "pale white", "", "medium", "Worms"],
    ["yes", "red", "25.5", "medium", "Pneumonia"],
    ["yes", "pink", "22", "low", "Pneumonia"],
]


def write_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_xlsx(path, rows, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(path)
    return path


def all_cases(pack):
    return [pack.case(row) for row in range(len(pack.cases))]


def assert_same_pack(pack, other):
    assert list(pack.spec.features.items()) == list(other.spec.features.items())
    assert list(pack.spec.outcomes.items()) == list(other.spec.outcomes.items())
    np.testing.assert_array_equal(pack.cases.values, other.cases.values)
    assert all_cases(pack) == all_cases(other)
