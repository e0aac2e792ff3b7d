"""The rules about the Lasso of one signal. They are specified in docs/certificate-noise.md."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import ClassVar, NamedTuple

import numpy as np

from certify.exact import field
from certify.exact.decide import Rows
from certify.exact.entries import Entries
from certify.exact.field import Number
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.node import JSON, Node
from certify.kernel.noise.lasso import Pair, Piece, Solution, in_use
from certify.kernel.noise.path import Knot, atoms_of, solution_at_knot
from certify.kernel.proof import ZERO, Bound, Fact, Finding, Proof, Rules, Standing, exactly
from certify.kernel.pursuit.proof import FAILS, HOLDS, STRICTLY_FAILS, TIE
from certify.kernel.pursuit.target import Target, signs_at

NO_PIVOT = np.zeros(0, np.intp)


class Minimisers(NamedTuple):
    """One minimiser, and the atoms that any uses. It is the only one if it uses them all, as they are independent."""

    solution: Solution
    used: Rows

    @property
    def unique(self) -> bool:
        return len(self.used) == len(self.solution.support)


MINIMISERS = Fact[Minimisers]()
LASSO = Fact[Standing]()
KNOT = Fact[Knot]()


def level_texts(question: Node) -> tuple[str, ...]:
    """The text of λ, if there is one. The dictionary's field must hold it."""
    return (question["lambda"].text(),) if "lambda" in question and question["lambda"].value is not None else ()


def read_level(question: Node, entries: Entries) -> Number | None:
    if not (texts := level_texts(question)):
        return None
    level: Number = Node(list(texts), question["lambda"].place).numbers(entries, 1)[0]
    return level if field.sign(level) > 0 else question["lambda"].expected("a positive number")


def solution_at(level: Number | None, target: Target, step: Node) -> Solution:
    if level is None:
        step.reject("the question has no lambda")
    both = Constant(lambda t: t.lift(np.array([level, 1], object)))
    pair: Pair = lambda t: (both(t)[:1], both(t)[1:])  # noqa: E731
    return Solution(Piece(target, step["cell"]), pair, NO_PIVOT, step)


def lasso(proof: Lassos, step: Node) -> list[Finding]:
    """Rule N3 `lasso`: all the minimisers at the question's λ. A failure is a tie if one of them uses no outlier."""
    step.keys("rule", "cell", "ties")
    solution = solution_at(proof.level, proof.target, step)
    found = Minimisers(solution, atoms_of(in_use(proof.dictionary, solution.support, solution.tight, step, "ties")))
    if proof.outliers.isdisjoint(found.used.tolist()):
        standing = HOLDS
    elif proof.keeps_in(solution.support):
        standing = TIE
    else:
        standing = STRICTLY_FAILS if found.unique else FAILS
    return [MINIMISERS.proved(found), LASSO.proved(standing)]


def lasso_inliers(proof: Lassos, step: Node) -> list[Finding]:
    """Rule N4 `lasso-inliers`: a minimiser over the inliers in use alone.

    Lemma: some minimiser uses no outlier exactly when this one meets the KKT conditions of the outliers in use too.
    """
    step.keys("rule", "cell")
    used = (proof.lassos or step.reject("the rule 'lasso' must come first")).used
    outside = np.isin(used, list(proof.outliers))
    solution = solution_at(proof.level, replace(proof.target, atoms=used[~outside]), step)

    def slack(t: Tier, atoms: Rows) -> Array:
        return solution.level(t)[0] - t.abs(solution.correlations(t, atoms))

    beaten = (signs_at(slack, used[outside], len(used)) < 0).any()
    return [LASSO.proved(STRICTLY_FAILS if beaten else Standing(-1, 0))]


def lasso_zero(proof: Lassos, step: Node) -> list[Finding]:
    """Rule N5 `lasso-zero`. Lemma: x = 0 meets the KKT conditions exactly when λ is at least every |φ_j·ξ|."""
    step.keys("rule")
    d, target = proof.dictionary, proof.target

    def sizes(t: Tier, rows: Rows) -> Array:
        return t.abs(target.products(t, target.atoms[rows]) * d.scales(t)[target.atoms[rows]])

    top = Maximum(sizes, len(target.atoms), d.dimension) if len(target.atoms) else ZERO
    return [exactly("lambda_trivial", top), Bound("lambda_safe", upper=top)]


def lasso_knot(proof: Lassos, step: Node) -> list[Finding]:
    """Rule N6 `lasso-knot`: the next knot of the path, from the top down.

    Lemma: if both knots' supports are tight at both, the KKT conditions hold all along the line between them. Strictly
    between, the support is the union of theirs, and the tight atoms are those that they share.
    """
    step.keys("rule", "cell", "pivot", "ties", "between")
    (solution, level), knots = solution_at_knot(proof.target, step), proof.knots

    def strays(support: frozenset[int], tight: frozenset[int], key: str) -> bool:
        if proof.keeps_in(support) and not proof.keeps_in(tight):
            support = in_use(proof.dictionary, support, tight, step, key)
        return not proof.keeps_in(support)

    if not knots:
        if solution.support:
            step.reject("a path begins where every coefficient is 0")
        return [KNOT.proved(Knot(solution, level, False, False)), Bound("lambda_safe", upper=level)]
    above = knots[-1]
    support, tight = solution.support | above.solution.support, solution.tight & above.solution.tight
    if level.compare(above.level) >= 0 or not support <= tight:
        step.reject("this knot does not follow the one before")
    between = strays(support, tight, "between")
    here = level is not ZERO and between and strays(solution.support, solution.tight, "ties")
    found = KNOT.proved(Knot(solution, level, here, between))
    if any(knot.strays_above for knot in knots):
        return [found]
    if between or level is ZERO:
        return [found, exactly("lambda_safe", above.level if between else ZERO)]
    return [found, Bound("lambda_safe", upper=level)]


class Lassos(Proof):
    """The Lasso of one target at `level`, which may be None, and along its path. A subclass sets the attributes."""

    value_names: tuple[str, ...] = ("lambda_safe", "lambda_trivial")
    rules: ClassVar[Rules] = {
        "lasso": lasso,
        "lasso-inliers": lasso_inliers,
        "lasso-zero": lasso_zero,
        "lasso-knot": lasso_knot,
    }
    target: Target
    outliers: frozenset[int]
    level: Number | None

    @property
    def lassos(self) -> Minimisers | None:
        return self.fact(MINIMISERS)

    @property
    def knots(self) -> list[Knot]:
        return KNOT.among(self.findings)

    def keeps_in(self, codes: frozenset[int]) -> bool:
        return self.outliers.isdisjoint(code >> 1 for code in codes)

    def lasso_standing(self) -> Standing:
        return reduce(Standing.meet, LASSO.among(self.findings), Standing())

    def lasso_facts(self) -> JSON:
        found = self.lassos
        return {"lasso_support": found.used.tolist(), "lasso_unique": found.unique} if found else {}
