"""Cuts tokens into clauses, and works out what is denied and which look goes with which thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.language.lexicon import Meaning
from bot.language.scanner import Token
from bot.language.text import is_number

LONGEST_CLAUSE = 30  # tokens; keeps matching linear in text with no punctuation
Clause = list[Token]
BREAKS = frozenset(("and", "but"))
_IN_PHRASE = frozenset(("or", "to", "like"))
SPECIES = Meaning("outside", "species")
NOT = frozenset(("not_before", "not_after"))


@dataclass(frozen=True)
class Grammar:
    """Concepts by kind. In "brown spots on leaves" they are a look, a mark and a part."""

    wholes: frozenset[str]
    parts: frozenset[str]
    sites: frozenset[str]  # parts that belong to whatever was last named: "the middle is brown"
    marks: frozenset[str]
    looks: frozenset[str]
    states: frozenset[str]
    degrees: frozenset[str]
    troubles: frozenset[str]

    @cached_property
    def things(self) -> frozenset[str]:
        return self.wholes | self.parts | self.marks

    @cached_property
    def qualities(self) -> frozenset[str]:
        return self.looks | self.states | self.degrees

    def is_thing(self, token: Token) -> bool:
        return not self.things.isdisjoint(token.concepts)

    def is_look(self, token: Token) -> bool:
        return not self.qualities.isdisjoint(token.concepts)

    def clauses(self, tokens: Sequence[Token]) -> list[Clause]:
        """Also sets each token's `owners` and `negated`."""
        _drop_likenesses(tokens)
        clauses: list[Clause] = []
        waiting: frozenset[str] = frozenset()
        subjects = self.things - self.sites
        for piece, joined in self._pieces(tokens):
            before = clauses[-1] if clauses else []
            self._attach(piece, before)
            self._negate(piece)
            waiting = self._share_parts(piece, before if joined else [], waiting)
            runs_on = joined and not any(token.concepts & subjects for token in piece)
            if before and runs_on and len(before) + len(piece) <= LONGEST_CLAUSE:
                before += piece
            else:
                clauses.append(piece)
        return clauses

    def _pieces(self, tokens: Sequence[Token]) -> Iterator[tuple[Clause, bool]]:
        """The stretches between commas, "and" and "but", and whether "and" led to each."""
        piece: Clause = []
        joined = False
        for index, token in enumerate(tokens):
            if "and" in token.roles and self._lists_looks(piece, tokens[index + 1 : index + 2]):
                continue
            spans = any("between" in each.roles for each in piece[-3:-1]) and is_number(
                piece[-1].text
            )
            breaks = token.roles & BREAKS and not spans  # "between 26 and 28"
            if piece and (breaks or len(piece) == LONGEST_CLAUSE):
                yield piece, joined
                piece = []
            if breaks:
                joined = "and" in token.roles
            else:
                piece.append(token)
        if piece:
            yield piece, joined

    def _lists_looks(self, piece: Clause, following: Sequence[Token]) -> bool:
        """Whether a comma stands inside "has small, round spots"."""
        if not (piece and following and self.is_look(piece[-1]) and self.is_look(following[0])):
            return False
        lead = next((token for token in reversed(piece) if not self.is_look(token)), None)
        return lead is None or "with" in lead.roles or not any(map(self.is_thing, piece))

    def _attach(self, piece: Clause, before: Clause) -> None:
        groups = self._groups(piece)
        for index, token in enumerate(piece):
            if not self.is_look(token):
                continue
            if self.is_thing(token):
                token.owners = [token]
                continue
            ahead = False
            if groups:
                places = self._owner(piece, index, groups)
                owners, ahead = [piece[place] for place in places], places[0] > index
            else:
                owners = [before[place] for group in self._groups(before)[:1] for place in group]
                owners = [owner for owner in owners if not owner.negated]
            token.owners = self._heads(owners)
            # In "leaves with spots are drying" it is not the spots that dry.
            marked = any(owner.concepts & self.marks for owner in owners)
            if marked and not ahead and token.concepts & self.states:
                token.owners = ()

    def _groups(self, piece: Clause) -> list[list[int]]:
        """The places of things that belong together: "leaf tips", "spots on the leaves"."""
        groups: list[list[int]] = []
        for index, token in enumerate(piece):
            if self.is_thing(token):
                between = piece[groups[-1][-1] + 1 : index] if groups else []
                linked = any("on" in each.roles for each in between)
                # In "daun tua padi" the crop only says whose leaves they are.
                owner = token.concepts & self.wholes and all(map(self.is_look, between))
                if groups and (linked or owner or not between):
                    groups[-1].append(index)
                else:
                    groups.append([index])
        return groups

    def _owner(self, piece: Clause, index: int, groups: list[list[int]]) -> list[int]:
        token = piece[index]
        behind = next((group for group in reversed(groups) if group[0] < index), [])
        behind = [place for place in behind if place < index]
        ahead = next((group for group in groups if group[-1] > index), [])
        ahead = [place for place in ahead if place > index]
        if not (behind and ahead):
            return behind or ahead
        if token.lexicon and token.lexicon.looks_follow and not token.concepts & self.degrees:
            return behind
        between = piece[index + 1 : ahead[0]]
        adjoins = all(each.concepts or each.plain or each.roles & _IN_PHRASE for each in between)
        after = piece[ahead[-1] + 1 : ahead[-1] + 2]
        terse = behind[-1] == index - 1 and any(map(self.is_look, after))  # leaf pale stem black
        return ahead if adjoins and not terse else behind

    def _heads(self, group: Clause) -> Clause:
        """Brown leaf spots are brown spots, not brown leaves; swollen fish eyes are swollen eyes."""
        marks = [token for token in group if token.concepts & self.marks]
        return marks or [token for token in group if token.concepts & self.parts] or group

    def _negate(self, piece: Clause) -> None:
        for index, token in enumerate(piece):
            if not token.roles & NOT:
                continue
            before, after = piece[:index][::-1], piece[index + 1 :]
            if all(each.small for each in after):  # "spots: none", "spots are not seen"
                scope = _reach(before, patience=0)
            elif "not_before" in token.roles:
                scope = self._widened(piece, index, _reach(after, patience=1))
            else:
                scope = self._around(_reach(before, patience=0), after)
            for each in scope:
                each.negated = True

    def _around(self, behind: Clause, after: Clause) -> Clause:
        """What "nahi" denies: the word before it, and the verb after it, but not who acts."""
        verb = after[0]
        describes_next = any(owner in after for owner in verb.owners)
        if verb.small or not verb.concepts or self.is_thing(verb) or describes_next:
            return behind
        return [verb, *(token for token in behind if not token.concepts & self.wholes)]

    def _widened(self, piece: Clause, index: int, scope: Clause) -> Clause:
        """ "No" covers the whole of "small leaf spots or holes"."""
        rest = piece[index + 1 + len(scope) :]
        for place, token in enumerate(rest):
            if not scope:
                break
            last = scope[-1]
            owned = any(owner in rest[place:] for owner in last.owners)
            compound = self.is_thing(last) and token.concepts & self.marks
            if not (owned or compound or "or" in token.roles | last.roles or last.small):
                break
            scope = [*scope, token]
        return scope

    def _share_parts(
        self, piece: Clause, before: Clause, waiting: frozenset[str]
    ) -> frozenset[str]:
        """Lets "spots on leaves and stems" and "leaves and stems are pale" speak of both.

        Returns the parts that wait for the next piece to say something about them.
        """
        parts = [token for token in piece if token.concepts & self.parts]
        if parts:
            parts[0].concepts |= waiting
        said = [token for token in piece if not token.small and not token.concepts & self.wholes]
        if len(said) != 1 or said != parts or parts[0].negated:
            return frozenset()
        if earlier := [token for token in before if token.concepts & self.parts]:
            earlier[-1].concepts |= parts[0].concepts
            return frozenset()
        return parts[0].concepts


def _reach(tokens: Clause, patience: int) -> Clause:
    """The tokens up to the first that means something, unless too many plain words come first."""
    for index, token in enumerate(tokens):
        if token.plain:
            if not patience:
                return tokens[:index]
            patience -= 1
        elif token.roles & NOT:
            return tokens[:index]
        elif not token.small:
            return tokens[: index + 1]
    return tokens


def _drop_likenesses(tokens: Sequence[Token]) -> None:
    """Tufts "like cotton" and "onion-like" leaves tell of no other crop."""
    for index, token in enumerate(tokens):
        if "like" in token.roles:
            following = [each for each in tokens[index + 1 : index + 4] if not each.small][:1]
            for each in (*tokens[max(index - 2, 0) : index], *following):
                each.meanings = tuple(one for one in each.meanings if one != SPECIES)
