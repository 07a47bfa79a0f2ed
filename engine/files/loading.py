"""Reads a pack from its folder, and says what is wrong with it."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import rtoml

from engine.cases import CaseBase
from engine.errors import InputError
from engine.files.case_table import OUTCOME, feature_columns, read_cases, suggest
from engine.files.checking import Fault, spec_faults, unknown
from engine.files.shapes import shape_faults
from engine.pack import Pack
from engine.spec import Spec
from engine.tables.sheets import not_utf8, unreadable
from engine.tables.table import Table, read_table

SPEC_FILE, CASES_FILE = "pack.toml", "cases.csv"
FORMAT = 1


class PackError(InputError):
    """Reads as the first of a pack's faults, and holds them all."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        more = len(self.faults) - 1
        return self.faults[0] + (f" (`fieldcase pack check` lists {more} more.)" if more else "")


def load_spec(folder: str | Path) -> Spec:
    spec = _read_spec(Path(folder))
    if faults := _spec_faults(Path(folder), spec):
        raise PackError(*faults)
    return spec


def load_pack(folder: str | Path) -> Pack:
    folder = Path(folder)
    spec = _read_spec(folder)
    faults = _spec_faults(folder, spec)
    try:
        cases = _read_cases(folder, spec)
    except PackError as error:
        raise PackError(*faults, *error.faults) from None
    except InputError as error:
        raise PackError(*faults, str(error)) from None
    if faults:
        raise PackError(*faults)
    return Pack(spec, cases, folder)


def subpacks(folder: Path) -> list[Path]:
    return sorted(file.parent for file in folder.glob(f"*/{SPEC_FILE}"))


def _read_spec(folder: Path) -> Spec:
    path = folder / SPEC_FILE
    try:
        document = rtoml.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PackError(str(unreadable(path, error))) from None
    except UnicodeDecodeError:
        raise PackError(str(not_utf8(path, "save it as UTF-8"))) from None
    except rtoml.TomlParsingError as error:
        cause = " ".join(str(error).split())
        raise PackError(f"{path} is not valid TOML ({cause}): correct that line.") from None
    if isinstance(written := document.get("format"), int) and written > FORMAT:
        raise PackError(f"{path} is in format {written}, newer than {FORMAT}: upgrade Fieldcase.")
    try:
        return msgspec.convert(document, Spec)
    except msgspec.ValidationError:
        raise PackError(*_lines(folder, shape_faults(document, Spec))) from None


def _spec_faults(folder: Path, spec: Spec) -> list[str]:
    return _lines(folder, [*spec_faults(spec), *_referral_faults(folder, spec)])


def _lines(folder: Path, faults: Iterable[Fault]) -> list[str]:
    return [f"{folder / SPEC_FILE}, {key}: {problem}" for key, problem in faults]


def _referral_faults(folder: Path, spec: Spec) -> Iterator[Fault]:
    referrals = {key: outcome.then for key, outcome in spec.outcomes.items() if outcome.then}
    present = [inner.name for inner in subpacks(folder)] if referrals else []
    read_once = cache(_read_spec)
    for outcome, referral in referrals.items():
        key = f"outcomes.{outcome}.then"
        yield from unknown(key, [referral.pack], present, "pack in a subfolder")
        if referral.pack not in present or not referral.answers:
            continue
        try:
            features = read_once(folder / referral.pack).features
        except PackError:
            continue  # the subpack reports its own faults when it is loaded
        yield from unknown(key, referral.answers, features, f"{referral.pack} feature")
        for name in referral.answers.keys() & features.keys():
            yield from unknown(key, [referral.answers[name]], features[name].options, "option")


def _read_cases(folder: Path, spec: Spec) -> CaseBase:
    table = read_table(folder / CASES_FILE, [OUTCOME])
    cases, faults = read_cases(spec, table, table.column(OUTCOME))
    faults = [*_stray_columns(spec, table), *faults]
    if not len(cases):
        faults.append(f"{table.path} has no cases: add a row for each.")
    elif spec.kind != "rain":  # a place may never have had a flood
        counts = np.bincount(cases.outcomes[cases.outcomes >= 0], minlength=len(spec.outcomes))
        faults += [
            f"{table.path} has no case of the outcome {key!r}: add a row, or remove the outcome."
            for key, count in zip(spec.outcomes, counts, strict=True)
            if not count
        ]
    if faults:
        raise PackError(*faults)
    return cases


def _stray_columns(spec: Spec, table: Table) -> Iterator[str]:
    used = feature_columns(spec, table).values()
    missing = [key for key in spec.features if not table.find(key)]
    for column in table.columns:
        if column not in used and not column.name.startswith("_"):
            fix = suggest(column.name, missing, "delete it, or start its name with _ to keep it.")
            yield f"{table.path}: the column {column.name!r} is not a feature: {fix}"
