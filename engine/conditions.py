"""Conditions on answers, in three-valued logic."""

from collections.abc import Mapping

from engine.spec import Bounds, Condition, Value


def holds(condition: Condition, answers: Mapping[str, Value]) -> bool | None:
    """Whether the answers meet the condition, or None while they leave it open.

    >>> holds({"count": Bounds(below=10)}, {"count": (5, 15)}) is None
    True
    """
    verdicts = [_meets(answers.get(feature), wanted) for feature, wanted in condition.items()]
    if False in verdicts:
        return False
    return None if None in verdicts else True


def _meets(value: Value, wanted: tuple[str, ...] | Bounds) -> bool | None:
    if value is None:
        return None
    if isinstance(value, str):
        return value in wanted if isinstance(wanted, tuple) else None
    if not isinstance(wanted, Bounds):
        return None
    low, high = value if isinstance(value, tuple) else (value, value)
    if high < wanted.least or low >= wanted.below:
        return False
    return True if wanted.least <= low and high < wanted.below else None
