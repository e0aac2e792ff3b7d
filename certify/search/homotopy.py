"""The Lasso's path, followed downwards in λ in approximate arithmetic (Osborne, Presnell and Turlach's homotopy).

Between two knots the coefficients on a cell of signed atoms are linear in λ. At a knot one atom enters or leaves. If
several are involved, the residual goes on along the shortest vector that keeps the KKT conditions.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.field import Number
from certify.exact.tiers import Array
from certify.kernel.cells import codes_of, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.partition.repeats import same_line
from certify.kernel.pursuit.target import Target
from certify.search.nearest import nearest
from certify.search.precision import Arithmetic, Stuck

MOST_KEPT = 2**22  # inner products
_NONE = np.zeros(0, np.intp)


class Gram:
    """Rows of the Gram matrix, kept from one signal to the next."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._rows: dict[tuple[Arithmetic, int], Array] = {}

    def signed_rows(self, p: Arithmetic, codes: Rows) -> Array:
        d, atoms = self.dictionary, (codes >> 1).tolist()
        if len(self._rows) * d.count > MOST_KEPT:
            self._rows.clear()
        if new := [j for j in atoms if (p, j) not in self._rows]:
            self._rows.update(
                zip(((p, j) for j in new), p.of(lambda t: d.gram(t, np.array(new), d.atoms)), strict=True)
            )
        return np.array([self._rows[p, j] for j in atoms]) * signs_of(codes)[:, None]


class Event(NamedTuple):
    """The next knot: its λ, a cell and a pivot that name it, and the signed atoms in use or only tight there."""

    level: Any
    cell: Rows
    pivot: Rows
    support: Rows
    idle: Rows


def onward(p: Arithmetic, d: Dictionary, support: Rows, idle: Rows) -> Rows:
    """The cell just below a knot."""
    found = nearest(p, d, support, 1, idle, 1)
    if found.blocked is not None:
        raise Stuck
    return found.active


class Homotopy:
    """The path of one target in one arithmetic, within which its methods must be called."""

    def __init__(self, p: Arithmetic, gram: Gram, target: Target) -> None:
        d = gram.dictionary
        self.p, self.gram, self.allowed = p, gram, np.isin(d.atoms, target.atoms)
        self.products = p.of(lambda t: target.products(t, d.atoms) * d.scales(t))

    def _lines(self, cell: Rows) -> tuple[Array, Array, Array, Array, Any]:
        """u, v, α and β, where the coefficients are u − λv and the correlations α + λβ; and the scale of α's error."""
        p, size = self.p, abs(self.products).max()
        if len(cell) == 0:
            return self.products[:0], self.products[:0], self.products, 0 * self.products, size
        rows = self.gram.signed_rows(p, cell)
        square = rows[:, cell >> 1] * signs_of(cell)
        right = np.array([self.products[cell >> 1] * signs_of(cell), p.array(np.ones(len(cell)))])
        inverse = p.inverse(square[None])[0]
        x = p.dot(right, inverse)
        x = x + p.dot(right - p.dot(x, square), inverse)  # a computed inverse leaves a large residual
        fitted = p.dot(x, rows)
        return x[0], x[1], self.products - fitted[0], fitted[1], size + abs(x[0] * square.diagonal()).sum()

    def after(self, cell: Rows) -> Event:
        """The knot at which a cell ends. An atom enters, or leaves, only if the cell would be wrong for it at λ = 0."""
        tick()
        p, (u, v, alpha, beta, size) = self.p, self._lines(cell)
        outside, noise = self.allowed.copy(), p.tolerance * size / 64
        outside[cell >> 1] = False
        entering = np.flatnonzero(outside & (abs(alpha) > noise))
        leaving = np.flatnonzero(u < -p.tolerance * abs(u).sum())
        sides = np.where(alpha[entering] < 0, -1, 1)
        levels = np.concatenate([abs(alpha[entering]) / (1 - sides * beta[entering]), u[leaving] / v[leaving]])
        if len(levels) == 0:
            return Event(0, cell, _NONE, cell, _NONE)
        pivot, level = np.r_[codes_of(entering, sides), cell[leaving]][[levels.argmax()]], levels.max()
        if not (levels > 0).all():
            raise Stuck
        x, correlations = u - level * v, alpha + level * beta
        used = (cell != pivot) & (x > p.tolerance * abs(x).sum())
        tied = np.flatnonzero(outside & (abs(correlations) > level * (1 - p.tolerance) - noise))
        idle = np.union1d(np.r_[cell[~used], codes_of(tied, correlations[tied])], pivot)
        return Event(level, cell[cell != pivot], pivot, cell[used], idle)

    def _without_copies(self, event: Event) -> Rows:
        """The idle atoms, less copies of other tight ones. Those are dropped for good: they tie at each knot."""
        sizes, idle = abs(self.products), event.pivot
        for code in event.idle[event.idle != event.pivot].tolist():
            kept, atom = np.r_[event.support, idle] >> 1, code >> 1
            alike = kept[abs(sizes[kept] - sizes[atom]) <= self.p.tolerance * sizes.max()]
            if any(same_line(self.gram.dictionary, atom, other) for other in alike.tolist()):
                self.allowed[atom] = False
            else:
                idle = np.append(idle, code)
        return idle

    def cell_at(self, level: Number) -> Rows:
        """The cell that holds a minimiser at this λ."""
        p, d, cell, last = self.p, self.gram.dictionary, _NONE, None
        wanted = p.of(lambda t: t.lift(np.array([level], object)))[0]
        while (event := self.after(cell)).level > wanted:
            if last is not None and not event.level < last:
                raise Stuck
            if len(event.idle) > 1 and len(idle := self._without_copies(event)) > 1:
                cell = onward(p, d, event.support, idle)
            else:
                cell = event.cell if len(event.cell) < len(cell) else np.r_[cell, event.pivot]
            last = event.level
        return cell
