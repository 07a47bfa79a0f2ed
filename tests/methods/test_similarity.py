import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine import InputError, triangular_similarity

shares = st.integers(0, 100).map(lambda hundredths: hundredths / 100)


def published(a, b):
    length_a, length_b = math.hypot(*a), math.hypot(*b)
    angle = math.acos(min(np.dot(a, b) / (length_a * length_b), 1))
    sides = math.dist(a, b) + abs(length_a - length_b)
    return math.exp(-sides * (math.sin(angle) ** 2 + 0.001) * length_a * length_b / 4)


@given(arrays(float, (5, 11), elements=shares.filter(bool)))
def test_full_vectors_follow_the_formula_behind_the_papers_results(vectors):
    query, *cases = vectors
    expected = [published(query, case) for case in cases]
    assert triangular_similarity(query, cases) == pytest.approx(expected)


@given(arrays(float, (5, 3), elements=shares | st.just(math.nan)))
def test_any_mix_of_zeros_and_blanks_gives_similarities(vectors):
    similarities = triangular_similarity(vectors[0], vectors[1:])
    assert ((similarities > 0) & (similarities <= 1)).all()


def test_a_zero_case_is_not_similar_to_everything():
    zero, near = triangular_similarity([0.9, 0.8], [[0, 0], [0.7, 0.9]])
    assert zero < 0.5 < near


def test_a_zero_query_ranks_by_closeness():
    same, near, far = triangular_similarity([0, 0], [[0, 0], [0.1, 0.2], [0.9, 0.9]])
    assert 1 == same > near > far


@pytest.mark.parametrize("others", [0, 3])
def test_one_answer_ranks_by_closeness(others):
    cases = [[value, *[0.3] * others] for value in (0.45, 0.6, 0.01, 1.0)]
    similarities = triangular_similarity([0.5, *[math.nan] * others], cases)
    assert (np.diff(similarities) < 0).all()


def test_no_cases_give_no_similarities():
    assert triangular_similarity([1, 0], np.empty((0, 2))).shape == (0,)


def test_shapes_that_do_not_fit_are_refused():
    with pytest.raises(InputError, match="does not fit"):
        triangular_similarity([1, 0], [[1, 0, 0]])
