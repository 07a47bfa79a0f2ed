"""Measures a pack: its cases play farmers, each consulting a pack that has not seen it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from engine.cases import CaseBase, encode
from engine.consultation import Consultation
from engine.pack import Pack
from engine.spec import Spec, Value

WRONG = 0.1  # of a noisy farmer's answers
DONT_KNOW = 0.1
FOLDS = 10
MOST_FARMERS = 2000
MOST_LEFT_OUT = 25  # outcomes, each of which costs a pack
CONFIDENCE_BINS = 5

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Dialog:
    truth: str
    leaders: tuple[str, ...]  # the best outcome before any answer, and after each
    confidence: float
    sure: bool

    @property
    def right(self) -> bool:
        return self.leaders[-1] == self.truth

    @property
    def questions(self) -> int:
        return len(self.leaders) - 1


@dataclass(frozen=True)
class Bin:
    confidence: float
    right: float
    dialogs: int


@dataclass(frozen=True)
class Confusion:
    truth: str
    named: str
    dialogs: int


@dataclass(frozen=True)
class Score:
    dialogs: int
    right: float
    questions: float
    longest: int
    sure: float
    right_when_sure: float | None
    confidence: float
    calibration_error: float  # the mean gap between confidence and being right, over the bins
    calibration: tuple[Bin, ...]
    right_after: tuple[float, ...]  # with at most 0, 1, 2, … questions
    confused: tuple[Confusion, ...]  # commonest first

    @classmethod
    def of(cls, dialogs: Sequence[Dialog]) -> "Score":
        sure = [dialog.right for dialog in dialogs if dialog.sure]
        longest = max(dialog.questions for dialog in dialogs)
        bins = _calibration(dialogs)
        mistakes = Counter((each.truth, each.leaders[-1]) for each in dialogs if not each.right)
        return cls(
            dialogs=len(dialogs),
            right=fmean(dialog.right for dialog in dialogs),
            questions=fmean(dialog.questions for dialog in dialogs),
            longest=longest,
            sure=len(sure) / len(dialogs),
            right_when_sure=fmean(sure) if sure else None,
            confidence=fmean(dialog.confidence for dialog in dialogs),
            calibration_error=sum(abs(b.confidence - b.right) * b.dialogs for b in bins)
            / len(dialogs),
            calibration=bins,
            right_after=tuple(
                fmean(each.leaders[: asked + 1][-1] == each.truth for each in dialogs)
                for asked in range(longest + 1)
            ),
            confused=tuple(Confusion(*pair, count) for pair, count in mistakes.most_common(10)),
        )


def consult(pack: Pack, answers: Mapping[str, Value], truth: str) -> Dialog:
    """A whole consultation with a farmer who knows these answers and no others."""
    consultation = Consultation(pack)
    leaders = [consultation.leader]
    while question := consultation.question():
        consultation = consultation.answer(question.feature, answers.get(question.feature))
        leaders.append(consultation.leader)
    result = consultation.result()
    return Dialog(truth, tuple(leaders), result.confidence, result.confident)


class Trial:
    """A sample of a pack's cases as farmers: once as recorded (clean), and once noisy."""

    def __init__(self, pack: Pack, seed: int = 0, most_farmers: int = MOST_FARMERS) -> None:
        self.pack = pack
        chance = np.random.default_rng(seed)
        self.rows = chance.permutation(len(pack.cases))[:most_farmers]
        self.rows = self.rows[pack.cases.outcomes[self.rows].argsort(kind="stable")]
        self.clean = Pack(pack.spec, _as_seen(pack, self.rows))
        self.noisy = Pack(pack.spec, _misreported(pack.spec, self.clean.cases, chance))
        present = chance.permutation(np.unique(self.clean.cases.outcomes))
        left_out = present[:MOST_LEFT_OUT] if len(present) > 2 else []
        self.strangers = [np.flatnonzero(self.clean.cases.outcomes == each) for each in left_out]

    def folds(self) -> Iterator[tuple[Pack, Rows]]:
        """The pack without a tenth of the farmers, and those farmers. Outcomes spread evenly."""
        for fold in range(min(FOLDS, len(self.rows))):
            farmers = np.arange(fold, len(self.rows), FOLDS)
            yield (
                self._keeping(np.delete(np.arange(len(self.pack.cases)), self.rows[farmers])),
                farmers,
            )

    def dialogs(self) -> Iterator[tuple[Dialog, Dialog]]:
        """Each farmer's clean dialog and noisy dialog."""
        for pack, farmers in self.folds():
            for farmer in farmers.tolist():
                clean, noisy = self.clean.case(farmer), self.noisy.case(farmer)
                yield (
                    consult(pack, clean.answers, clean.outcome),
                    consult(pack, noisy.answers, noisy.outcome),
                )

    def strangers_dialogs(self) -> Iterator[Dialog]:
        """Clean dialogs with a pack that has no case of the farmer's outcome."""
        for farmers in self.strangers:
            outcome = self.clean.cases.outcomes[farmers[0]]
            pack = self._keeping(np.flatnonzero(self.pack.cases.outcomes != outcome))
            for case in map(self.clean.case, farmers.tolist()):
                yield consult(pack, case.answers, case.outcome)

    def _keeping(self, rows: Rows) -> Pack:
        return Pack(self.pack.spec, self.pack.cases[rows])


def _as_seen(pack: Pack, rows: Rows) -> CaseBase:
    """These cases, showing a feature's `usual` option where no case of the outcome records it."""
    cases = pack.cases[rows]
    for number, feature in enumerate(pack.spec.features.values()):
        if feature.usual is not None:
            recording = pack.cases.outcomes[~np.isnan(pack.cases.values[number])]
            silent = ~np.isin(cases.outcomes, recording)
            cases.values[number, silent] = encode(feature, feature.usual)
    return cases


def _misreported(spec: Spec, cases: CaseBase, chance: np.random.Generator) -> CaseBase:
    """A wrong option is any other one, and a wrong number is another case's."""
    values = cases.values.copy()
    for column, feature in zip(values, spec.features.values(), strict=True):
        luck, known = chance.random(len(column)), ~np.isnan(column)
        wrong = known & (luck < WRONG)
        if feature.numeric:
            column[wrong] = chance.choice(column[known], wrong.sum())
        elif (options := len(feature.options)) > 1:
            column[wrong] = (column[wrong] + chance.integers(1, options, wrong.sum())) % options
        column[luck > 1 - DONT_KNOW] = np.nan
    kept = values == cases.values
    spans = {at: np.where(kept[at], ends, values[at]) for at, ends in cases.spans.items()}
    return replace(cases, values=values, spans=spans)


def _calibration(dialogs: Sequence[Dialog]) -> tuple[Bin, ...]:
    """Bins of equal size, since most dialogs end near the threshold."""
    ranked = np.array(sorted(((d.confidence, d.right) for d in dialogs), key=lambda pair: pair[0]))
    parts = np.array_split(ranked, min(CONFIDENCE_BINS, len(dialogs)))
    return tuple(Bin(float(p[:, 0].mean()), float(p[:, 1].mean()), len(p)) for p in parts)
