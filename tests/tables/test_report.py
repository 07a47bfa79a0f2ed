import html
import re
from datetime import UTC, datetime

import pytest
from msgspec import json
from sqlmodel import Session

from bot.cli.database import connected
from bot.dialog.effects import Referred
from bot.knowledge.library import Library
from bot.office.report import gather, render
from bot.settings import read_settings
from bot.storage.records import ConsultationRow, ReferralRow, UnansweredRow

MONDAY = datetime(2024, 3, 4, tzinfo=UTC).timestamp()
HOUR, WEEK = 3600, 7 * 86_400
FARMER = 987654321


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2])).split())


@pytest.fixture
def session(goats, either_database):
    question = json.encode(Referred("v", "goats", candidates=("Bloat",), notes=("private note",)))
    consulted = [
        (MONDAY - HOUR, "goats", "Worms", True),
        (MONDAY, "goats", "Worms", False),
        (MONDAY, "goats", "Worms", True),
        (MONDAY, "goats", None, None),
        (MONDAY + 2 * WEEK, "removed", "orf", None),
    ]
    asked = ["Price of feed?", "price of FEED", "<script>x</script>", "call +62 812-3456-789 @sri"]
    with connected(read_settings()) as database, Session(database) as session:
        for visit, (at, topic, outcome, worked) in enumerate(consulted):
            session.add(
                ConsultationRow(
                    visit=str(visit), at=at, topic=topic, outcome=outcome, worked=worked
                )
            )
        for agreed in (True, False, False, False, None):
            waiting = agreed is None
            session.add(
                ReferralRow(
                    visit="",
                    at=MONDAY,
                    user=FARMER,
                    question=question,
                    agreed=agreed,
                    waiting=waiting,
                )
            )
        for age, text in enumerate(asked):
            session.add(UnansweredRow(at=MONDAY - age, user=FARMER, text=text))
        session.commit()
        yield session


def test_the_figures(fieldcase, session, tmp_path):
    fieldcase("report", tmp_path / "r.html")
    said = words((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert "Consultations 5 Advice worked 67% (2 of 3) Advisers agreed 25% (1 of 4)" in said
    assert "Awaiting advisers 1" in said
    assert "Goats 4 67% (2 of 3) 25% (1 of 4) removed 1 – –" in said
    assert "No sure diagnosis: 25% (1 of 4) Diagnosis Times Advice worked Worms 3 67%" in said
    assert "Price of feed? 2" in said


@pytest.mark.parametrize(
    ("offset", "oldest"), [(0, "4 Mar 2024 3 0 3 26 Feb 2024 1 0 1"), (7, "4 Mar 2024 4 0 4")]
)
def test_weeks_are_local_and_quiet_ones_show(session, offset, oldest):
    page = render(gather(session, MONDAY + 2 * WEEK, offset), Library(read_settings()))
    assert f"18 Mar 2024 0 1 1 11 Mar 2024 0 0 0 {oldest} Commonest" in words(page)


def test_the_page_stands_alone_runs_nothing_and_names_nobody(session):
    page = render(gather(session, MONDAY, 0), Library(read_settings()))
    assert not re.search(r"<script|src=|href=|url\(", page)
    assert "<script>x</script> 1" in words(page)
    assert "call […] […] 1" in words(page)
    assert str(FARMER) not in page
    assert "private note" not in page


def test_earlier_days_can_be_left_out(fieldcase, session, tmp_path):
    fieldcase("report", tmp_path / "r.html", "--since", "2024-03-10")
    assert "Consultations 1 Advice worked –" in words((tmp_path / "r.html").read_text("utf-8"))


def test_a_new_office_gets_an_empty_report(fieldcase, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with connected(read_settings()):
        pass
    fieldcase("report")
    assert "There are no consultations yet." in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("number", ["0812/3456/7890", "0812 - 3456 - 7890", "98765_43210"])
def test_a_phone_number_is_hidden_however_it_is_split(session, number):
    session.add(UnansweredRow(at=MONDAY, user=FARMER, text=f"ring {number} about 20/25 fish"))
    assert gather(session, MONDAY, 0).unanswered["ring […] about 20/25 fish"] == 1
