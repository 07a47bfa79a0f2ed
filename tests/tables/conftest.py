import sys

import pytest

from bot.cli import main
from tests.tables.samples import HEADER, ROWS, write_csv


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "goats.csv", [HEADER, *ROWS])


@pytest.fixture
def fieldcase(monkeypatch, capsys):
    """Runs the command in this process, checks its exit status, and returns all that it said."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["fieldcase", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        said = "".join(capsys.readouterr()) + str(ended.value.code or "")
        assert bool(ended.value.code) == fails, said
        return said

    return run


@pytest.fixture
def either_database(database_url, monkeypatch):
    monkeypatch.setenv("FIELDCASE_DATABASE_URL", database_url)


@pytest.fixture
def goats(fieldcase, table, tmp_path, monkeypatch):
    """The folder of a pack made from the table, and the bot's only topic."""
    folder = tmp_path / "topics" / "goats"
    fieldcase("pack", "new", folder, "--from", table, "--outcome", "Diagnosis")
    monkeypatch.setenv("FIELDCASE_PACKS", str(folder.parent))
    monkeypatch.setenv("FIELDCASE_SHIPPED_PACKS", "false")
    return folder
