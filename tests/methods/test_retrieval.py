import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Consultation
from engine.retrieve.space import query_of
from tests.methods.support import DISTANCES, choice, number, pack_of

every_method = pytest.mark.parametrize("method", DISTANCES)


def belief(pack, **answers):
    return pack.prior.given(query_of(pack.spec, answers))


def ranking(pack, **answers):
    return [row for row, _ in belief(pack, **answers).nearest(len(pack.cases))]


@pytest.mark.parametrize("method", [*DISTANCES, "evidence"])
@pytest.mark.parametrize(("colour", "size"), [("red", 1), ("red", 9), ("blue", 1), ("blue", 9)])
def test_a_consultation_reaches_the_right_outcome(method, colour, size):
    rows = [
        ("same", shade, middle + step / 10, f"{shade}-{middle}")
        for shade in ("red", "blue")
        for middle in (1, 9)
        for step in range(-5, 6)
    ]
    features = {"idle": choice("same", "odd"), "colour": choice("red", "blue"), "size": number()}
    truth = {"idle": "same", "colour": colour, "size": size}
    consultation = Consultation(pack_of(features, rows, method=method))
    while question := consultation.question():
        consultation = consultation.answer(question.feature, truth[question.feature])
    assert consultation.result().outcome == f"{colour}-{size}"
    assert method == "coarse-to-fine" or "idle" not in consultation.answers


@every_method
@given(st.lists(st.integers(0, 50), min_size=2, max_size=8), st.integers(-5, 55))
def test_one_answer_ranks_by_closeness(method, values, answer):
    rows = [(value, row, "any") for row, value in enumerate(values)]
    pack = pack_of({"x": number(), "y": number()}, rows, method=method)
    gaps = [abs(values[row] - answer) for row in ranking(pack, x=answer)]
    assert gaps == sorted(gaps)


cells = st.tuples(
    st.none() | st.integers(0, 3), st.none() | st.integers(0, 3), st.sampled_from([None, "a", "b"])
)


@every_method
@given(st.lists(cells, min_size=1, max_size=8), cells)
def test_zeros_and_blanks_never_break_a_belief(method, cases, answers):
    features = {"x": number(), "y": number(0.5), "z": choice("a", "b")}
    rows = [(*case, f"kind-{row % 3}") for row, case in enumerate(cases)]
    pack = pack_of(features, rows, method=method)
    after = belief(pack, **dict(zip(features, answers, strict=True)))
    similarities = [similarity for _, similarity in after.nearest(8)]
    assert after.shares.sum() == pytest.approx(1)
    assert similarities == sorted(similarities, reverse=True)
    assert 0 <= similarities[-1] <= similarities[0] <= 1
    assert (after.gains([0, 1, 2]) >= 0).all()


@every_method
@pytest.mark.parametrize("row", range(4))
def test_a_case_is_its_own_nearest(method, row):
    rows = [(0, 0, "zero"), (1, 1, "small"), (9, 9, "large"), (0.3, 7.1, "tall")]
    pack = pack_of({"x": number(), "y": number()}, rows, method=method)
    assert belief(pack, x=rows[row][0], y=rows[row][1]).nearest(1) == [(row, pytest.approx(1))]


@every_method
def test_more_matching_categories_are_always_nearer(method):
    features = {f"s{at}": choice("a", "b", "c") for at in range(12)}
    rows = [(*"a" * (12 - wrong), *("bc" * 6)[:wrong], "any") for wrong in range(13)]
    pack = pack_of(features, rows[::-1], method=method)
    assert ranking(pack, **dict.fromkeys(features, "a")) == list(range(13))[::-1]


@every_method
def test_weights_decide_which_difference_matters(method):
    rows = [(9, 5, 5, "off-in-x"), (5, 9, 5, "off-in-y"), (0, 0, 0, "low"), (10, 10, 10, "high")]
    for weights, better, worse in (((1, 9, 9), 0, 1), ((9, 1, 9), 1, 0)):
        features = dict(zip("xyz", map(number, weights), strict=True))
        order = ranking(pack_of(features, rows, method=method), x=5, y=5, z=5)
        assert order.index(better) < order.index(worse)


