"""The questions `check` and `geometry`: from bounds on the values to the ladder of verdicts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from flint import fmpq

from certify.exact.decide import Rows
from certify.exact.real import Real
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition import polar_rules, sign_rules, signal_rules
from certify.kernel.partition.split import Split
from certify.kernel.proof import ONE, Finding, Standing, Value, coherence

LADDER = ("prc", "drc", "omp", "bp")
LEFT_SIDES = {
    "theorem14": "coherence",
    "prc": "subspace_coherence",
    "drc": "dual_coherence",
    "omp": "omp_ratio",
    "bp": "bp_ratio",
}


class Partition(Split):
    """Every verdict is a strict inequality between two values."""

    command = "check"
    value_names = ("inradius", *LEFT_SIDES.values())
    rules: ClassVar[dict[str, Callable[[Any, Node], list[Finding]]]] = {
        "coherence": coherence,
        "basis": polar_rules.basis,
        "cover": polar_rules.cover,
        "subcover": polar_rules.subcover,
        "point": polar_rules.point,
        "weights": polar_rules.weights,
        "representations": polar_rules.representations,
        "lemma2": sign_rules.lemma2,
        "orthogonal": sign_rules.orthogonal,
        "sign-tree": sign_rules.sign_tree,
        "omp-signal": signal_rules.omp_signal,
        "bp-signal": signal_rules.bp_signal,
        "disjoint": signal_rules.disjoint,
        "bp-duals": signal_rules.bp_duals,
    }

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        if self.command == "check":
            self.verdict_names = ("theorem14", *LADDER) if dictionary.normalize else LADDER
        self._values: dict[tuple[str, int], Value] = {}
        self._standings = dict.fromkeys(LEFT_SIDES, Standing())

    def value(self, name: str) -> Value:
        key = name, len(self._steps)
        if key not in self._values:
            self._values[key] = Value.of([*self.found(name), *self._implied(name)])
        return self._values[key]

    def _implied(self, name: str) -> list[Finding]:
        """Lemma: bp_ratio ≤ omp_ratio ≤ dual_coherence/r and dual_coherence ≤ subspace_coherence.

        Unit atoms have an inradius and coherences of at most 1.
        """
        if name == "dual_coherence":
            return [Finding(name, upper=self.value("subspace_coherence").upper)]
        if name == "bp_ratio":
            return [Finding(name, upper=self.value("omp_ratio").upper)]
        if name == "omp_ratio":
            top = self.value("dual_coherence").upper
            if top is None or not self.fact("subspace"):  # the rule `basis` bounds r away from 0
                return []
            return [Finding(name, upper=top / self.value("inradius").lower)]
        return [Finding(name, upper=ONE)] if self.dictionary.normalize else []

    def sides(self, name: str) -> tuple[Value, Value]:
        """The condition holds when the first is less than the second."""
        if name in ("prc", "drc"):
            return self.value(LEFT_SIDES[name]), self.value("inradius")
        bound = Real.of(fmpq(1, 2 * len(self.inliers) - 1)) if name == "theorem14" else ONE
        return self.value(LEFT_SIDES[name]), Value.point(bound)

    def _compared(self, name: str) -> Standing:
        known = self._standings[name]
        if known.least < known.most:
            left, right = self.sides(name)
            self._standings[name] = known.meet(left.against(right))
        return self._standings[name]

    def standing(self, name: str) -> Standing:
        """Lemma: left/right never grows down the ladder, and Theorem 14 implies the PRC."""
        own = self._compared(name)
        if name == "theorem14" or own.least == own.most:
            return own
        if "theorem14" in self.verdict_names and self._compared("theorem14").most < 0:
            return Standing(-1, -1)
        rung = LADDER.index(name)
        most = min(self._compared(above).most for above in LADDER[: rung + 1])
        return Standing(max(self._compared(below).least for below in LADDER[rung:]), most)

    def counts(self) -> dict[str, int | None]:
        return super().counts() | {"inliers": len(self.inliers), "outliers": len(self.outliers)} | self.facts()

    def facts(self) -> JSON:
        space, points = self.fact("subspace"), self.fact("dual points")
        count = 2**space.rank if space and space.independent else 2 * points.count if points else None
        return {"rank": space.rank if space else None, "dual_points": count}


class Geometry(Partition):
    """The inliers by themselves."""

    command = "geometry"
    value_names = ("inradius", "coherence")

    def _outliers(self) -> Rows:
        return self.inliers[:0]
