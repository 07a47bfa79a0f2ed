"""Answers the advisers' group: their taps, replies and commands."""

import re
from dataclasses import dataclass

import sqlalchemy as sa
from msgspec import structs
from sqlmodel import Session, col, select

from bot.banned import banned_in
from bot.lessons import Cases, NewOutcome, Treatment, Withdrawal
from bot.messages import Advice, Event, Reply, Tap, Text
from bot.office import cards
from bot.office.cards import Card
from bot.office.teaching import teach
from bot.storage.inbox import schedule
from bot.storage.records import ConsultationRow, ReferralRow
from bot.wording import Voice
from engine import Case

QUEUE_LENGTH = 20
LONGEST_NAME = 60
LONGEST_TREATMENT = 1500
NUMBER = r"#?([0-9]{1,15})\b"


class Refusal(Exception):
    """Ends an adviser's request with this template, having changed nothing."""

    def __init__(self, template: str, **values: object) -> None:
        self.template, self.values = template, values


@dataclass
class Desk:
    session: Session
    voice: Voice
    event: Event

    def answer(self, advisers: frozenset[int]) -> list[Reply]:
        try:
            if self.event.user not in advisers:
                raise Refusal("not_adviser", user=self.event.user)
            match self.event.body:
                case Tap(data=data):
                    return self._tapped(data)
                case Text(edited=False) as message:
                    return self._written(message)
            raise Refusal("help")
        except Refusal as refusal:
            return [self._say(refusal.template, **refusal.values)]

    def _tapped(self, data: str) -> list[Reply]:
        verb, _, rest = data.partition(".")
        row, card = self._find(rest)
        detail = rest.partition(".")[2]
        if not row.waiting and (row.verdict or verb != "is"):
            raise Refusal("settled", case=card)
        known = self.voice.library.spec(card.topic).outcomes if card.topic else {}
        chosen = [key for key in known if cards.fingerprint(key) == detail]
        match verb:
            case "open":
                return cards.present(self.voice, card)
            case "back":
                return [structs.replace(cards.summary(self.voice, card), replace=True)]
            case "list" if known and re.fullmatch(NUMBER, detail):
                return [cards.outcomes(self.voice, card, int(detail.lstrip("#")))]
            case "is" if chosen:
                return [
                    self._decide(row, card, chosen[0], self.voice.outcome(card.topic, chosen[0]))
                ]
            case "close":
                return [self._close(row, card)]
        raise Refusal("no_case")

    def _written(self, message: Text) -> list[Reply]:
        command, rest = re.fullmatch(r"(/\w*|)\s*(.*)", message.text.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
        about = rest if re.match(NUMBER, rest) else f"{message.quoted.partition(' ')[0]} {rest}"
        match command.lower():
            case "/queue":
                return [self._queue()]
            case "/new":
                return [self._name(*self._find(about), " ".join(about.split()[1:]))]
            case "/withdraw":
                return self._withdraw(*self._find(about))
            case "/revise":
                return [self._revise(*rest.partition(":")[::2])]
            case "" if message.quoted.startswith("#"):
                return [self._pass_on(*self._find(message.quoted), rest)]
        raise Refusal("help")

    def _decide(self, row: ReferralRow, card: Card, outcome: str, name: str) -> Reply:
        if card.answers:
            case = Case(card.answers, outcome, "adviser")
            row.lesson = teach(self.session, Cases(card.topic, (case,)))
        row.waiting, row.verdict = False, outcome
        row.agreed = card.candidates[0] == outcome if card.candidates else None
        if consultation := self.session.get(ConsultationRow, card.visit):
            consultation.outcome = outcome
        self._tell(row, Advice(card.visit, card.topic, outcome))
        known = self.voice.library.spec(card.topic).outcomes.get(outcome)
        untreated = not (known and (known.treat or known.do_now))
        return self._say("decided", case=card, name=name, untreated=untreated)

    def _name(self, row: ReferralRow, card: Card, name: str) -> Reply:
        if row.verdict:
            raise Refusal("settled", case=card)
        if not card.topic:
            raise Refusal("no_topic")
        if not name:
            raise Refusal("help")
        if len(name) > LONGEST_NAME:
            raise Refusal("too_long", limit=LONGEST_NAME)
        key = next((key for topic, key in self._called(name) if topic == card.topic), None)
        if key is None:
            teach(self.session, NewOutcome(card.topic, key := name, name))
        return self._decide(row, card, key, name)

    def _pass_on(self, row: ReferralRow, card: Card, words: str) -> Reply:
        if not card.reachable:
            raise Refusal("unreachable", case=card)
        self._tell(row, Advice(card.visit, text=words))
        row.waiting = False
        return self._say("passed_on", case=card)

    def _close(self, row: ReferralRow, card: Card) -> Reply:
        self._tell(row, Advice(card.visit))
        row.waiting = False
        return self._say("closed", case=card)

    def _withdraw(self, row: ReferralRow, card: Card) -> list[Reply]:
        if row.lesson is not None:
            teach(self.session, Withdrawal(card.topic, row.lesson))
        row.waiting, row.verdict, row.agreed, row.lesson = True, None, None, None
        return [self._say("withdrawn", case=card), cards.summary(self.voice, card)]

    def _revise(self, name: str, treatment: str) -> Reply:
        steps = tuple(filter(None, (line.strip("•-* \t") for line in treatment.splitlines())))
        if not steps:
            raise Refusal("help")
        if len(treatment) > LONGEST_TREATMENT:
            raise Refusal("too_long", limit=LONGEST_TREATMENT)
        if names := banned_in(treatment):
            raise Refusal("banned", names=names)
        found = self._called(name)
        if len(found) != 1:
            choices = [f"{topic} {self.voice.outcome(topic, key)}" for topic, key in found]
            raise Refusal("no_outcome", name=name.strip()[:LONGEST_NAME], choices=choices)
        topic, key = found[0]
        teach(self.session, Treatment(topic, key, steps))
        return self._say("revised", topic=topic, key=key, steps=steps)

    def _queue(self) -> Reply:
        waiting = col(ReferralRow.waiting)
        oldest = select(ReferralRow).where(waiting).order_by("review", "id").limit(QUEUE_LENGTH)
        listed = [Card.of(row, self.voice.library) for row in self.session.exec(oldest)]
        total = self.session.scalar(sa.select(sa.func.count()).where(waiting))
        buttons = [card.button(f"#{card.number}", "open") for card in listed]
        rows = tuple(tuple(buttons[start : start + 4]) for start in range(0, len(buttons), 4))
        return Reply(self.voice.say("desk.queue", cases=listed, total=total), rows)

    def _find(self, text: str) -> tuple[ReferralRow, Card]:
        """The referral whose number starts the text, locked against a farmer's /forget."""
        number = re.match(NUMBER, text)
        row = number and self.session.get(ReferralRow, int(number[1]), with_for_update=True)
        if not row:
            raise Refusal("no_case")
        return row, Card.of(row, self.voice.library)

    def _called(self, name: str) -> list[tuple[str, str]]:
        """The diagnoses with this name, which may start with a topic, as in "rice brown spot"."""
        library, wanted = self.voice.library, " ".join(name.casefold().split())
        return [
            (topic, key)
            for topic in library.topics
            if library.spec(topic).kind == "diagnosis"
            for key, outcome in library.spec(topic).outcomes.items()
            if {wanted, wanted.removeprefix(f"{topic.casefold()} ")}
            & {each.casefold() for each in (key, outcome.name, self.voice.outcome(topic, key))}
        ]

    def _tell(self, row: ReferralRow, advice: Advice) -> None:
        if row.chat is not None and row.user is not None:
            schedule(self.session, Event(row.chat, row.user, advice, self.event.at), due=0)

    def _say(self, template: str, **values: object) -> Reply:
        return Reply(self.voice.say(f"desk.{template}", **values))
