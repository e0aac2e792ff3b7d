"""Basis pursuit on every support: the null space property, by a dual vector for each support and sign pattern.

A pattern is a row of signed atoms; u is its vector of signs, with zeros off the support. The property holds at size M
exactly when u·z < ‖z‖₁/2 for every pattern of that size and every null vector z ≠ 0. With X the atoms' coordinates on
a basis, u·z = (u − Xw)·z ≤ ‖u − Xw‖∞‖z‖₁ for every w.
"""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import Cells, signs_of
from certify.kernel.subspace import Subspace


def spread_out(patterns: Cells, count: int) -> Rows:
    """The vector u of each pattern."""
    u = np.zeros((len(patterns), count), np.intp)
    np.put_along_axis(u, patterns >> 1, signs_of(patterns), axis=1)
    return u


def multipliers(t: Tier, space: Subspace, patterns: Cells, cells: Cells) -> Array:
    """For each pattern, the w that gives u − Xw equal products with the signed atoms of the pattern's cell."""
    u = spread_out(patterns, space.dictionary.count)
    equations = t.join([space.signed(t)[cells], t.lift(np.ones((*cells.shape, 1), int))], axis=-1)
    w = t.solve(equations, t.lift((np.take_along_axis(u, cells >> 1, axis=1) * signs_of(cells))[:, :, None]))
    return w[:, :-1, 0]


def residuals(t: Tier, space: Subspace, patterns: Cells, cells: Cells) -> Array:
    """u − Xw for each pattern."""
    d, w = space.dictionary, multipliers(t, space, patterns, cells)
    return t.lift(spread_out(patterns, d.count)) - space.correlations(t, w, d.atoms)
