"""Statements that no dictionary can meet, because of the implications between the verdicts.

Lemma: the signs of left − right in the conditions of any dictionary obey every law below. So a statement that is
false for every pattern of signs that obeys them, whatever the values are, has no example.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache
from itertools import product

from certify.exact.grammar import Operation, Tree
from certify.kernel.conditions import AT_MOST_ONE, IMPLICATIONS, LADDER, Implication
from certify.kernel.proof import ONE, ZERO, Proof, Standing, Value
from certify.logic.quantities import Supposition
from certify.logic.statement import DEFINITIONS, Statement

NO_OUTLIERS = "no outliers"  # a condition like the others: outliers < 1
LAWS = (*IMPLICATIONS, Implication(NO_OUTLIERS, "prc", "an empty maximum is 0"))


def obeyed(law: Implication, signs: Mapping[str, int]) -> bool:
    """Whether these signs of left − right agree with an implication."""
    applies = law.ties or signs[law.strong] < 0
    return signs[law.weak] <= signs[law.strong] or not applies


class Sketch(Supposition):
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
        for verdict, side in self._signs.items():
            if DEFINITIONS.get(verdict) == (name, 1):
                return Value(ZERO if side < 0 else ONE, None if side > 0 else ONE)
        return Value(ZERO, ONE if self.dictionary.normalize and name in AT_MOST_ONE else None)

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


def _ordered_levels(laws: Sequence[Implication]) -> set[tuple[Tree, Tree]]:
    """Lemma: if one condition implies another at every size, its level is at most the other's."""
    pairs = {(law.strong, law.weak) for law in laws}
    for _ in laws:
        pairs |= {(a, d) for a, b in pairs for c, d in pairs if b == c}
    return {(Operation("level", (a,)), Operation("level", (b,))) for a, b in pairs}


def refuting(statement: Statement, like: Sketch) -> list[Implication] | None:
    """Laws that together leave the statement no example, none of them needless; or None if all of them do not."""
    partition = like.partition
    relevant = {*statement.names, *(law.strong for law in LAWS)}  # any other condition can always hold
    names = [name for name in like.verdict_names if name in relevant] + ([NO_OUTLIERS] if partition else [])
    told = [name for name in names if partition or name in statement.names]
    patterns = [dict(zip(names, signs, strict=True)) for signs in product((-1, 0, 1), repeat=len(names))]

    @cache
    def false(signs: tuple[int, ...], levels: frozenset[tuple[Tree, Tree]]) -> bool:
        sketch = like.given(dict(zip(told, signs, strict=True)), {})
        return statement.decide(sketch, known=sketch.known() | dict.fromkeys(levels, Standing(-1, 0))) is False

    def refute(laws: Sequence[Implication]) -> bool:
        levels = frozenset(_ordered_levels(laws) if "level" in statement.names else ())
        binding = [law._replace(ties=law.ties and partition) for law in laws if {law.strong, law.weak} <= {*names}]
        obeying = (signs for signs in patterns if all(obeyed(law, signs) for law in binding))
        return all(false(tuple(signs[name] for name in told), levels) for signs in obeying)

    needed = list(LAWS)
    if not refute(needed):
        return None
    for law in reversed(LAWS):
        if refute(fewer := [other for other in needed if other != law]):
            needed = fewer
    return needed
