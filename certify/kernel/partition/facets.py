"""The proof that every neighbour of a dual point is listed, up to the symmetries that fix it.

The tight atoms of a dual point span a facet of the inliers' hull. The argument is in proofs/soundness/symmetry.md.
"""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows, in_parts
from certify.exact.tiers import Array
from certify.kernel.node import Node
from certify.kernel.symmetry.group import chain, orbit_tree


def behind_walls(table: Array, base: Rows, symmetries: Rows) -> Array:
    """For each wall of the cone of this base, marks on the signed atoms a that are not strictly inside it.

    A wall is a base point b with another member c of its orbit, and a is strictly inside if a·b > a·c.
    """
    walls = [table[list(orbit_tree(b, some))[1:]] >= table[b] for b, some in chain(base, symmetries)]
    return np.vstack([np.zeros((0, len(table)), bool), *walls])


def ridges_within(cells: Rows, sets: Array) -> Array:
    """For each atom of each cell, whether one of the sets holds all the cell's other atoms."""
    missing = np.ascontiguousarray(~sets.T)

    def part(rows: Rows) -> Array:
        outside = missing[cells[rows]]
        return (outside.sum(1, np.uint16, keepdims=True) == outside).any(2)

    return np.vstack(list(in_parts(part, range(len(cells)), 1 + 2**21 // (1 + cells.shape[1] * len(sets)))))


def far_sides(cells: Rows, bounding: Array, node: Node) -> Rows:
    """For each ridge, an atom that must lie beyond it: the one that another cell adds to it.

    A ridge within a `bounding` set needs no other cell. It gets the negative of its own apex, which does lie beyond it.
    """
    count, s = cells.shape
    ridges = np.sort(cells[:, (np.arange(s)[:, None] + np.arange(1, s)) % s]).astype(np.uint16, order="C")
    keys = ridges.view(f"V{2 * (s - 1)}").ravel()
    order = np.argsort(keys)
    pairs = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
    first, second = order[pairs], order[pairs + 1]
    apex = cells.ravel()
    across, closed = apex ^ 1, ridges_within(cells, bounding).ravel()
    across[first], across[second] = apex[second], apex[first]
    closed[first] = closed[second] = True
    if not closed.all():
        i, k = divmod(int(closed.argmin()), s)
        node.reject(f"the cone is not covered: nothing lies across the ridge of cell {i} without its atom number {k}")
    return across.reshape(count, s)
