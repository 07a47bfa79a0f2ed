"""Reads a message as one topic would: its signs, numbers and named outcomes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from bot.language import signs
from bot.language.amounts import Gauge, measure
from bot.language.clauses import Grammar
from bot.language.message import Message
from bot.language.patterns import Pattern, from_wording, matches, parse
from bot.language.reading import Doubt
from bot.language.scanner import Scanner, Token
from bot.language.signs import Choice, Finding
from bot.language.text import phrases, spelling
from bot.language.vocabulary import Amount, PackWords, Unit
from engine.spec import Feature, Spec, Value


@dataclass
class Findings:
    answers: dict[str, Value] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    outcomes: tuple[str, ...] = ()
    symptoms: int = 0  # answers that tell of something wrong
    used: set[Token] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Topic:
    key: str
    spec: Spec
    words: Sequence[PackWords]
    scanner: Scanner
    grammar: Grammar
    units: Mapping[str, Unit]

    def read(self, message: Message, asked: str | None = None) -> Findings:
        features = self.spec.features
        if asked and (quoted := self._quoted(message, asked)):
            return Findings({asked: quoted}, used=set(message.tokens))
        found = signs.find(self._signs, features, message)
        if asked:
            found = self._with_reply(found, message, asked)
        findings = Findings()
        for key, each in found.items():
            best, *rivals = signs.strongest(each)
            if (
                rivals
                and (key == asked or features[key].kind == "yes-no")
                and _tie(best, rivals[0])
            ):
                typed = " ".join(token.typed for token in (*best.tokens, *rivals[0].tokens))
                findings.doubts.append(Doubt(key, "conflict", typed))
            else:
                findings.answers[key] = best.value
                findings.used.update(best.tokens)
        amounts, doubts = measure(self._gauges, self.units, message, asked)
        findings.answers |= amounts
        findings.doubts += doubts
        for doubt in doubts:
            findings.answers.pop(doubt.feature, None)
        if asked and asked not in findings.answers and not findings.doubts:
            findings.answers |= self._bare_reply(message, asked)
        findings.outcomes = self._named(message)
        findings.symptoms = len(findings.answers.keys() - self._background)
        return findings

    def is_requested(self, message: Message) -> bool:
        return any(matches(self._requests, message.clauses, self.grammar))

    def _quoted(self, message: Message, asked: str) -> str | None:
        """The option whose label or sign is the whole message."""
        typed = spelling(" ".join(token.typed for token in message.tokens))
        for key, option in self.spec.features[asked].options.items():
            if typed and typed in (spelling(option.label), spelling(option.sign)):
                return key
        return None

    def _with_reply(
        self, found: dict[str, list[Finding]], message: Message, asked: str
    ) -> dict[str, list[Finding]]:
        """Reads "yellow" as the colour of whatever was asked about, and of nothing else."""
        things = self._subjects(asked)
        relaxed = {
            pattern.assuming(things): choice
            for pattern, choice in self._signs.items()
            if choice[0] == asked
        }
        replies = signs.find(relaxed | self._labels(asked), self.spec.features, message)
        reply = [each for each in replies.get(asked, ()) if self._tells(each, things)]
        reply = found.get(asked) or reply
        spent = {token for each in reply for token in each.tokens}
        if asked not in found or not any(map(self.grammar.is_thing, spent)):
            found = {
                key: rest
                for key, each in found.items()
                if (rest := [one for one in each if not spent.issuperset(one.tokens)])
            }
        return found | {asked: reply} if reply else found

    def _tells(self, finding: Finding, things: frozenset[str]) -> bool:
        """Whether it says more than the name of a part that the question has."""
        parts = things & self.grammar.parts
        return any(not token.concepts & parts for token in finding.tokens)

    def _bare_reply(self, message: Message, asked: str) -> dict[str, Value]:
        """What "yes", "no" or "not sure" answers."""
        feature = self.spec.features[asked]
        if message.verdict and not (message.unsure and message.verdict == "no"):
            fitting: list[Value] = [
                key
                for key, option in feature.options.items()
                if self._message(option.label or key).verdict == message.verdict
            ]
            values = {*fitting} or (self._none(asked) if message.verdict == "no" else set())
            if len(values) == 1:
                return {asked: values.pop()}
        return {asked: None} if message.unsure else {}

    def _none(self, asked: str) -> set[Value]:
        """The answers that deny what the question asks about."""
        things = self._subjects(asked)
        return {
            value
            for pattern, (key, value) in self._signs.items()
            if key == asked and all(s.denied and s.concepts & things for s in pattern.slots)
        }

    def _named(self, message: Message) -> tuple[str, ...]:
        named = [token.keys("outcome", self.key) for token in message.tokens if not token.negated]
        keys = [key for each in sorted(named, key=len) for key in each]
        # "Stem borer, the yellow stem borer" names one pest.
        exact = {each[0] for each in named if len(each) == 1}
        vague = {key for each in named if len(each) > 1 and exact & set(each) for key in each}
        keys = [key for key in keys if key in exact or key not in vague]
        keys = keys or self._plainly_named(message)
        return tuple(key for key in dict.fromkeys(keys) if key in self.spec.outcomes)

    def _plainly_named(self, message: Message) -> list[str]:
        """What "brown spot" names, unless the message describes: "it has a brown spot, round"."""
        tokens, described = message.tokens, self.grammar.parts | self.grammar.qualities
        for length, start in product((3, 2, 1), range(len(tokens))):
            name = tokens[start : start + length]
            if outcomes := self._plain_names.get(" ".join(token.text for token in name)):
                rest = [token for token in tokens if token not in name]
                describes = any(
                    token.concepts & described or "with" in token.roles for token in rest
                )
                return [] if describes or any(token.negated for token in name) else outcomes
        return []

    def _message(self, wording: str) -> Message:
        return Message.of(self.scanner.scan_pack_text(wording), self.grammar)

    def _subjects(self, asked: str) -> frozenset[str]:
        """What a question is about, so that its answer need not repeat it."""
        feature = self.spec.features[asked]
        concepts = self._message(feature.question).concepts
        if feature.kind == "yes-no":
            return concepts & self.grammar.things
        return concepts - self.grammar.qualities

    def _labels(self, asked: str) -> dict[Pattern, Choice]:
        """The labels of the options that no pattern covers."""
        covered = {value for key, value in self._signs.values() if key == asked}
        worded = any(asked in words.signs for words in self.words)
        return {
            pattern: (asked, key)
            for key, option in self.spec.features[asked].options.items()
            if not (worded and key in covered)
            for pattern in from_wording(self._message(option.label).clauses)
        }

    @cached_property
    def _signs(self) -> dict[Pattern, Choice]:
        features = self.spec.features
        written = {
            pattern: (key, value)
            for words in self.words
            for key, options in words.signs.items()
            for option, listing in options.items()
            if key in features and (value := option_value(features[key], option)) is not None
            for pattern in parse(listing)
        }
        return written | {
            pattern: (key, choice)
            for key, feature in unworded(self.spec, self.words).items()
            for choice, option in feature.options.items()
            for pattern in from_wording(self._message(option.sign).clauses)
        }

    @cached_property
    def _gauges(self) -> dict[str, Gauge]:
        amounts = {key: amount for words in self.words for key, amount in words.amounts.items()}
        return {
            key: self._gauge(key, feature, amounts.get(key))
            for key, feature in self.spec.features.items()
            if (feature.numeric and feature.ask) or key in amounts
        }

    def _gauge(self, key: str, feature: Feature, amount: Amount | None) -> Gauge:
        tokens = self.scanner.scan_pack_text(feature.unit)
        names = [name for token in tokens for name in token.keys("unit")]
        unit = self.units.get(names[0] if names else amount.unit if amount else "")
        if amount:
            options = {
                name: span for name, span in amount.options.items() if name in feature.options
            }
            return Gauge(key, feature, unit, parse(amount.cue), options)
        return Gauge(key, feature, unit, from_wording(self._message(feature.label).clauses), {})

    @cached_property
    def _plain_names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for words in self.words:
            for outcome, listing in words.plain_names.items():
                for name in phrases(listing):
                    names[name].append(outcome)
        return dict(names)

    @cached_property
    def _requests(self) -> list[Pattern]:
        return [pattern for words in self.words for pattern in parse(words.requests)]

    @cached_property
    def _background(self) -> frozenset[str]:
        return frozenset(key for words in self.words for key in words.background)


def unworded(spec: Spec, words: Sequence[PackWords]) -> dict[str, Feature]:
    """The features that have to be understood from the pack's own wording."""
    worded = {key for each in words for key in (*each.signs, *each.amounts)}
    return {
        key: feature for key, feature in spec.features.items() if key not in worded and feature.ask
    }


def option_value(feature: Feature, option: str) -> Value:
    """What a key under `[signs]` stands for: an option, "5" or "2-14". None if nothing."""
    if not feature.numeric:
        return option if option in feature.options else None
    low, _, high = option.partition("-")
    if not (low + high).isdecimal():
        return None
    return (float(low), float(high)) if high else float(low)


def _tie(best: Finding, rival: Finding) -> bool:
    return len(best.tokens) == len(rival.tokens) and set(best.tokens) != set(rival.tokens)
