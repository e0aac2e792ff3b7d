"""Lists of dual points, one of each ± pair, and the largest of each quantity over them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from certify.exact.decide import Rows, evaluate
from certify.exact.real import Maximum, Real
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.cells import Cells
from certify.kernel.subspace import Subspace


class Points:
    """`count` points of S. Each is the point of a cell, where φ·ω = 1 for the cell's signed atoms."""

    def __init__(self, subspace: Subspace, count: int) -> None:
        self.subspace, self.count = subspace, count

    def cells(self, rows: Rows) -> Cells:
        raise NotImplementedError

    def at(self, t: Tier, rows: Rows) -> Array:
        """The coordinates w of these points."""
        raise NotImplementedError

    def maximum(self, formula: Callable[[Tier, Array], Array], width: int = 0) -> Maximum:
        """The largest of formula(t, w), which looks at `width` atoms."""
        return Maximum(lambda t, rows: formula(t, self.at(t, rows)), self.count, 4 * self.subspace.rank + width)

    @cached_property
    def longest(self) -> Maximum:
        """Its `row` is a longest point."""
        return self.maximum(self.subspace.norms)

    @cached_property
    def radius(self) -> Real:
        """The largest ‖ω‖."""
        return self.longest

    def ratio(self, outliers: Rows) -> Maximum:
        """The largest |ψ·ω|."""
        return self.maximum(lambda t, w: self.subspace.reach(t, w, outliers), len(outliers))

    def coherence(self, outliers: Rows) -> Maximum:
        """The largest |ψ·ω|/‖ω‖."""
        space = self.subspace
        return self.maximum(lambda t, w: space.reach(t, w, outliers) / space.norms(t, w), len(outliers))


class CellPoints(Points):
    """The points of listed cells. Each is solved for at most once in each tier."""

    def __init__(self, subspace: Subspace, cells: Cells) -> None:
        super().__init__(subspace, len(cells))
        self._cells = cells
        self._known: dict[Tier, dict[int, Array]] = {}

    def cells(self, rows: Rows) -> Cells:
        return self._cells[rows]

    def _solve(self, t: Tier, rows: Rows) -> Array:
        return self.subspace.points(t, self._cells[rows])

    @cached_property
    def _floats(self) -> Array:
        return FLOATS.join(list(evaluate(FLOATS, self._solve, range(self.count), self.subspace.rank**2)))

    def at(self, t: Tier, rows: Rows) -> Array:
        if t is FLOATS:
            return self._floats[rows]
        known = self._known.setdefault(t, {})
        new = np.array([row for row in dict.fromkeys(rows.tolist()) if row not in known], np.intp)
        if len(new):
            known.update(zip(new.tolist(), t.join(list(evaluate(t, self._solve, new, 1))), strict=True))
        return np.array([known[row] for row in rows.tolist()], object)


class SomePoints(Points):
    """The chosen rows of another list."""

    def __init__(self, points: Points, rows: Rows) -> None:
        super().__init__(points.subspace, len(rows))
        self._points, self._rows = points, rows

    def cells(self, rows: Rows) -> Cells:
        return self._points.cells(self._rows[rows])

    def at(self, t: Tier, rows: Rows) -> Array:
        return self._points.at(t, self._rows[rows])
