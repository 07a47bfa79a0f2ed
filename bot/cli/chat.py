"""`fieldcase chat`."""

import sys


def chat() -> None:
    """Talk to the bot in this terminal, with no token. End with Ctrl-D."""
    from bot.cli.terminal import Terminal, render
    from bot.dialog import State

    terminal = Terminal()
    turn = terminal.say(State(), "/start")
    print(render(turn), end="\n\n> ", flush=True)
    terminal.catch_up()
    for line in sys.stdin:
        if line.strip():
            turn = terminal.say(turn.state, line)
            print("\n" + render(turn), end="\n\n")
        print(end="> ", flush=True)
    print()
