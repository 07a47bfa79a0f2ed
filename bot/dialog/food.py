"""Suggests dishes for a taste."""

from bot.dialog import questions
from bot.dialog.actions import Answer, Like, Menu, More, Reask, Show
from bot.dialog.context import Context
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Choice, Visit
from engine.retrieve.diversity import suggest
from engine.spec import Value

WEAK, STRONG = 1.0, 5.0


def screen(context: Context, visit: Visit, show: Show) -> Screen:
    topic, voice = visit.topic, context.voice
    spec = context.library.spec(topic)
    names = {key: voice.text(topic, feature.label) for key, feature in spec.features.items()}
    tastes = [key for key in names if key not in spec.reasoning.filters]
    answers = context.answers(visit)
    diet = _remember_diet(context, spec.reasoning.filters, answers)
    switches = [
        context.button(
            "switch", Answer(topic, key, "no" if key in diet else "yes"), name=name, on=key in diet
        )
        for key, name in names.items()
        if key not in tastes
    ]

    if feature := questions.reasked(context, visit, topic):
        return questions.question(context, visit, topic, feature, show)
    if show.view == "answers":
        choices = [Choice(names[taste], Reask(taste)) for taste in tastes]
        return questions.pick(context, voice.say("food.refine"), choices, show)
    wanted = {taste: answers[taste] for taste in tastes if answers.get(taste) is not None}
    if not wanted and not any(isinstance(step, Like) for step in visit.steps):
        choices = [Choice(names[taste], Answer(topic, taste, STRONG)) for taste in tastes]
        return Screen(voice.say("food.taste"), (*grid(choices, 3), *grid(switches)))

    query = dict.fromkeys(tastes, WEAK) | wanted | dict.fromkeys(diet, "yes")
    dishes, like = _dishes(context, visit, query)
    if show.view == "outcomes":
        choices = [Choice(voice.outcome(topic, dish), Like(dish)) for dish in dishes]
        return questions.pick(context, voice.say("food.which"), choices, show)
    wishes = [_strength(context, topic, taste, wanted[taste]) for taste in wanted if not like]
    wishes += [names[key] for key in diet]
    text = voice.say("food.dishes", topic=topic, dishes=dishes, like=like, wishes=wishes)
    choices = [
        context.button("like", Show("outcomes")),
        context.button("other", More()),
        *switches,
        context.button("refine", Show("answers")),
        context.button("menu", Menu()),
    ]
    return Screen(text, grid(choices), final=True, candidates=tuple(dishes))


def _strength(context: Context, topic: str, taste: str, value: Value) -> str:
    """Such as "Very spicy", which means more to a farmer than a mark out of five."""
    for band in context.library.spec(topic).features[taste].bands:
        if value == band.span or (isinstance(value, float) and value <= band.span[1]):
            return context.voice.text(topic, band.label)
    return context.voice.sign(topic, taste, value)


def _remember_diet(
    context: Context, diets: tuple[str, ...], answers: dict[str, Value]
) -> tuple[str, ...]:
    """A diet holds for later requests too, until the farmer turns it off."""
    kept = dict.fromkeys(context.state.diet, "yes") | answers
    context.state.diet = tuple(diet for diet in diets if kept.get(diet) == "yes")
    return context.state.diet


def _dishes(
    context: Context, visit: Visit, query: dict[str, Value]
) -> tuple[list[str], str | None]:
    """The dishes to show now, and the dish that they resemble."""
    pack = context.library.pack(visit.topic)
    like, skips = None, 0
    for step in visit.steps:
        skips = skips + 1 if isinstance(step, More) else 0
        if isinstance(step, Like) and step.dish in pack.spec.outcomes:
            like = step.dish
        elif isinstance(step, Answer) and step.feature not in pack.spec.reasoning.filters:
            like = None
    seen = [like] if like else []
    first = dishes = suggest(pack, query, like=like, exclude=seen)
    for _ in range(skips):
        seen += dishes
        if not (dishes := suggest(pack, query, like=like, exclude=seen)):
            dishes, seen = first, seen[: bool(like)]
    return dishes, like
