"""Button data. It names a screen and a position, never an answer, so none can be made up."""

from hashlib import blake2b
from typing import get_args

from msgspec import json

from bot.dialog.actions import Action, Recall, Verdict
from bot.dialog.context import Context
from bot.dialog.screen import Screen
from bot.dialog.state import Prompt
from bot.messages import Button

RECALL = "past"


def prompt_for(context: Context, screen: Screen) -> Prompt:
    """The same screen of the same farmer gets the same token, so every copy of it works."""
    choices = tuple(choice for row in screen.rows for choice in row)
    identity = (context.event.user, context.state.visit, [choice.action for choice in choices])
    token = blake2b(json.encode(identity), digest_size=6).hexdigest()
    return Prompt(token, choices, screen.topic, screen.feature, screen.wants, screen.final)


def keyboard(prompt: Prompt, screen: Screen) -> tuple[tuple[Button, ...], ...]:
    data = iter(_actions(prompt))
    return tuple(
        tuple(Button(choice.label, next(data)[0]) for choice in row) for row in screen.rows
    )


def action_for(prompt: Prompt, data: str) -> Action | None:
    match data.split("."):
        case [kind, visit, verdict] if kind == RECALL and verdict in get_args(Verdict):
            return Recall(visit, verdict)  # type: ignore[arg-type]
    return dict(_actions(prompt)).get(data)


def _actions(prompt: Prompt) -> list[tuple[str, Action]]:
    actions = [choice.action for choice in prompt.choices]
    return [
        (f"{RECALL}.{action.visit}.{action.verdict}", action)
        if isinstance(action, Recall)
        else (f"{prompt.token}.{position}", action)
        for position, action in enumerate(actions)
    ]
