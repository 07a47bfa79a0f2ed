"""Chooses the reasoning method that a pack names."""

from engine.cases import CaseBase
from engine.retrieve.associated import Associated
from engine.retrieve.belief import Belief
from engine.retrieve.coarse_to_fine import CoarseToFine
from engine.retrieve.evidence import weigh
from engine.retrieve.nearest import Nearest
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
