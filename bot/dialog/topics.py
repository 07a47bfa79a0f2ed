"""The menu, and the way from a consultation to its screen."""

from bot.dialog import diagnosis, food, history, rain, treatment
from bot.dialog.actions import Begin, Refer, Show
from bot.dialog.context import Context
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Choice

FLOWS = {"diagnosis": diagnosis.screen, "rain": rain.screen, "food": food.screen}
MAIN = Show()


def current(context: Context, show: Show = MAIN) -> Screen:
    """Where the farmer is: their consultation, or the menu when they have none."""
    visit = context.state.visit
    if visit is None:
        return menu(context)
    if outcome := treatment.treated(context, visit):
        screen = treatment.screen(context, visit, outcome, show)
    else:
        screen = FLOWS[context.library.spec(visit.topic).kind](context, visit, show)
    if screen.final:
        history.conclude(context, visit, screen.outcome)
    return screen


def menu(context: Context, topics: tuple[str, ...] = (), words: str = "") -> Screen:
    """One button a topic. `words` are read again once their topic is known."""
    choices = [
        Choice(context.voice.topic(topic), Begin(topic, words))
        for topic in topics or context.library.topics
    ]
    if context.has_advisers and context.state.notes:
        choices.append(context.button("adviser", Refer()))
    return Screen(context.voice.say("general.which" if topics else "general.menu"), grid(choices))
