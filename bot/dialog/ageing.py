"""Drops what time, or a change of packs, has made untrue since the farmer last wrote."""

from msgspec import structs

from bot.dialog.actions import Answer, Step
from bot.dialog.context import Context
from bot.dialog.state import Prompt

WEATHER_LASTS = 3 * 3600


def age(context: Context) -> None:
    state, library = context.state, context.library
    since = context.now - context.settings.keep_days * 86400
    state.history = tuple(
        past
        for past in state.history
        if past.visit.topic in library.folders and past.visit.started > since
    )
    if state.visit and state.visit.topic not in library.folders:
        context.end()
        state.prompt = Prompt()
    elif (topic := state.prompt.topic) and (
        topic not in library.folders
        or state.prompt.feature not in ("", *library.spec(topic).features)
    ):
        state.prompt = Prompt()
    if state.visit and context.now - state.last_seen > WEATHER_LASTS:
        steps = tuple(step for step in state.visit.steps if not _about_weather(context, step))
        state.visit = structs.replace(state.visit, steps=steps)


def _about_weather(context: Context, step: Step) -> bool:
    """Yesterday's "no rain due" must not allow a spray today."""
    if not (isinstance(step, Answer) and step.topic in context.library.folders):
        return False
    spec = context.library.spec(step.topic)
    feature = spec.features.get(step.feature)
    return spec.kind == "rain" or bool(feature and feature.weather)
