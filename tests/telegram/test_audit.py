"""The fault benchmark reports zeros, so we check that it can report anything else."""

from types import SimpleNamespace

import pytest

from benchmarks.faults import audit


@pytest.mark.parametrize(
    ("replies", "found"),
    [
        (["1: 1", "2: 2", "3: 3"], {}),
        (["1: 1", "2: 3"], {"lost": 1}),
        (["1: 1", "2: 2", "3: 2", "4: 3"], {"applied twice": 1}),
        (["1: 1", "3: 2", "4: 3"], {"applied twice": 1}),
        (["1: 1", "2: 3", "3: 2"], {"out of order": 1}),
        (["1: 1", "1: 1", "2: 2", "3: 3"], {"repeated sends": 1}),
    ],
)
def test_each_kind_of_fault_is_counted(replies, found):
    phone = SimpleNamespace(feed=[SimpleNamespace(text=text) for text in replies])
    assert +audit([phone], each=3) == found
