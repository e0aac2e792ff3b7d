"""Rules that bound a value without listing the dual points. The arguments are in proofs/soundness/rules.md."""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows
from certify.exact.real import Maximum, Real
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import Array, Tier
from certify.kernel.node import Node
from certify.kernel.partition.cover import all_dual_points
from certify.kernel.partition.split import Split
from certify.kernel.proof import ZERO, Bound, Finding, Rules


def subcover(proof: Split, step: Node) -> list[Finding]:
    """Rule C5 `subcover`: a cover for some of the inliers. Lemma: fewer constraints give a larger polar."""
    step.keys("rule", "cells")
    cells = proof.cells(step, "cells")
    points = all_dual_points(proof.subspace(step), np.unique(cells >> 1).astype(np.intp), cells, step)
    return [Bound("inradius", lower=1 / points.radius)]


def weights(proof: Split, step: Node) -> list[Bound]:
    """Rule C7 `weights`: bound R without enumeration.

    Lemma: if λ ≥ 0 and Σ λ_j φ_jφ_jᵀ ⪰ P, then each feasible η has ‖η‖² ≤ Σ λ_j (φ_j·η)² ≤ Σλ.
    """
    step.keys("rule", "weights")
    space = proof.subspace(step)
    lam = np.array([node.rational() for node in step["weights"].items(len(proof.inliers))], object)
    if min(lam) < 0:
        step.reject("a weight is negative")

    def excess(t: Tier) -> Array:
        x = space.coordinates(t)[proof.inliers]
        return t.dot(x.mT * t.lift(lam), x) - space.metric(t)

    if not semidefinite(excess):
        step.reject("the weighted atoms do not dominate the projection onto the subspace")
    return [Bound("inradius", lower=1 / Real.of(lam.sum()).sqrt())]


def representations(proof: Split, step: Node) -> list[Finding]:
    """Rule C10 `representations`: a basis of inliers for each outlier.

    Lemma (weak duality): if Pψ = Φx, then |ψ·ω| = |xᵀΦᵀω| ≤ ‖x‖₁ for every feasible ω.
    """
    step.keys("rule", "cells")
    space, outliers = proof.subspace(step), proof.outliers
    cells = proof.cells(step, "cells", len(outliers))

    def cost(t: Tier, rows: Rows) -> Array:
        x = t.solve(space.signed(t)[cells[rows]].mT, space.coordinates(t)[outliers[rows], :, None])
        return t.abs(x[:, :, 0]).sum(-1)

    return [Bound("omp_ratio", upper=Maximum(cost, len(cells), space.rank**2) if len(cells) else ZERO)]


RULES: Rules = {"subcover": subcover, "weights": weights, "representations": representations}
