"""Find a cover by pivoting from cell to cell, a whole frontier at a time, on one cell of each ± pair.

Each atom is shortened by a small arbitrary offset, the same for ±φ. That makes the polar simple, so each ridge has
one neighbour, and for a small enough offset the cells are still feasible for the true polar. The walk ends when no
pivot finds a new cell.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certify.exact.decide import Rows, in_parts
from certify.exact.tiers import Array
from certify.kernel.cells import Cells, both_signs, code_type
from certify.kernel.subspace import Subspace
from certify.runtime import progress
from certify.search.precision import DOUBLES, FINER, Arithmetic, Stuck, scatter
from certify.search.simplex import least_l1, renumber

MOST_CELLS = 12_000_000  # about 4 GB in the kernel
MOST_EDGES = 2**25  # doubles kept from one frontier to the next
HASTY_FROM = 7  # the rank from which a walk is long enough for a quicker first attempt
WIDE_OFFSET = 2.0**-17


class TooLarge(Exception):
    """The cover would not fit in memory."""


def canonical(cells: Cells) -> Cells:
    """The cells with their atoms ascending and the first positive."""
    cells = np.sort(cells, axis=1)
    return cells ^ (cells[:, :1] & 1)


class Polar:
    """The polar of the shortened atoms, in one precision."""

    def __init__(self, p: Arithmetic, space: Subspace, atoms: Rows, offset: Array) -> None:
        self.p = p
        self.bounds = 1 + p.array(scatter(len(atoms)).repeat(2)) * offset
        self.signed = p.of(space.signed)[both_signs(atoms)] / self.bounds[:, None]
        self.columns = np.ascontiguousarray(self.signed.T)

    def without(self, position: int) -> Polar:
        """The same polar without one atom's bound. The other atoms keep their offsets, so their cells stay."""
        rest = copy(self)
        rest.signed = self.signed.copy()
        rest.signed[2 * position : 2 * position + 2] *= 0
        rest.columns = np.ascontiguousarray(rest.signed.T)
        return rest

    def first_cell(self, start: Rows) -> Cells:
        return least_l1(self.p, self.signed[::2], self.p.array(scatter(1, len(start)) + 0.5), start).cells

    def edges(self, cells: Cells) -> Array:
        """For each atom of each cell, the direction that leaves its bound at unit rate and keeps the others."""
        return -self.p.inverse(self.signed[cells]).mT

    def exchanged(self, edges: Array, cells: Cells, leaving: Rows) -> Array:
        """The edges of these cells, from those of the cells that they came from; afresh where error has gathered."""
        each = np.arange(len(cells))
        rates = (edges @ self.signed[cells[each, leaving], :, None])[:, :, 0]
        turned = edges[each, leaving] / -rates[each, leaving, None]
        edges += np.einsum("ni,nj->nij", rates, turned)
        edges[each, leaving] = turned
        error = np.take_along_axis(np.einsum("nij->nj", edges) @ self.columns, cells, 1) + 1
        stale = np.flatnonzero(~(np.einsum("ni,ni->n", error, error) < 1e-25))
        edges[stale] = self.edges(cells[stale])
        return edges

    def _slack(self, cells: Cells, edges: Array) -> tuple[Array, Array]:
        """Each other atom's slack at each cell's point, and its reciprocal."""
        each = np.arange(len(cells))[:, None]
        slack = 1 + self.p.dot(np.einsum("nij->nj", edges), self.columns)
        slack[each, cells] = 1 + 0 * slack[0, 0]
        weights = 1 / slack
        weights[each, cells] = 0 * slack[0, 0]
        return slack, weights

    def pivot(self, cells: Cells, edges: Array) -> tuple[Rows, Array, Array]:
        """For each ridge, the atom that enters; the ratios that chose it; and each atom's slack at the cell's point.

        The first bound that an edge meets has the largest ratio of rate to slack.
        """
        slack, weights = self._slack(cells, edges)
        ratios = self.p.dot(edges, self.columns)
        ratios *= weights[:, None]
        return ratios.argmax(2), ratios, slack

    def descend(self, cells: Cells, edges: Array, up: Array) -> tuple[Rows, Array]:
        """The entering atoms and the slacks, for the edges along which |up·ω| falls. On the others the atom stays.

        That is half of the work, and still reaches every cell from the highest.
        """
        slack, weights = self._slack(cells, edges)
        flat = edges.reshape(-1, len(up))
        rates = (flat @ up).reshape(cells.shape)
        falling = np.flatnonzero(rates * rates.sum(1, keepdims=True) > -1e-9)  # the sum is −up·ω
        ratios = flat.take(falling, 0) @ self.columns
        ratios *= weights.take(falling // len(up), 0)
        entering = cells.astype(np.intp)
        entering.put(falling, ratios.argmax(1))
        return entering, slack


class Frontier(NamedTuple):
    """New cells. Each came from row `parents` of the last frontier, whose edges may be kept, by atom `leaving`."""

    cells: Cells
    parents: Rows
    leaving: Rows
    last_edges: Array | None
    up: Array | None = None  # if given, only the edges that descend in this direction are followed


class Walk:
    """One attempt. With `finer`, doubtful pivots are settled in that precision; without, the offset is wide."""

    def __init__(
        self, space: Subspace, atoms: Rows, finer: Arithmetic | None, patient: bool, doubles: bool = True
    ) -> None:
        self.space, self.atoms, self.finer, self.patient = space, atoms, finer, patient
        self.hasty = False  # whether to trust each pivot, since a wrong one shows in the cell that it leads to
        self._left_out: tuple[Walk, int] | None = None
        self.quick = None
        with suppress(Stuck):
            self.quick = Polar(DOUBLES, space, atoms, 0.0 if finer else WIDE_OFFSET) if doubles else None
        if self.quick is None and not patient:
            raise Stuck
        marks = (scatter(len(atoms)) * 2.0**53).astype(np.int64) * 1021
        self.marks = np.column_stack([marks, -marks]).ravel()  # |Σ marks| names a ± pair of cells

    @cached_property
    def careful(self) -> Polar:
        if self.finer is None:
            raise Stuck
        if self._left_out:
            whole, position = self._left_out
            return self.finer.run(lambda _: whole.careful.without(position))
        return self.finer.run(lambda p: Polar(p, self.space, self.atoms, p.offset))

    def without(self, position: int) -> Walk:
        """The same attempt on the polar that lacks one of the atoms."""
        rest = copy(self)
        vars(rest).pop("careful", None)
        rest._left_out, rest.quick = (self, position), self.quick and self.quick.without(position)
        return rest

    def keys(self, cells: Cells) -> Rows:
        """One number for each ± pair of cells. Here cells are in positions within the atoms."""
        return np.abs(self.marks[cells].sum(1))  # type: ignore[no-any-return]

    def first_cell(self, basis: Rows) -> Cells:
        polar = self.careful if self.patient or self.quick is None else self.quick
        return polar.p.run(lambda _: polar.first_cell(np.searchsorted(self.atoms, basis)))

    def neighbours(self, cells: Cells, seen: int) -> Cells:
        """The cell across each ridge. The more cells are `seen`, the more doubtful pivots are borne."""
        none, s = self.atoms[:0], cells.shape[1]
        entering = self._pivots(Frontier(cells, none, none, None), seen, None)
        return np.where(np.eye(s, dtype=bool), entering[:, :, None], cells[:, None]).reshape(-1, s)

    def _quick_pivots(self, frontier: Frontier, rows: Rows, kept: Array | None) -> tuple[Rows, Array]:
        """The entering atoms by doubles, and which cells are in doubt. The edges go into `kept`."""
        cells = frontier.cells[rows]
        if self.quick is None:
            return np.zeros(cells.shape, np.intp), np.ones(len(cells), bool)
        with np.errstate(all="ignore"):
            if frontier.last_edges is None:
                edges = self.quick.edges(cells)
            else:
                before = frontier.last_edges.take(frontier.parents[rows], axis=0)
                edges = self.quick.exchanged(before, cells, frontier.leaving[rows])
            if kept is not None:
                kept[rows[0] : rows[-1] + 1] = edges
            if frontier.up is not None:
                entering, slack = self.quick.descend(cells, edges, frontier.up)
                return entering, ~(slack.min(1) > 1e-11)
            entering, ratios, slack = self.quick.pivot(cells, edges)
            least = slack.min(1)
            if self.finer is None or self.hasty:
                return entering, ~(least > (1e-11 if self.hasty else 0))
            ratios = ratios.reshape(-1, ratios.shape[2])
            chosen = np.arange(len(ratios)), entering.ravel()
            best = ratios[chosen]
            ratios[chosen] = 0
            lead = (1 - ratios[chosen[0], ratios.argmax(1)] / best).reshape(cells.shape).min(1)
            steep = best.reshape(cells.shape).max(1)  # grows with the cell's condition number
            return entering, ~((least > 1e-11) & (lead > 1e-10) & (least * lead > 1e-15) & (steep * least < 1e7))

    def _careful_pivots(self, cells: Cells) -> Rows:
        entering, _, slack = self.careful.p.run(lambda _: self.careful.pivot(cells, self.careful.edges(cells)))
        if not (slack > 0).all():
            raise Stuck
        return entering

    def _pivots(self, frontier: Frontier, seen: int, kept: Array | None) -> Rows:
        cells = frontier.cells
        size = 2 * len(self.atoms) * cells.shape[1]
        step = 1 + 2**19 // size
        parts = in_parts(lambda rows: self._quick_pivots(frontier, rows, kept), range(len(cells)), step, threads=True)
        entering, doubts = map(np.concatenate, zip(*parts, strict=True))
        doubtful = np.flatnonzero(doubts)
        if len(doubtful) > seen // 100 and not self.patient:
            raise Stuck
        if len(doubtful):
            settled = in_parts(lambda rows: self._careful_pivots(cells[rows]), doubtful, 1 + 2**15 // size)
            entering[doubtful] = np.concatenate(list(settled))
        return entering

    def cover(self, basis: Rows | None = None) -> Cells:
        """`basis` is one among the atoms, if they lack that of the subspace."""
        start = self.space.basis if basis is None else basis
        cells = self.first_cell(start).astype(code_type(len(self.atoms)))
        s = len(start)
        up = (scatter(s) + 0.5) @ self.quick.signed[cells[0]] if self.hasty and self.quick else None
        frontier = Frontier(cells, start[:0], start[:0], None, up)
        layers, seen = [], self.keys(cells)
        while len(cells):
            layers.append(cells)
            progress.report(f"the walk has found {len(seen):,} cells")
            if len(seen) > MOST_CELLS:
                raise TooLarge
            edges = np.empty((len(cells), s, s)) if len(cells) * s * s < MOST_EDGES else None
            entering = self._pivots(frontier, len(seen), edges).ravel()
            marks = self.marks[cells]
            moved = np.flatnonzero(entering != cells.ravel())
            keys = np.abs((marks.sum(1, keepdims=True) - marks).take(moved) + self.marks[entering[moved]])
            order = np.argsort(keys)
            keys = keys[order]
            first = np.flatnonzero(np.diff(keys, prepend=-1))
            keys, ridges = keys[first], moved[np.minimum.reduceat(order, first)]
            new = seen[np.minimum(np.searchsorted(seen, keys), len(seen) - 1)] != keys
            seen, ridges = np.sort(np.concatenate([seen, keys[new]]), kind="stable"), np.sort(ridges[new])
            parents, leaving = np.divmod(ridges, s)
            cells = cells[parents]
            cells[np.arange(len(cells)), leaving] = entering[ridges]
            frontier = Frontier(cells, parents, leaving, edges, up)
        codes = renumber(np.arange(2 * len(self.atoms)), self.atoms).astype(code_type(self.space.dictionary.count))
        return canonical(codes[np.concatenate(layers)])


def attempts(space: Subspace, atoms: Rows) -> Iterator[Walk]:
    """Walks on the polar of `atoms`, which are ascending and include the basis; each surer than the last.

    The first ones suit atoms in general position, the next exact ties, and the rest near ties. Doubles can be sure
    of a wrong pivot in a nearly flat cell, so each precision is also tried without them.
    """
    if space.rank >= HASTY_FROM and len(atoms) > 2 * space.rank:
        with suppress(Stuck):
            first = Walk(space, atoms, FINER[0], patient=False)
            first.hasty = True
            yield first
    for finer in (FINER[0], None):
        with suppress(Stuck):
            yield Walk(space, atoms, finer, patient=False)
    for finer in FINER:
        for doubles in (True, False):
            yield Walk(space, atoms, finer, patient=True, doubles=doubles)


def covers(space: Subspace, atoms: Rows) -> Iterator[Cells]:
    """The cover that each attempt proposes."""
    for walk in attempts(space, atoms):
        with suppress(Stuck):
            yield walk.cover()
