"""The rules that need only the subspace. The arguments are in proofs/soundness/rules.md."""

from __future__ import annotations

import numpy as np

from certify.exact.real import Maximum
from certify.kernel.node import Node
from certify.kernel.partition.points import Points
from certify.kernel.partition.split import SUBSPACE, Split
from certify.kernel.proof import ZERO, Bound, Finding, exactly
from certify.kernel.subspace import Subspace


def basis(proof: Split, step: Node) -> list[Finding]:
    """Rule C2 `basis`: fix the rank and the coordinates, and give the bounds that need no search.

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


def disjoint(proof: Split, step: Node) -> list[Finding]:
    """Rule C12 `disjoint`. Lemma: span Ψ meets S only at 0 if rank Π = rank Φ + rank Ψ; then bp_ratio is 0."""
    step.keys("rule")
    d, space = proof.dictionary, proof.subspace(step)
    if d.rank(np.concatenate([space.basis, proof.outliers])) < space.rank + d.rank(proof.outliers):
        step.reject("the span of the outliers meets the subspace")
    return [exactly("bp_ratio", ZERO)]
