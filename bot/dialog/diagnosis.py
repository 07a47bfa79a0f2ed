"""Works out what is wrong, and advises on it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.dialog import questions
from bot.dialog.actions import Back, Check, Doubt, Menu, More, Named, Refer, Show, Treat
from bot.dialog.context import Context, known
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Choice, Visit
from engine import Case, Consultation, Result
from engine.reuse.profile import typical_signs
from engine.spec import Spec, Value

CANDIDATES = 5
WORTH_NAMING = 0.05  # a rival below this confidence would only confuse
CHECKED_SIGNS = 2


def screen(context: Context, visit: Visit, show: Show) -> Screen:
    if show.view == "answers":
        return questions.answers_so_far(context, visit, visit.topic, show)
    if show.view == "outcomes":
        return _outcomes(context, visit.topic, show)
    keys = context.library.spec(visit.topic).outcomes
    if isinstance(visit.last, Named) and (named := [o for o in visit.last.outcomes if o in keys]):
        return _named(context, visit, named, show)

    consultation = consult(context, visit)
    result = consultation.result()
    informed = bool(known(consultation.answers))
    if feature := _next_feature(context, visit, consultation, result):
        extras = [] if visit.steps else [context.button("i_know", Show("outcomes"))]
        progress = min(result.confidence, 0.99) if informed else 0
        shown = questions.question(context, visit, visit.topic, feature, show, progress, extras)
    else:
        shown = _result(context, visit, consultation, result, show)
    ranked = tuple(each.outcome for each in result.candidates[:CANDIDATES])
    return replace(shown, candidates=ranked if informed else ())


def consult(context: Context, visit: Visit) -> Consultation:
    pack = context.library.pack(visit.topic)
    doubted = {step.outcome for step in visit.steps if isinstance(step, Doubt)}
    doubted &= pack.spec.outcomes.keys()
    volunteered = len(visit.volunteered(visit.topic))
    return Consultation(pack, context.answers(visit), sorted(doubted), volunteered)


def _next_feature(
    context: Context, visit: Visit, consultation: Consultation, result: Result
) -> str | None:
    if feature := questions.reasked(context, visit, visit.topic):
        return feature
    for step in visit.steps:
        if isinstance(step, Check) and step.outcome in consultation.pack.spec.outcomes:
            for feature in list(typical_signs(consultation.pack, step.outcome))[:CHECKED_SIGNS]:
                if feature not in consultation.answers:
                    return feature
    if isinstance(visit.last, More | Doubt) and result.separating:
        return result.separating
    question = consultation.question()
    return question.feature if question else None


def _result(
    context: Context, visit: Visit, consultation: Consultation, result: Result, show: Show
) -> Screen:
    topic, spec, answers = visit.topic, consultation.pack.spec, known(consultation.answers)
    sure, alike = result.confident, result.lookalikes
    likely = [each.outcome for each in result.candidates[:3] if each.confidence >= WORTH_NAMING]
    likely = [outcome for outcome in likely if outcome not in consultation.doubted]
    if result.unfamiliar or not answers:
        likely = []
    elif alike and not sure:
        likely = [each.outcome for each in result.candidates if each.outcome in alike.outcomes]
    if show.view == "similar":
        text = context.voice.say(
            "diagnosis.similar", topic=topic, matches=_matches(result, answers)
        )
    elif show.view == "sources":
        text = context.voice.say("advice.sources", topic=topic, key=result.outcome)
    else:
        text = context.voice.say(
            "diagnosis." + ("sure" if sure else "alike" if alike else "unsure"),
            topic=topic,
            result=result,
            likely=likely,
            answers=answers,
            advisers=context.has_advisers,
        )
    choices = []
    if sure:
        choices += _treatment(context, spec, result.outcome)
    else:
        choices += [_about(context, topic, outcome, browsing=True) for outcome in likely]
    choices.append(context.button("similar", Show("similar")))
    if result.separating:
        choices.append(context.button("more", More()))
    if sure:
        choices.append(context.button("sources", Show("sources")))
    choices += [context.button("change", Show("answers")), *closing(context)]
    return Screen(text, grid(choices), final=True, outcome=result.outcome if sure else None)


def _matches(result: Result, answers: Mapping[str, Value]) -> list[tuple[Case, int, int]]:
    """The nearest cases, each with how many of the answers it shares, and out of how many."""
    return [
        (case, sum(_same(answers[key], case.answers.get(key)) for key in answers), len(answers))
        for case in (match.case for match in result.nearest if answers)
    ]


def _same(answer: Value, recorded: Value) -> bool:
    if isinstance(answer, tuple) and isinstance(recorded, float):
        return answer[0] <= recorded <= answer[1]
    if isinstance(answer, float) and isinstance(recorded, float):
        return math.isclose(answer, recorded, rel_tol=0.1)
    return answer == recorded


def _named(context: Context, visit: Visit, named: Sequence[str], show: Show) -> Screen:
    topic, pack = visit.topic, context.library.pack(visit.topic)
    if len(named) > 2:  # "blast" gets advice that names its twin; "leaf spot" is too loose
        choices = [_about(context, topic, outcome) for outcome in named[: questions.PAGE]]
        choices.append(context.button("find_out", Check(named[0])))
        text = context.voice.say("diagnosis.which")
        return Screen(text, grid(choices), candidates=tuple(named))
    outcome, *others = named
    if show.view == "sources":
        text = context.voice.say("advice.sources", topic=topic, key=outcome)
    else:
        signs = typical_signs(pack, outcome)
        text = context.voice.say(
            "diagnosis.named",
            topic=topic,
            key=outcome,
            signs=signs,
            others=others,
            noted=questions.noted(context, context.heard),
        )
    choices = [
        *_treatment(context, pack.spec, outcome),
        context.button("check", Check(outcome)),
        *(_about(context, topic, other) for other in others),
        context.button("sources", Show("sources")),
        context.button("back", Back()),
        *closing(context),
    ]
    browsing = isinstance(visit.last, Named) and visit.last.browsing
    advised = None if browsing else outcome
    return Screen(text, grid(choices), final=True, outcome=advised, candidates=tuple(named))


def _outcomes(context: Context, topic: str, show: Show) -> Screen:
    choices = [_about(context, topic, key) for key in context.library.spec(topic).outcomes]
    choices.sort(key=lambda choice: choice.label)
    return questions.pick(context, context.voice.say("diagnosis.pick"), choices, show)


def _about(context: Context, topic: str, outcome: str, browsing: bool = False) -> Choice:
    return Choice(context.voice.outcome(topic, outcome), Named((outcome,), browsing))


def _treatment(context: Context, spec: Spec, outcome: str) -> list[Choice]:
    return [context.button("treat", Treat(outcome))] if spec.outcomes[outcome].then else []


def closing(context: Context) -> list[Choice]:
    """The buttons that end every piece of advice."""
    adviser = [context.button("adviser", Refer())] if context.has_advisers else []
    return [*adviser, context.button("menu", Menu())]
