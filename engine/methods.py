"""Chooses the reasoning method that a pack names."""

from engine.belief import Belief
from engine.cases import CaseBase
from engine.evidence import weigh
from engine.spec import Spec


def first_belief(spec: Spec, cases: CaseBase) -> Belief:
    return weigh(spec, cases)
