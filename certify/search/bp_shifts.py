"""The verdict on BP where the linear programs are large. It needs only some v ⊥ S with ‖Ψᵀ(ω + v)‖∞ < 1 at each ω.

Least squares gives one for most dual points, and a descent on all of the rest at once for nearly all others. Only the
points that resist get the simplex method, from the outliers that the descent has singled out.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows, in_parts
from certify.kernel.cells import Cells
from certify.kernel.large.arrays import Binary
from certify.kernel.node import JSON
from certify.kernel.partition.points import Points
from certify.kernel.partition.residuals import residual_products
from certify.kernel.partition.split import Split
from certify.runtime import progress
from certify.search.precision import DOUBLES, Stuck
from certify.search.simplex import least_l1

GOAL = 0.998  # leaves room for single precision, and for rounding the bound up
STEPS = 60
MOST_SHIFTS = 2**21  # numbers in the certificate


def _descend(frame: Doubles, products: Doubles) -> Doubles:
    """For each row e of `products`, a u that brings every entry of e + frame·u below the goal, or near to that.

    It is gradient descent with momentum on the squared excess over a level, which rises towards the goal.
    """
    frame, e = frame.astype(np.float32), products.astype(np.float32)
    found = np.zeros((len(e), frame.shape[1]), np.float32)
    live, speed = np.arange(len(e)), found.copy()
    for step in range(STEPS):
        tick()
        if not (going := np.maximum(e.max(1), -e.min(1)) > GOAL).all():
            live, e, speed = live[going], e[going], speed[going]
        if len(live) == 0:
            break
        level = GOAL * (1 - 0.15 * 0.92**step)
        excess = e - np.clip(e, -level, level)
        # The largest curvature, were the rows that are in excess drawn at random from the frame.
        curvature = (np.sqrt(np.count_nonzero(excess, axis=1)) + math.sqrt(frame.shape[1])) ** 2 / len(frame)
        speed = 0.7 * speed - (excess @ frame) * (1.5 / np.minimum(curvature, 1)).astype(np.float32)[:, None]
        found[live] += speed
        e += speed @ frame.T
    return found.astype(float)


class Shifts:
    """The vectors v lie along the residuals of the `chosen` outliers. `frame` is orthonormal, and spans their Ψᵀv."""

    def __init__(self, proof: Split, chosen: Rows) -> None:
        self.proof, self.chosen, space = proof, chosen, proof.subspace()
        self.frame, self._triangle = np.linalg.qr(
            DOUBLES.of(lambda t: residual_products(t, space, proof.outliers, chosen))
        )
        shadows = DOUBLES.of(space.coordinates)[proof.outliers]
        self._linear = -shadows.T @ self.frame
        self.table = shadows.T + self._linear @ self.frame.T  # gives Ψᵀ(ω + v) for the v of least squares

    def _written(self, u: Doubles) -> JSON:
        return Binary(np.linalg.solve(self._triangle, u.T).T).to_json()  # type: ignore[no-any-return]

    def _offer(self, largest: float, more: JSON) -> None:
        step = {"complement": self.chosen.tolist(), "linear": self._written(self._linear), **more}
        bound = f"{largest * 1.0006:.4g}" if abs(largest - 1) > 2e-3 else f"{largest + 5e-7:.7f}"
        self.proof.accept({"rule": "bp-shifts", **step, "bound": bound})

    def offer_linear(self) -> None:
        self._offer(abs(self.table).sum(0).max(), {})

    def _optimum(self, e: Doubles, u: Doubles) -> tuple[Cells, Doubles]:
        """The optimal cell of one program and its shift, from a shift u that is nearly optimal."""
        size = self.frame.shape[1] + 1
        sizes = abs(e + self.frame @ u)
        start = np.argsort(-sizes)[:size]
        for pool in (np.argsort(-sizes)[: 4 * size], np.arange(len(e))):  # a few of the outliers do most of the work
            pool = np.sort(pool)
            atoms = np.column_stack([self.frame[pool], e[pool] / np.linalg.norm(e)])
            found = least_l1(DOUBLES, atoms, np.eye(size)[-1:], np.searchsorted(pool, start))
            start = pool[found.cells[0] >> 1]
        return 2 * start, found.points[0, :-1] / found.points[0, -1] * np.linalg.norm(e)

    def decide(self, points: Points, offer_signal: Callable[[Cells, Cells], None]) -> None:
        """Offer a bound below 1, or a signal on which BP fails. Raise Stuck at a ratio near 1."""

        def at(rows: Rows) -> Doubles:
            return np.asarray(DOUBLES.of(lambda t: points.at(t, rows)) @ self.table)

        most = 1 + 2**19 // len(self.frame)
        sizes = np.concatenate(list(in_parts(lambda rows: abs(at(rows)).max(1), range(points.count), most)))
        listed = np.argsort(-sizes, kind="stable")[: max(int((sizes > GOAL).sum()), 1)]
        shifts: list[Doubles] = []
        while len(rows := listed[len(shifts) :][: min(16 + 4 * len(shifts), most)]):
            progress.report(f"basis pursuit at dual point {len(shifts):,} of {len(listed):,}")
            e = at(rows)
            u = _descend(self.frame, e)
            sizes[rows] = abs(e + u @ self.frame.T).max(1)
            for k in np.argsort(-sizes[rows])[: int((sizes[rows] > (1 + GOAL) / 2).sum())]:
                cell, u[k] = self._optimum(e[k], u[k])
                sizes[rows[k]] = abs(e[k] + self.frame @ u[k]).max()
                if sizes[rows[k]] > 1 + 1e-9:
                    return offer_signal(cell, points.cells(rows[[k]]))
            shifts += list(u)
            if len(shifts) * len(self.chosen) > MOST_SHIFTS:
                raise Stuck
        largest = float(sizes.max())
        if not largest < 1 - 1e-6:
            raise Stuck
        self._offer(largest, {"points": listed.tolist(), "shifts": self._written(np.array(shifts))})
