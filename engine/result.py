"""What a consultation concludes."""

from dataclasses import dataclass

from engine.cases import Case


@dataclass(frozen=True)
class Candidate:
    outcome: str
    confidence: float


@dataclass(frozen=True)
class Match:
    case: Case
    similarity: float


@dataclass(frozen=True)
class Result:
    candidates: tuple[Candidate, ...]  # every outcome, best first
    confident: bool
    unfamiliar: bool  # the answers look like nothing in the cases
    calibrated: bool  # the confidence rests on observed cases, so it may be shown as a percentage
    nearest: tuple[Match, ...]
    supporting: tuple[str, ...]  # answered features that speak for the outcome, strongest first
    opposing: tuple[str, ...]
    separating: str | None  # the open question that best separates the top two

    @property
    def outcome(self) -> str:
        return self.candidates[0].outcome

    @property
    def confidence(self) -> float:
        return self.candidates[0].confidence
