"""The question `cluster` with λ: Lasso-SSC, which needs no subspaces. See docs/certificate-noise.md."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Self

import numpy as np
from flint import fmpq

from certify.exact.clock import tick
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import Real, largest
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cluster.classes import all_of, components, worst
from certify.kernel.cluster.proof import Cluster, decided
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.noise.path import windows
from certify.kernel.noise.signal import Lassos, level_texts, read_level
from certify.kernel.proof import ONE, ZERO, Standing, Value
from certify.kernel.pursuit.proof import HOLDS, STRICTLY_FAILS, truth
from certify.kernel.pursuit.target import Target

VERDICTS = ("ssc_lasso", "connected_lasso")
THRESHOLDS = ("lambda_safe", "lambda_trivial")
MEASURES = ("preserving_share", "preserving_error")


class PointLassos(Lassos):
    """One point, normalised like the atoms, as the signal of all the others."""

    def __init__(self, whole: NoisyCluster, point: int) -> None:
        d = whole.dictionary
        super().__init__(d, Node({}, "point"))
        written = Target.of_atom(d, point, d.atoms)
        self.target = replace(
            written, products=lambda t, atoms: d.gram(t, d.atoms[[point]], atoms)[0] * d.lengths(t)[atoms]
        )
        self.outliers, self.level = whole.classes[whole.labels[point]].others, whole.level

    def preserves(self) -> Standing:
        """Whether every minimiser is non-zero and keeps to the class."""
        return STRICTLY_FAILS if self.lasso_facts().get("lasso_support") == [] else self.lasso_standing()

    def error(self) -> Value:
        """The share of ‖x‖₁ on other classes, for every minimiser x. It counts as 1 if x is zero.

        Lemma: if the spans of the inliers and the outliers in use meet only at 0, the fit has one part v in the second.
        Then every minimiser has the mass r·v/λ on the outliers.
        """
        if self.preserves() == HOLDS:
            return Value.point(ZERO)
        if (found := self.lassos) is None:
            return Value(ZERO, ONE)
        d, outside = self.dictionary, np.isin(found.used, list(self.outliers))
        if outside.all():
            return Value.point(ONE)
        if not found.unique and d.rank(found.used) < d.rank(found.used[outside]) + d.rank(found.used[~outside]):
            return Value(ZERO, ONE)
        mask = np.isin(found.solution.piece.atoms, found.used[outside]).astype(int)

        def share(t: Tier) -> Array:
            x = found.solution.coefficients(t)
            return (x * mask)[None].sum(-1) / x[None].sum(-1)

        known = Constant(share)
        return Value.point(Real(lambda t: known(t)[0]))


def _mean(values: list[Value]) -> Value:
    """Each value has an upper bound."""

    def of(terms: list[Real]) -> Real:
        return Real(lambda t: np.array([term.at(t) for term in terms], object).sum()) / len(terms)

    lower = of([value.lower for value in values])
    exact = all(value.lower is value.upper for value in values)
    return Value(lower, lower if exact else of([value.upper or ONE for value in values]))


def _largest(values: list[Value]) -> Value:
    """Lemma: a value whose upper bound is at most another's lower bound does not matter."""
    lower = largest([value.lower for value in values])
    with suppress(Undecided, OutOfTime):
        if all(each.lower is each.upper or (each.upper and each.upper.compare(lower) <= 0) for each in values):
            return Value.point(lower)
    return worst("lambda_safe", values)


