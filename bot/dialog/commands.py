"""Slash commands and small talk."""

from collections.abc import Callable

from bot.dialog import history, referral, topics
from bot.dialog.actions import Speak
from bot.dialog.context import Context
from bot.dialog.effects import Forget
from bot.dialog.screen import Screen, grid
from bot.dialog.state import Choice, State


def start(context: Context) -> Screen:
    context.end()
    context.remark("general.welcome")
    return topics.menu(context)


def explain(context: Context) -> Screen:
    context.remark("general.help", commands=offered(context.has_advisers))
    return carry_on(context)


def cancel(context: Context) -> Screen:
    context.end()
    context.remark("general.cancelled")
    return topics.menu(context)


def language(context: Context) -> Screen:
    choices = [Choice(voice.name, Speak(code)) for code, voice in context.voices.items()]
    return Screen(context.voice.say("general.language"), grid(choices))


def past(context: Context) -> Screen:
    if context.state.history and not context.busy:
        context.end()
        return history.listing(context)
    context.remarks.append(history.listing(context).text)
    return topics.current(context)


def follow_ups(context: Context) -> Screen:
    context.state.follow_ups = not context.state.follow_ups
    context.remark("history.follow_ups", on=context.state.follow_ups)
    return carry_on(context)


def forget(context: Context) -> Screen:
    farewell = Screen(context.voice.say("history.forgotten"))
    context.state = State()
    context.effects.append(Forget())
    return farewell


def chat(context: Context, wish: str) -> Screen:
    if wish == "help":
        return explain(context)
    if wish == "greeting" and not context.busy:
        return start(context)
    context.remark("general.welcome" if wish == "greeting" else f"general.{wish}")
    return carry_on(context)


def carry_on(context: Context) -> Screen:
    """After a remark: an open question or the menu again, while advice is left standing above."""
    state = context.state
    if not context.busy and (state.visit or state.prompt.follows_up):
        return Screen("", aside=True)
    return topics.current(context)


COMMANDS: dict[str, Callable[[Context], Screen]] = {
    "start": start,
    "cancel": cancel,
    "adviser": referral.offer,
    "language": language,
    "history": past,
    "followups": follow_ups,
    "forget": forget,
    "help": explain,
}


def offered(has_advisers: bool) -> list[str]:
    return [name for name in COMMANDS if has_advisers or name != "adviser"]
