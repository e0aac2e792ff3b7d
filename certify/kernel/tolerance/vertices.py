"""The dual points of the members, from those of the centre. They can appear and vanish, so the cells are examined."""

from __future__ import annotations

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from certify.exact.balls import Balls, Doubles
from certify.exact.decide import Rows, evaluate
from certify.exact.errors import OutOfTime
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.cells import Cells, both_signs
from certify.kernel.subspace import Subspace
from certify.kernel.tolerance.members import doubles
from certify.kernel.tolerance.tilt import Tilt

MOST_NEIGHBOURS = 2**16  # further cells that are examined for one list of dual points
NONE = -1  # in place of the atom that is left out


class Survey(NamedTuple):
    """For each cell: bounds on the largest |ψ′·ω′|/‖ω′‖ at its point in any member, and whether it is `firm`.

    A firm cell's point is a dual point of every member, and no other inlier is tight at it. `near` marks the signed
    inliers whose slack at the centre's point is small enough for Lemma E5.
    """

    lower: Doubles
    upper: Doubles
    firm: NDArray[np.bool_]
    near: NDArray[np.bool_]


def outward(x: Balls, side: int) -> Doubles:
    """The end of each ball on this side, which is infinite where nothing is known."""
    end = np.nextafter(x.mid + side * x.rad, side * np.inf)
    return np.where(np.isfinite(end), end, side * np.inf)


class Vertices:
    """The cells of one subspace against some outliers, of which there may be none."""

    def __init__(self, space: Subspace, outliers: Rows, tilt: Tilt) -> None:
        self.space, self.outliers, self.codes = space, outliers, both_signs(space.inliers)
        self.error, self.size, self.sine = doubles(tilt.error), doubles(tilt.size), doubles(tilt.sine)
        self.outlier_error, self.outlier_size = doubles(tilt.outlier_error), doubles(tilt.outlier_size)
        self.small_slack = doubles(2 * space.rank * tilt.error / tilt.least_r)

    def _examine(self, t: Tier, cells: Cells, left_out: Rows) -> Survey:
        """Lemma E4: let m bound the points with products of at most 1 with the cell's atoms, and κ = εm + sine.

        A member's point ω′ of the cell lies within κ‖ω′‖ of the centre's. So its direction differs by at most κ + κ³,
        and its product with an inlier by at most (1 + Lm)ε‖ω′‖. If κ < 1, the cell is independent in every member.
        """
        space, signed = self.space, self.space.signed(t)
        edges = t.solve(signed[cells], t.lift(np.eye(space.rank, dtype=int))).mT
        point, m = edges.sum(-2), space.norms(t, edges).sum(-1)
        length, kappa = space.norms(t, point), self.error * m + self.sine
        drift = (self.size * m + 1) * self.error * length / (1 - kappa)
        slack, counted = 1 - t.dot(point, signed[self.codes].mT), self.codes >> 1 != left_out[:, None]
        doubtful = (t.signs(slack - drift[:, None]) != 1) & counted
        firm = (t.signs(1 - kappa) == 1) & (doubtful.sum(1) == space.rank)
        near = (t.signs(slack - self.small_slack) != 1) & counted
        nearness = space.reach(t, point, self.outliers) / length if len(self.outliers) else length * 0
        turn = self.outlier_size * (kappa + kappa * kappa * kappa) + self.outlier_error
        return Survey(outward(nearness - turn, -1), outward(nearness + turn, 1), firm, near)

    def examine(self, cells: Cells, left_out: Rows) -> Survey:
        """Cells, of which there is at least one. Each has its own inlier that is left out of the polar, or NONE."""
        size = self.space.rank**2 + len(self.codes) + len(self.outliers)
        parts = evaluate(FLOATS, lambda t, k: self._examine(t, cells[k], left_out[k]), range(len(cells)), size)
        try:
            return Survey(*map(np.concatenate, zip(*parts, strict=True)))
        except OutOfTime:
            nowhere = np.zeros((len(cells), len(self.codes)), bool)
            return Survey(np.zeros(len(cells)), np.full(len(cells), np.inf), nowhere[:, 0], nowhere)

    def survey(self, cells: Cells, left_out: Rows) -> Survey:
        """For the cells of dual points of the centre. `upper` then also covers each member's dual points near each,
        and `lower` is 0 unless the cell is firm.

        Lemma E5: the cell of any dual point of a member has slacks that sum to at most 2sε/r′ at some dual point of
        the centre. So it is a subset of the atoms that are `near` there.
        """
        found, rank = self.examine(cells, left_out), self.space.rank
        upper, owners, others = found.upper.copy(), list[int](), list[tuple[int, ...]]()
        for row in np.flatnonzero(found.near.sum(1) > rank):
            codes = self.codes[found.near[row]].tolist()
            if len(others) + (count := math.comb(len(codes), rank)) > MOST_NEIGHBOURS:
                upper[row] = np.inf
            else:
                owners += [int(row)] * count
                others += combinations(codes, rank)
        if others:
            np.maximum.at(upper, owners, self.examine(np.array(others), left_out[owners]).upper)
        return found._replace(lower=np.where(found.firm, found.lower, 0), upper=upper)


def extremes(lower: Doubles, upper: Doubles) -> tuple[arb, arb]:
    """Bounds on the largest of some numbers, from bounds on each."""
    return arb(float(lower.max(initial=0))), arb(float(upper.max(initial=0)))
