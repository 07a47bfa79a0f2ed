"""Past consultations, and asking later whether their advice worked."""

from msgspec import structs

from bot.dialog.actions import Answer, Recall
from bot.dialog.context import DAY, HOUR, Context
from bot.dialog.effects import Concluded, Remind
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Choice, Past, Visit

KEPT = 20
LISTED = 10
DECENT_HOURS = range(9, 19)


def conclude(context: Context, visit: Visit, outcome: str | None) -> None:
    """Notes a result, and sets the visit's one reminder."""
    spec = context.library.spec(visit.topic)
    earlier = context.state.past(visit.id)
    # Counts for a spray go out of date, and places and diets need not be kept.
    signs = [step for step in visit.steps if isinstance(step, Answer) and step.topic == visit.topic]
    visit = structs.replace(visit, steps=tuple(signs) if spec.kind == "diagnosis" else ())
    if earlier and earlier.advised and earlier.visit == visit:
        return  # an adviser's word stands
    if earlier is None or earlier.outcome != outcome:
        context.effects.append(Concluded(visit.id, visit.topic, outcome))
    remember(context, structs.replace(earlier or Past(visit), visit=visit, outcome=outcome))


def remember(context: Context, past: Past) -> None:
    days = context.library.spec(past.visit.topic).follow_up_days
    if days and past.outcome and context.state.follow_ups and not past.reminder_set:
        context.effects.append(Remind(past.visit.id, decent(context, context.now + days * DAY)))
        past = structs.replace(past, reminder_set=True)
    others = [each for each in context.state.history if each.visit.id != past.visit.id]
    if len(others) >= KEPT:
        # Daily rain checks must not push out a diagnosis that awaits its follow-up.
        others.remove(next((each for each in others if not each.outcome), others[0]))
    context.state.history = (*others, past)


def decent(context: Context, moment: float) -> float:
    """The first daytime moment from this one on.

    With no clue to the time zone it is left alone: whole days after the farmer last wrote is an
    hour at which they are awake.
    """
    place = context.state.place
    offset = context.settings.utc_offset
    if offset is None and place:
        offset = place.longitude / 15
    if offset is None:
        return moment
    local = (moment + offset * HOUR) % DAY
    if local // HOUR in DECENT_HOURS:
        return moment
    return moment + (DECENT_HOURS.start * HOUR - local) % DAY + 1


def follow_up(context: Context, visit: str) -> Screen | None:
    past = context.state.past(visit)
    if not (past and past.outcome and past.worked is None and context.state.follow_ups):
        return None
    if (later := decent(context, context.now)) > context.now:
        context.effects.append(Remind(visit, later))
        return None
    choices = [
        context.button("yes", Recall(visit, "worked")),
        context.button("no", Recall(visit, "failed")),
        context.button("quiet", Recall(visit, "quiet")),
    ]
    return Screen(context.voice.say("history.follow_up", past=past), grid(choices))


def listing(context: Context) -> Screen:
    latest = context.state.history[::-1][:LISTED]
    choices = [
        Choice(context.voice.outcome(past.visit.topic, past.outcome), Recall(past.visit.id, "open"))
        for past in latest
        if past.outcome
    ]
    return Screen(context.voice.say("history.listing", history=latest), grid(choices))