class NoisyCluster(Cluster):
    """The question also has "lambda", which may be null. A group `lasso` hands steps to the proof about one point."""

    parts = ("labels", "lambda")

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        self.level = read_level(question, dictionary.entries)
        self.value_names = THRESHOLDS if self.level is None else (*MEASURES, *THRESHOLDS)
        self.verdict_names = (*(() if self.level is None else VERDICTS), *Cluster.verdict_names)
        self.lassos: dict[int, PointLassos] = {}
        self._values: dict[tuple[str, int], Value] = {}

    @classmethod
    def read(cls, dictionary: Node, question: Node) -> Self:
        return cls(Dictionary.from_json(dictionary, level_texts(question)), question)

    def lasso(self, point: int) -> PointLassos:
        if point not in self.lassos:
            self.lassos[point] = PointLassos(self, point)
        return self.lassos[point]

    @property
    def evidence(self) -> list[JSON]:
        groups = [{"rule": "lasso", "point": j, "evidence": proof.evidence} for j, proof in sorted(self.lassos.items())]
        return [*super().evidence, *(group for group in groups if group["evidence"])]

    def accept(self, step: JSON, place: str = "evidence") -> None:
        node = Node(step, place)
        if node["rule"].value != "lasso":
            return super().accept(step, place)
        node.keys("rule", "point", "evidence")
        point = node["point"].integer(0, self.dictionary.count - 1)
        for inner in node["evidence"].items():
            tick()
            self.lasso(point).accept(inner.value, f"{place} (lasso {point})")
        return None

    def preserves(self, point: int) -> Standing:
        return self.lassos[point].preserves() if point in self.lassos else Standing()

    def _edges(self, members: list[int], sure: bool = False) -> dict[int, Collection[int]]:
        """For each point where that is known, the atoms that some minimiser uses; with `sure`, if it is unique."""
        known = {j: facts for j in members if j in self.lassos and (facts := self.lassos[j].lasso_facts())}
        return {j: facts["lasso_support"] if facts["lasso_unique"] or not sure else () for j, facts in known.items()}

    def _of_class(self, name: str, members: list[int]) -> Standing:
        if name == "ssc_lasso":
            return all_of(map(self.preserves, members))
        edges = self._edges(members)
        whole = len(components(members, edges)) == 1
        return truth(whole if whole or len(edges) == len(members) else None)

    def by_class(self, name: str) -> dict[str, Standing]:
        if name not in VERDICTS:
            return super().by_class(name)
        return {label: self._of_class(name, part.members) for label, part in self.classes.items()}

    def _value(self, name: str) -> Value:
        points, count = self.dictionary.atoms.tolist(), self.dictionary.count
        if name == "preserving_share":
            verdicts = [self.preserves(j).verdict for j in points]
            least, most = fmpq(verdicts.count("holds"), count), 1 - fmpq(verdicts.count("fails"), count)
            return Value.point(least) if least == most else Value(Real.of(least), Real.of(most))
        if name == "preserving_error":
            return _mean([self.lassos[j].error() if j in self.lassos else Value(ZERO, ONE) for j in points])
        each = [self.lassos[j].value(name) if j in self.lassos else Value() for j in points]
        return _largest(each) if name == "lambda_safe" else worst("inradius", each)  # the least of them

    def value(self, name: str) -> Value:
        if name not in self.value_names:
            raise KeyError(name)
        key = name, sum(len(proof.evidence) for proof in self.lassos.values())
        if key not in self._values:
            self._values[key] = self._value(name)
        return self._values[key]

    def _windows(self) -> JSON:
        paths = [proof.knots for proof in self.lassos.values()]
        with suppress(Undecided, OutOfTime):
            if len(paths) == self.dictionary.count and all(paths) and (found := windows(paths)) is not None:
                listed = [{"from": Value.point(x), "to": Value.point(y), "includes": ends} for (x, y), ends in found]
                return {"lambda_windows": listed}
        return {}

    def facts(self) -> JSON:
        facts = super().facts()
        for stated, part in zip(facts["subspaces"], self.classes.values(), strict=True):
            if self.level is not None:
                stated["verdicts"] |= decided({name: self._of_class(name, part.members) for name in VERDICTS})
            if len(edges := self._edges(part.members)) == len(part.members):
                stated["components"]["lasso"] = components(part.members, edges)
                stated["sure_components"]["lasso"] = components(part.members, self._edges(part.members, sure=True))
        for j, proof in self.lassos.items():
            facts["points"][j]["verdicts"] |= decided({"ssc_lasso": proof.preserves()})
            facts["points"][j] |= proof.lasso_facts()
        return facts | self._windows()
