import html

from hypothesis import given
from hypothesis import strategies as st

from bot.telegram import markup
from tests.standins.telegram_rules import visible_text

WORDS = st.text("ab <>&\"'\n🐟म", max_size=30).map(html.escape)
TAGS = st.sampled_from(["<b>{}</b>", "<i>{}</i>", '<a href="https://example.org/?a&amp;b">{}</a>'])
MARKUP = st.recursive(
    WORDS, lambda inner: st.lists(inner).map("".join) | st.builds(str.format, TAGS, inner)
)


@given(MARKUP, st.integers(2, 40))
def test_pieces_are_valid_fit_and_lose_only_blank_space(text, limit):
    shown = [visible_text(piece) for piece in markup.split(text, limit)]
    assert all(len(piece.encode("utf-16-le")) <= 2 * limit for piece in shown)
    assert "".join("".join(shown).split()) == "".join(visible_text(text).split())


def test_a_cut_falls_between_lines_and_keeps_the_style():
    assert markup.split("<b>one two\nsix ten</b>", 12) == ["<b>one two\n</b>", "<b>six ten</b>"]
