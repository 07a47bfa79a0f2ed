import subprocess
import sys

from benchmarks.published import food, tilapia
from benchmarks.published.associated import six_rules
from tests.methods.support import PACKS


def test_the_tilapia_paper_reproduces_only_in_part():
    measured = [row[2] for row in tilapia.rows()]
    assert measured == ["5: B2, B3, B5, B7, B9", "25 of 40", "40 of 40", "34 of 40"]


def test_bounded_greedy_gains_diversity_on_the_food_pack():
    gains = [measured for what, _, measured in food.rows() if "diversity" in what]
    assert len(gains) == 2
    assert all("(+" in gain for gain in gains)


def test_the_six_rules_choose_links_as_the_paper_says():
    similarities = [0.3, 0.68, 0.7, 0.47, 0.2, 0.76, 0.3, 0.9, 0.8]
    similar = [[], [8], [4, 5, 6], [], [], [7], [], [5], []]
    dissimilar = [[1, 2, 3], *[[]] * 8]
    # Unlike 0, so its dissimilar cases; mostly alike, so the best one's similar cases; 5 is highly
    # similar and overrules the two beside it; 7 leads nowhere new, so back to 1.
    assert list(six_rules(similar, dissimilar, similarities.__getitem__, 0)) == list(range(9))


def test_missing_data_gets_one_line(tmp_path):
    command = [sys.executable, "-m", "benchmarks.published", str(tmp_path)]
    run = subprocess.run(command, capture_output=True, text=True, cwd=PACKS.parent, check=False)
    assert run.returncode == 1
    assert len(run.stderr.splitlines()) == 1
    assert "triangular-past.tsv" in run.stderr
