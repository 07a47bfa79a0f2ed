import pytest

from tests.dialog.farmer import Farmer, new_dialog, write_goats


@pytest.fixture
def goats(tmp_path, monkeypatch):
    folder = write_goats(tmp_path)
    monkeypatch.setenv("FIELDCASE_PACKS", str(folder))
    return folder


@pytest.fixture
def advisers(monkeypatch):
    monkeypatch.setenv("FIELDCASE_ADVISER_CHAT", "-500")
    monkeypatch.setenv("FIELDCASE_ADVISERS", "1")


@pytest.fixture
def farmer(goats):
    return Farmer(new_dialog())
