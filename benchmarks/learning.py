"""The learning curve: start from a tenth of a table, and retain the rest as consultations."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean

import numpy as np

from bot.cli.plots import BLUE, plot, save
from engine import Case, Consultation, Pack, pack_from_table
from engine.evaluation import consult
from engine.spec import Value

SET_ASIDE = 0.2
START = 0.1
POINTS = 10
BYSTANDERS = 20


def told(pack: Pack, answers: Mapping[str, Value]) -> dict[str, Value]:
    """What one consultation learns from a farmer, which is all that an adviser's case holds."""
    consultation = Consultation(pack)
    while question := consultation.question():
        consultation = consultation.answer(question.feature, answers.get(question.feature))
    return {key: value for key, value in consultation.answers.items() if value is not None}


def accuracy(pack: Pack, cases: list[Case]) -> float:
    return fmean(consult(pack, case.answers, case.outcome).right for case in cases)


def curve(
    table: Pack, seed: int, corrections: dict[str, list[float]]
) -> Iterator[tuple[int, float]]:
    """(Consultations retained, accuracy on the cases set aside), noting what corrections do."""
    rows = np.random.default_rng(seed).permutation(len(table.cases))
    aside, first, rest = np.split(
        rows, (len(rows) * np.array([SET_ASIDE, SET_ASIDE + START])).astype(int)
    )
    tests = [table.case(row) for row in aside]
    pack, retained = Pack(table.spec, table.cases[first]), 0
    yield retained, accuracy(pack, tests)
    for batch in np.array_split(rest, POINTS):
        for case in map(table.case, batch):
            signs = told(pack, case.answers)
            before, pack = pack, pack.retain([Case(signs, case.outcome, "adviser")])
            if not consult(before, case.answers, case.outcome).right:
                for name, answers in (("the same signs", signs), ("more signs", case.answers)):
                    right = consult(pack, answers, case.outcome).right
                    corrections[f"a second farmer who knows {name} gets it"].append(right)
                others = [test for test in tests if test.outcome != case.outcome][:BYSTANDERS]
                corrections["a right diagnosis of another outcome is spoilt"] += [
                    not consult(pack, other.answers, other.outcome).right
                    for other in others
                    if consult(before, other.answers, other.outcome).right
                ]
        retained += len(batch)
        yield retained, accuracy(pack, tests)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds diagnosis/soybean.csv")
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103, 104, 105])
    parser.add_argument("--plot", type=Path, metavar="FILE", help="a PNG to draw")
    arguments = parser.parse_args()
    table = pack_from_table(arguments.data / "diagnosis" / "soybean.csv", outcome="class")
    corrections = defaultdict[str, list[float]](list)
    curves = np.array([list(curve(table, seed, corrections)) for seed in arguments.seeds])
    retained, right = curves[0, :, 0], curves[..., 1]
    print("| Consultations retained |", " | ".join(f"{count:.0f}" for count in retained), "|")
    print("| --- " * (len(retained) + 1) + "|")
    print("| Right |", " | ".join(f"{share:.1%}" for share in right.mean(0)), "|\n")
    for what, happened in corrections.items():
        print(f"After a correction, {what}: {fmean(happened):.1%} of {len(happened):,}")
    if arguments.plot:
        axes = plot("Learning from advisers: soybean cases set aside", "Consultations retained")
        axes.fill_between(
            retained, right.min(0), right.max(0), alpha=0.15, label="Worst to best seed"
        )
        axes.plot(retained, right.mean(0), color=BLUE, marker="o", label="Mean")
        axes.set_ylim(0.5, 1)
        save(axes, arguments.plot)


if __name__ == "__main__":
    main()
