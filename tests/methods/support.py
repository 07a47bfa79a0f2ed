from pathlib import Path

import numpy as np

from engine import Case, Pack
from engine.cases import CaseBase
from engine.spec import Feature, Option, Outcome, Reasoning, Spec

PACKS = Path(__file__).parents[2] / "packs"
DISTANCES = ["euclidean", "manhattan", "cosine", "triangular", "coarse-to-fine", "associated"]


def number(weight=1.0, kind="number"):
    return Feature(kind, "How much?", weight=weight)


def choice(*options, kind="category", **fields):
    return Feature(kind, "Which?", options=dict.fromkeys(options, Option()), **fields)


def pack_of(features, rows, **reasoning):
    """A row is a value for each feature, then the outcome."""
    spec = Spec(
        name="Test",
        reasoning=Reasoning(**reasoning),
        features=features,
        outcomes={row[-1]: Outcome(row[-1]) for row in rows},
    )
    return Pack(spec, CaseBase.of(spec, [case_of(features, row) for row in rows]))


def case_of(features, row):
    return Case(dict(zip(features, row[:-1], strict=True)), row[-1])


def scattered(cases, features, seed=0):
    """Random points, of which the first two fix every feature's range at 0 to 1."""
    points = np.random.default_rng(seed).random((cases, features)).round(4)
    points[0], points[1] = 0, 1
    rows = [(*point, "low" if point[0] < 0.5 else "high") for point in points.tolist()]
    return {f"x{at}": number() for at in range(features)}, rows
