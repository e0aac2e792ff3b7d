"""Statements that no dictionary can meet, because of the implications between the verdicts.

Lemma: the signs of left − right in the conditions of any dictionary obey every law below. So a statement that is
false for every pattern of signs that obeys them, whatever the values are, has no example.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache
from itertools import product
from typing import NamedTuple

from certify.exact.grammar import Node, Tree
from certify.kernel.partition.proof import LADDER
from certify.kernel.proof import ONE, ZERO, Proof, Standing, Value
from certify.logic.statement import DEFINITIONS, Statement

NO_OUTLIERS = "no outliers"  # a condition like the others: outliers < 1


class Law(NamedTuple):
    """If `strong` holds, so does `weak`. With `ties`, a tie in `strong` also leaves `weak` at worst tied."""

    strong: str
    weak: str
    source: str
    ties: bool = False

    def obeyed(self, signs: Mapping[str, int]) -> bool:
        return signs[self.weak] <= signs[self.strong] or not (self.ties or signs[self.strong] < 0)


LAWS = (  # where either would do, the earlier one is named
    Law("prc", "bp", "Theorem 4", True),
    Law("prc", "omp", "Theorem 4", True),
    Law("drc", "bp", "Theorem 5", True),
    Law("drc", "omp", "Theorem 5", True),
    Law("theorem14", "prc", "Theorem 14"),
    Law("theorem14", "drc", "Theorem 14"),
    Law("prc", "drc", "the dual points lie in the subspace", True),
    Law("omp", "bp", "Theorem 8", True),
    Law(NO_OUTLIERS, "prc", "an empty maximum is 0"),
    Law("theorem14", "babel", "the Babel function is at most M times the coherence"),
    Law("babel", "omp", "Tropp's exact recovery condition"),
    Law("bp", "unique", "the null space property"),
    Law("theorem15", "ssc_bp", "Theorem 15"),
    Law("theorem15", "ssc_omp", "Theorem 15"),
    Law("dual_directions", "ssc_bp", "condition (24)"),
)


class Sketch(Proof):
    """Any dictionary whose conditions have some signs, with some counts. `like` lends its names."""

    def __init__(self, like: Proof) -> None:
        self.dictionary, self.verdict_names = like.dictionary, like.verdict_names
        self.partition = like.command == "check"
        self._signs: Mapping[str, int] = {}
        self._counts: Mapping[str, int] = {}

    def given(self, signs: Mapping[str, int], counts: Mapping[str, int]) -> Sketch:
        sketch = copy(self)
        sketch._signs, sketch._counts = signs, counts
        return sketch

    def standing(self, name: str) -> Standing:
        return Standing(self._signs[name], self._signs[name]) if name in self._signs else Standing()

    def quantity(self, name: str, argument: str | None) -> Value:
        """Lemma: no value is negative, and unit atoms have an inradius and coherences of at most 1."""
        if name in self._counts and argument is None:
            return Value.point(self._counts[name])
        if name == "outliers" and NO_OUTLIERS in self._signs:
            return Value.point(0) if self._signs[NO_OUTLIERS] < 0 else Value(ONE)
        if name in ("omp_ratio", "bp_ratio") and (side := self._signs.get(name.removesuffix("_ratio"))) is not None:
            return Value(ZERO if side < 0 else ONE, None if side > 0 else ONE)
        return Value(ZERO, ONE if self.dictionary.normalize and name.endswith(("inradius", "coherence")) else None)

    def known(self) -> dict[tuple[Tree, Tree], Standing]:
        """The comparisons that define the ladder, and those of the lemma in `Partition`."""
        if not self.partition:
            return {}
        return {
            ("dual_coherence", "subspace_coherence"): Standing(-1, 0),
            ("bp_ratio", "omp_ratio"): Standing(-1, 0),
            **{DEFINITIONS[name]: self.standing(name) for name in LADDER},
        }


def possible(statement: Statement, like: Sketch, counts: Mapping[str, int]) -> bool:
    """False if these counts alone refute the statement."""
    return statement.decide(like.given({}, counts)) is not False


def _ordered_levels(laws: Sequence[Law]) -> set[tuple[Tree, Tree]]:
    """Lemma: if one condition implies another at every size, its level is at most the other's."""
    pairs = {(law.strong, law.weak) for law in laws}
    for _ in laws:
        pairs |= {(a, d) for a, b in pairs for c, d in pairs if b == c}
    return {(Node("level", (a,)), Node("level", (b,))) for a, b in pairs}


def refuting(statement: Statement, like: Sketch) -> list[Law] | None:
    """Laws that together leave the statement no example, none of them needless; or None if all of them do not."""
    partition = like.partition
    relevant = {*statement.names, *(law.strong for law in LAWS)}  # any other condition can always hold
    names = [name for name in like.verdict_names if name in relevant] + [NO_OUTLIERS] * partition
    told = [name for name in names if partition or name in statement.names]
    patterns = [dict(zip(names, signs, strict=True)) for signs in product((-1, 0, 1), repeat=len(names))]

    @cache
    def false(signs: tuple[int, ...], levels: frozenset[tuple[Tree, Tree]]) -> bool:
        sketch = like.given(dict(zip(told, signs, strict=True)), {})
        return statement.decide(sketch, known=sketch.known() | dict.fromkeys(levels, Standing(-1, 0))) is False

    def refute(laws: Sequence[Law]) -> bool:
        levels = frozenset(_ordered_levels(laws) if "level" in statement.names else ())
        binding = [law._replace(ties=law.ties and partition) for law in laws if {law.strong, law.weak} <= {*names}]
        obeying = (signs for signs in patterns if all(law.obeyed(signs) for law in binding))
        return all(false(tuple(signs[name] for name in told), levels) for signs in obeying)

    needed = list(LAWS)
    if not refute(needed):
        return None
    for law in reversed(LAWS):
        if refute(fewer := [other for other in needed if other != law]):
            needed = fewer
    return needed
