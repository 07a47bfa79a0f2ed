"""Time and memory of the office's commands on a large table: `python -m benchmarks.tables`."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

COLOURS = np.array(["red", "pale pink", "white", "yellow", "brown", ""])
BATCH = 10_000


def write_table(path: Path, rows: int, seed: int, decimals: int) -> None:
    """Twelve columns: an id, two of yes and no, two of colours, six of numbers, and the outcome."""
    random = np.random.default_rng(seed)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *(f"sign {letter}" for letter in "abcdefghij"), "class"])
        for start in range(0, rows, BATCH):
            size = min(BATCH, rows - start)
            outcomes = random.integers(10, size=size)
            columns = [
                np.arange(start, start + size),
                *random.choice(["yes", "no"], (2, size)),
                *random.choice(COLOURS, (2, size)),
                *random.normal(50 + outcomes, 10, (6, size)).round(decimals),
                np.strings.add("disease ", outcomes.astype(str)),
            ]
            writer.writerows(zip(*(column.tolist() for column in columns), strict=True))


def measure(name: str, arguments: list[str], folder: str) -> None:
    environment = {
        **{key: value for key, value in os.environ.items() if not key.startswith("FIELDCASE_")},
        "FIELDCASE_DATABASE_URL": f"sqlite:///{folder}/cases.sqlite3",
    }
    start = time.perf_counter()
    command = [sys.executable, "-c", "from bot.cli import main; main()", *arguments]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        said = process.stdout.read() if process.stdout else b""
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(said.decode())
    seconds, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    print(f"| {name} | {seconds:.1f} s | {cpu:.1f} s | {used.ru_maxrss / 1024:.0f} MB |")


def main(rows: int = 1_000_000, decimals: int = 1) -> None:
    """With --decimals 6, nearly every number differs, which is the dearest case. For Linux."""
    with TemporaryDirectory() as folder:
        for seed, name in enumerate(["first.csv", "second.csv"]):
            write_table(Path(folder, name), rows, seed, decimals)
        print("| Command | Time | CPU time | Peak memory |\n|---|---|---|---|")
        for name, arguments in {
            "`pack new`": "pack new topic --from first.csv --outcome class",
            "`pack check`, which loads it": "pack check topic",
            "`cases import` of as many rows again": "cases import topic second.csv",
            "`cases export` of both": "cases export topic all.csv",
        }.items():
            measure(name, arguments.split(), folder)


if __name__ == "__main__":
    typer.run(main)
