"""Decides whether and what to spray, once the pest is known."""

from bot.dialog import questions
from bot.dialog.actions import Answer, Named, Show, Treat
from bot.dialog.context import Context
from bot.dialog.diagnosis import closing
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Visit
from bot.library import fitting
from engine.adaptation import adapt, next_question
from engine.spec import Value


def treated(context: Context, visit: Visit) -> str | None:
    """The outcome whose treatment is being worked out, unless the farmer has moved on."""
    for step in reversed(visit.steps):
        if isinstance(step, Treat):
            outcome = context.library.spec(visit.topic).outcomes.get(step.outcome)
            return step.outcome if outcome and outcome.then else None
        if isinstance(step, Named) or (isinstance(step, Answer) and step.topic == visit.topic):
            break
    return None


def screen(context: Context, visit: Visit, outcome: str, show: Show) -> Screen:
    referral = context.library.spec(visit.topic).outcomes[outcome].then
    assert referral
    topic = f"{visit.topic}/{referral.pack}"
    if show.view == "answers":
        return questions.answers_so_far(context, visit, topic, show)

    pack = context.library.pack(topic)
    forecast = _forecast(context, topic)
    answers = {**forecast, **context.answers(visit, topic), **referral.answers}
    if feature := questions.reasked(context, visit, topic) or next_question(pack, answers):
        return questions.question(context, visit, topic, feature, show)

    plan = adapt(pack, answers)
    text = context.voice.say(
        "treatment.sources" if show.view == "sources" else "treatment.plan",
        topic=topic,
        pest=context.voice.outcome(visit.topic, outcome),
        plan=plan,
        forecast=bool(forecast),
    )
    choices = [
        context.button("change", Show("answers")),
        context.button("sources", Show("sources")),
    ]
    rows = grid([*choices, *closing(context)])
    return Screen(text, rows, topic=topic, final=True, outcome=outcome, candidates=(outcome,))


def _forecast(context: Context, topic: str) -> dict[str, Value]:
    """The answers that the weather at the farm gives, so that the farmer is not asked."""
    place = context.state.place
    forecast = context.weather.forecast(place, context.now) if place else None
    readings = forecast.readings(context.now) if forecast else {}
    spec = context.library.spec(topic)
    return fitting(
        spec,
        {
            key: readings[feature.weather]
            for key, feature in spec.features.items()
            if feature.weather in readings
        },
    )
