import csv

import openpyxl
import pytest
from sqlmodel import Session

from bot.cli.database import connected
from bot.knowledge.lessons import Cases
from bot.knowledge.library import Library
from bot.office.imports import store
from bot.office.teaching import catch_up, teach
from bot.settings import read_settings
from engine import Case, Consultation, InputError, load_pack
from engine.files.importing import read_more_cases
from tests.tables.samples import HEADER, all_cases, write_csv

NEW = [["yes", "red", "50", "high", "Worms"], ["yes", "pale white", "10 to 12", "", "Bloat"]]


def learned(library=None):
    """The pack as a worker has it."""
    library = library or Library(read_settings())
    with connected(read_settings()) as database, Session(database) as session:
        catch_up(session, library)
    return library.pack("goats")


@pytest.fixture
def more(tmp_path, either_database):
    return write_csv(tmp_path / "more.csv", [HEADER, *NEW, NEW[0], NEW[0]])


def test_a_running_worker_learns_an_import_and_its_withdrawal(fieldcase, goats, more):
    worker, before = Library(read_settings()), (goats / "cases.csv").read_bytes()
    signs = {"Fever": "yes", "Gums": "red", "Dung": "high"}
    assert Consultation(learned(worker), signs).result().outcome == "Pneumonia"

    said = fieldcase("cases", "import", "goats", more)
    assert "Added 4 cases to goats; 0 already known." in said
    assert Consultation(learned(worker), signs).result().outcome == "Worms"
    assert all_cases(learned(worker))[8:] == [
        Case({**signs, "Weight": 50}, "Worms", weight=3),
        Case({"Fever": "yes", "Gums": "pale white", "Weight": (10, 12)}, "Bloat"),
    ]
    assert (goats / "cases.csv").read_bytes() == before

    fieldcase(*said.partition("To undo this: fieldcase ")[2].split())
    assert all_cases(learned(worker)) == all_cases(load_pack(goats))
    assert "There is no import 1" in fieldcase("cases", "withdraw", 1, fails=True)


def test_repeating_an_import_adds_only_what_is_new(fieldcase, goats, table, more):
    assert "Added 0 cases to goats; 8 already known." in fieldcase("cases", "import", goats, table)
    fieldcase("cases", "import", goats, more)
    assert "Added 0 cases" in fieldcase("cases", "import", goats, more)
    write_csv(more, [HEADER, *NEW, *[NEW[0]] * 3])
    assert "Added 1 case to goats; 4 already known." in fieldcase("cases", "import", goats, more)


@pytest.mark.parametrize("name", ["all.csv", "all.xlsx"])
def test_an_export_rebuilds_the_cases_elsewhere(
    fieldcase, goats, more, tmp_path, monkeypatch, name
):
    with connected(read_settings()) as database, Session(database) as session, session.begin():
        teach(session, Cases("goats", (Case({"Weight": 33.3}, "Worms", "adviser"),)))
    fieldcase("cases", "import", "goats", more)
    fieldcase("cases", "export", "goats", tmp_path / name)
    assert "Added 0 cases" in fieldcase("cases", "import", "goats", tmp_path / name)
    here = all_cases(learned())

    monkeypatch.setenv("FIELDCASE_DATABASE_URL", f"sqlite:///{tmp_path / 'other.sqlite3'}")
    fieldcase("cases", "import", "goats", tmp_path / name)
    assert all_cases(learned()) == here
    assert len(here) == 11


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, *NEW, ["yes", "blue", "", "", "Bloat"]], "row 4, column 'Gums': 'blue' is not"),
        ([HEADER, *NEW, ["yes", "", "", "", "Orf"]], "'Orf' is not an outcome of this pack"),
        ([["Feverr", *HEADER[1:]], *NEW], "the column 'Feverr' is not a feature: rename it"),
        ([["a", "Diagnosis"], ["x", "Bloat"]], "has no column for any feature"),
        ([["Fever", "b"], ["yes", "Orf"]], "add --outcome"),
    ],
)
def test_one_fault_stops_the_whole_import(fieldcase, goats, more, rows, message):
    assert message in fieldcase("cases", "import", "goats", write_csv(more, rows), fails=True)
    assert len(learned().cases) == 8


def test_new_outcomes_are_added_on_request(fieldcase, goats, more):
    write_csv(more, [["Ear tag", "fever", "Found"], ["7", "Y", "Orf"], ["8", "", ""]])
    said = fieldcase("cases", "import", "goats", more, "--outcome", "found", "--new-outcomes")
    assert "Left out the column 'Ear tag'" in said
    assert "Left out 1 row with no outcome: 3." in said
    assert all_cases(learned())[8:] == [Case({"Fever": "yes"}, "Orf")]


def test_of_two_imports_at_once_only_one_is_stored(fieldcase, goats, more):
    slow = Library(read_settings())
    intake = read_more_cases(slow.spec("goats"), more)
    fieldcase("cases", "import", "goats", more)
    with connected(read_settings()) as database, pytest.raises(InputError, match="Another import"):
        store(database, slow, "goats", intake, more.name)
    assert learned().cases.weights.sum() == 12


def test_imported_cases_outlast_an_edit_of_the_pack(fieldcase, goats, more, tmp_path):
    fieldcase("cases", "import", "goats", more)
    rows = [["Gums", "Fever", "D"], ["red", "hot", "Worms"], ["blue", "cold", "Anthrax"]]
    source = write_csv(tmp_path / "new.csv", rows)
    goats.rename(tmp_path / "old")
    fieldcase("pack", "new", goats, "--from", source, "--outcome", "D")
    assert all_cases(learned())[2:] == [Case({"Gums": "red"}, "Worms", weight=3)]


def test_a_long_import_shows_progress(fieldcase, goats, more):
    said = fieldcase("cases", "import", "goats", write_csv(more, [HEADER, *NEW * 15_000]))
    assert "Read 50%" in said
    assert "Added 30,000 cases" in said


def test_exported_text_is_never_a_formula(fieldcase, tmp_path):
    texts = ["=SUM(A1)", "+cmd", "-cmd", "@cmd", "'=guarded"]
    rows = [["=sign", "class"], *([f"'{text}", f"'{text}"] for text in texts)]
    source, folder = write_csv(tmp_path / "t.csv", rows), tmp_path / "odd"
    fieldcase("pack", "new", folder, "--from", source, "--outcome", "class")
    assert sorted(load_pack(folder).spec.outcomes) == sorted(texts)
    for name in ("out.csv", "out.xlsx"):
        fieldcase("cases", "export", folder, tmp_path / name)
        assert "0 cases to odd; 5 already" in fieldcase("cases", "import", folder, tmp_path / name)

    lines = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert not [cell for row in csv.reader(lines) for cell in row if cell[0] in "=+-@"]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["A"][:3]] == ["=sign", "=SUM(A1)", "+cmd"]
    assert {cell.data_type for cell in sheet["A"] + sheet["B"]} == {"s"}


def test_an_export_replaces_a_file_only_on_request(fieldcase, goats, table):
    assert "--force" in fieldcase("cases", "export", "goats", table, fails=True)
    assert "Wrote 8 rows" in fieldcase("cases", "export", "goats", table, "--force")


def test_a_folder_cannot_pass_for_another_topic_of_its_name(fieldcase, table, tmp_path):
    fieldcase("pack", "new", tmp_path / "rice", "--from", table, "--outcome", "Diagnosis")
    assert "rename the folder" in fieldcase("cases", "import", tmp_path / "rice", table, fails=True)
