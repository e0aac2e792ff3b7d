"""Rules about the subspace and its dual points. The arguments are in proofs/soundness/rules.md."""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows, semidefinite
from certify.exact.real import Maximum, Real
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import read_cells
from certify.kernel.node import Node
from certify.kernel.partition.cover import all_dual_points
from certify.kernel.partition.points import Points
from certify.kernel.partition.split import DUAL_POINTS, SUBSPACE, Split
from certify.kernel.proof import ZERO, Bound, Finding, exactly
from certify.kernel.subspace import Subspace


def basis(proof: Split, step: Node) -> list[Finding]:
    """Rule `basis`: fix the rank and the coordinates, and give the bounds that need no search.

    Lemma: a feasible point has every |w_b| ≤ 1, so R² ≤ Σ|Q_bc| and |ψ·ω| ≤ ‖X_ψ‖₁. If the inliers are independent,
    every vector of signs is a dual point (Lemma 2), so the second bound is attained.
    """
    step.keys("rule", "atoms")
    if proof.has_basis:
        step.reject("the basis is already fixed")
    space = Subspace(proof.dictionary, proof.inliers, step["atoms"])
    box = Maximum(lambda t, _: t.abs(space.metric(t)).sum(-1)[None].sum(-1), 1, space.rank**2)
    findings = [SUBSPACE.proved(space), Bound("inradius", lower=1 / box.sqrt())]
    outliers = proof.outliers
    if len(outliers) == 0:
        return [*findings, exactly("subspace_coherence", ZERO)]
    shadow = Maximum(lambda t, rows: space.shadows(t, outliers[rows]), len(outliers), space.rank)
    ratio = Maximum(lambda t, rows: t.abs(space.coordinates(t)[outliers[rows]]).sum(-1), len(outliers), space.rank)
    return [
        *findings,
        exactly("subspace_coherence", shadow),
        Bound("omp_ratio", ratio if space.independent else None, ratio),
    ]


def measure(proof: Split, points: Points) -> list[Bound]:
    """The values, if these were all the dual points. Theorem 1: r = 1/R."""
    rivals = proof.rivals
    return [
        exactly("inradius", 1 / points.radius, points),
        exactly("dual_coherence", points.coherence(rivals) if len(rivals) else ZERO, points),
        exactly("omp_ratio", points.ratio(rivals) if len(rivals) else ZERO, points),
    ]


def cover(proof: Split, step: Node) -> list[Finding]:
    """Rule `cover`: these cells give all the dual points. Lemma: a repeated atom adds no constraint."""
    step.keys("rule", "repeats", "cells")
    space, dictionary = proof.subspace(step), proof.dictionary
    kept = set(proof.inliers.tolist())
    for node in step["repeats"].items():
        node.items(2)
        copy, original = node.indices(dictionary.count).tolist()
        if not {copy, original} <= kept or not dictionary.same(copy, original):
            node.reject(f"atom {copy} does not repeat a remaining inlier {original}")
        kept.remove(copy)
    atoms = np.array(sorted(kept))
    cells = read_cells(step["cells"], dictionary.count, space.rank, atoms)
    points = all_dual_points(space, atoms, cells, step)
    return [DUAL_POINTS.proved(points), *measure(proof, points)]


def subcover(proof: Split, step: Node) -> list[Finding]:
    """Rule `subcover`: a cover for some of the inliers. Lemma: fewer constraints give a larger polar."""
    step.keys("rule", "cells")
    cells = proof.cells(step, "cells")
    points = all_dual_points(proof.subspace(step), np.unique(cells >> 1).astype(np.intp), cells, step)
    return [Bound("inradius", lower=1 / points.radius)]


def point(proof: Split, step: Node) -> list[Finding]:
    """Rule `point`: one dual point. Lemma: a maximum is at least each of its terms."""
    step.keys("rule", "cell")
    inradius, *others = measure(proof, proof.dual_point(step))
    return [inradius._replace(lower=None), *(bound._replace(upper=None) for bound in others)]


def weights(proof: Split, step: Node) -> list[Bound]:
    """Rule `weights`: bound R without enumeration.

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
    """Rule `representations`: a basis of inliers for each outlier.

    Lemma (weak duality): if Pψ = Φx, then |ψ·ω| = |xᵀΦᵀω| ≤ ‖x‖₁ for every feasible ω.
    """
    step.keys("rule", "cells")
    space, outliers = proof.subspace(step), proof.outliers
    cells = proof.cells(step, "cells", len(outliers))

    def cost(t: Tier, rows: Rows) -> Array:
        x = t.solve(space.signed(t)[cells[rows]].mT, space.coordinates(t)[outliers[rows], :, None])
        return t.abs(x[:, :, 0]).sum(-1)

    return [Bound("omp_ratio", upper=Maximum(cost, len(cells), space.rank**2) if len(cells) else ZERO)]
