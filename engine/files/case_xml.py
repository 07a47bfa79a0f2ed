"""Cases as XML, each with its problem, solution and association. `docs/methods.md` shows one."""

import re
from collections.abc import Collection
from math import isfinite
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, indent, tostring
from xml.parsers import expat

from engine.cases import ORIGINS, Case
from engine.errors import InputError
from engine.pack import Pack
from engine.retrieve.links import MOST_CASES, Links
from engine.retrieve.space import Space
from engine.spec import Feature, Spec, Value

MOST_BYTES = 32 * 2**20
LARGEST = 3e38  # cases are held in single precision
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
CHILDREN = {
    "the file": ("cases",),
    "cases": ("case",),
    "case": ("problem", "solution", "association"),
    "problem": ("feature",),
    "association": ("similar", "dissimilar"),
}


def to_xml(pack: Pack) -> bytes:
    """The pack's cases, linked by its own measure of similarity."""
    links = Links.of(Space.of(pack.spec, pack.cases))
    root = Element("cases")
    for row in range(len(pack.cases)):
        case = pack.case(row)
        node = SubElement(
            root, "case", id=str(row + 1), origin=case.origin, weight=f"{case.weight:.7g}"
        )
        problem = SubElement(node, "problem")
        for key, value in case.answers.items():
            if isinstance(value, tuple):
                SubElement(problem, "feature", name=key, low=str(value[0]), high=str(value[1]))
            else:
                SubElement(problem, "feature", name=key, value=str(value))
        SubElement(node, "solution", outcome=case.outcome)
        association = SubElement(node, "association")
        for tag, ranking in (("similar", links.similar), ("dissimilar", links.dissimilar)):
            for other, score in ranking.of(row).items():
                SubElement(association, tag, case=str(other + 1), similarity=f"{abs(score):.4f}")
    indent(root)
    text = tostring(root, "unicode", xml_declaration=True) + "\n"
    if control := NOT_XML.search(text):
        raise InputError(f"XML cannot hold {control[0]!r}: take it out of the pack's keys.")
    if len(document := text.encode()) > MOST_BYTES:
        raise InputError(f"The XML would pass {MOST_BYTES // 2**20} MB: export fewer cases.")
    return document


def from_xml(spec: Spec, document: bytes) -> list[Case]:
    """The cases of a document. Links are checked but not kept: they follow from the cases."""
    nodes = list(_parse(document))
    if not 0 < len(nodes) <= MOST_CASES:
        raise InputError(f"The XML has {len(nodes):,} cases: give from 1 to {MOST_CASES:,}.")
    ids = {node.get("id") for node in nodes}
    if None in ids or len(ids) < len(nodes):
        raise InputError("A <case> has no id, or shares it: give each case an id of its own.")
    cases = []
    for node in nodes:
        try:
            cases.append(_case(spec, node, ids))
        except InputError as error:
            raise InputError(f"Case {node.get('id')!r:.40}: {error}") from None
    return cases


def _parse(document: bytes) -> Element:
    """Stops at the first thing out of place, so a hostile file costs no more than its size."""
    if len(document) > MOST_BYTES:
        raise InputError(f"The XML is over {MOST_BYTES // 2**20} MB: split it.")
    parser, builder, path = expat.ParserCreate(), TreeBuilder(), ["the file"]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag not in (allowed := CHILDREN.get(path[-1], ())):
            raise InputError(
                f"Line {parser.CurrentLineNumber}: <{tag:.40}> cannot stand in {path[-1]}, "
                f"which holds {', '.join(allowed) or 'nothing'}: move or remove it."
            )
        path.append(tag)
        builder.start(tag, attributes)

    def refuse_doctype(*_: object) -> None:
        # Entities that explode or read local files can be declared nowhere else.
        raise InputError("The XML has a DOCTYPE, which is not accepted: remove it.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: builder.end(path.pop())
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(document, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: its encoding
        raise InputError(f"The XML is broken ({error}): mend it or export it again.") from None
    return builder.close()


def _case(spec: Spec, node: Element, ids: Collection[str | None]) -> Case:
    tags = sorted(part.tag for part in node)
    if tags not in (["association", "problem", "solution"], ["problem", "solution"]):
        raise InputError("give it one <problem>, one <solution> and at most one <association>.")
    parts = {part.tag: part for part in node}
    answers: dict[str, Value] = {}
    for entry in parts["problem"]:
        key = _one_of(entry, "name", spec.features)
        if key in answers:
            raise InputError(f"{key!r} is given twice: keep one.")
        answers[key] = _value(spec.features[key], entry)
    for link in node.iterfind("association/*"):
        if link.get("case") not in ids:
            raise InputError(f"it links to {link.get('case')!r:.40}: name a case in the file.")
    node.attrib = {"origin": "observed", "weight": "1"} | node.attrib
    if (weight := _number(node, "weight", (0, LARGEST))) < 1 / LARGEST:
        raise InputError("its weight is zero: give a positive one, or leave it out.")
    origin = ORIGINS[ORIGINS.index(_one_of(node, "origin", ORIGINS))]
    return Case(answers, _one_of(parts["solution"], "outcome", spec.outcomes), origin, weight)


def _value(feature: Feature, entry: Element) -> Value:
    if not feature.numeric:
        return _one_of(entry, "value", feature.options)
    least, most = feature.possible or (-LARGEST, LARGEST)
    if "low" not in entry.attrib:
        return _number(entry, "value", (least, most))
    low = _number(entry, "low", (least, most))
    return low, _number(entry, "high", (low, most))


def _one_of(node: Element, attribute: str, known: Collection[str]) -> str:
    if (text := node.get(attribute, "")) not in known:
        choices = ", ".join(map(repr, list(known)[:8])) + ", …" * (len(known) > 8)
        raise InputError(f"{_place(node, attribute)} is unknown: use one of {choices}.")
    return text


def _number(node: Element, attribute: str, span: tuple[float, float]) -> float:
    try:
        number = float(node.get(attribute, ""))
    except ValueError:
        number = float("nan")
    if not (isfinite(number) and span[0] <= number <= span[1]):
        raise InputError(
            f"{_place(node, attribute)} is wrong: give a number from {span[0]:g} to {span[1]:g}."
        )
    return number


def _place(node: Element, attribute: str) -> str:
    owner = node.tag if attribute == "name" else node.get("name", node.tag)
    return f"the {attribute} {node.get(attribute, '')!r:.40} of {owner!r:.40}"
