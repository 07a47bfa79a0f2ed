"""Farmers who report a pack's own cases. This tests consistency, not field accuracy."""

from functools import cache

import pytest

from engine import Consultation
from engine.evaluation import as_seen, consult
from tests.engine.support import shipped

pytestmark = pytest.mark.parametrize("topic", ["tilapia", "rice", "soybean"])


@cache
def farmers(topic):
    seen = as_seen(shipped(topic))
    return [seen.case(row) for row in range(len(seen.cases))]


@cache
def dialogs(topic):
    return [consult(shipped(topic), case.answers, case.outcome) for case in farmers(topic)]


def test_every_outcome_is_reached_by_most_of_its_cases(topic):
    for outcome in shipped(topic).outcomes:
        right = [dialog.right for dialog in dialogs(topic) if dialog.truth == outcome]
        assert sum(right) > len(right) / 2, outcome


def test_every_outcome_without_a_lookalike_can_be_sure(topic):
    pack = shipped(topic)
    alike = {outcome for group in pack.spec.lookalikes for outcome in group.outcomes}
    sure = {dialog.truth for dialog in dialogs(topic) if dialog.right and dialog.sure}
    assert set(pack.outcomes) - alike - sure == set()


def test_no_dialog_goes_past_twelve_questions(topic):
    """Soybean's textbook cases are left out: they conflict with its field cases, by design."""
    played = zip(farmers(topic), dialogs(topic), strict=True)
    kept = (dialog for case, dialog in played if topic != "soybean" or case.origin == "observed")
    assert max(dialog.questions for dialog in kept) <= 12


def test_two_answers_never_make_a_written_case_sure(topic):
    for case in farmers(topic):
        consultation = Consultation(shipped(topic))
        for _ in range(2 * (case.origin == "literature")):
            feature = consultation.question().feature
            consultation = consultation.answer(feature, case.answers.get(feature))
        assert not consultation.result().confident, consultation.answers
