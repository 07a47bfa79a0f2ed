import pytest

from bot.dialog.effects import Remind, Reported
from bot.messages import Reminder, Tap
from tests.dialog.farmer import DAY, HOUR, NOON, PNEUMONIA, Farmer, new_dialog


def advised(farmer):
    farmer.begin("Goats")
    farmer.finish(PNEUMONIA)
    [reminder] = farmer.noted(Remind)
    return reminder


def reminded(farmer, reminder):
    farmer.now = reminder.at
    return farmer.send(Reminder(reminder.visit))


def test_one_reminder_is_set_however_often_the_result_is_shown(farmer):
    assert advised(farmer).at == NOON + 3 * DAY
    farmer.tap("Similar cases", "Change an answer", "coughing")
    farmer.finish(PNEUMONIA)
    assert len(farmer.noted(Remind)) == 1


@pytest.mark.parametrize("offset", [-11, -3, 0, 5.5, 7, 9, 12])
def test_the_reminder_comes_in_the_local_daytime(goats, monkeypatch, offset):
    monkeypatch.setenv("FIELDCASE_UTC_OFFSET", str(offset))
    reminder = advised(Farmer(new_dialog()))
    assert 9 <= (reminder.at / HOUR + offset) % 24 < 19
    assert 3 * DAY <= reminder.at - NOON < 4 * DAY


def test_a_reminder_held_up_into_the_night_waits_for_the_morning(goats, monkeypatch):
    monkeypatch.setenv("FIELDCASE_UTC_OFFSET", "0")
    farmer = Farmer(new_dialog())
    reminder = advised(farmer)
    farmer.now = reminder.at + 11 * HOUR
    assert farmer.send(Reminder(reminder.visit)) is None
    assert "Did it work?" in reminded(farmer, farmer.noted(Remind)[-1])


def test_it_worked_is_reported_once(farmer):
    assert "Pneumonia. Did it work?" in reminded(farmer, advised(farmer))
    tap = Tap(farmer.buttons["Yes"])
    farmer.say("yes")
    farmer.send(tap)
    assert [(each.outcome, each.worked) for each in farmer.noted(Reported)] == [("pneumonia", True)]


def test_no_resumes_the_consultation_without_the_same_advice(farmer):
    reminded(farmer, advised(farmer))
    assert "let us look again" in farmer.tap("No")
    assert farmer.answers["cough"] == "yes"
    assert "Keep it dry" not in farmer.finish(PNEUMONIA)
    assert [each.worked for each in farmer.noted(Reported)] == [False]


def test_a_follow_up_leaves_another_consultation_as_it_is(farmer):
    reminder = advised(farmer)
    farmer.now = reminder.at
    farmer.begin("Rice")
    question, visit = farmer.buttons, farmer.state.visit
    reminded(farmer, reminder)
    assert "finish this question first" in farmer.tap("No")
    assert (farmer.buttons, farmer.state.visit) == (question, visit)


def test_follow_ups_can_be_turned_off(farmer):
    reminder = advised(farmer)
    farmer.say("/followups")
    assert reminded(farmer, reminder) is None
    assert advised(farmer) == reminder, "and no new one is set"


def test_history_lists_results_and_reopens_their_advice(farmer):
    assert "no past questions" in farmer.say("/history")
    advised(farmer)
    assert "15 Jan 2027, Goats: Pneumonia" in farmer.say("/history")
    assert "Keep it dry" in farmer.tap("Pneumonia")
