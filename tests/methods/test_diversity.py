import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, load_pack
from engine.retrieve.diversity import suggest
from tests.methods.support import PACKS, choice, number, pack_of

TASTES = ("salty", "sweet", "sour", "spicy", "bitter")
DISHES = [
    (5, 1, "yes", "chilli"),
    (5, 1, "no", "chilli-beef"),
    (5, 2, "yes", "pickle"),
    (1, 5, "no", "lime-fish"),
    (1, 4, "yes", "lime-rice"),
]
SPICY = {"spicy": 5, "sour": 1.4}


def menu(diversity):
    features = {"spicy": number(), "sour": number(), "veg": choice("yes", "no", kind="yes-no")}
    return pack_of(features, DISHES, method="euclidean", filters=("veg",), diversity=diversity)


def test_without_diversity_it_is_the_plain_top():
    assert suggest(menu(0), SPICY, count=3) == ["chilli", "chilli-beef", "pickle"]


def test_diversity_passes_over_a_twin_but_not_for_something_far_off():
    assert suggest(menu(0.3), SPICY, count=2) == ["chilli", "pickle"]
    assert suggest(menu(1), SPICY, count=2) == ["chilli", "lime-fish"]


def test_like_takes_the_dishs_tastes_and_the_askers_diet():
    assert suggest(menu(0), SPICY, like="lime-rice", count=1) == ["lime-fish"]
    assert suggest(menu(0), {"veg": "yes"}, like="lime-fish") == ["lime-rice", "pickle", "chilli"]


def test_no_to_a_diet_rules_nothing_out():
    assert len(suggest(menu(0.3), SPICY | {"veg": "no"})) == len(DISHES)


def test_nothing_is_left_once_all_is_excluded():
    assert suggest(menu(0.3), SPICY, exclude=[dish[-1] for dish in DISHES]) == []


def test_like_an_unknown_dish_is_refused():
    with pytest.raises(InputError, match="'pizza'"):
        suggest(menu(0.3), {}, like="pizza")


FOOD = load_pack(PACKS / "food")
RECIPES = {case.outcome: case.answers for case in map(FOOD.case, range(len(FOOD.cases)))}
dishes = st.sampled_from(list(RECIPES))


@given(
    st.fixed_dictionaries(dict.fromkeys(TASTES, st.sampled_from([1, 5]))),
    st.sets(st.sampled_from(["vegetarian", "halal"])),
    st.none() | dishes,
    st.lists(dishes, max_size=20),
)
def test_five_new_dishes_always_suit_the_diet(wish, diets, like, exclude):
    five = suggest(FOOD, wish | dict.fromkeys(diets, "yes"), like=like, exclude=exclude)
    assert len(set(five) - {like, *exclude}) == 5
    assert all(RECIPES[dish][diet] == "yes" for dish in five for diet in diets)
