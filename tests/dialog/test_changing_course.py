"""Farmers who add to, correct or leave a consultation in their own words."""

import pytest

from bot.dialog.effects import Concluded, Referred, Remind, Reported
from bot.messages import Advice, Location, Media, Reminder, Tap, Text
from bot.wording import languages
from tests.dialog.farmer import DAY, PNEUMONIA, Farmer, new_dialog
from tests.dialog.test_follow_ups import advised, reminded
from tests.dialog.test_topics import WORTH_SPRAYING, treatment

PHOTO = Media("photo", "file")
SPRAY = "A spray is justified"


@pytest.fixture
def referring(advisers, goats):
    return Farmer(new_dialog())


def until(farmer, question):
    farmer.say("brown planthopper in rice")
    farmer.tap("Do I need to spray?")
    for words, answer in WORTH_SPRAYING.items():
        if words == question:
            return
        farmer.tap(answer)


def counted(farmer):
    return farmer.state.visit.answers("rice/treatment")


@pytest.mark.parametrize(
    "words",
    [
        "I sprayed pesticide and now I am vomiting and dizzy",
        "habis semprot saya muntah dan pusing",
        "छिड़काव के बाद उल्टी हो रही है और चक्कर आ रहे हैं",
        "my son drank pesticide",
        "my wife is sick after spraying",
        "saya sakit setelah menyemprot",
        "दवा छिड़कने के बाद तबीयत खराब है",
    ],
)
@pytest.mark.parametrize("before", ["/start", "my tilapia are dying", "will it rain"])
def test_a_poisoned_person_is_sent_to_a_clinic_first(farmer, before, words):
    farmer.say(before)
    assert farmer.say(words).startswith("🚨")


def test_circling_fish_raise_no_alarm(farmer):
    assert "🚨" not in farmer.say("मछलियां चक्कर लगा रही हैं")


@pytest.mark.parametrize("words", ["50 on 10 plants", "60 in 20 clumps", "20 पौधों पर 60"])
def test_a_total_is_not_taken_for_a_count_per_clump(farmer, words):
    until(farmer, "How many hoppers")
    farmer.say(words)
    assert "hoppers" not in counted(farmer)


@pytest.mark.parametrize(
    ("words", "taken"),
    [
        ("it is raining", "yes"),
        ("mau hujan", "yes"),
        ("no rain", "no"),
        ("not now, but later", None),
    ],
)
def test_an_answer_about_rain_is_read_or_asked_again(farmer, words, taken):
    until(farmer, "raining")
    farmer.say(words)
    assert counted(farmer).get("rain-soon") == taken


def test_animals_mentioned_after_a_plan_correct_it(farmer):
    assert "Pymetrozine" in treatment(farmer, WORTH_SPRAYING)
    farmer.say("but I keep fish")
    assert "Pymetrozine" not in farmer.finish(WORTH_SPRAYING)
    assert "Do you keep animals" in farmer.say("I keep fish and ducks")


def test_asking_to_spray_repeats_a_refusal_rather_than_the_weather(farmer):
    treatment(farmer, WORTH_SPRAYING | {"keep animals": "Crayfish"})
    assert "do not spray now" in farmer.say("can I spray tomorrow?")


def test_last_weeks_count_allows_no_spray(farmer):
    assert SPRAY in treatment(farmer, WORTH_SPRAYING)
    farmer.now += 7 * DAY
    assert "How far along" in farmer.tap("Sources")


def test_the_pest_can_be_corrected_by_typing(farmer):
    until(farmer, "How many hoppers")
    assert "stem borer" in farmer.say("sorry it is stem borer").splitlines()[0]


def test_only_an_answer_about_the_farm_moves_the_farm(weather_server, database):
    farmer = Farmer(new_dialog(database))
    weather_server.now = farmer.now
    assert "Forecast for Indramayu" in farmer.say("will it rain in Indramayu")
    assert farmer.state.place is None
    farmer.send(Location(25.5, 87.6))
    until(farmer, "How many hoppers")
    farmer.say("10.5, 12.5")
    assert farmer.state.place.point == (25.5, 87.6)


@pytest.mark.parametrize(("button", "kept"), [("The same problem", True), ("A new problem", False)])
def test_a_sign_after_a_result_joins_it_only_if_the_farmer_says_so(farmer, button, kept):
    farmer.begin("Goats")
    farmer.finish(PNEUMONIA)
    farmer.say("my goats are limping")
    farmer.tap(button)
    assert (farmer.answers["limp"], "cough" in farmer.answers) == ("yes", kept)


def test_typing_a_diet_never_turns_it_off(farmer):
    farmer.say("spicy vegetarian food")
    farmer.say("vegetarian")
    assert farmer.state.diet == ("vegetarian",)


def test_reading_about_a_candidate_diagnoses_nothing(farmer):
    farmer.begin("Goats")
    farmer.finish({"coughing": "No"})
    assert "Trim the hoof." in farmer.tap("Footrot")
    assert [each.outcome for each in farmer.noted(Concluded)] == [None]
    assert not farmer.noted(Remind)


@pytest.mark.parametrize(
    ("words", "worked"),
    [
        ("It worked", True),
        ("हाँ ठीक हो गया", True),
        ("no it did not work", False),
        ("tidak berhasil", False),
        ("not cured", False),
        ("no the plants are still dying", False),
        ("yes the rice is fine now", True),
    ],
)
def test_a_follow_up_takes_ordinary_words(farmer, words, worked):
    reminded(farmer, advised(farmer))
    farmer.say(words)
    assert [each.worked for each in farmer.noted(Reported)] == [worked]


