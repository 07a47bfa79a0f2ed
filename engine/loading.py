"""Reads a pack from its folder."""

import csv
from pathlib import Path

import msgspec

from engine.cases import Case, CaseBase
from engine.pack import Pack
from engine.spec import Spec


def load_spec(folder: Path) -> Spec:
    return msgspec.toml.decode((folder / "pack.toml").read_bytes(), type=Spec)


def load_pack(folder: str | Path) -> Pack:
    folder = Path(folder)
    spec = load_spec(folder)
    with (folder / "cases.csv").open(encoding="utf-8-sig", newline="") as file:
        cases = [
            Case(
                {
                    key: float(row[key]) if feature.numeric else row[key]
                    for key, feature in spec.features.items()
                    if row.get(key)
                },
                row["_outcome"],
                row.get("_origin") or "observed",
                float(row.get("_weight") or 1),
            )
            for row in csv.DictReader(file)
        ]
    return Pack(spec, CaseBase.of(spec, cases), folder)
