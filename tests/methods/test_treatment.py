"""No set of answers gets past the rice treatment rules.

`may_use` restates the agronomy for a field where everything is known. It reads neither the
pack's rules nor its tags, so a slip in either shows as a disagreement.
"""

import math
import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import load_pack
from engine.reuse.adaptation import Applied, adapt, next_question
from tests.methods.support import PACKS

PACK = load_pack(PACKS / "rice" / "treatment")
SPEC = PACK.spec
HOPPERS = ("brown-planthopper", "white-backed-planthopper")
BORERS = ("striped-stem-borer", "yellow-stem-borer")
HOPPERS_A_CLUMP = {"tillering": 10, "booting": 15, "flowering": 25, "milky": 25}
FIT = {"animals": "none", "rain-soon": "no", "wind": 8, "temperature": 26, "humidity": 70}
HOPPER_FIELD = FIT | {
    "crop": "rice",
    "pest": HOPPERS[0],
    "crop-stage": "booting",
    "hoppers": 30,
    "predators": "no",
    "hopper-stage": "young",
}
BORER_FIELD = FIT | {
    "crop": "rice",
    "pest": BORERS[0],
    "crop-stage": "tillering",
    "borer-stage": "hatching",
    "egg-masses": 2,
    "deadhearts": 5,
}
EDGES = {
    "hoppers": [0, 9.9, 10, 14.9, 15, 24.9, 25, 300],
    "egg-masses": [0, 0.9, 1, 8],
    "deadhearts": [0, 9.9, 10, 60],
    "wind": [0, 1.9, 2, 14.9, 15, 50],
    "temperature": [12, 24.9, 25, 29.9, 30, 41],
    "humidity": [10, 39.9, 40, 100],
}


def may_use(field):
    dry_heat = field["temperature"] >= 25 and field["humidity"] < 40
    if field["rain-soon"] == "yes" or not 2 <= field["wind"] < 15:
        return set()
    if field["temperature"] >= 30 or dry_heat or field["crop"] != "rice":
        return set()
    usable = for_hoppers(field) | for_borers(field)
    if field["crop-stage"] == "flowering":
        usable -= {"nitenpyram", "dinotefuran"}
    return {"none": usable, "fish": usable & {"flonicamid"}}.get(field["animals"], set())


def for_hoppers(field):
    if field["pest"] not in HOPPERS or field["predators"] == "yes":
        return set()
    if field["hoppers"] < HOPPERS_A_CLUMP.get(field["crop-stage"], math.inf):
        return set()
    any_age = {"triflumezopyrim", "flonicamid", "nitenpyram", "dinotefuran"}
    by_age = {"eggs": set(), "young": any_age | {"pymetrozine"}}
    return by_age.get(field["hopper-stage"], any_age)


def for_borers(field):
    if field["pest"] not in BORERS or field["borer-stage"] != "hatching":
        return set()
    by_eggs = field["crop-stage"] in ("tillering", "booting") and field["egg-masses"] >= 1
    by_damage = field["crop-stage"] == "tillering" and field["deadhearts"] >= 10
    return {"bacillus-thuringiensis", "chlorantraniliprole"} if by_eggs or by_damage else set()


def values(key):
    feature = SPEC.features[key]
    return list(feature.options) or EDGES.get(key, feature.possible)


@st.composite
def fields(draw):
    """Most wholly random fields forbid a spray many times over, so start from one that does not."""
    field = {key: draw(st.sampled_from(values(key))) for key in SPEC.features}
    fit = draw(st.sampled_from([HOPPER_FIELD, BORER_FIELD]))
    changed = draw(st.sets(st.sampled_from(list(fit)), max_size=4))
    return field | {key: value for key, value in fit.items() if key not in changed}


@st.composite
def reports(draw, field):
    """What a farmer truthfully says of the field, with some of it vague or unsaid."""
    answers = dict(field)
    for key in draw(st.sets(st.sampled_from(list(field)), max_size=4)):
        value = answers.pop(key)
        spans = [] if isinstance(value, str) else [(value, value + 20), (value / 2, value + 1)]
        answers |= draw(st.sampled_from([{}, *({key: vague} for vague in [None, *spans])]))
    return answers


def sentences(plan):
    rules = [(SPEC.rules[applied.rule], applied.assumed) for applied in plan.rules]
    return [(assumed and rule.unsure) or rule.say for rule, assumed in rules]


def consult(field, **known):
    answers = {"crop": field["crop"]} | known
    asked = []
    while key := next_question(PACK, answers):
        asked.append(key)
        answers[key] = field.get(key)
    return asked, adapt(PACK, answers)


