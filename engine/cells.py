"""What the text of one spreadsheet cell means."""

import re
import unicodedata
from typing import NamedTuple

from engine.spec import Feature

UNKNOWN = frozenset(
    {"", "?", "??", "-", "--", "---", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null"}
    | {"\\n", "unknown", "not known", "not recorded", "don't know", "dont know", "tidak tahu"}
)
YES = frozenset({"yes", "y", "true", "t", "1", "1.0", "+", "present", "ya", "हाँ", "हां"})
NO = frozenset({"no", "n", "false", "f", "0", "0.0", "-", "absent", "tidak", "नहीं"})

_DIGITS = r"[+-]?(?:\d+(?:[.,' ]\d+)*[.,]?|[.,]\d+)(?:[eE][+-]?\d+)?"
_UNIT = r"[%°]? ?[^\W\d_]{0,8}[²³]?(?:/[^\W\d_]{1,8}[23²³]?)?"
_QUANTITY = re.compile(rf"({_DIGITS})(?: ?%? ?(?:-|–|to) ?({_DIGITS}))? ?({_UNIT})")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{2,3}})*[{group}' ]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


class Quantity(NamedTuple):
    """A number or an interval as it was written, before its decimal mark is known."""

    low: str
    high: str
    unit: str


def tidy(text: str) -> str:
    """Text without stray spaces or line breaks, in one Unicode form."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\u200b", "")).split())


def fold(text: str) -> str:
    """The same for every spelling that differs only in spaces or letter case."""
    return tidy(text).casefold().replace("’", "'")


def quantity(text: str) -> Quantity | None:
    """
    >>> quantity("10 - 12,5 cm")
    Quantity(low='10', high='12,5', unit='cm')
    """
    match = _QUANTITY.fullmatch(tidy(text).replace("−", "-"))
    return match and Quantity(match[1], match[2] or match[1], match[3].strip())


def number(digits: str, mark: str) -> float | None:
    """The number, if `digits` can be read with this decimal mark.

    >>> number("1.234,5", ","), number("1.234,5", ".")
    (1234.5, None)
    """
    if not _WRITTEN_WITH[mark].fullmatch(digits):
        return None
    whole, _, fraction = digits.partition(mark)
    return float(re.sub("[.,' ]", "", whole) + (f".{fraction}" if fraction else ""))


def spellings(feature: Feature) -> dict[str, str]:
    """Every folded text that names an option, with the option's key."""
    known = {fold(option.label): key for key, option in feature.options.items() if option.label}
    if feature.kind == "yes-no":
        for words in (YES, NO):
            for key in feature.options:
                if fold(key) in words:
                    known |= dict.fromkeys(words if "+" in feature.options else words - UNKNOWN, key)
    return known | {fold(key): key for key in feature.options}
