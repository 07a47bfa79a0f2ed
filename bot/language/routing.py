"""Decides which topic a message is for, or that it is for none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bot.language.message import Message
from bot.language.scanner import Token
from bot.language.topic import Findings, Topic


@dataclass(frozen=True, eq=False)
class Claim:
    """One topic's case for taking a message."""

    topic: Topic
    message: Message
    asked: str | None = None

    @cached_property
    def findings(self) -> Findings:
        return self.topic.read(self.message, self.asked)

    @property
    def diagnoses(self) -> bool:
        return self.topic.spec.kind == "diagnosis"

    @cached_property
    def named(self) -> bool:
        """By name ("paddy"), or by a request that only it can meet ("can I spray today")."""
        return bool(self._tokens("name")) or self.topic.is_requested(self.message)

    @cached_property
    def hinted(self) -> bool:
        """By a word ("pond") or a problem ("tungro") that is its own unless something else is."""
        own_problem = any(
            token.keys("outcome", self.topic.key) and "problems" not in token.keys("outside")
            for token in self.message.tokens
        )
        return own_problem or bool(self._tokens("hint"))

    @cached_property
    def mentioned(self) -> bool:
        return self.named or (self.hinted and not self.strays("species"))

    @property
    def evidence(self) -> tuple[bool, int]:
        return bool(self.findings.outcomes), self.findings.symptoms

    @property
    def ailing(self) -> bool:
        return any(self.evidence) or self.message.troubled

    def strays(self, sort: str) -> list[Token]:
        """The out-of-scope words that this topic has no use for."""
        return [
            token
            for token in self.message.having("outside", sort)
            if not any(meaning.topic == self.topic.key for meaning in token.meanings)
            and (sort == "problems" or token not in self.findings.used)
        ]

    def _tokens(self, sort: str) -> list[Token]:
        wanted = (sort, "", self.topic.key)
        return [token for token in self.message.tokens if wanted in token.meanings]


class Route(NamedTuple):
    claim: Claim | None = None
    offers: tuple[str, ...] = ()
    outside: bool = False


OUTSIDE = Route(outside=True)


def first_route(claims: Sequence[Claim], message: Message) -> Route:
    """For a message that opens a conversation."""
    crops = [claim for claim in claims if claim.diagnoses and claim.mentioned]
    crop = max(
        crops, key=lambda claim: (claim.named + sum(claim.evidence), claim.named), default=None
    )
    quick = _quick(claims, message, crop)
    if quick:
        return Route(quick)
    if crop:
        return _for_crop(crop)
    if message.having("outside", "species"):
        return OUTSIDE
    likely = [claim for claim in claims if claim.diagnoses]
    offers = [claim for claim in likely if claim.findings.outcomes]
    if not offers and not _outside_words(message, "subjects", "problems"):
        offers = [claim for claim in likely if claim.findings.symptoms]
        if not offers and message.troubled:
            offers = likely
    offers.sort(key=lambda claim: claim.evidence, reverse=True)
    if not offers and _outside_words(message, "subjects", "problems", "chores"):
        return OUTSIDE
    return Route(offers=tuple(claim.topic.key for claim in offers))


def next_route(current: Claim, claims: Sequence[Claim], message: Message) -> Route:
    """For a message that arrives during a consultation: it stays unless it clearly leaves."""
    findings = current.findings
    answered = current.asked in (*findings.answers, *(doubt.feature for doubt in findings.doubts))
    family = current.topic.key.partition("/")[0]
    if any(claim.named for claim in claims if claim.topic.key == family) and (
        findings.answers or findings.outcomes
    ):
        return Route(current)
    fresh = first_route(claims, message)
    if (rival := fresh.claim) and rival.topic.key != family:
        told = len(findings.answers)
        if rival.diagnoses:
            heard = sum(rival.evidence) + message.troubled
            leaves = heard >= told and (rival.named or heard > 0) and (not answered or heard > 0)
            leaves = leaves and (rival.named or not answered or rival.findings.symptoms > told)
        else:
            leaves = not answered and (rival.named or (not told and bool(rival.findings.answers)))
        return fresh if leaves else Route(current)
    elsewhere = current.strays("species") and (not answered or message.troubled)
    if fresh.outside and (elsewhere or not (answered or findings.answers or findings.outcomes)):
        return OUTSIDE
    return Route(current)


def _quick(claims: Sequence[Claim], message: Message, crop: Claim | None) -> Claim | None:
    """The weather or food topic, unless the message is about something sick or for sale."""
    if crop and any(crop.evidence) and (message.troubled or crop.findings.outcomes):
        return None
    wanted = [
        claim
        for claim in claims
        if not claim.diagnoses
        and claim.mentioned
        and not claim.strays("subjects")
        and (claim.named or not (claim.strays("chores") or claim.strays("problems")))
        and not (message.troubled and (not claim.named or message.having("outside", "species")))
        and (claim.named or not crop or (any(claim.evidence) and not any(crop.evidence)))
    ]
    return max(wanted, key=lambda claim: (claim.named, claim.evidence), default=None)


def _for_crop(claim: Claim) -> Route:
    findings, message = claim.findings, claim.message
    if findings.outcomes:
        return Route(claim)
    # One sign may be part of a pest's name or a question about prices; more are a description.
    if findings.symptoms < 2 and claim.strays("problems"):
        return OUTSIDE
    if not (findings.symptoms and message.troubled) and findings.symptoms < 2:
        if claim.strays("subjects"):
            return OUTSIDE
    if claim.ailing:
        return Route(claim)
    if claim.strays("chores"):
        return OUTSIDE
    unexplained = [token for token in message.tokens if token.plain and token not in findings.used]
    return Route(offers=(claim.topic.key,)) if unexplained else Route(claim)


def _outside_words(message: Message, *sorts: str) -> bool:
    return any(message.having("outside", sort) for sort in sorts)
