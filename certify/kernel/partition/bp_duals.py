"""The upper bound on `bp_ratio`. The argument is in proofs/soundness/rules.md."""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows
from certify.exact.real import Maximum, largest
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cells import read_cells, signs_of
from certify.kernel.node import Node
from certify.kernel.partition.residuals import residual_products
from certify.kernel.partition.split import LEADERS, Split
from certify.kernel.proof import Bound, Finding, Rules
from certify.kernel.subspace import LARGE, Subspace


class Complement:
    """Coordinates y for vectors v ⊥ S, along the residuals of some outliers: ψ_j·v = W_j·y."""

    def __init__(self, subspace: Subspace, outliers: Rows, chosen: Rows) -> None:
        def residuals(t: Tier) -> Array:
            own, others = (residual_products(t, subspace, atoms, chosen) for atoms in (chosen, outliers))
            return t.solve(own, others.mT).mT

        def least_squares(t: Tier) -> Array:
            w, x = self.residuals(t), subspace.coordinates(t)[outliers]
            return x - t.dot(w, t.solve(t.dot(w.mT, w), t.dot(w.mT, x)))

        large = len(chosen) ** 2 * len(outliers) > LARGE
        self.residuals = Constant(residuals, large)  # W
        self.least_squares = Constant(least_squares, large)  # gives ψ_j·(ω + v), for v with the least ‖Ψᵀ(ω + v)‖₂


def complement_of(proof: Split, chosen: Rows) -> Complement:
    """Search, this rule and the bounds over a tolerance all need the same one, and a large one takes seconds."""
    known: dict[bytes, Complement] = proof.complements
    return known.setdefault(chosen.tobytes(), Complement(proof.subspace(), proof.outliers, chosen))


def bp_duals(proof: Split, step: Node) -> list[Finding]:
    """Rule C14 `bp-duals`: for each dual point ω, a vector v ⊥ S.

    Lemma: if ξ = Ψz lies in S, then for some ω, p(Φ, ξ) = ω·ξ = (ω + v)·Ψz ≤ ‖Ψᵀ(ω + v)‖∞‖z‖₁, whatever v is.
    For a listed point, v gives its listed signed outliers equal products with ω + v. For the rest it is the
    least-squares choice. A symmetry of the partition takes the v of one dual point to a v as good for its image.
    """
    step.keys("rule", "complement", "points", "cells")
    d, space, outliers = proof.dictionary, proof.subspace(step), proof.outliers
    points = proof.fact(LEADERS) or proof.dual_points or step.reject("all the dual points must be known first")
    chosen = step["complement"].indices(d.count, outliers)
    if len(outliers) == 0 or d.rank(np.concatenate([space.basis, chosen])) < space.rank + len(chosen):
        step.reject("there must be outliers, and the complement must be independent of the basis")
    complement = complement_of(proof, chosen)
    listed = step["points"].indices(points.count)
    cells = read_cells(step["cells"], d.count, len(chosen) + 1, outliers, len(listed))
    unlisted_before = np.sort(listed) - np.arange(len(listed))  # there can be too many other points to list

    def by_default(t: Tier, rows: Rows) -> Array:
        rest = rows + np.searchsorted(unlisted_before, rows, side="right")
        return t.maximum(t.abs(t.dot(points.at(t, rest), complement.least_squares(t).mT)))

    def by_hint(t: Tier, rows: Rows) -> Array:
        w, c = complement.residuals(t), space.correlations(t, points.at(t, listed[rows]), outliers)
        at, sign = np.searchsorted(outliers, cells[rows] >> 1), signs_of(cells[rows, :, None])
        y = t.solve(t.join([w[at], t.lift(-sign)], axis=-1), -c[np.arange(len(rows))[:, None], at, None])
        return t.maximum(t.abs(c + t.dot(y[:, :-1, 0], w.mT)))

    width = space.rank + len(outliers)
    parts = ((by_default, points.count - len(listed), width), (by_hint, len(listed), width + len(chosen) ** 2))
    return [Bound("bp_ratio", upper=largest([Maximum(*part) for part in parts if part[1]]))]


RULES: Rules = {"bp-duals": bp_duals}
