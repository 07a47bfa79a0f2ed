"""The `fieldcase` command. Each command imports what it needs when it runs, to start quickly."""

import sys

import typer

from bot.cli import ask, chat, serve, translate
from engine import InputError

app = typer.Typer(
    help="A Telegram consultant for small farmers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(chat.chat)
app.command()(serve.serve)
app.command()(ask.ask)
app.command()(translate.translate)


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"fieldcase: {error}")
