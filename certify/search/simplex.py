"""The simplex method for min ‖x‖₁ subject to Σ x_j·atom_j = signal, on a whole batch at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import Array
from certify.kernel.cells import Cells
from certify.search.precision import Arithmetic, Stuck, scatter


class Optima(NamedTuple):
    """For each problem: the optimal cell, as codes 2j or 2j + 1 of rows j of the atoms; its point; the optimum."""

    cells: Cells
    points: Array
    costs: Array


def least_l1(p: Arithmetic, atoms: Array, signals: Array, start: Cells, last_column: Array | None = None) -> Optima:
    """Solve one problem for each row of `signals`, starting from the bases `start` (one for all, or one each).

    `atoms` has one atom a row and full column rank. `last_column` gives each problem one more coordinate of its own.

    Any basis is feasible once its atoms take the signs of their coefficients, and it is optimal when its point is
    feasible. Each signal is nudged, so no coefficient is zero, the cost falls at each step and the method ends.
    """
    count, s = signals.shape
    bases = np.broadcast_to(start, (count, s)).copy()
    nudged = signals + abs(signals).max(1)[:, None] * p.array(scatter(s) + 0.5) * p.offset
    nudged[(abs(signals).max(1) > 0) == 0] = p.array(scatter(s) + 0.5)
    cells, points = np.zeros((count, s), np.intp), p.array(np.zeros((count, s)))

    def rows_of(problems: Rows, chosen: Cells) -> Array:
        if last_column is None:
            return atoms[chosen]
        return np.concatenate([atoms[chosen], last_column[problems[:, None], chosen, None]], axis=-1)

    live = np.arange(count)
    for step in range(200 + 20 * (s + len(atoms))):
        tick()
        if step % max(16, s // 2) == 0:  # updates gather error
            inverse = p.inverse(rows_of(live, bases[live]))
        x = (nudged[live, None] @ inverse)[:, 0]
        negative = x < 0
        point = (inverse @ (1 - 2 * negative)[:, :, None])[:, :, 0]
        products = p.dot(point[:, : atoms.shape[1]], atoms.T)
        if last_column is not None:
            products = products + point[:, -1:] * last_column[live]
        each = np.arange(len(live))
        products[each[:, None], bases[live]] *= 0
        entering = abs(products).argmax(1)
        worst = products[each, entering]
        cells[live], points[live] = 2 * bases[live] + negative, point
        going = abs(worst) > 1 + p.tolerance * abs(point).sum(1)
        if not going.any():
            if p.doubles and not np.isfinite(points).all():
                raise Stuck
            return Optima(cells, points, (points * signals).sum(1))
        live, inverse, x, entering, worst = (a[going] for a in (live, inverse, x, entering, worst))
        each = np.arange(len(live))
        column = (rows_of(live, entering[:, None]) @ inverse)[:, 0]
        usable = abs(column) > p.tolerance * abs(column).max(1)[:, None]
        leaving = np.where(usable, column * np.where(worst > 0, 1, -1)[:, None] / x, 0 * column).argmax(1)
        pivot = inverse[each, :, leaving] / column[each, leaving, None]
        inverse = inverse - pivot[:, :, None] * column[:, None]
        inverse[each, :, leaving] = pivot
        bases[live, leaving] = entering
    raise Stuck


def renumber(cells: Cells, atoms: Rows) -> Cells:
    """Cells of positions within `atoms`, as cells of the atoms themselves."""
    return np.asarray(2 * atoms[cells >> 1] + (cells & 1))
