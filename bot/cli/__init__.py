"""The `fieldcase` command."""

import os
import sys


def main() -> None:
    # Our matrices are small: more threads would only cost time. It must precede numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bot.cli.app import app
    from engine import InputError

    try:
        app()
    except InputError as error:
        sys.exit(f"fieldcase: {error}")
