"""One question at a time, until an outcome is sure or no question would help."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from engine.cases import encode
from engine.conditions import holds
from engine.pack import Pack
from engine.result import Candidate, Match, Result
from engine.spec import Value


@dataclass(frozen=True)
class Question:
    feature: str


class Consultation:
    """A consultation is its answers: `answer` returns a new one and leaves this one as it was."""

    def __init__(
        self, pack: Pack, answers: Mapping[str, Value] | None = None, doubted: Iterable[str] = ()
    ) -> None:
        """`doubted` outcomes were treated without success, so they are much less likely."""
        self.pack = pack
        self.answers = dict(answers or {})
        self.doubted = tuple(doubted)
        self._belief = pack.prior
        for number, (key, feature) in enumerate(pack.spec.features.items()):
            if not np.isnan(value := encode(feature, self.answers.get(key))):
                self._belief = self._belief.after(number, value)

    def answer(self, feature: str, value: Value) -> "Consultation":
        return Consultation(self.pack, {**self.answers, feature: value}, self.doubted)

    def question(self) -> Question | None:
        """The next question, or None when it is time to stop."""
        reasoning = self.pack.spec.reasoning
        if self._belief.shares.max() >= reasoning.threshold:
            return None
        return self.further_question() if len(self.answers) < reasoning.most_questions else None

    def further_question(self) -> Question | None:
        """The best question left, even past the point of stopping."""
        askable = {
            number: key
            for number, (key, feature) in enumerate(self.pack.spec.features.items())
            if feature.ask and key not in self.answers and holds(feature.when, self.answers)
        }
        if not askable:
            return None
        return Question(list(askable.values())[self._belief.gains(list(askable)).argmax()])

    def result(self) -> Result:
        shares = zip(self.pack.spec.outcomes, self._belief.shares.tolist(), strict=True)
        ranked = tuple(Candidate(*pair) for pair in sorted(shares, key=lambda pair: -pair[1]))
        nearest = tuple(Match(self.pack.case(row), near) for row, near in self._belief.nearest(5))
        known = {key: value for key, value in self.answers.items() if value is not None}
        agreeing = [key for key in known if nearest[0].case.answers.get(key) == known[key]]
        further = self.further_question()
        return Result(
            candidates=ranked,
            confident=ranked[0].confidence >= self.pack.spec.reasoning.threshold,
            unfamiliar=self._belief.unfamiliar > 0.5,
            calibrated=nearest[0].case.origin == "observed",
            nearest=nearest,
            supporting=tuple(agreeing),
            opposing=tuple(key for key in known if key not in agreeing),
            separating=further and further.feature,
        )
