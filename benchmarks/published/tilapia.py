"""Tomatala, Arundaa and Damodalag, ICVHE 2019: Tables 3 to 6, as printed.

NOT FOR ADVICE. These cases give water mould's signs to other causes. They are here only to
check the paper's arithmetic; the bot's tilapia pack does not use them.
"""

from collections import Counter
from collections.abc import Iterator

from benchmarks.published import Row
from engine import Case, Pack
from engine.cases import CaseBase
from engine.retrieve.nearest import Nearest
from engine.retrieve.space import query_of
from engine.spec import Feature, Option, Outcome, Reasoning, Spec, Value

Signs = tuple[int, ...]

# Table 3, C1 to C10. Diseases are numbered as in Table 1, signs as in Table 2.
PAST: list[tuple[Signs, int]] = [
    ((1, 2), 1), ((2, 3, 4, 5), 2), ((6, 7, 8, 9), 3), ((11, 12, 15), 4), ((13, 14), 5),
    ((2,), 1), ((4, 5), 2), ((7, 10), 3), ((7, 8, 11, 12), 4), ((3, 13), 5),
]  # fmt: skip
# Tables 4 and 5, B1 to B10: signs, then the nearest past case and its distance.
NEW: list[tuple[Signs, int, float]] = [
    ((15,), 10, 1.4), ((1,), 1, 1), ((2,), 6, 0), ((3,), 6, 1.4), ((4,), 7, 1),
    ((10,), 8, 0), ((5,), 7, 1), ((5,), 6, 1.4), ((12,), 6, 1.4), ((11, 12), 6, 1.7),
]  # fmt: skip
# Table 6: signs, and the diagnosis of the paper's expert.
TESTED: list[tuple[Signs, int]] = [
    ((15,), 4), ((1,), 1), ((2,), 1), ((3,), 5), ((4,), 5),
    ((10,), 3), ((5,), 2), ((6,), 5), ((12,), 5), ((11, 12), 5),
    ((3,), 2), ((5,), 2), ((9,), 4), ((11,), 4), ((10,), 3),
    ((1,), 1), ((13,), 5), ((14,), 5), ((15,), 4), ((2,), 1),
    ((6,), 2), ((8,), 4), ((9,), 4), ((12,), 4), ((13,), 5),
    ((6,), 2), ((5,), 2), ((10,), 5), ((15,), 2), ((3,), 1),
    ((1,), 1), ((2,), 1), ((10,), 3), ((11,), 4), ((12,), 4),
    ((13,), 5), ((2,), 1), ((4,), 5), ((8,), 4), ((12,), 4),
]  # fmt: skip
YES_NO = {"yes": Option(), "no": Option()}
SPEC = Spec(
    name="The tilapia paper's cases (not for advice)",
    reasoning=Reasoning("euclidean", neighbours=1, similar_below=1.5),
    features={f"S{n}": Feature("yes-no", f"S{n}", options=YES_NO) for n in range(1, 16)},
    outcomes={f"D{n}": Outcome(f"D{n}") for n in range(1, 6)},
)


def rows() -> Iterator[Row]:
    cases = [Case(_answers(signs), f"D{disease}") for signs, disease in PAST]
    pack = Pack(SPEC, CaseBase.of(SPEC, cases))
    prior = Nearest.of(pack.spec, pack.cases)

    def belief(signs: Signs) -> Nearest:
        return prior.given(query_of(SPEC, _answers(signs)))

    following = []
    for number, (signs, case, distance) in enumerate(NEW, 1):
        _, distances = belief(signs).retrieved
        if distances[case - 1] == distances.min() and round(distances.min(), 1) == distance:
            following.append(f"B{number}")
    measured = f"{len(following)}: {', '.join(following)}"
    yield "Table 5: rows that follow from Tables 3 and 4", "10", measured

    right = sum(PAST[belief(signs).nearest(1)[0][0]][1] == expert for signs, expert in TESTED)
    yield "Table 6: the nearest case agrees with the expert", "38 of 40", f"{right} of 40"
    similar = sum(not belief(signs).unfamiliar for signs, _ in TESTED)
    yield "Table 6: has a case nearer than 1.5", "", f"{similar} of 40"
    commonest = {signs: count for (signs, _), count in reversed(Counter(TESTED).most_common())}
    yield "Table 6: the most that any method can get", "", f"{sum(commonest.values())} of 40"


def _answers(signs: Signs) -> dict[str, Value]:
    return {key: "yes" if n in signs else "no" for n, key in enumerate(SPEC.features, 1)}
