"""Rules for independent inliers, whose dual points are Φ(ΦᵀΦ)⁻¹u for the vectors u of signs (Lemma 2)."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from flint import fmpq

from certify.exact.decide import Rows
from certify.exact.real import Maximum, Real
from certify.exact.tiers import EXACT, Array, Tier
from certify.kernel.cells import Cells, codes_of, sign_vectors
from certify.kernel.node import Node
from certify.kernel.partition.points import Points
from certify.kernel.partition.polar_rules import measure
from certify.kernel.partition.split import DUAL_POINTS, Split
from certify.kernel.proof import Finding, Rules, exactly
from certify.kernel.subspace import Subspace

MOST_LISTED = 32  # inliers whose sign vectors are all visited


class SignPoints(Points):
    """Points whose cell is the whole basis, so that w is a vector u of signs, as in Lemma 2."""

    def __init__(self, subspace: Subspace, count: int, signs: Callable[[Rows], Cells]) -> None:
        super().__init__(subspace, count)
        self.signs = signs

    def cells(self, rows: Rows) -> Cells:
        return codes_of(self.subspace.basis, self.signs(rows))

    def at(self, t: Tier, rows: Rows) -> Array:
        return t.lift(self.signs(rows))

    @cached_property
    def longest(self) -> Maximum:
        """The largest uᵀQu − tr Q. Without the trace, doubles can tell nearly orthogonal atoms' points apart."""
        return self.maximum(lambda t, u: (t.dot(u, self.subspace.cross_terms(t)) * u).sum(-1))

    @cached_property
    def radius(self) -> Real:
        diagonal = np.arange(self.subspace.rank)
        trace = Maximum(lambda t, _: self.subspace.metric(t)[None, diagonal, diagonal].sum(-1), 1, 1)
        return (self.longest + trace).sqrt()


def independent_span(proof: Split, step: Node, most: int) -> Subspace:
    space = proof.subspace(step)
    if not space.independent or space.rank > most:
        step.reject(f"this rule needs at most {most} inliers, and independent ones")
    return space


def lemma2(proof: Split, step: Node) -> list[Finding]:
    """Rule C4 `lemma2`: visit every u with u_0 = 1."""
    step.keys("rule")
    space = independent_span(proof, step, MOST_LISTED)
    if proof.dual_points:  # a short step must not fill memory by being repeated
        return []
    points = SignPoints(space, 2 ** (space.rank - 1), partial(sign_vectors, space.rank))
    return [DUAL_POINTS.proved(points), *measure(proof, points)]


def orthogonal(proof: Split, step: Node) -> list[Finding]:
    """Rule C8 `orthogonal`. Lemma: for orthogonal inliers every dual point has ‖ω‖² = Σ 1/‖φ_j‖²."""
    step.keys("rule")
    d = proof.dictionary
    basis = independent_span(proof, step, d.count).basis
    products = d.products(EXACT, basis, basis)
    if np.count_nonzero(products.astype(bool)) > len(basis):
        step.reject("the inliers are not orthogonal")
    squared = fmpq(len(basis)) if d.normalize else (1 / products.diagonal()).sum()
    inradius = 1 / Real.of(squared).sqrt()
    ratio = proof.value("omp_ratio").lower  # exact, by the rule `basis`
    return [exactly("inradius", inradius), exactly("dual_coherence", ratio * inradius)]


RULES: Rules = {"lemma2": lemma2, "orthogonal": orthogonal}
