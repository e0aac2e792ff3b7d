"""Cut one facet into cells, as far as its symmetries require, and find the dual points next to it. All in doubles.

The cells are those of a pulling triangulation: each tight atom moves outwards by infinitely less than the last.
In the order of a linear function, that cuts a cube into simplices each of which is a whole cone of its symmetries.
"""

from __future__ import annotations

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows, in_parts
from certify.exact.tiers import Array
from certify.kernel.partition.facets import ridges_within
from certify.kernel.partition.feasible import as_keys
from certify.search.precision import DOUBLES, Stuck, scatter

ZERO = 1e-9  # the products of a symmetric dictionary are either equal or far apart
MOST_CELLS = 2**21  # of one facet


def tight_at(signed: Doubles, points: Doubles) -> Array:
    """Marks on the signed atoms that are tight at each point."""
    return points @ signed.T > 1 - ZERO


def first_of_each(marks: Array) -> Rows:
    """The rows at which each distinct set occurs first."""
    return np.sort(np.unique(as_keys(marks), return_index=True)[1])


class Facet:
    """The tight atoms of one dual point, in the order in which they are pulled. A cell ascends in that order."""

    def __init__(self, signed: Doubles, tight: Array) -> None:
        self.signed, s = signed, signed.shape[1]
        codes = np.flatnonzero(tight)
        self.codes: Rows = codes[np.argsort(signed[codes] @ (scatter(s) - 0.5))]
        self.atoms = signed[self.codes]
        if len(codes) < s:
            raise Stuck
        self.first = np.arange(s) if len(codes) == s else self._first_cell()

    def _independent(self) -> Rows:
        """The first atoms that make a cell."""
        rest, cell = self.atoms, []
        for _ in range(rest.shape[1]):
            lengths = np.einsum("ij,ij->i", rest, rest)
            cell.append(pick := int(np.argmax(lengths > 1e-10)))
            rest = rest - np.outer(rest @ rest[pick] / lengths[pick], rest[pick])
        return np.array(cell)

    def _first_cell(self) -> Rows:
        """The simplex method, for the cell that holds a point of an arbitrary one.

        An atom undercuts a cell unless the first of the cell's atoms on which it has a coefficient comes before it,
        and that coefficient is positive. The atom that undercuts it most, at the earliest term, enters.
        """
        cell, each = self._independent(), np.arange(len(self.atoms))
        inside = (scatter(len(cell)) + 0.5) @ self.atoms[cell]
        for _ in range(50 * len(self.atoms)):
            tick()
            inverse = DOUBLES.inverse(self.atoms[cell])
            coefficients = self.atoms @ inverse
            leading = (np.abs(coefficients) > ZERO).argmax(1)
            term = np.minimum(each, cell[leading])
            sizes = np.where(each < cell[leading], -1, coefficients[each, leading])
            if (sizes > 0).all():
                return cell
            entering = np.where((sizes < 0) & (term == term[sizes < 0].min()), sizes, 0).argmin()
            cell[(coefficients[entering] / (inside @ inverse)).argmax()] = entering
            cell.sort()
        raise Stuck

    def _entering(self, cells: Rows, coefficients: Doubles, leaving: Rows) -> Rows:
        """For each cell, the atom across the ridge without its atom `leaving`: the least ratio, term after term."""
        each, position = np.arange(len(cells)), np.arange(len(self.atoms))
        depth = -coefficients[each, :, leaving]
        left = depth > ZERO
        for k in range(cells.shape[1]):
            earliest = left.argmax(1)[:, None]
            left &= (earliest > cells[:, k, None]) | (position == earliest)
            ratios = np.where(left, coefficients[:, :, k] / depth, np.inf)
            left &= ratios < ratios.min(1, keepdims=True) + ZERO
        found: Rows = left.argmax(1)
        return found

    def _across(self, cells: Rows, walls: Array) -> tuple[Rows, Array]:
        """The cells, and the tight sets of other dual points, across those ridges that lie behind no wall."""
        inverses = DOUBLES.inverse(self.atoms[cells])
        coefficients = self.atoms @ inverses
        wanted, inner = ~ridges_within(cells, walls), (coefficients < -ZERO).any(1)
        rows, leaving = np.nonzero(wanted & inner)
        beside = cells[rows]
        if len(rows):
            beside[np.arange(len(rows)), leaving] = self._entering(beside, coefficients[rows], leaving)
        rows, leaving = np.nonzero(wanted & ~inner)
        point, edges = inverses[0].sum(1), -inverses[rows, :, leaving]
        slack = 1 - self.signed @ point
        slack[self.codes] = np.inf
        steps = 1 / (edges @ self.signed.T / slack).max(1)
        neighbours = tight_at(self.signed, point + edges * steps[:, None])
        return np.sort(beside), neighbours[first_of_each(neighbours)] if len(rows) else neighbours

    def cover(self, walls: Array, most: float) -> tuple[Rows, Array]:
        """The cells that are reached from the first without crossing a wall, and the neighbours' tight sets.

        Raise Stuck if there are more than `most` cells.
        """
        walls = walls[:, self.codes]
        layers, neighbours, seen = [self.first[None]], [], {self.first.tobytes()}
        step = 1 + 2**20 // (self.atoms.size * len(self.first) + self.signed.size)
        while count := len(layers[-1]):
            new = []
            for cells, sets in in_parts(lambda rows: self._across(layers[-1][rows], walls), range(count), step):
                neighbours.append(sets)
                fresh = {key: i for i, key in enumerate(map(np.ndarray.tobytes, cells)) if key not in seen}
                seen.update(fresh)
                new.append(cells[list(fresh.values())])
            layers.append(np.vstack(new))
            if len(seen) > min(most, MOST_CELLS):
                raise Stuck
        sets = np.vstack(neighbours)
        return self.codes[np.vstack(layers)], sets[first_of_each(sets)] if len(sets) else sets
