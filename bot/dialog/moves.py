"""Carries out what the farmer chose."""

from msgspec import structs

from bot.dialog import history, reading, referral, topics
from bot.dialog.actions import (
    Action,
    Back,
    Begin,
    Doubt,
    Menu,
    Named,
    Recall,
    Refer,
    Settle,
    Show,
    Speak,
)
from bot.dialog.context import Context, known
from bot.dialog.effects import Reported
from bot.dialog.screen import Screen
from bot.weather import Place


def perform(context: Context, action: Action) -> Screen:
    match action:
        case Show():
            return topics.current(context, action)
        case Refer():
            return referral.send(context) if action.agreed else referral.offer(context)
        case Recall():
            return _recall(context, action)
        case Begin():
            _begin(context, action)
        case Back():
            _back(context)
        case Menu():
            context.end()
        case Speak():
            context.state.language, context.state.language_chosen = action.language, True
        case _:
            context.step(action)
    return topics.current(context)


def locate(context: Context, place: Place) -> Screen:
    rain, visit = context.rain_topic, context.state.visit
    context.state.place = place
    if rain and not context.busy:
        context.begin(rain)
    elif visit and visit.topic == rain:
        context.step(Settle(place))
    else:
        context.remark("general.located")
    return topics.current(context)


def _begin(context: Context, begin: Begin) -> None:
    if begin.topic in context.library.topics:
        context.begin(begin.topic)
        if begin.words:
            reading.take(
                context, context.library.reader.read(begin.words, begin.topic), begin.words
            )


def _back(context: Context) -> None:
    visit = context.state.visit
    if visit and visit.steps:
        context.state.visit = structs.replace(visit, steps=visit.steps[:-1])
    else:
        context.end()


def _recall(context: Context, recall: Recall) -> Screen:
    past = context.state.past(recall.visit)
    if recall.verdict == "quiet":
        context.state.follow_ups = False
        context.remark("history.follow_ups", on=False)
    elif not (past and past.outcome):
        context.remark("general.stale")
    else:
        visit, worked = past.visit, recall.verdict == "worked"
        if recall.verdict != "open" and past.worked is None:
            answers = known(context.answers(visit))
            context.effects.append(Reported(visit.id, visit.topic, answers, past.outcome, worked))
            history.remember(context, structs.replace(past, worked=worked))
        if worked:
            context.remark("history.glad")
        elif context.busy:
            context.remark("history.finish_first")
        else:
            failed = recall.verdict == "failed"
            context.end()
            context.state.visit = visit.then(
                Doubt(past.outcome) if failed else Named((past.outcome,))
            )
            if failed:
                context.remark("history.failed", advisers=context.has_advisers)
            return topics.current(context)
    if not context.busy:
        context.end()
    return topics.current(context)
