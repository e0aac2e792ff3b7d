"""The signed permutations that keep a table of products and a colouring of the signed atoms.

Atoms are singled out one after another, and each recolours the rest by its products with them, until no colour recurs.
Those atoms are the base. From the last backwards, each is then replaced by every other atom of its colour that is not
yet in its orbit, and the choices after it are tried in depth. So the symmetries that fix any first part of the base
generate its whole stabiliser. Colours are hashes: a collision can only lose a symmetry, or propose one that is refused.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import Array
from certify.kernel.symmetry.group import orbit_tree

MOST_WORK = 2**28  # entries of the table that one search may read on choices that lead nowhere


class Symmetries(NamedTuple):
    base: Rows
    generators: Rows  # the images of all the codes, one row each


class _GaveUp(Exception):
    """Too many choices led nowhere."""


def _mixed(x: Array) -> Array:
    x = (x ^ (x >> 31)) * np.uint64(0xBF58476D1CE4E5B9)
    return x ^ (x >> 29)


class _Search:
    """One attempt. If it is `thorough`, each atom's colour also takes in the colours of all the others."""

    def __init__(self, table: Array, colours: Array, start: Sequence[int], thorough: bool) -> None:
        self.table, self.first = table, colours
        self.weights = _mixed(table.astype(np.uint64)) if thorough else None
        self.patience = MOST_WORK // max(table.size, 2**14) if thorough else 2 * len(table)
        self.base: list[int] = []
        self.path = [self._spread(_mixed(colours.astype(np.uint64) + 1))]
        given = iter(start)
        while len(shared := self._shared(self.path[-1])):
            point = next((code for code in given if code in shared), int(shared[0]))
            self.base.append(point)
            self.path.append(self._single_out(self.path[-1], point))
        self.totals = [colours.sum() for colours in self.path]
        self.order = np.argsort(self.path[-1])
        self.found: list[Rows] = []

    @staticmethod
    def _shared(colours: Array) -> Rows:
        """The codes whose colour is not theirs alone, the commonest colours first."""
        ordered = np.sort(colours)
        counts = np.searchsorted(ordered, colours, "right") - np.searchsorted(ordered, colours)
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)]

    def _spread(self, colours: Array) -> Array:
        if self.weights is None:
            return colours
        for _ in range(2):
            colours = _mixed(colours + np.einsum("ij,j->i", self.weights, colours))
        return colours

    def _single_out(self, colours: Array, point: int) -> Array:
        products = self.table[point].astype(np.int64)
        products[point], products[point ^ 1] = 1 << 40, 1 << 41
        return self._spread(_mixed(colours + products.view(np.uint64)))

    def _keeps_all(self, g: Rows) -> bool:
        table, plus = self.table, g[::2]
        signed = np.array_equal(g[1::2], plus ^ 1) and np.array_equal(self.first[g], self.first)
        return signed and np.array_equal(table.take(plus, 0).take(plus, 1), table[::2, ::2])

    def _extend(self, depth: int, colours: Array, point: int) -> Rows | None:
        """A symmetry that agrees with the choices behind these colours, and takes base point `depth` to this point."""
        tick()
        colours = self._single_out(colours, point)
        if colours.sum() == self.totals[depth + 1]:
            if depth + 1 == len(self.base):
                g = np.empty_like(self.order)
                g[self.order] = np.argsort(colours)
                if self._keeps_all(g):
                    return g
            else:
                following = self.base[depth + 1]
                for choice in np.flatnonzero(colours == self.path[depth + 1][following]).tolist():
                    if (found := self._extend(depth + 1, colours, choice)) is not None:
                        return found
        self.patience -= 1
        if self.patience < 0:
            raise _GaveUp
        return None

    def _level(self, depth: int) -> list[Rows]:
        point, colours, found = self.base[depth], self.path[depth], list(self.found)

        def orbit(code: int) -> set[int]:
            return set(orbit_tree(code, np.array(found))) if found else {code}

        settled = orbit(point)
        for choice in np.flatnonzero(colours == colours[point]).tolist()[::-1]:
            if choice not in settled:
                if (g := self._extend(depth, colours, choice)) is not None:
                    found.append(g)
                settled |= orbit(choice)
        return found

    def run(self) -> bool:
        """Whether the whole group was found. If not, the stabiliser of a first part of the base was."""
        try:
            for depth in reversed(range(len(self.base))):
                self.found = self._level(depth)
        except _GaveUp:
            return False
        return True


def automorphisms(table: Array, colours: Array, start: Sequence[int] = ()) -> Symmetries:
    """Generators of the group, or of a subgroup if it is too hard to find. The base begins with codes of `start`."""
    search = _Search(table, colours, start, thorough=False)
    if not search.run() and len(table) <= 2048:
        search = _Search(table, colours, start, thorough=True)
        search.run()
    return Symmetries(np.array(search.base, np.intp), np.array(search.found, np.intp).reshape(-1, len(table)))
