"""`fieldcase ask`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.cli.terminal import Terminal


def ask(
    text: Annotated[list[str] | None, typer.Argument(help="Default: each line of input.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a message.")] = False,
) -> None:
    """Print the bot's first reply to a message."""
    from bot.cli.terminal import Terminal

    terminal = Terminal()
    terminal.catch_up()
    for words in [" ".join(text)] if text else sys.stdin:
        answer = first_reply(terminal, words)
        print(json.dumps(answer, ensure_ascii=False) if as_json else answer["reply"], flush=True)


def first_reply(terminal: "Terminal", words: str) -> dict[str, object]:
    from bot.cli.terminal import render
    from bot.dialog import State
    from bot.dialog.actions import Answer

    turn = terminal.say(State(), words)
    visit = turn.state.visit
    steps = visit.steps if visit else ()
    english = terminal.dialog.voices["en"]
    return {
        "topic": visit.topic if visit else None,
        "answers": {step.feature: step.value for step in steps if isinstance(step, Answer)},
        "candidates": [english.outcome(visit.topic, key) for key in turn.candidates if visit],
        "reply": render(turn),
    }
