"""Makes a pack from a table of cases."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError
from engine.files.case_table import (
    MOST_OUTCOMES,
    ORIGIN,
    OUTCOME,
    WEIGHT,
    labelled,
    read_cases,
    too_many_outcomes,
)
from engine.pack import Pack
from engine.spec import Feature, Outcome, Spec
from engine.tables.cells import fold
from engine.tables.column import Column
from engine.tables.kinds import LeftOut, commonest, feature_of
from engine.tables.table import Progress, read_table, repeated


@dataclass(frozen=True)
class Draft:
    """A pack made from a table, and what of the table is not in it."""

    pack: Pack
    left_out: dict[str, str]  # columns, with the reason
    unlabelled: list[int]  # rows with no outcome


def pack_from_table(path: str | Path, outcome: str) -> Pack:
    """A pack whose features are the table's columns, and whose answers are its cells' texts."""
    return draft_pack(path, outcome).pack


def draft_pack(path: str | Path, outcome: str, progress: Progress | None = None) -> Draft:
    table, unlabelled = labelled(read_table(path, [outcome], progress), outcome)
    target = table.column(outcome)
    outcomes = _outcomes(target)
    names = Counter(fold(column.name) for column in table.columns)
    found = {
        column.name: _feature(column, names[fold(column.name)])
        for column in table.columns
        if column is not target and fold(column.name) not in (ORIGIN, WEIGHT)
    }
    features = {name: kind for name, kind in found.items() if isinstance(kind, Feature)}
    left_out = {name: kind.reason for name, kind in found.items() if isinstance(kind, LeftOut)}
    if not features:
        reasons = "".join(f" {name!r}: {why}." for name, why in list(left_out.items())[:5])
        raise InputError(f"{path} has nothing to ask about: add a column for each sign.{reasons}")
    spec = Spec(name=title(table.path.stem), features=features, outcomes=outcomes)
    cases, faults = read_cases(spec, table, target)
    if faults:
        raise InputError(faults[0])
    return Draft(Pack(spec, cases), left_out, unlabelled)


def title(name: str) -> str:
    """
    >>> title("goat_health")
    'Goat health'
    """
    words = name.replace("_", " ").replace("-", " ").strip() or name
    return words[:1].upper() + words[1:]


def _outcomes(column: Column) -> dict[str, Outcome]:
    levels = column.levels()
    if len(levels) > MOST_OUTCOMES:
        raise too_many_outcomes(column)
    if len(levels) < 2:
        raise InputError(
            f"{column.path}: a pack tells two or more outcomes apart, but column "
            f"{column.name!r} holds {len(levels)}: name the column of diagnoses, or add cases."
        )
    keys = (commonest(levels[level]) for level in sorted(levels))
    return {key: Outcome(key) for key in keys}


def _feature(column: Column, namesakes: int) -> Feature | LeftOut:
    if namesakes > 1:
        return LeftOut(repeated(column.name, namesakes))
    if fold(column.name) == OUTCOME:
        return LeftOut("its name is kept for the outcome")
    return feature_of(column)
