"""Makes a pack from a table of cases."""

from pathlib import Path

import numpy as np

from engine.cases import CaseBase
from engine.cells import NO, UNKNOWN, YES, fold, tidy
from engine.pack import Pack
from engine.spec import Band, Feature, Option, Outcome, Spec
from engine.table import read_table


def pack_from_table(path: str | Path, outcome: str) -> Pack:
    table = read_table(path)
    target = table.column(outcome)
    features, values = {}, []
    for column in table.columns:
        keys = [key for key in column.tally() if fold(key) not in UNKNOWN]
        if column is target or len(keys) < 2:
            continue
        question = f"{column.name}?"
        if len(keys) > 2 and not column.read_numbers().faults:
            numbers = column.numbers()
            cuts = np.unique(np.nanquantile(numbers, [0, 0.25, 0.5, 0.75, 1])).tolist()
            bands = tuple(Band(f"{a:g}–{b:g}", (a, b)) for a, b in zip(cuts, cuts[1:]))
            features[column.name] = Feature("number", question, column.name, bands=bands)
            values.append(numbers)
        elif len(keys) < 100:
            options = {key: Option(key, f"{column.name}: {key}") for key in keys}
            features[column.name] = Feature("category", question, column.name, options=options)
            places = [keys.index(tidy(t)) if tidy(t) in keys else np.nan for t in column.texts]
            values.append(np.array(places)[column.codes])
    words = target.words()
    outcomes = {key: n for n, key in enumerate(dict.fromkeys(filter(None, words)))}
    kept = np.array([bool(word) for word in words])
    spec = Spec(name=table.path.stem, features=features, outcomes={k: Outcome(k) for k in outcomes})
    numbers = np.array([outcomes[word] for word in words if word], np.int32)
    ones = np.ones(len(numbers), np.float32)
    array = np.array(values, np.float32)[:, kept]
    return Pack(spec, CaseBase(array, numbers, np.zeros(len(ones), np.int8), ones))
