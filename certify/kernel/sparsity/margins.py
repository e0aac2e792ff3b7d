"""Each condition as a formula on a batch of supports, negative exactly where it holds, and bounds on whole families.

A support is a row of atoms. With G the products of the atoms, Q is the inverse of G on the support, and column j of
X = QG holds the coefficients of Pφ_j. By Lemma 2 the dual point of the signs u has ‖ω‖² = uᵀQu and φ_j·ω = u·X_j.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import EXACT, Array, Tier
from certify.kernel.cells import sign_vectors
from certify.kernel.dictionary import Dictionary


class Fit(NamedTuple):
    """G, Q and X for each support, and whether each atom is an outlier. Finite only for independent supports."""

    g: Array
    q: Array
    x: Array
    outside: Rows

    @staticmethod
    def of(t: Tier, d: Dictionary, products: Callable[[Tier, Rows], Array], supports: Rows) -> Fit:
        """`products` gives rows of G."""
        atoms, at = np.unique(supports, return_inverse=True)
        rows, at = products(t, atoms), at.reshape(supports.shape)
        square, identity = rows[at[:, :, None], supports[:, None]], t.lift(np.eye(supports.shape[1], dtype=int))
        if t is EXACT:  # the atoms as written keep the elimination within K
            lengths = d.lengths(t)[supports]
            scale = lengths[:, :, None] * lengths[:, None]
            q = t.solve(square * scale, identity) * scale
        else:
            q = t.solve(square, identity)
        outside = np.ones((len(supports), d.count), np.intp)
        np.put_along_axis(outside, supports, 0, axis=1)
        g = rows[at]
        return Fit(g, q, t.dot(q, g), outside)

    def costs(self, t: Tier) -> Array:
        """‖X_j‖₁ for each outlier, and 0 for each inlier."""
        return t.abs(self.x).sum(-2) * self.outside

    def shadows(self) -> Array:
        """‖Pφ_j‖² for each outlier, and 0 for each inlier."""
        return (self.g * self.x).sum(-2) * self.outside

    def norms(self, t: Tier, u: Array) -> Array:
        """‖ω‖² for each row of signs."""
        return (t.dot(u, self.q) * u).sum(-1)

    def reach(self, t: Tier, u: Array) -> Array:
        """The largest |ψ·ω| for each row of signs."""
        return t.maximum(t.abs(t.dot(u, self.x)) * self.outside[:, None])


def _signs(t: Tier, fit: Fit) -> Array:
    return t.lift(sign_vectors(fit.q.shape[-1]))


def omp(t: Tier, fit: Fit) -> Array:
    """omp_ratio − 1."""
    return t.maximum(fit.costs(t)) - 1


def prc(t: Tier, fit: Fit) -> Array:
    """(subspace_coherence/r)² − 1."""
    return t.maximum(fit.shadows()) * t.maximum(fit.norms(t, _signs(t, fit))) - 1


def drc(t: Tier, fit: Fit) -> Array:
    """The largest (ψ·ω)²R² − ‖ω‖², which has the sign of dual_coherence − r."""
    u = _signs(t, fit)
    norms, reach = fit.norms(t, u), fit.reach(t, u)
    return t.maximum(reach * reach * t.maximum(norms)[:, None] - norms)


MARGINS = {"prc": prc, "drc": drc, "omp": omp}


def family_bound(t: Tier, fit: Fit, more: int, nearest: Array, diagonal: Array, by_prc: bool, limit: Array) -> Array:
    """Negative only if any `more` further atoms extend the support to an independent one that meets `omp`, or the PRC.

    For `omp` the ratio is compared with `limit`.
    Row j of `nearest` holds the largest |G_jk| with k ≠ j, descending. Lemma: once the support is projected out,
    the products of atom j with the others change by at most `cross`; Gershgorin's theorem then gives `floor`, a lower
    bound on the further atoms' Gram matrix, and the block inverse bounds X and Q for the extended support.
    """
    costs, shadows = fit.costs(t), fit.shadows()
    lever, shadow = t.maximum(costs)[:, None] + 1, t.maximum(shadows)[:, None]
    cross = t.sqrt(shadows * shadow)
    floor = -t.maximum((nearest[:, : more - 1].sum(-1) - diagonal)[None]) - shadow * more
    if by_prc:
        entry, box = nearest[:, 0] + cross, t.abs(fit.q).sum(-1).sum(-1)[:, None]
        worst = t.maximum(shadows * floor + entry * entry * more)[:, None]
        excess = worst * (box * floor + lever * lever * more) - floor * floor
    else:
        excess = t.maximum(costs * floor + (nearest[:, :more].sum(-1) + cross * more) * lever)[:, None] - floor * limit
    return t.maximum(t.join([excess, -floor], axis=-1))
