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