def test_a_follow_up_outranks_a_question_left_days_ago_and_can_be_corrected(farmer):
    reminder = advised(farmer)
    farmer.begin("Tilapia")
    farmer.now = reminder.at
    farmer.send(Reminder(reminder.visit))
    no = Tap(farmer.buttons["No"])
    farmer.say("yes")
    farmer.send(no)
    assert [each.worked for each in farmer.noted(Reported)] == [True, False]


def test_a_question_about_the_advice_goes_to_the_adviser_with_its_case(referring):
    referring.begin("Goats")
    referring.finish(PNEUMONIA)
    referring.say("what is the dose")
    referring.tap("Ask an adviser", "Yes, send it")
    [referred] = referring.noted(Referred)
    assert (referred.answers["cough"], referred.notes) == ("yes", ("what is the dose",))


def test_a_spray_referral_carries_the_pest_and_the_counts(referring):
    treatment(referring, WORTH_SPRAYING)
    referring.tap("Ask an adviser", "Yes, send it")
    [referred] = referring.noted(Referred)
    assert referred.candidates == ("brown-planthopper",)
    assert (25, 49) in [step.value for step in referred.details]


@pytest.mark.parametrize("refused", [True, False])
def test_a_refused_or_forgotten_photo_is_never_sent(referring, refused):
    referring.send(PHOTO)
    if refused:
        referring.tap("No, go back")
    else:
        referring.now += DAY
    referring.say("my goats are limping")
    referring.say("/adviser")
    referring.tap("Yes, send it")
    assert referring.noted(Referred)[0].media == ()


def test_words_after_a_photo_start_their_consultation(referring):
    referring.send(PHOTO)
    assert "📎" in referring.say("my goats are limping")
    referring.tap("No, go back")
    assert referring.answers == {"limp": "yes"}


def test_an_answer_to_an_advisers_question_starts_no_consultation(referring):
    referring.send(Advice("visit", text="How many died?"))
    referring.say("twenty tilapia died")
    referring.tap("Yes, send it")
    assert referring.noted(Referred) == [Referred("visit", notes=("twenty tilapia died",))]


@pytest.mark.parametrize("how", ["reply", "words", "photo"])
def test_an_answer_reaches_the_adviser_however_it_is_given(referring, how):
    referring.send(Advice("visit", text="Please tell me its age, or send a photo."))
    referring.now += DAY
    if how == "reply":
        referring.begin("Goats")
        referring.send(Text("no", quoted="An adviser writes:"))
        assert referring.answers == {}
    else:
        referring.send(PHOTO if how == "photo" else Text("it is 3 months old"))
        referring.tap("Yes, send it")
    assert [each.visit for each in referring.noted(Referred)] == ["visit"]


def test_an_adviser_hears_that_the_advice_failed(referring):
    reminded(referring, advised(referring))
    no = Tap(referring.buttons["No"])
    referring.send(no)
    assert "finish this question first" not in referring.send(no)
    referring.say("/adviser")
    referring.say("will rain make it worse?")
    referring.tap("Yes, send it")
    assert referring.noted(Referred)[0].failed == ("pneumonia",)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("How many hoppers", "more than 10"),
        ("How many hoppers", "less than 50"),
        ("How many hoppers", "lebih dari 10"),
        ("keep animals", "didn't look"),
        ("keep animals", "I can't see"),
        ("keep animals", "can't"),
        ("How far along", "harvest in 10 days"),
        ("How far along", "more than 40 days"),
        ("How far along", "before flowering"),
    ],
)
def test_a_loose_answer_decides_no_spray(farmer, question, words):
    until(farmer, question)
    asked = farmer.state.prompt.feature
    farmer.say(words)
    assert counted(farmer).get(asked) is None


@pytest.mark.parametrize("language", languages())
def test_a_bare_yes_or_no_presses_only_a_button_that_is_just_that(farmer, language):
    voice, library = farmer.dialog.voices[language], farmer.dialog.library
    for topic in library.folders:
        for key, feature in library.spec(topic).features.items():
            labels = [voice.option(topic, key, option) for option in feature.options]
            for word in (voice.label("buttons.yes"), voice.label("buttons.no")):
                chosen = library.reader.choose(word, labels)
                assert chosen is None or labels[chosen] == word


@pytest.mark.parametrize("words", ["they are ok", "baik", "ठीक है"])
def test_fine_is_not_yes(farmer, words):
    farmer.begin("Goats")
    farmer.say(words)
    assert farmer.answers == {}


@pytest.mark.parametrize("words", ["ok", "thanks", "/help"])
def test_small_talk_leaves_a_results_buttons_in_use(farmer, words):
    farmer.say("stem borer in paddy")
    spray = Tap(farmer.buttons["Do I need to spray?"])
    farmer.say(words)
    assert "How far along" in farmer.send(spray)
    assert "no longer in use" not in farmer.send(spray)


def test_an_unclear_answer_leaves_the_follow_up_open(farmer):
    reminded(farmer, advised(farmer))
    farmer.say("not yet")
    farmer.say("yes")
    assert [each.worked for each in farmer.noted(Reported)] == [True]


def test_a_diet_typed_after_the_dishes_keeps_the_taste(farmer):
    farmer.say("food spicy")
    assert "Very spicy, Vegetarian" in farmer.say("vegetarian")
