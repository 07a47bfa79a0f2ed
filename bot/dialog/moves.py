"""Carries out what the farmer chose."""

from msgspec import structs

from bot.dialog import history, reading, referral, topics
from bot.dialog.actions import (
    Action,
    Add,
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
from bot.dialog.state import Past
from bot.weather import Place

REFERRAL = {"offer": referral.offer, "send": referral.send, "decline": referral.decline}


def perform(context: Context, action: Action) -> Screen:
    match action:
        case Show():
            return topics.current(context, action)
        case Refer():
            return REFERRAL[action.stage](context)
        case Recall():
            return _recall(context, action)
        case Begin():
            _begin(context, action)
        case Add() if context.state.visit:
            reading.take_words(context, action.words)
        case Back():
            _back(context)
        case Menu() | Add():
            context.end()
        case Speak():
            context.state.language, context.state.language_chosen = action.language, True
        case _:
            context.step(action)
    return topics.current(context)


def locate(context: Context, place: Place) -> Screen:
    rain, visit = context.rain_topic, context.state.visit
    context.state.place = place
    if rain and not context.engaged:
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
            reading.take_words(context, begin.words)


def _back(context: Context) -> None:
    visit = context.state.visit
    if visit and visit.steps:
        context.state.visit = structs.replace(visit, steps=visit.steps[:-1])
    else:
        context.end()


def _recall(context: Context, recall: Recall) -> Screen:
    past = context.state.past(recall.visit)
    if past and recall.verdict in ("worked", "failed"):
        _report(context, past, recall.verdict == "worked")
    if recall.verdict == "quiet":
        context.state.follow_ups = False
        context.remark("history.follow_ups", on=False)
    elif recall.verdict != "answer" and not (past and past.outcome):
        context.remark("general.stale")
    elif recall.verdict == "worked":
        context.remark("history.glad")
    elif context.engaged:
        context.remark("history.finish_first")
    else:
        context.end()
        if recall.verdict == "answer":
            context.state.thread = recall.visit
            return referral.offer(context)
        assert past
        assert past.outcome
        failed = recall.verdict == "failed"
        if failed:
            context.remark("history.failed", advisers=context.has_advisers)
        step = Doubt(past.outcome) if failed else Named((past.outcome,))
        context.state.visit = past.visit.then(step)
        return topics.current(context)
    if not context.busy:
        context.end()
    return topics.current(context)


def _report(context: Context, past: Past, worked: bool) -> None:
    if past.outcome and past.worked != worked:
        visit, answers = past.visit, known(context.answers(past.visit))
        context.effects.append(Reported(visit.id, visit.topic, answers, past.outcome, worked))
        history.remember(context, structs.replace(past, worked=worked))
