"""One question at a time, until an outcome is sure or no question would help."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np

from engine.answers import understood
from engine.cases import encode
from engine.errors import InputError
from engine.grounds import Grounds
from engine.pack import Pack
from engine.precedents import Comparison
from engine.result import Candidate, Result
from engine.spec import Lookalikes, Value
from engine.standing import Standing

IMPATIENCE = 0.003  # bits: each question asked raises the gain that the next must promise
TELLS_LOOKALIKES_APART = 0.15  # bits
UNFAMILIAR_YET_SURE = 0.1
CALIBRATED_FROM = (30, 5)  # observed cases in the pack, and of an outcome


@dataclass(frozen=True)
class Question:
    feature: str


class Consultation:
    """A consultation is its answers: `answer` returns a new one and leaves this one as it was."""

    def __init__(
        self,
        pack: Pack,
        answers: Mapping[str, Value] | None = None,
        doubted: Iterable[str] = (),
        volunteered: int = 0,
    ) -> None:
        """`doubted` outcomes were treated without success, so they are much less likely.

        `volunteered` is how many of the answers came unasked, and so are not counted as questions.
        """
        self.pack = pack
        self.answers = {k: understood(pack.spec, k, v) for k, v in (answers or {}).items()}
        self.doubted = tuple(doubted)
        self.volunteered = volunteered
        for outcome in self.doubted:
            if outcome not in pack.spec.outcomes:
                raise InputError(f"{pack.spec.name} has no outcome {outcome!r} to doubt.")
        self.belief = pack.believing(self.answers)

    def answer(self, feature: str, value: Value) -> "Consultation":
        """A second answer to the same question replaces the first."""
        pack, latest = self.pack, {feature: understood(self.pack.spec, feature, value)}
        if feature in self.answers:
            return Consultation(pack, self.answers | latest, self.doubted, self.volunteered)
        following = Consultation(pack, None, self.doubted, self.volunteered)
        following.answers = self.answers | latest
        following.belief = pack.believing(latest, self.belief)
        return following

    def question(self) -> Question | None:
        """The next question, or None when it is time to stop."""
        reasoning = self.pack.spec.reasoning
        asked = max(len(self.answers) - self.volunteered, 0)
        left = reasoning.most_questions - asked
        if left <= 0:
            return None
        shares, unfamiliar = self._evidence
        leading = float(shares.max())
        owed = self._owed()
        if owed and (leading >= reasoning.threshold or len(owed) >= left):
            return Question(owed[0])
        if self._informed and leading * (1 - unfamiliar) >= reasoning.threshold:
            return None
        least = IMPATIENCE * (asked + 1)
        if leading < reasoning.threshold and self._lookalikes(self._evidence):
            least = max(least, TELLS_LOOKALIKES_APART)
        return self._best_question(least) or (Question(owed[0]) if owed else None)

    def further_question(self) -> Question | None:
        """The best question left, even past the point of stopping."""
        return self._best_question(-np.inf)

    @property
    def leader(self) -> str:
        """The best outcome so far."""
        return self.pack.outcomes[self._standing.leader]

    def result(self) -> Result:
        pack, standing = self.pack, self._standing
        order = (-standing.shares).argsort(kind="stable")
        ranked = zip(order.tolist(), standing.shares[order].tolist(), strict=True)
        return Result(
            candidates=tuple(Candidate(pack.outcomes[number], share) for number, share in ranked),
            confident=self._is_sure(standing, float(standing.shares[order[0]])),
            unfamiliar=standing.unfamiliar > 0.5,
            calibrated=self._is_calibrated(),
            lookalikes=self._lookalikes(standing),
            advised=self._ruling is not None,
            grounds=Grounds(pack, self.answers, self.belief),
        )

    @cached_property
    def _evidence(self) -> Standing:
        """What guides the questions. A precedent must not cut them short: it may not apply."""
        standing = Standing(self.belief.shares, self.belief.unfamiliar)
        if not self.doubted:
            return standing
        return standing.doubting([self.pack.outcomes.index(key) for key in self.doubted])

    @property
    def _standing(self) -> Standing:
        return self._evidence if self._ruling is None else self._evidence.advised(self._ruling)

    @cached_property
    def _precedents(self) -> Comparison | None:
        precedents = self.pack.precedents
        return None if precedents is None else precedents.compared(self.answers)

    @cached_property
    def _ruling(self) -> int | None:
        pack = self.pack
        if self._precedents is None:
            return None
        ruling = self._precedents.ruling(
            self.belief.shares, lambda row: pack.believing(pack.case(row).answers).shares
        )
        return None if ruling is None or pack.outcomes[ruling] in self.doubted else ruling

    @property
    def _informed(self) -> bool:
        features = self.pack.spec.features
        return not all(isnan(encode(features[key], value)) for key, value in self.answers.items())

    def _best_question(self, least: float) -> Question | None:
        feature = self.pack.agenda.best(
            self.answers, lambda some: self.belief.gains_among(some, *self._evidence), least
        )
        return None if feature is None else Question(feature)

    def _owed(self) -> list[str]:
        """Questions that must come before the end: a precedent's, and the leading outcome's."""
        standing = self._standing
        leader = standing.leader
        owed = self._precedents.to_check(leader, self.pack.agenda) if self._precedents else []
        if standing.shares[leader] > 0.5 or self._lookalikes(standing):
            owed += self._unasked(leader)
        return owed

    def _unasked(self, outcome: int) -> list[str]:
        must_ask = self.pack.spec.outcomes[self.pack.outcomes[outcome]].must_ask
        return self.pack.agenda.towards(must_ask, self.answers) if must_ask else []

    def _is_sure(self, standing: Standing, share: float) -> bool:
        return (
            share >= self.pack.spec.reasoning.threshold
            and standing.unfamiliar <= UNFAMILIAR_YET_SURE
            and self._informed
            and self.pack.outcomes[standing.leader] not in self.doubted
            and not self._unasked(standing.leader)
        )

    def _lookalikes(self, standing: Standing) -> Lookalikes | None:
        outcomes, threshold = self.pack.outcomes, self.pack.spec.reasoning.threshold
        for group in self.pack.spec.lookalikes:
            members = [outcomes.index(key) for key in group.outcomes]
            if (
                standing.leader in members
                and standing.shares[members].sum() >= threshold
                and standing.unfamiliar <= UNFAMILIAR_YET_SURE
            ):
                return group
        return None

    def _is_calibrated(self) -> bool:
        """Only weighed evidence is a probability, and only among outcomes seen in the field."""
        observed, (in_pack, of_outcome) = self.pack.observed, CALIBRATED_FROM
        return bool(
            self.pack.spec.reasoning.method == "evidence"
            and self._ruling is None
            and not self.doubted
            and observed.sum() >= in_pack
            and self._evidence.shares @ (observed >= of_outcome) >= 0.9
        )
