"""Chooses the reasoning method that a pack names."""

from engine.associated import Associated
from engine.belief import Belief
from engine.cases import CaseBase
from engine.coarse_to_fine import CoarseToFine
from engine.evidence import weigh
from engine.nearest import Nearest
from engine.spec import Spec


def first_belief(spec: Spec, cases: CaseBase) -> Belief:
    match spec.reasoning.method:
        case "evidence":
            return weigh(spec, cases)
        case "coarse-to-fine":
            return CoarseToFine.of(spec, cases)
        case "associated":
            return Associated.of(spec, cases)
        case _:
            return Nearest.of(spec, cases)
