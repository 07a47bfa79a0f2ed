"""Decides whether and what to spray, once the pest is known."""

from collections.abc import Mapping

from markupsafe import Markup

from bot.dialog import questions
from bot.dialog.actions import Answer, Named, Show, Treat
from bot.dialog.context import Context
from bot.dialog.diagnosis import closing
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Visit
from bot.knowledge.library import fitting
from bot.weather import Forecast
from bot.weather.spraying import spraying
from engine.reuse.adaptation import Plan, adapt, next_question
from engine.spec import Spec, Value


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
    pest = context.library.spec(visit.topic).outcomes[outcome]
    referral = pest.then
    assert referral
    topic = f"{visit.topic}/{referral.pack}"
    if show.view == "answers":
        return questions.answers_so_far(context, visit, topic, show)

    pack = context.library.pack(topic)
    place = context.state.place
    forecast = context.weather.forecast(place, context.now) if place else None
    weather = _weather(pack.spec, forecast.readings(context.now)) if forecast else {}
    answers = {**weather, **context.answers(visit, topic), **referral.answers}
    if feature := questions.reasked(context, visit, topic) or next_question(pack, answers):
        return questions.question(context, visit, topic, feature, show)

    plan = adapt(pack, answers)
    text = context.voice.say(
        "treatment.sources" if show.view == "sources" else "treatment.plan",
        topic=topic,
        pest=context.voice.outcome(visit.topic, outcome),
        plan=plan,
        place=place if weather else None,
        additions=pest.treat if context.library.revised(visit.topic, outcome) else (),
        timing=_timing(context, forecast) if _awaits_weather(pack.spec, plan) else "",
    )
    choices = [
        context.button("change", Show("answers")),
        context.button("sources", Show("sources")),
    ]
    rows = grid([*choices, *closing(context)])
    return Screen(text, rows, topic=topic, final=True, outcome=outcome, candidates=(outcome,))


def _weather(spec: Spec, readings: Mapping[str, Value]) -> dict[str, Value]:
    """The answers that the farm's forecast gives, so that the farmer is not asked."""
    features = spec.features.items()
    return fitting(spec, {key: readings[f.weather] for key, f in features if f.weather in readings})


def _awaits_weather(spec: Spec, plan: Plan) -> bool:
    """A spray is advised, or the weather is what holds it back."""
    conditions = (key for applied in plan.rules for key in spec.rules[applied.rule].when)
    return bool(plan.products) or any(spec.features[key].weather for key in conditions)


def _timing(context: Context, forecast: Forecast | None) -> str:
    """When the weather will next suit a spray."""
    place, rain = context.state.place, context.rain_topic
    if not (forecast and place and rain):
        return ""
    spray = spraying(forecast, place, context.library.spec(rain).figures, context.now)
    return Markup(
        context.voice.say("rain.spraying", spray=spray, clock=forecast.local(context.now))
    )
