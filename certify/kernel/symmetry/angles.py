"""The Gram matrix as a table of small integers. The argument is in proofs/soundness/symmetry.md."""

from __future__ import annotations

from functools import cmp_to_key

import numpy as np
from flint import fmpq, fmpq_mat

from certify.exact import field, linalg
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.field import Number
from certify.exact.tiers import EXACT, Array
from certify.kernel.cells import Cells, both_signs, read_cells
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node

MOST_ATOMS = 4096  # the table has four entries for each pair


def rescaled(d: Dictionary, atoms: Rows) -> Array:
    """The coordinates of these atoms. If they are to be normalised, each is scaled so that its first entry is ±1.

    That makes small fractions of most symmetric dictionaries, whatever lengths their atoms were given.
    """
    rows = d.matrix[atoms]
    if not d.normalize:
        return rows
    leads = [next(filter(None, row)) for row in rows]
    return rows * np.array([field.sign(lead) / lead for lead in leads], object)[:, None]


def _products(d: Dictionary, atoms: Rows) -> Array:
    """The products of positive multiples of the atoms: the same multiple of each, unless they are to be normalised."""
    if d.is_gram:
        return d.products(EXACT, atoms, atoms)
    rows = rescaled(d, atoms)
    if all(type(x) is fmpq for x in rows.flat):
        whole = [int(x) for x in linalg.to_flint(fmpq_mat, rows).numer_denom()[0].entries()]
        if max(map(abs, whole)) ** 2 * rows.shape[1] < 2**63:
            small = np.array(whole, np.int64).reshape(rows.shape)
            return small @ small.T
    return linalg.product(rows, rows.T)


def _distinct(matrix: Array) -> tuple[list[Number], Rows]:
    """The distinct entries, and the position of each entry among them."""
    if matrix.dtype != object:
        values = np.unique(matrix)
        return [fmpq(x) for x in values.tolist()], np.asarray(np.searchsorted(values, matrix))
    places: dict[Number, int] = {}
    which = np.empty(matrix.shape, np.intp)
    for i, row in enumerate(matrix):
        tick()
        which[i] = [places.setdefault(x, len(places)) for x in row]
    return list(places), which


def _compare(x: Number, y: Number) -> int:
    tick()
    return field.sign(x - y)


def _ranks(d: Dictionary, atoms: Rows) -> Array:
    """For each φ_i·φ_j, its sign times the rank of its square among all the squares and 0. The squares lie in K."""
    values, which = _distinct(_products(d, atoms))
    lengths, length = np.unique(which.diagonal(), return_inverse=True)
    shape = len(values), len(lengths), len(lengths)
    kinds = np.ravel_multi_index((which, length[:, None], length), shape)
    present = np.unique(kinds)
    squares, sides = [], []
    for k, i, j in np.transpose(np.unravel_index(present, shape)).tolist():
        tick()
        square = values[k] * values[k]
        squares.append(square / (values[lengths[i]] * values[lengths[j]]) if d.normalize else square)
        sides.append(field.sign(values[k]))
    rank = {square: k for k, square in enumerate(sorted({fmpq(0), *squares}, key=cmp_to_key(_compare)))}
    ranks = [side * rank[square] for side, square in zip(sides, squares, strict=True)]
    return np.array(ranks, np.min_scalar_type(-len(rank)))[np.searchsorted(present, kinds)]


class Angles:
    """The products of some ascending atoms, none of them zero. Entries of `table` compare as those products do.

    `atoms` leaves out each atom that repeats an earlier one of its own side, up to sign: the sides are those `apart`
    and the rest. Here a code is 2k or 2k + 1 for position k of `atoms`, and `table` has a row and column for each.
    """

    def __init__(self, dictionary: Dictionary, atoms: Rows, apart: Rows) -> None:
        self.count = dictionary.count
        ranks, side = _ranks(dictionary, atoms), np.isin(atoms, apart)
        sizes, squares = np.abs(ranks), ranks.diagonal()
        self.closest = int(atoms[np.triu(sizes, 1).max(1).argmax()])  # an atom of the closest pair
        repeats = (sizes == squares) & (sizes == squares[:, None]) & (side == side[:, None])
        kept = np.flatnonzero(repeats.argmax(1) == np.arange(len(atoms)))
        self.atoms: Rows = atoms[kept]
        self.apart = side[kept].repeat(2)
        self.table: Array = np.empty((2 * len(kept), 2 * len(kept)), ranks.dtype)
        self.table[::2, ::2] = self.table[1::2, 1::2] = ranks[kept][:, kept]
        self.table[::2, 1::2] = self.table[1::2, ::2] = -self.table[::2, ::2]

    def outer(self, codes: Cells) -> Rows:
        """Codes of this table as codes of the dictionary."""
        return both_signs(self.atoms)[codes]

    def read(self, node: Node, width: int) -> Rows:
        """Cells of these atoms, in the codes of this table."""
        return np.searchsorted(both_signs(self.atoms), read_cells(node, self.count, width, self.atoms))

    def permutations(self, node: Node) -> Rows:
        """Lists of the images of the atoms, as the images of all the codes."""
        images = self.read(node, len(self.atoms))
        return np.stack([images, images ^ 1], -1).reshape(len(images), len(self.table))

    def symmetries(self, node: Node) -> Rows:
        """Permutations that are checked to keep each side and every product.

        Lemma: such a permutation is the action of one linear isometry of the atoms' span.
        """
        found = self.permutations(node)
        for i, g in enumerate(found):
            tick()
            if not np.array_equal(np.sort(g), np.arange(len(g))):
                node.reject(f"symmetry {i} is not a permutation")
            if not np.array_equal(self.apart[g], self.apart):
                node.reject(f"symmetry {i} exchanges an inlier and an outlier")
            if not np.array_equal(self.table.take(g[::2], 0).take(g[::2], 1), self.table[::2, ::2]):
                node.reject(f"symmetry {i} changes an inner product")
        return found
