"""Basis pursuit in the members. It depends on how well some outliers span the space beyond S."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from flint import arb

from certify.exact.decide import Rows
from certify.exact.real import ROUGH, Maximum
from certify.exact.tiers import Array, Tier
from certify.kernel.node import Node
from certify.kernel.partition.bp_duals import complement_of
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.residuals import residual_products
from certify.kernel.proof import Bound, Fact, Finding
from certify.kernel.tolerance.members import UNKNOWN, positive
from certify.kernel.tolerance.proof import between, ends
from certify.kernel.tolerance.tilt import Tilt

if TYPE_CHECKING:
    from certify.kernel.tolerance.partition import TolerantPartition


class Beyond:
    """Outliers whose parts orthogonal to S are independent, and span a space V.

    `m` is the root of the sum of the sizes of the entries in the inverse of those parts' Gram matrix. So a vector of V
    is no longer than m times its largest product with them, and is a combination of them of ℓ1 norm at most m times
    its length.
    """

    def __init__(self, centre: Partition, step: Node) -> None:
        d, space, outliers = centre.dictionary, centre.subspace(step), centre.outliers
        chosen = step["atoms"].indices(d.count, outliers)
        self.rank = space.rank + len(chosen)
        if len(outliers) == 0 or d.rank(np.concatenate([space.basis, chosen])) < self.rank:
            step.reject("there must be outliers, and those chosen must be independent of the basis")
        self.whole = self.rank == d.rank(np.concatenate([space.basis, outliers]))  # V holds every outlier's part

        def inverse_sum(t: Tier, _: Rows) -> Array:
            inverse = t.solve(residual_products(t, space, chosen, chosen), t.lift(np.eye(len(chosen), dtype=int)))
            return t.abs(inverse).sum(-1)[None].sum(-1)

        self.m = Maximum(inverse_sum, 1, len(chosen) ** 2).sqrt().at(ROUGH).upper() if len(chosen) else arb(0)
        self.by_squares = UNKNOWN
        if not (self.whole and any(each["rule"] == "bp-shifts" for each in centre.evidence)):  # as good, and quicker
            # At a dual point every |w_b| ≤ 1, so this bounds ‖Ψᵀ(ω + v)‖∞ when v in V is chosen by least squares.
            table = complement_of(centre, chosen).least_squares
            by_squares = Maximum(lambda t, rows: t.abs(table(t)[rows]).sum(-1), len(outliers), space.rank)
            self.by_squares = by_squares.at(ROUGH).upper()


BEYOND = Fact[Beyond]()


def complement(proof: TolerantPartition, step: Node) -> list[Finding]:
    """Rule T1 `complement`: the outliers to which Lemmas E6 and E7 are applied."""
    step.keys("rule", "atoms")
    return [BEYOND.proved(Beyond(proof.centre, step))]


def _at_most(beta: arb, rho: arb, m: arb, tilt: Tilt) -> Bound:
    """Lemma E6: suppose that each dual point ω of the centre has a v in V with ‖Ψᵀ(ω + v)‖∞ ≤ β. Then ‖v‖ ≤ (β + ρ)m.

    A member's dual point projects into 1 + ε/r′ times the centre's polar, so a mixture of those v nearly serves it.
    """
    growth = 1 + tilt.error / tilt.least_r
    return between("bp_ratio", upper=growth * beta + tilt.shift * (1 / tilt.least_r + growth * (beta + rho) * m))


def _at_least(beta: arb, m: arb, tilt: Tilt) -> Bound:
    """Lemma E7: suppose that S and V span the whole space, and that Ψz in S attains the centre's ratio, with ‖z‖₁ = 1.

    A change to z of ℓ1 norm at most `mend` puts the member's Ψ′z into S′, and the centre's dual point nearly serves it.
    """
    mend = tilt.shift * m / positive(1 - tilt.shift * m)
    moved = tilt.outlier_error + tilt.outlier_size * mend
    return between("bp_ratio", lower=(beta - moved / tilt.r) / (1 + tilt.error / tilt.r) / (1 + mend))


def bp_bounds(centre: Partition, beyond: Beyond, tilt: Tilt) -> list[Bound]:
    lower, upper = ends(centre.value("bp_ratio"), tilt.members)
    rho = ends(centre.value("omp_ratio"), tilt.members)[1]
    bounds = [_at_most(beyond.by_squares, rho, beyond.m, tilt)]
    if beyond.whole:
        bounds.append(_at_most(upper, rho, beyond.m, tilt))
    if beyond.rank == tilt.members.dimension:
        bounds.append(_at_least(lower, beyond.m, tilt))
    return bounds
