import pytest

from bot.knowledge.banned import banned_in
from bot.knowledge.folders import SHIPPED

PACK_FILES = sorted(file for file in SHIPPED.glob("*/**/*") if file.suffix in (".toml", ".po"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Bathe them in Malachite-Green.", ["malachite green"]),
        ("Use nitrofurans, or\nDIPTEREX 1 mg/L", ["nitrofuran", "trichlorfon"]),
        ("crystal\nviolet", ["crystal violet"]),
        ("Give metronidazole", ["metronidazole"]),
        ("Taburkan Furadan3G", ["carbofuran"]),
        ("Campur kloramfenikolnya ke pakan", ["chloramphenicol"]),
        ("क्लोरपायरिफ़ोस का छिड़काव करें", ["chlorpyrifos"]),
        ("Add salt, 5 g/L, and spare the green lacewings.", []),
        ("Ask Linda and the vet.", []),
    ],
)
def test_a_banned_substance_is_found_however_it_is_written(text, names):
    assert banned_in(text) == names


@pytest.mark.parametrize("file", PACK_FILES, ids=lambda file: str(file.relative_to(SHIPPED)))
def test_no_shipped_pack_names_a_banned_substance(file):
    assert banned_in(file.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("command", [["serve"], ["chat"], ["ask", "my goat is ill"]])
def test_the_bot_refuses_an_office_pack_that_names_one(fieldcase, goats, monkeypatch, command):
    monkeypatch.setenv("FIELDCASE_TOKEN", "1:test")
    file = goats / "pack.toml"
    file.write_text(file.read_text().replace("do_now = []", 'do_now = ["Give carbofuran 5 g"]', 1))
    [line] = fieldcase(*command, fails=True).splitlines()
    assert "carbofuran is a banned substance" in line
