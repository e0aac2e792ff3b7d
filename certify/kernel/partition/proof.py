"""The questions `check` and `geometry`: from bounds on the values to the ladder of verdicts."""

from __future__ import annotations

from typing import ClassVar

from certify.exact.decide import Rows
from certify.kernel.conditions import AT_MOST_ONE, CONDITIONS, LADDER, follows_from
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition import polar_rules
from certify.kernel.partition.split import COUNT, SUBSPACE, Split
from certify.kernel.proof import ONE, Bound, Rules, Standing, Value, coherence, on_demand

PARTITION = ("theorem14", *LADDER)


def _load(name: str) -> Rules:
    """The rules of the module that holds this one."""
    match name:
        case "cover":
            from certify.kernel.partition.cover import RULES
        case "lemma2" | "orthogonal":
            from certify.kernel.partition.sign_rules import RULES
        case "sign-tree":
            from certify.kernel.partition.sign_tree import RULES
        case "subcover" | "weights" | "representations":
            from certify.kernel.partition.bound_rules import RULES
        case "point" | "bp-signal":
            from certify.kernel.partition.point_rules import RULES
        case "omp-signal":
            from certify.kernel.partition.signal_rules import RULES
        case "bp-duals":
            from certify.kernel.partition.bp_duals import RULES
        case "bp-shifts":
            from certify.kernel.partition.bp_shifts import RULES
        case "angles" | "orbits" | "images":
            from certify.kernel.partition.symmetry_rules import RULES
    return RULES


class Partition(Split):
    """Every verdict is a strict inequality between two values."""

    command = "check"
    value_names: tuple[str, ...] = (
        "inradius",
        "coherence",
        "subspace_coherence",
        "dual_coherence",
        "omp_ratio",
        "bp_ratio",
    )
    rules: ClassVar[Rules] = {
        "coherence": coherence,
        "basis": polar_rules.basis,
        "disjoint": polar_rules.disjoint,
        **on_demand(_load, "cover", "lemma2", "subcover", "point", "weights", "orthogonal", "sign-tree", "bp-shifts"),
        **on_demand(_load, "representations", "omp-signal", "bp-signal", "bp-duals", "angles", "orbits", "images"),
    }

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        if self.command == "check":
            self.verdict_names = PARTITION if dictionary.normalize else LADDER
        self._values: dict[tuple[str, int], Value] = {}
        self._standings = dict.fromkeys(PARTITION, Standing())

    def value(self, name: str) -> Value:
        key = name, len(self._steps)
        if key not in self._values:
            self._values[key] = Value.of([*self.found(name), *self._implied(name)])
        return self._values[key]

    def _implied(self, name: str) -> list[Bound]:
        """Lemma: bp_ratio ≤ omp_ratio ≤ dual_coherence/r and dual_coherence ≤ subspace_coherence."""
        if name == "dual_coherence":
            return [Bound(name, upper=self.value("subspace_coherence").upper)]
        if name == "bp_ratio":
            return [Bound(name, upper=self.value("omp_ratio").upper)]
        if name == "omp_ratio":
            top = self.value("dual_coherence").upper
            if top is None or not self.has_basis:  # the rule `basis` bounds r away from 0
                return []
            return [Bound(name, upper=top / self.value("inradius").lower)]
        return [Bound(name, upper=ONE)] if self.dictionary.normalize and name in AT_MOST_ONE else []

    def sides(self, name: str) -> tuple[Value, Value]:
        """The condition holds when the first is less than the second."""
        return CONDITIONS[name].sides(self.value, Value.point, len(self.inliers))

    def _compared(self, name: str) -> Standing:
        known = self._standings[name]
        if known.least < known.most:
            left, right = self.sides(name)
            self._standings[name] = known.meet(left.against(right))
        return self._standings[name]

    def standing(self, name: str) -> Standing:
        """A condition's own comparison, sharpened by the conditions that imply it and by those that it implies."""
        own = self._compared(name)
        if own.least == own.most:
            return own
        if any(follows_from(name, other) and self._compared(other).most < 0 for other in self.verdict_names):
            return Standing(-1, -1)
        least = max(self._compared(other).least for other in PARTITION if follows_from(other, name, ties=True))
        most = min(self._compared(other).most for other in PARTITION if follows_from(name, other, ties=True))
        return Standing(least, most)

    def facts(self) -> JSON:
        space, points = self.fact(SUBSPACE), self.dual_points
        count = 2**space.rank if space and space.independent else 2 * points.count if points else self.fact(COUNT)
        return {"rank": space.rank if space else None, "dual_points": count}


class Geometry(Partition):
    """The inliers by themselves."""

    command = "geometry"
    value_names = ("inradius", "coherence")
    unstated_names = Partition.value_names

    def _outliers(self) -> Rows:
        return self.inliers[:0]
