"""The shipped topics, as a farmer meets them."""

import pytest

from bot.messages import Location, Text
from tests.dialog.farmer import DAY, Farmer, new_dialog

WORTH_SPRAYING = {
    "How far along": "Older, making shoots",
    "How many hoppers": "25 to 49",
    "more spiders": "No",
    "hoppers look like": "Tiny, pale",
    "keep animals": "No animals",
    "raining": "No",
    "windy": "Light",
    "How hot": "Cool",
    "air feel": "Neither",
}


def treatment(farmer, signs):
    farmer.say("brown planthopper in rice")
    farmer.tap("Do I need to spray?")
    return farmer.finish(signs)


def dishes(farmer):
    return [line[2:].partition(" (")[0] for line in farmer.text.splitlines() if line[:1] == "•"]


def test_a_spray_comes_after_other_steps_with_its_group_label_and_protection(farmer):
    text = treatment(farmer, WORTH_SPRAYING)
    assert text.index("Do now") < text.index("IRAC group") < text.index("Follow its label")
    assert "gloves" in text


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"How many hoppers": "Fewer than 10"}, "Count again in 7 days"),
        ({"more spiders": "Yes"}, "outnumber the hoppers"),
        ({"keep animals": "Crayfish"}, "crayfish"),
        ({"keep animals": "Don't know"}, "until you know"),
        ({"raining": "Yes"}, "wash it off"),
    ],
)
def test_the_reply_says_which_rule_forbids_a_spray(farmer, change, reason):
    text = treatment(farmer, WORTH_SPRAYING | change)
    assert "do not spray now" in text.splitlines()[0]
    assert reason in text
    assert "IRAC" not in text


def test_a_small_count_is_never_silently_read_as_an_option_number(farmer):
    farmer.say("brown planthopper in rice")
    farmer.tap("Do I need to spray?", "Older, making shoots")
    assert "Which do you mean" in farmer.send(Text("5", numbered=True))
    assert list(farmer.buttons) == ["50 or more", "hoppers per clump: 5", "Back"]
    farmer.tap("Back")
    assert "do not spray now" in farmer.say("5")


def test_yesterdays_weather_allows_no_spray_today(farmer):
    treatment(farmer, WORTH_SPRAYING)
    farmer.now += DAY
    assert "Is it raining" in farmer.tap("Sources")


def test_the_farms_forecast_answers_the_weather_questions(weather_server, database):
    farmer = Farmer(new_dialog(database))
    weather_server.now = farmer.now
    weather_server.steady = {"wind_speed_10m": 30, "precipitation": 0}
    farmer.send(Location(25.5, 87.6))
    text = treatment(farmer, WORTH_SPRAYING)
    assert "wind of 15 km/h" in text
    assert "no good time to spray in the next three days" in text
    assert "Open-Meteo" in text


def test_food_gives_five_dishes_then_others_and_more_like_one(farmer):
    farmer.begin("Food")
    farmer.tap("Spicy")
    first = dishes(farmer)
    farmer.tap("Something else")
    second = dishes(farmer)
    assert len(set(first + second)) == 10
    assert f"Dishes like {second[0]}" in farmer.tap("More like this", second[0])
    assert second[0] not in dishes(farmer)


def test_a_diet_holds_until_it_is_turned_off(farmer):
    pack = farmer.dialog.library.pack("food")
    cases = map(pack.case, range(len(pack.cases)))
    meaty = {pack.spec.outcomes[c.outcome].name for c in cases if c.answers["vegetarian"] == "no"}
    farmer.begin("Food")
    farmer.tap("Vegetarian", "Sweet")
    farmer.begin("Food")
    farmer.tap("Salty")
    for _ in range(25):  # past the last dish, and round again
        assert dishes(farmer)
        assert not meaty & set(dishes(farmer))
        farmer.tap("Something else")
    farmer.tap("Vegetarian")
    assert meaty & set(dishes(farmer))


@pytest.mark.parametrize(
    "words", ["Stem borer in maize", "leaf spot on tomato", "market price of soybean"]
)
def test_out_of_scope_starts_no_consultation(farmer, words):
    assert "outside what I know" in farmer.say(words)
    assert farmer.state.visit is None


def test_signs_with_no_crop_are_kept_while_the_topic_is_asked(farmer):
    assert "Which of these" in farmer.say("the leaves are yellow")
    farmer.tap("Rice")
    assert "yellow" in farmer.answers.values()
