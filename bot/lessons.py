"""What the office teaches the bot. Lessons are stored, so their names and fields are a format."""

from msgspec import Struct

from bot.packed import PackedCases
from engine import Case


class _Lesson(Struct, frozen=True, tag=True):
    topic: str


class Cases(_Lesson, frozen=True):
    cases: tuple[Case, ...]


class Import(_Lesson, frozen=True):
    file: str
    cases: PackedCases


class NewOutcome(_Lesson, frozen=True):
    outcome: str
    name: str


class Treatment(_Lesson, frozen=True):
    outcome: str
    steps: tuple[str, ...]


class Withdrawal(_Lesson, frozen=True):
    lesson: int


Lesson = Cases | Import | NewOutcome | Treatment | Withdrawal
