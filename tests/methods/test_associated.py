import numpy as np
import pytest

from engine import Consultation, InputError, triangular_similarity
from engine.retrieve.associated import VISITS
from engine.retrieve.links import MOST_CASES
from engine.retrieve.space import Space, query_of
from tests.methods.support import case_of, choice, number, pack_of, scattered

FEATURES, ROWS = scattered(400, 8)
POINTS = np.array([row[:-1] for row in ROWS])


@pytest.fixture(scope="module")
def pack():
    return pack_of(FEATURES, ROWS, method="associated")


def test_links_are_the_most_and_least_similar_cases(pack):
    for row in range(2, len(ROWS), 7):
        order = np.argsort(-triangular_similarity(POINTS[row], POINTS)).tolist()
        assert list(pack.prior.links.similar.of(row)) == order[1:17]
        assert list(pack.prior.links.dissimilar.of(row)) == order[:-4:-1]


def test_a_new_case_is_linked_in_with_one_scan(pack, monkeypatch):
    before = pack_of(FEATURES, ROWS[:-3], method="associated")
    old, whole = before.prior.links.similar.rows.copy(), pack.prior.links
    scans, scan = [], Space.similarities
    monkeypatch.setattr(Space, "similarities", lambda *given: scans.append(1) or scan(*given))
    links = before.retain(case_of(FEATURES, row) for row in ROWS[-3:]).prior.links
    assert len(scans) == 3
    assert (links.similar.rows == whole.similar.rows).all()
    assert (links.dissimilar.rows == whole.dissimilar.rows).all()
    assert (before.prior.links.similar.rows == old).all()


def test_a_case_beyond_the_known_range_leaves_no_stale_links():
    before, outlier = pack_of(FEATURES, ROWS[:50], method="associated"), (9, *ROWS[5][1:])
    assert before.prior.links.similar.of(0)
    grown = before.retain([case_of(FEATURES, outlier)]).prior.links
    fresh = pack_of(FEATURES, [*ROWS[:50], outlier], method="associated").prior.links
    assert (grown.similar.rows == fresh.similar.rows).all()


def test_search_finds_the_best_case_within_its_visits(pack):
    found = 0
    for start, query in enumerate(np.random.default_rng(1).random((100, 8))):
        similarities, calls = triangular_similarity(query, POINTS), []

        def visit(row, calls=calls, similarities=similarities):
            calls.append(row)
            return similarities[row]

        pack.prior.links.search(visit, [start], VISITS)
        assert len(set(calls)) == len(calls) == VISITS
        found += similarities.argmax() in calls
    assert found >= 95


def test_a_full_query_follows_links_and_a_partial_one_scans(pack):
    answers = case_of(FEATURES, ROWS[123]).answers
    assert len(pack.prior.given(query_of(pack.spec, answers)).retrieved[0]) == VISITS
    assert len(pack.prior.after(0, 0.5).retrieved[0]) == len(ROWS)
    assert Consultation(pack, answers).result().nearest[0].case.answers == answers


def test_search_leaves_a_cluster_that_has_no_links_out():
    noise = np.random.default_rng(2).random((480, 3)).tolist()
    rows = [
        (x + 30 * (at // 120 % 2), y + 30 * (at // 240), z + 5, f"group-{at // 120}")
        for at, (x, y, z) in enumerate(noise)
    ]
    features = {key: number() for key in "xyz"}
    pack = pack_of(features, rows, method="associated")
    for row in rows[5::40]:
        assert Consultation(pack, case_of(features, row).answers).result().outcome == row[-1]


def test_links_stay_within_a_filter():
    features = {"crop": choice("rice", "maize"), "x": number()}
    rows = [(("rice", "maize")[at % 2], at, "any") for at in range(10)]
    links = pack_of(features, rows, method="associated", filters=("crop",)).prior.links
    assert set(links.similar.of(0)) == {2, 4, 6, 8}


def test_too_many_cases_to_link_are_refused():
    pack = pack_of({"x": number()}, [(1, "any")] * (MOST_CASES + 1), method="associated")
    with pytest.raises(InputError, match="too many to link"):
        Consultation(pack).question()
