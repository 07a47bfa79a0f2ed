"""Reads more cases for an existing pack, and finds which of them it does not have yet."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from engine.cases import CaseBase
from engine.errors import InputError
from engine.files.case_table import (
    MOST_OUTCOMES,
    OUTCOME,
    feature_columns,
    labelled,
    outcome_names,
    read_cases,
    too_many_outcomes,
)
from engine.spec import Outcome, Spec
from engine.tables.cells import fold
from engine.tables.column import Column
from engine.tables.kinds import commonest
from engine.tables.table import Progress, Table, read_table


@dataclass(frozen=True)
class Intake:
    spec: Spec  # with any new outcomes
    cases: CaseBase
    left_out: list[str]  # columns that are not features
    unlabelled: list[int]  # rows with no outcome


def read_more_cases(
    spec: Spec,
    path: Path,
    outcome: str | None = None,
    new_outcomes: bool = False,
    progress: Progress | None = None,
) -> Intake:
    table = read_table(path, [outcome or OUTCOME, *spec.features], progress)
    outcome = outcome or _outcome_column(spec, table)
    table, unlabelled = labelled(table, outcome)
    target = table.column(outcome)
    left_out = _left_out(spec, table, target)
    if strangers := _strangers(spec, target):
        if not new_outcomes:
            fault = "is not an outcome of this pack: correct it, or add --new-outcomes."
            target.refuse(
                {n: fault for n, level in enumerate(target.folded()) if level in strangers}
            )
        added = {name: Outcome(name) for name in strangers.values()}
        spec = structs.replace(spec, outcomes=spec.outcomes | added)
        if len(spec.outcomes) > MOST_OUTCOMES:
            raise too_many_outcomes(target)
    cases, faults = read_cases(spec, table, target)
    if faults:
        raise InputError(faults[0])
    return Intake(spec, cases, left_out, unlabelled)


def unseen(cases: CaseBase, known: CaseBase) -> CaseBase:
    """What `cases` holds beyond `known`: one row for all repeats, with the weight still missing.

    So adding the same cases again adds nothing, while a row that occurs three times counts thrice.
    """
    both = cases + known
    ends = [end for span in both.spans.values() for end in span]
    _, first, groups = np.unique(
        _identities([*both.values, *ends, both.outcomes]), return_index=True, return_inverse=True
    )
    offered = np.bincount(groups[: len(cases)], cases.weights, len(first))
    missing = offered - np.bincount(groups[len(cases) :], known.weights, len(first))
    wanted = np.flatnonzero(missing > 1e-5 * offered)  # weights are float32
    wanted = wanted[first[wanted].argsort()]
    return replace(cases[first[wanted]], weights=missing[wanted].astype(np.float32))


def _identities(columns: list[NDArray[np.number]]) -> NDArray[np.int64]:
    """A number for each row, the same only for equal rows. Blanks are equal to each other."""
    identities = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        distinct, places = np.unique(column, return_inverse=True)
        if identities.max() >= 2**62 // len(distinct):
            identities = np.unique(identities, return_inverse=True)[1]
        identities = identities * len(distinct) + places
    return identities


def _outcome_column(spec: Spec, table: Table) -> str:
    """Without `_outcome`, the one column that is no feature and mostly names known outcomes."""
    if table.find(OUTCOME) or not len(table):
        return OUTCOME
    features, names = feature_columns(spec, table).values(), outcome_names(spec)
    fitting = [
        column.name
        for column in table.columns
        if column not in features
        and np.mean([fold(column.texts[code]) in names for code in column.codes[:200]]) > 0.5
    ]
    if len(fitting) != 1:
        raise InputError(
            f"{table.path}: cannot tell which column holds the outcome: add --outcome."
        )
    return fitting[0]


def _strangers(spec: Spec, column: Column) -> dict[str, str]:
    names = outcome_names(spec)
    return {level: commonest(ways) for level, ways in column.levels().items() if level not in names}


def _left_out(spec: Spec, table: Table, target: Column) -> list[str]:
    used = feature_columns(spec, table)
    missing = {fold(key): key for key in spec.features if key not in used}
    others = [
        column.name
        for column in table.columns
        if column not in (target, *used.values()) and not column.name.startswith("_")
    ]
    for name in others:
        if close := get_close_matches(fold(name), missing, 1, 0.85):
            raise InputError(
                f"{table.path}: the column {name!r} is not a feature: "
                f"rename it {missing[close[0]]!r}, or start its name with _ to leave it out."
            )
    if not used:
        raise InputError(
            f"{table.path} has no column for any feature: "
            f"name the columns as the pack does, such as {', '.join(list(spec.features)[:3])}."
        )
    return others
