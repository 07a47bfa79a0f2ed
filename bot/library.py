"""The topics on offer: packs from disk, plus what the office has taught since."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import structs

from bot.folders import find_packs
from bot.language import Reader
from bot.lessons import Cases, Lesson, NewOutcome, Treatment, Withdrawal
from bot.settings import Settings
from engine import Case, Pack, load_pack
from engine.loading import load_spec
from engine.spec import Outcome, Spec, Value

MENU_ORDER = ("diagnosis", "rain", "food")


class Library:
    """Reads each pack when it is first needed, so that a first reply comes quickly."""

    def __init__(self, settings: Settings) -> None:
        tops = find_packs(settings)
        self.folders = tops | {
            f"{topic}/{file.parent.name}": file.parent
            for topic, folder in tops.items()
            for file in folder.glob("*/pack.toml")
        }
        self.lessons: dict[int, Lesson] = {}
        self._specs: dict[str, Spec] = {}
        self._packs: dict[str, Pack] = {}

    @cached_property
    def topics(self) -> list[str]:
        """What the menu offers. A treatment pack is reached through a diagnosis."""
        kinds = {topic: self.spec(topic).kind for topic in self.folders if "/" not in topic}
        return [topic for kind in MENU_ORDER for topic in kinds if kinds[topic] == kind]

    @cached_property
    def reader(self) -> Reader:
        return Reader({topic: (self.spec(topic), path) for topic, path in self.folders.items()})

    def spec(self, topic: str) -> Spec:
        if topic not in self._specs:
            spec = load_spec(self.folders[topic])
            for lesson in self.lessons.values():
                if lesson.topic == topic:
                    spec = _taught(spec, lesson)
            self._specs[topic] = spec
        return self._specs[topic]

    def pack(self, topic: str) -> Pack:
        if topic not in self._packs:
            self._packs[topic] = self._grown(topic, load_pack(self.folders[topic]), self.lessons)
        return self._packs[topic]

    def learn(self, lessons: Mapping[int, Lesson]) -> None:
        """Takes in lessons not seen before, by their numbers."""
        self.lessons.update(lessons)
        for lesson in lessons.values():
            if isinstance(lesson, Withdrawal):
                self._packs.pop(lesson.topic, None)
            elif lesson.topic in self._specs:
                self._specs[lesson.topic] = _taught(self._specs[lesson.topic], lesson)
            if isinstance(lesson, NewOutcome):
                vars(self).pop("reader", None)
        for topic in self._packs.keys() & {lesson.topic for lesson in lessons.values()}:
            self._packs[topic] = self._grown(topic, self._packs[topic], lessons)

    def revised(self, topic: str, outcome: str) -> bool:
        return any(
            isinstance(lesson, Treatment) and (lesson.topic, lesson.outcome) == (topic, outcome)
            for lesson in self.lessons.values()
        )

    def learned_cases(self, topic: str, lessons: Mapping[int, Lesson]) -> Iterator[Case]:
        """The lessons' cases that still stand, as far as they fit today's pack."""
        spec = self.spec(topic)
        withdrawn = {each.lesson for each in self.lessons.values() if isinstance(each, Withdrawal)}
        for number, lesson in lessons.items():
            if isinstance(lesson, Cases) and lesson.topic == topic and number not in withdrawn:
                for case in lesson.cases:
                    if case.outcome in spec.outcomes:
                        yield structs.replace(case, answers=fitting(spec, case.answers))

    def _grown(self, topic: str, pack: Pack, lessons: Mapping[int, Lesson]) -> Pack:
        for key, outcome in self.spec(topic).outcomes.items():
            if pack.spec.outcomes.get(key) != outcome:
                pack = pack.revise(key, outcome)
        cases = list(self.learned_cases(topic, lessons))
        return pack.retain(cases) if cases else pack


def fitting(spec: Spec, answers: Mapping[str, Value]) -> dict[str, Value]:
    """The answers that still make sense: the pack may have been edited since they were given."""
    return {
        key: value
        for key, value in answers.items()
        if (feature := spec.features.get(key))
        and (
            value is None
            or (value in feature.options if isinstance(value, str) else feature.numeric)
        )
    }


def _taught(spec: Spec, lesson: Lesson) -> Spec:
    match lesson:
        case NewOutcome(outcome=key, name=name) if key not in spec.outcomes:
            outcome = Outcome(name)
        case Treatment(outcome=key, steps=steps) if key in spec.outcomes:
            outcome = structs.replace(spec.outcomes[key], treat=steps)
        case _:
            return spec
    return structs.replace(spec, outcomes={**spec.outcomes, key: outcome})
