"""Z. Zhai's simulated case bases (github.com/ZhaoyuZHAI/Case-base), as packs."""

import csv
from pathlib import Path

from engine import Case, Pack
from engine.cases import CaseBase
from engine.retrieve.space import Query, query_of
from engine.spec import Feature, Method, Option, Outcome, Reasoning, Spec, Value

FILTERS = ("Pest type", "Crop name")
STAGES = {
    "Pest stage": ("Egg", "Pupae", "Larvae", "Adult"),  # the authors' order, not the insect's
    "Growth stage": ("Vegetative", "Reproductive", "Ripening"),
}
NUMBERS = (
    "Pest quantity",
    "Infected area",
    "Planting density",
    "Temperature_min",
    "Temperature_max",
    "Humidity",
    "Rainfall",
    "Sunlight",
    "Wind speed",
)
Record = dict[str, str]


def read(data: Path, name: str) -> list[Record]:
    with (data / "rice-cases" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        records = csv.DictReader(file, delimiter="\t")
        return [{key.strip(): cell.strip() for key, cell in row.items()} for row in records]


def pack_of(past: list[Record], method: Method) -> Pack:
    """Each case is its own outcome, named by its id."""
    filters = {key: sorted({row[key] for row in past}) for key in FILTERS if key in past[0]}
    features = {key: Feature("number", key) for key in NUMBERS} | {
        key: Feature(
            "category" if key in filters else "ordered", key, options=dict.fromkeys(names, Option())
        )
        for key, names in (filters | STAGES).items()
    }
    spec = Spec(
        name="Rice pests",
        reasoning=Reasoning(method, filters=tuple(filters), neighbours=1),
        features=features,
        outcomes={row["Case ID"]: Outcome(row["Solution"]) for row in past},
    )
    return Pack(
        spec, CaseBase.of(spec, [Case(_answers(spec, row), row["Case ID"]) for row in past])
    )


def query(pack: Pack, record: Record) -> Query:
    return query_of(pack.spec, _answers(pack.spec, record))


def _answers(spec: Spec, record: Record) -> dict[str, Value]:
    return {
        key: float(record[key].rstrip("%")) if feature.numeric else record[key]
        for key, feature in spec.features.items()
    }