@pytest.mark.parametrize(
    ("method", "distance"),
    [("euclidean", 0.5), ("manhattan", 0.7), ("cosine", 1 - 0.7 / 0.65**0.5)],
)
def test_distances_are_the_textbook_ones(method, distance):
    rows = [(7, 4, "a"), (0, 0, "b"), (10, 10, "c")]
    pack = pack_of({"x": number(), "y": number()}, rows, method=method)
    assert belief(pack, x=10, y=0).retrieved[1][0] == pytest.approx(distance)


@every_method
def test_a_blank_is_worse_than_a_match_and_better_than_a_mismatch(method):
    rows = [("b", "wrong"), (None, "blank"), ("a", "right")]
    assert ranking(pack_of({"x": choice("a", "b")}, rows, method=method), x="a") == [2, 1, 0]


def test_an_outcome_that_never_records_a_feature_has_its_usual_value():
    features = {"x": choice("a", "b", usual="b")}
    pack = pack_of(features, [("a", "marked"), (None, "silent")], method="euclidean")
    assert belief(pack, x="b").nearest(1) == [(1, 1)]


@every_method
def test_filters_are_asked_first_and_never_outweighed(method):
    features = {"x": number(), "crop": choice("rice", "maize", "oats")}
    rows = [(1, "maize", "same"), (1, None, "blank"), (9, "rice", "far")]
    pack = pack_of(features, rows, method=method, filters=("crop",))
    assert Consultation(pack).question().feature == "crop"
    assert ranking(pack, crop="rice", x=1) == [2]
    assert Consultation(pack, {"crop": "oats", "x": 1}).result().unfamiliar


@pytest.mark.parametrize(("signs", "unfamiliar"), [(2, False), (3, True)])
def test_beyond_the_distance_threshold_is_unfamiliar(signs, unfamiliar):
    features = {key: choice("yes", "no", kind="yes-no") for key in "abcd"}
    pack = pack_of(features, [(*["no"] * 4, "well")], method="euclidean", similar_below=1.5)
    answers = dict.fromkeys(features, "no") | dict.fromkeys("abcd"[:signs], "yes")
    assert Consultation(pack, answers).result().unfamiliar == unfamiliar


def test_ordered_options_are_nearer_their_neighbours():
    features = {"size": choice("small", "medium", "large", kind="ordered")}
    pack = pack_of(features, [("large", "a"), ("medium", "b")], method="manhattan")
    assert ranking(pack, size="small") == [1, 0]


@every_method
def test_an_interval_counts_as_its_midpoint(method):
    rows = [((0, 10), "wide"), (1, "low"), ((8, 10), "high")]
    pack = pack_of({"x": number(kind="interval")}, rows, method=method, neighbours=1)
    assert Consultation(pack, {"x": (4, 6)}).result().outcome == "wide"


def coarse_to_fine():
    features = {key: choice("low", "high", kind="ordered") for key in ("wind", "damp")}
    rows = [
        *[(wind, "low", "dry") for wind in ("low", "high")],
        *[("low", "high", "rain")] * 3,
        ("high", "high", "dry"),
    ]
    return pack_of(features, rows, method="coarse-to-fine", order=("damp", "wind"), neighbours=1)


def test_coarse_to_fine_adds_a_feature_only_while_the_answer_is_not_good_enough():
    start = Consultation(coarse_to_fine())
    assert start.question().feature == "damp"
    assert start.answer("damp", "low").question() is None
    assert start.answer("damp", "high").question().feature == "wind"


def test_coarse_to_fine_gives_the_frequencies_among_matching_cases():
    stages = coarse_to_fine().prior.stages({"wind": "high", "damp": "high"})
    assert np.array([stage.shares for stage in stages]).tolist() == [[0.25, 0.75], [1, 0]]
