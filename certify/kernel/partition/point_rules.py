"""Rules that exhibit one dual point. The arguments are in proofs/soundness/rules.md."""

from __future__ import annotations

import numpy as np

from certify.exact import linalg
from certify.exact.decide import Rows
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import signs_of
from certify.kernel.node import Node
from certify.kernel.partition.feasible import tight_sets
from certify.kernel.partition.points import CellPoints, Points
from certify.kernel.partition.polar_rules import measure
from certify.kernel.partition.sign_rules import SignPoints
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.partition.split import Split
from certify.kernel.proof import Bound, Finding, Rules


def dual_point(proof: Split, step: Node) -> Points:
    """The dual point that a step names. Lemma: a feasible point of an independent cell is a vertex.

    If the cell holds every inlier, its point is feasible, and its signs are its coordinates (Lemma 2).
    """
    space, cells = proof.subspace(step), proof.cells(step, "cell", 1)
    codes = np.sort(cells[0])
    if np.array_equal(codes >> 1, proof.inliers):
        u = signs_of(codes[None, np.searchsorted(proof.inliers, space.basis)])
        return SignPoints(space, 1, u.__getitem__)
    point = CellPoints(space, cells)
    tight_sets(point, proof.inliers, step)
    return point


def point(proof: Split, step: Node) -> list[Finding]:
    """Rule C6 `point`: one dual point. Lemma: a maximum is at least each of its terms."""
    step.keys("rule", "cell")
    inradius, *others = measure(proof, dual_point(proof, step))
    return [inradius._replace(lower=None), *(bound._replace(upper=None) for bound in others)]


def bp_signal(proof: Split, step: Node) -> list[Finding]:
    """Rule C13 `bp-signal`. Lemma: if ξ = Ψz lies in S and ω is feasible, p(Φ, ξ) ≥ |ω·ξ| and p(Ψ, ξ) ≤ ‖z‖₁."""
    step.keys("rule", "atoms", "coefficients", "cell")
    space, point = proof.subspace(step), dual_point(proof, step)
    signal = Signal.read(proof.dictionary, step, proof.outliers)
    if linalg.rank(np.vstack([proof.dictionary.matrix[space.basis], signal.row])) > space.rank:
        step.reject("the signal does not lie in the subspace")

    def ratio(t: Tier, rows: Rows) -> Array:
        z = signal.normalised(t)
        return t.abs((space.correlations(t, point.at(t, rows), signal.atoms) * z).sum(-1)) / t.abs(z).sum(-1)

    return [Bound("bp_ratio", lower=Maximum(ratio, 1, 1), witness=signal)]


RULES: Rules = {"point": point, "bp-signal": bp_signal}
