from xml.etree import ElementTree

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from bot.cli.links import export_xml, import_xml
from engine import Case, InputError, Pack, load_pack
from engine.cases import CaseBase
from engine.files.case_xml import MOST_BYTES, from_xml, to_xml
from tests.methods.support import PACKS, choice, number, pack_of

FEATURES = {"size": number(kind="interval"), "mark": choice("spot", '<a & "b">\n', "धब्बा")}
PACK = pack_of(FEATURES, [(1, "spot", "rust"), (2, None, "rust"), (9, "धब्बा", "blight")],
               method="triangular")  # fmt: skip
GOOD = to_xml(PACK).decode()
sizes = st.integers(-9999, 9999).map(lambda tenths: tenths / 10)
cases = st.builds(
    Case,
    st.fixed_dictionaries(
        {},
        optional={
            "size": sizes | sizes.map(lambda low: (low, 1000.0)),
            "mark": st.sampled_from(list(FEATURES["mark"].options)),
        },
    ),
    st.sampled_from(["rust", "blight"]),
    st.sampled_from(["observed", "literature", "adviser"]),
    st.sampled_from([0.5, 1, 3]),
)


@given(st.lists(cases, min_size=1, max_size=6))
def test_cases_survive_the_round_trip(cases):
    assert from_xml(PACK.spec, to_xml(Pack(PACK.spec, CaseBase.of(PACK.spec, cases)))) == cases


def test_each_case_has_a_problem_a_solution_and_its_associations():
    first = ElementTree.fromstring(GOOD)[0]
    assert [part.tag for part in first] == ["problem", "solution", "association"]
    assert [link.get("case") for link in first.iter("similar")] == ["2", "3"]
    assert [link.get("case") for link in first.iter("dissimilar")] == ["3", "2"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</cases>", "", "broken"),
        ("utf-8", "no-such-encoding", "broken"),
        ("utf-8", "shift_jis", "broken"),
        ("<cases>", '<!DOCTYPE cases [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><cases>', "DOCTYPE"),
        ("<cases>", '<!DOCTYPE cases SYSTEM "other.dtd"><cases>', "DOCTYPE"),
        ("<problem>", "<problem>" * 10_000, "Line 4: <problem> cannot stand in problem"),
        ('<solution outcome="rust" />', "", "Case '1': give it one <problem>, one <solution>"),
        ('id="2"', 'id="1"', "id of its own"),
        ('case="3"', 'case="501"', "links to '501'"),
        ('value="1.0"', 'value="1..4335"', "'1..4335' of 'size' is wrong"),
        ('value="1.0"', 'value="nan"', "is wrong"),
        ('value="1.0"', 'value="1e99"', "is wrong"),
        ('value="1.0"', 'low="5" high="2"', "number from 5"),
        ('value="spot"', 'value="sp&#10;it"', "is unknown: use one of 'spot'"),
        ('name="mark"', 'name="colour"', "'colour'.* is unknown"),
        ('name="mark"', 'name="size"', "given twice"),
        ('outcome="rust"', 'outcome="smut"', "use one of 'rust', 'blight'"),
        ('origin="observed"', 'origin="dreamt"', "is unknown"),
        ('weight="1"', 'weight="0"', "weight is zero"),
    ],
)
def test_a_bad_document_gets_one_clear_line(old, new, message):
    assert old in GOOD
    with pytest.raises(InputError, match=message) as refusal:
        from_xml(PACK.spec, GOOD.replace(old, new, 1).encode())
    assert "\n" not in str(refusal.value)


def test_an_empty_or_huge_document_is_refused():
    with pytest.raises(InputError, match="has 0 cases"):
        from_xml(PACK.spec, b"<cases/>")
    with pytest.raises(InputError, match="over 32 MB"):
        from_xml(PACK.spec, bytes(MOST_BYTES + 1))


def test_a_key_that_xml_cannot_hold_is_refused():
    with pytest.raises(InputError, match="cannot hold"):
        to_xml(pack_of({"mark": choice("a\x07")}, [("a\x07", "rust")]))


def test_the_commands_carry_a_pack_there_and_back(tmp_path):
    app = typer.Typer()
    app.command()(export_xml)
    app.command()(import_xml)
    folder, xml = PACKS / "rice" / "treatment", tmp_path / "cases.xml"
    export = ["export-xml", str(folder), str(xml)]
    for words in (export, ["import-xml", *export[1:], "--to", str(tmp_path / "cases.csv")]):
        assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0
    (tmp_path / "pack.toml").write_bytes((folder / "pack.toml").read_bytes())
    assert to_xml(load_pack(tmp_path)) == xml.read_bytes()
    with pytest.raises(InputError, match="already exists"):
        CliRunner().invoke(app, export, catch_exceptions=False)
