"""The question `pursue`: what OMP and BP do on one signal. The rules are in docs/certificate-pursue.md."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import ClassVar, Self

import numpy as np

from certify.exact.decide import Rows
from certify.exact.real import Real
from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.proof import ZERO, Fact, Finding, Proof, Rules, Standing, exactly
from certify.kernel.pursuit.bp import Minimisers
from certify.kernel.pursuit.omp import Branches, Greedy, Order
from certify.kernel.pursuit.target import Target, signs_at
from certify.kernel.subspace import Subspace
from certify.kernel.zeros import WithZeros

HOLDS, TIE, STRICTLY_FAILS, FAILS = Standing(-1, -1), Standing(0, 0), Standing(1, 1), Standing(0, 1)
IN_SPAN = Fact[bool]()
BRANCHES = Fact[Branches]()
RUN = Fact[Order]()  # one whole run of OMP
MINIMISERS = Fact[Minimisers]()
OMP, BP = Fact[Standing](), Fact[Standing]()


def truth(value: bool | None) -> Standing:
    """The standing of a condition that has no ties."""
    return Standing() if value is None else HOLDS if value else STRICTLY_FAILS


def span(proof: Pursuits, step: Node) -> list[Finding]:
    """Rule P1 `span`: whether the atoms span the signal, and its distance from their span. Lemma: Pythagoras."""
    step.keys("rule", "basis")
    d, target = proof.dictionary, proof.target
    basis = step["basis"].indices(d.count, target.atoms)
    if not d.rank(basis) == len(basis) == d.rank(np.r_[basis, np.setdiff1d(target.atoms, basis)]):
        step.reject("these atoms are not a basis of the span of all")
    if target.spanned_by(basis):
        return [IN_SPAN.proved(True), exactly("residual_norm", ZERO)]
    findings = [IN_SPAN.proved(False), BP.proved(STRICTLY_FAILS)]
    if d.is_gram or len(basis) == 0 or target.table is not d.matrix:  # only in `cluster`, which states no distance
        return findings
    shadow = target.projection(basis)
    distance = Real(lambda t: t.sqrt((t.lift(target.row) ** 2).sum() - shadow.square(t)[0]))
    return [*findings, exactly("residual_norm", distance)]


def omp_tree(proof: Pursuits, step: Node) -> list[Finding]:
    """Rule P2 `omp`: follow every branch. A failure is a tie if some branch selects no outlier."""
    step.keys("rule")
    branches = Branches(proof.greedy, step)
    clean = branches.avoiding(proof.outliers)
    standing = HOLDS if clean == branches.count else TIE if clean else STRICTLY_FAILS
    return [BRANCHES.proved(branches), OMP.proved(standing)]


def omp_branch(proof: Pursuits, step: Node) -> list[Finding]:
    """Rule P3 `omp-branch`: one whole run of OMP."""
    step.keys("rule", "atoms")
    order = tuple(step["atoms"].indices(proof.dictionary.count).tolist())
    for k, atom in enumerate(order):
        if atom not in proof.greedy.choices(order[:k]):
            step.reject(f"OMP cannot select atom {atom} in step {k + 1}")
    if proof.greedy.choices(order):
        step.reject("OMP does not stop after these atoms")
    standing = Standing() if proof.outliers.isdisjoint(order) else FAILS
    return [RUN.proved(order), OMP.proved(standing)]


def omp_bound(proof: Pursuits, step: Node) -> list[Finding]:
    """Rule P4 `omp-bound`. Lemma: if Pψ = Φx with ‖x‖₁ < 1, then |ψ·r| < ‖Φᵀr‖∞ for every residual r ≠ 0 in S."""
    step.keys("rule", "basis")
    space = Subspace(proof.dictionary, proof.inliers, step["basis"])
    if not proof.target.spanned_by(space.basis):
        step.reject("the signal does not lie in the span of the inliers")

    def slack(t: Tier, rows: Rows) -> Array:
        return 1 - t.abs(space.coordinates(t)[rows]).sum(-1)

    if (signs_at(slack, np.array(sorted(proof.outliers), np.intp), space.rank) <= 0).any():
        step.reject("an outlier's coefficients on this basis do not sum to less than 1 in size")
    return [OMP.proved(HOLDS)]


def bp_pair(proof: Pursuits, step: Node) -> list[Finding]:
    """Rule P5 `bp`: all the minimisers. A failure is a tie if some minimiser uses no outlier."""
    found = Minimisers(proof.target, step)
    if proof.outliers.isdisjoint(found.used):
        standing = HOLDS
    else:
        possible = not found.unique and proof.target.spanned_by(np.intersect1d(found.atoms, proof.inliers))
        standing = FAILS if possible else STRICTLY_FAILS
    return [exactly("l1_norm", found.norm), MINIMISERS.proved(found), IN_SPAN.proved(True), BP.proved(standing)]


def bp_inliers(proof: Pursuits, step: Node) -> list[Finding]:
    """Rule P6 `bp-inliers`. Lemma: some minimiser uses only inliers exactly when those in use attain its norm."""
    overall = proof.minimisers or step.reject("the rule 'bp' must come first")
    found = Minimisers(replace(proof.target, atoms=np.intersect1d(overall.atoms, proof.inliers)), step)
    return [BP.proved(STRICTLY_FAILS if found.norm.compare(overall.norm) else Standing(-1, 0))]


class Pursuits(Proof):
    """Both pursuits of one target, whose atoms are split into inliers and outliers."""

    dictionary_kind = WithZeros  # no rule needs an atom to be non-zero
    value_names: tuple[str, ...] = ("l1_norm", "residual_norm")
    rules: ClassVar[Rules] = {
        "span": span,
        "omp": omp_tree,
        "omp-branch": omp_branch,
        "omp-bound": omp_bound,
        "bp": bp_pair,
        "bp-inliers": bp_inliers,
    }

    def __init__(self, target: Target, inliers: Rows, outliers: frozenset[int], question: Node) -> None:
        super().__init__(target.dictionary, question)
        self.target, self.inliers, self.outliers, self.greedy = target, inliers, outliers, Greedy(target)

    @property
    def branches(self) -> Branches | None:
        return self.fact(BRANCHES)

    @property
    def minimisers(self) -> Minimisers | None:
        return self.fact(MINIMISERS)

    @property
    def in_span(self) -> bool | None:
        return self.fact(IN_SPAN)

    @property
    def runs(self) -> list[Order]:
        """The runs of OMP that were checked one by one."""
        return RUN.among(self.findings)

    def standing(self, name: str) -> Standing:
        if name in ("omp", "bp"):
            return reduce(Standing.meet, (OMP if name == "omp" else BP).among(self.findings), Standing())
        return truth(self.facts().get(name))

    def facts(self) -> JSON:
        """Whatever is not known is left out."""
        facts: JSON = {} if self.in_span is None else {"in_span": self.in_span}
        if branches := self.branches:
            facts |= {"branch_count": branches.count, "selected": branches.selected}
        if minimisers := self.minimisers:
            facts |= {"support": minimisers.used, "unique": minimisers.unique}
        elif facts.get("in_span") is False:
            facts |= {"support": [], "unique": False}
        return facts


def signal_texts(question: Node) -> Node:
    signal = question["signal"]
    if "coordinates" in signal:
        signal.keys("coordinates")
        return signal["coordinates"]
    signal.keys("coefficients", "atoms")
    return signal["coefficients"]


class Pursuit(Pursuits):
    """The question is {"signal": ..., "inliers": [...]}. Without inliers there are no verdicts on the pursuits."""

    command = "pursue"
    parts: tuple[str, ...] = ("signal", "inliers")

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        question.keys(*self.parts)
        texts, signal = signal_texts(question), question["signal"]
        self.combination: Signal | None = None
        if "coefficients" in signal:
            atoms = signal["atoms"].indices(dictionary.count)
            self.combination = Signal(dictionary, atoms, texts.numbers(dictionary.entries, len(atoms)))
        elif dictionary.is_gram:
            signal.reject("a Gram matrix has no coordinates")
        row = self.combination.row if self.combination else texts.numbers(dictionary.entries, dictionary.dimension)
        split = "inliers" in question
        inliers = np.sort(question["inliers"].indices(dictionary.count)) if split else dictionary.atoms
        outliers = frozenset(np.setdiff1d(dictionary.atoms, inliers).tolist())
        super().__init__(Target.of_row(dictionary, row), inliers, outliers, question)
        self.verdict_names = ("omp", "bp", "unique", "in_span") if split else ("unique", "in_span")

    @classmethod
    def read(cls, dictionary: Node, question: Node) -> Self:
        """The field is that of the atoms and the signal together."""
        extra = tuple(node.text() for node in signal_texts(question).items())
        return cls(WithZeros.from_json(dictionary, extra), question)
