import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks import rain
from benchmarks.published import Row, associated, food, tilapia, triangular
from engine import InputError

METHODS: dict[str, Callable[[Path], Iterable[Row]]] = {
    "triangular": triangular.rows,
    "associated": associated.rows,
    "rain": rain.rows,
    "tilapia": lambda _: tilapia.rows(),
    "food": lambda _: food.rows(),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.published", description="Print published beside measured."
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="holds rice-cases/ and weather/")
    parser.add_argument("--only", choices=METHODS, action="append", help="run just this method")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    for name in arguments.only or METHODS:
        try:
            rows = list(METHODS[name](arguments.data))
        except (InputError, OSError) as error:
            sys.exit(f"{name}: {error}")
        print(f"## {name.capitalize()}\n\n{markdown(rows)}\n", flush=True)


def markdown(rows: list[Row]) -> str:
    table = [("", "Published", "Measured"), ("---", "---", "---"), *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table)


if __name__ == "__main__":
    main()
