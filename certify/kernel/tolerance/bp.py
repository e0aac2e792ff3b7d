"""The ℓ1 minimisers of one signal in the members, from the centre's."""

from __future__ import annotations

import numpy as np

from certify.exact.balls import Balls
from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS, Constant
from certify.kernel.pursuit.bp import Minimisers
from certify.kernel.tolerance.signal import Projection, Signals, above_zero

LARGE = 10**4  # products; more than this are tried in tier 1 before Arb


class NearbyMinimiser:
    """What carries over from the centre's only minimiser, whose support is not empty. It must be used in tier 1.

    Lemma E13: suppose that the support spans each member's signal, with the same signs. A small change then gives the
    centre's dual vector η those signs as its products with the member's atoms, and `products` bounds the others. If
    they stay below 1, the member has one minimiser too, on the same support. That is `firm`.
    """

    def __init__(self, signals: Signals, centre: Minimisers) -> None:
        members, support, eta = signals.members, centre.atoms, centre.dual
        self.signals, self.support, self.fit = signals, support, Projection(signals, support)
        self.unused, fit = np.setdiff1d(signals.atoms, support), self.fit
        large = len(support) * members.centre.count > LARGE
        length = Constant(eta.square, large)(FLOATS).sqrt()
        before = abs(Constant(lambda t: eta.correlations(t, members.centre.atoms), large)(FLOATS))
        change = fit.m * fit.error * length / fit.room
        self.products = before + members.float_errors * length + members.float_size * change
        spans = fit.independent and signals.lie_in(support)
        self.keeps_signs = spans and above_zero(fit.least_sizes())
        self.firm = self.keeps_signs and above_zero(1 - self.products[self.unused])
        # Weak duality bounds the least norm from below, and the representation on the support from above.
        norm, worst = abs(fit.x)[None].sum(-1), members.float_errors[signals.atoms][None].maximum()
        self.least: Balls = (norm - length * signals.error) / (1 + worst * length)
        self.most: Balls | None = norm + fit.m * fit.miss / fit.room if spans else None

    def keeps_to(self, inliers: Rows) -> bool:
        """Whether no minimiser of any member uses another atom, even if the support is not firm.

        Lemma E14: suppose that the support holds inliers that span all of them, and that no `product` of an inlier
        exceeds 1 + v. An optimal dual vector for the inliers alone then falls short on the support by at most v‖x‖₁ in
        all, weighted by |x_k|. So it lies near the changed η, and may still have products below 1 with the others.
        """
        signals, fit = self.signals, self.fit
        spans_inliers = np.isin(self.support, inliers).all() and signals.spanned(self.support)[inliers].all()
        if not (self.keeps_signs and spans_inliers and self.most):
            return False
        excess = FLOATS.join([self.products[np.intersect1d(self.unused, inliers)] - 1, Balls.of([0])])[None].maximum()
        change = excess * self.most * (fit.reaches() / fit.least_sizes())[None].maximum()
        return above_zero(1 - self.products[np.setdiff1d(self.unused, inliers)] - signals.members.float_size * change)
