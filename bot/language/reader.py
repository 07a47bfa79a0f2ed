"""Reads a message against the packs' names, labels and signs."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from bot.language.reading import Doubt, Reading
from engine.spec import Spec, Value


class Reader:
    def __init__(self, specs: Mapping[str, tuple[Spec, Path]]) -> None:
        self._specs = {topic: spec for topic, (spec, _) in specs.items()}

    def read(self, text: str, topic: str | None = None, asked: str | None = None) -> Reading:
        text = text.casefold().strip()
        topic = topic or next((key for key in self._specs if key in text.split()), None)
        if topic is None:
            return Reading()
        spec = self._specs[topic]
        answers: dict[str, Value] = {
            key: choice
            for key, feature in spec.features.items()
            for choice, option in feature.options.items()
            if option.sign and option.sign.casefold() in text
        }
        doubts = []
        if asked and (feature := spec.features[asked]).numeric:
            if number := re.search(r"\d+(\.\d+)?", text):
                low, high = feature.possible or (float("-inf"), float("inf"))
                if low <= float(number[0]) <= high:
                    answers[asked] = float(number[0])
                else:
                    doubts.append(Doubt(asked, "impossible", number[0]))
        elif asked and text in spec.features[asked].options:
            answers[asked] = text
        named = tuple(key for key, each in spec.outcomes.items() if each.name.casefold() in text)
        return Reading(
            topic=topic.partition("/")[0], outcomes=named, answers=answers, doubts=tuple(doubts)
        )

    def choose(self, text: str, labels: Sequence[str]) -> int | None:
        found = process.extractOne(
            text, labels, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=85
        )
        return found[2] if found else None
