"""Passing a question to an adviser, and bringing the answer back."""

from msgspec import structs

from bot.dialog import diagnosis, history, topics
from bot.dialog.actions import Named, Recall, Refer, Show
from bot.dialog.context import Context, known, new_id
from bot.dialog.effects import Referred
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Past, Visit
from bot.messages import Advice, Media

MOST_NOTES = 4
NOTE_LENGTH = 600
MOST_MEDIA = 10


def note(context: Context, words: str) -> None:
    """Keeps the farmer's first words and their latest, for an adviser to read."""
    notes = tuple(dict.fromkeys([*context.state.notes, words[:NOTE_LENGTH]]))
    context.state.notes = notes[:1] + notes[1:][1 - MOST_NOTES :]


def attach(context: Context, media: Media) -> None:
    context.state.media = (*context.state.media, structs.replace(media, caption=""))[-MOST_MEDIA:]


def offer(context: Context) -> Screen:
    """Asks for consent, or says whom to see when the office has no advisers."""
    if not context.has_advisers:
        context.remark("referral.see_locally")
        return topics.current(context)
    if not _has_something_to_send(context):
        choices = [context.button("back", Show())]
        return Screen(context.voice.say("referral.describe"), grid(choices), wants="note")
    choices = [context.button("send", Refer(agreed=True)), context.button("dont_send", Show())]
    text = context.voice.say("referral.consent", notes=context.state.notes)
    return Screen(text, grid(choices), wants="note")


def send(context: Context) -> Screen:
    if not (context.has_advisers and _has_something_to_send(context)):
        return offer(context)
    state, visit = context.state, _diagnosed(context)
    if visit:
        answers = known(context.answers(visit))
        named = visit.last.outcomes if isinstance(visit.last, Named) else ()
        ranked = diagnosis.consult(context, visit).result().candidates if answers else ()
        guesses = tuple(dict.fromkeys([*named, *(each.outcome for each in ranked[:3])]))[:3]
        referred = Referred(visit.id, visit.topic, answers, guesses, state.notes, state.media)
        if not state.past(visit.id):
            history.conclude(context, visit, None)
    else:
        referred = Referred(new_id(), None, {}, (), state.notes, state.media)
    context.effects.append(referred)
    context.remark("referral.sent")
    context.end()
    return topics.menu(context)


def deliver(context: Context, advice: Advice) -> Screen:
    offered = advice.topic in context.library.topics
    if not (offered and advice.outcome in context.library.spec(advice.topic).outcomes):
        return Screen(context.voice.say("referral.words", words=advice.text or advice.outcome))
    past = context.state.past(advice.visit) or Past(Visit(advice.visit, advice.topic, context.now))
    history.remember(context, structs.replace(past, outcome=advice.outcome, advised=True))
    text = context.voice.say("referral.diagnosis", topic=advice.topic, key=advice.outcome)
    return Screen(text, grid([context.button("open", Recall(advice.visit, "open"))]))


def _diagnosed(context: Context) -> Visit | None:
    visit = context.state.visit
    return visit if visit and context.library.spec(visit.topic).kind == "diagnosis" else None


def _has_something_to_send(context: Context) -> bool:
    visit = _diagnosed(context)
    return bool(context.state.notes or context.state.media or (visit and visit.steps))