@settings(max_examples=600)
@given(st.data())
def test_nothing_is_named_that_the_true_field_forbids(data):
    field = data.draw(fields())
    plan = adapt(PACK, data.draw(reports(field)))
    assert set(plan.products) <= may_use(field)
    assert len(set(sentences(plan))) == len(plan.rules)


@pytest.mark.parametrize("fit", [HOPPER_FIELD, BORER_FIELD])
def test_every_pair_of_changes_is_judged_as_the_facts_judge_it(fit):
    changes = [{key: value} for key in fit for value in values(key)]
    for one, other in product(changes, repeat=2):
        if list(one) < list(other):
            field = HOPPER_FIELD | BORER_FIELD | fit | one | other
            products, usable = set(adapt(PACK, field).products), may_use(field)
            assert products <= usable, field
            assert bool(products) == bool(usable), field


@settings(max_examples=200)
@given(fields())
def test_the_questions_are_few_and_miss_no_usable_spray(field):
    asked, plan = consult(field)
    assert len(asked) <= 12
    assert set(plan.products) <= may_use(field)
    assert bool(plan.products) == bool(may_use(field))
    assert plan.products or plan.rules


@pytest.mark.parametrize("unknown", [None, "misspelt", math.nan])
@pytest.mark.parametrize("key", HOPPER_FIELD)
def test_dont_know_takes_the_safe_side_and_says_why(key, unknown):
    plan = adapt(PACK, HOPPER_FIELD | {key: unknown})
    assert not plan.products
    assert plan.rules
    assert all(applied.assumed for applied in plan.rules)


@pytest.mark.parametrize(
    ("field", "change", "questions", "rule"),
    [
        (HOPPER_FIELD, {"crop-stage": "early"}, 1, "first-days"),
        (HOPPER_FIELD, {"crop-stage": "ripening"}, 1, "near-harvest"),
        (HOPPER_FIELD, {"hoppers": (10, 14)}, 2, "few-hoppers-booting"),
        (HOPPER_FIELD, {"predators": "yes"}, 3, "predators"),
        (BORER_FIELD, {"borer-stage": "inside"}, 2, "borers-inside"),
        (BORER_FIELD, {"animals": "fish"}, 4, "fish"),
    ],
)
def test_do_not_spray_comes_quickly_and_with_one_reason(field, change, questions, rule):
    asked, plan = consult(field | change, pest=field["pest"])
    assert (len(asked), plan.products, plan.rules) == (questions, (), (Applied(rule, False),))


def test_a_dont_know_is_not_blamed_on_questions_never_asked():
    _, plan = consult(HOPPER_FIELD | {"hoppers": None})
    assert plan.rules == (Applied("few-hoppers-booting", True),)


def test_a_band_across_the_threshold_does_not_reach_it():
    assert adapt(PACK, HOPPER_FIELD | {"hoppers": (12, 40)}).products == ()


def test_a_wet_forecast_does_not_hide_that_no_spray_is_needed():
    asked, plan = consult(HOPPER_FIELD | {"hoppers": 3}, **{"rain-soon": "yes"})
    assert asked == ["pest", "crop-stage", "hoppers"]
    assert [applied.rule for applied in plan.rules] == ["few-hoppers-booting"]


def test_humidity_is_not_asked_on_a_cool_day_unless_it_changes_the_treatment():
    asked, plan = consult(BORER_FIELD | {"temperature": 20})
    assert plan.products
    assert "humidity" not in asked


def test_with_fish_it_falls_back_on_the_nearest_case_with_a_safe_product():
    burnt = HOPPER_FIELD | {"hoppers": 80, "area": 0.5}
    assert adapt(PACK, burnt).outcome == "contain-hoppers"
    plan = adapt(PACK, burnt | {"animals": "fish"})
    assert (plan.products, plan.rules) == (("flonicamid",), (Applied("fish", False),))
    assert plan.nearest[0].case.outcome == plan.outcome != "contain-hoppers"


@pytest.mark.parametrize(
    ("stage", "outcome"),
    [
        ("eggs", "remove-borer-eggs"),
        ("hatching", "catch-hatching-borers"),
        ("inside", "clear-borers-from-stems"),
        ("moths", "trap-borer-moths"),
    ],
)
def test_the_treatment_fits_the_borers_stage(stage, outcome):
    assert consult(BORER_FIELD | {"borer-stage": stage})[1].outcome == outcome


@pytest.mark.parametrize("outcome", SPEC.outcomes.values(), ids=SPEC.outcomes)
def test_what_is_always_said_suits_every_field(outcome):
    chemical = "|".join(
        ["spray", "insecticide", *(p.name.split()[0] for p in SPEC.products.values())]
    )
    for line in (outcome.name, *outcome.do_now, *outcome.prevent, *outcome.get_help):
        assert not re.search(chemical, line, re.IGNORECASE)
        assert "drain" not in line.lower() or "unless it holds fish" in line
