"""The screens that every kind of topic shares: a question, and the answers so far."""

from collections.abc import Sequence

from bot.dialog.actions import Answer, Back, Reask, Show, Step
from bot.dialog.context import Context, says
from bot.dialog.screen import Rows, Screen, grid
from bot.dialog.state import Choice, Visit

PAGE = 8


def question(
    context: Context,
    visit: Visit,
    topic: str,
    feature: str,
    show: Show,
    progress: float | None = None,
    extras: Sequence[Choice] = (),
) -> Screen:
    """Asks about a feature of the topic, under what was last understood."""
    about = context.library.spec(topic).features[feature]
    answers = context.answers(visit, topic)
    voice = context.voice
    options = [
        Choice(voice.option(topic, feature, key), Answer(topic, feature, key))
        for key in about.options
    ] + [
        Choice(voice.text(topic, band.label), Answer(topic, feature, band.span))
        for band in about.bands
    ]
    text = voice.say(
        "questions.question",
        topic=topic,
        feature=about,
        number=len(answers.keys() - visit.volunteered(topic) - {feature}) + 1,
        noted=noted(context, context.heard or visit.steps[-1:]),
        why=show.view == "why",
        progress=progress,
    )
    dont_know = context.button("dont_know", Answer(topic, feature, None))
    tools = [context.button("back", Back()), context.button("why", Show("why", show.page))]
    if len(answers) > 1 or visit.volunteered(topic):
        tools.append(context.button("change", Show("answers")))
    return Screen(
        text,
        (*paged(context, options, show), (dont_know,), *grid([*tools, *extras])),
        topic=topic,
        feature=feature,
    )


def noted(context: Context, steps: Sequence[Step]) -> list[str]:
    """What these steps told us, in the farmer's words, so that they can see a mistake."""
    return [
        context.voice.sign(step.topic, step.feature, step.value)
        for step in steps
        if isinstance(step, Answer) and says(context.library, step)
    ]


def reasked(context: Context, visit: Visit, topic: str) -> str | None:
    """The question that the farmer has just asked to answer again."""
    last = visit.last
    features = context.library.spec(topic).features
    return last.feature if isinstance(last, Reask) and last.feature in features else None


def answers_so_far(context: Context, visit: Visit, topic: str, show: Show) -> Screen:
    choices = [
        Choice(context.voice.sign(topic, feature, value), Reask(feature))
        for feature, value in context.answers(visit, topic).items()
    ]
    return pick(context, context.voice.say("questions.change"), choices, show, topic)


def pick(
    context: Context, text: str, choices: Sequence[Choice], show: Show, topic: str = ""
) -> Screen:
    """A list to choose from, with a way back."""
    back = context.button("back", Show())
    return Screen(text, (*paged(context, choices, show), (back,)), topic=topic)


def paged(context: Context, choices: Sequence[Choice], show: Show) -> Rows:
    if len(choices) <= PAGE + 1:
        return grid(choices)
    pages = -(-len(choices) // PAGE)
    page = show.page % pages
    turn = context.button("page", Show(show.view, (page + 1) % pages), page=page + 1, pages=pages)
    return (*grid(choices[page * PAGE :][:PAGE]), (turn,))
