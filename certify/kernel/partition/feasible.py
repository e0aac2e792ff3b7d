"""The proof that the points of cells are feasible. The argument is in proofs/soundness/cover.md."""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows, evaluate, in_parts, signs, worth_floats
from certify.exact.tiers import ARBS, FLOATS, Array, Tier
from certify.kernel.cells import both_signs, cell_text
from certify.kernel.node import Node
from certify.kernel.partition.points import Points


def as_keys(marks: Array) -> Array:
    """One comparable item for each row of booleans."""
    packed = np.ascontiguousarray(np.packbits(marks, axis=1))
    return packed.view(f"V{packed.shape[1]}").ravel()


def _screen(points: Points, codes: Rows) -> tuple[Rows, Array]:
    """The rows of the cells for which one quick tier cannot show φ·ω < 1 for all other signed atoms, and their looks.

    A cell's look is one bit for each signed atom, set if the atom may be tight: if φ·ω may be 1. Its own always are.
    """

    def screen(t: Tier, rows: Rows) -> tuple[Rows, Array]:
        doubts = t.signs(1 - t.dot(points.at(t, rows), points.subspace.signed(t)[codes].mT)) != 1
        doubtful = np.count_nonzero(doubts, axis=1) > points.subspace.rank
        return rows[doubtful], as_keys(doubts[doubtful])

    tier = FLOATS if worth_floats(points.count, len(codes)) else ARBS
    rows, looks = map(np.concatenate, zip(*evaluate(tier, screen, range(points.count), len(codes)), strict=True))
    return rows, looks


def _tight_atoms(points: Points, rows: Rows, looks: Array, codes: Rows, node: Node) -> Array:
    """Decide exactly what the screen left in doubt. For each row, mark the signed atoms with φ·ω = 1."""
    tight = np.unpackbits(looks.view(np.uint8).reshape(len(rows), -1), axis=1, count=len(codes)).view(bool)
    doubts = tight.copy()
    np.put_along_axis(doubts, np.searchsorted(codes, points.cells(rows)), False, axis=1)
    i, k = np.nonzero(doubts)

    def slack(t: Tier, pairs: Rows) -> Array:
        return 1 - (points.at(t, rows[i[pairs]]) * points.subspace.signed(t)[codes[k[pairs]]]).sum(-1)

    found = signs(slack, np.arange(len(i)), points.subspace.rank)
    if len(broken := np.flatnonzero(found < 0)):
        row, code = rows[i[broken[0]]], codes[k[broken[0]]]
        cell = cell_text(points.cells(np.array([row]))[0])
        node.reject(f"the point of cell {row} ({cell}) is not feasible: it breaks the bound of atom {code >> 1}")
    tight[i, k] = found == 0
    return tight


def tight_sets(points: Points, atoms: Rows, node: Node) -> tuple[Rows, Rows, Array]:
    """Prove every cell independent and its point feasible for the ascending `atoms`. Return the rows that may have
    further tight atoms, and for each, its row in a table of exact tight sets.

    Lemma: an independent cell whose atoms are all tight at a point has that point. So among cells that look alike
    in the first tier, one exact check serves all that it can. Their independence is left to `check_sides`.
    """
    codes = both_signs(atoms)
    rows, looks = _screen(points, codes)
    if len(rows) == 0:
        return rows, rows, np.zeros((0, len(codes)), bool)

    def exact_table(some: Rows) -> Array:
        parts = in_parts(lambda i: _tight_atoms(points, rows[i], looks[i], codes, node), some, 1 + 2**21 // len(codes))
        return np.vstack(list(parts))

    _, leaders, which = np.unique(looks, return_index=True, return_inverse=True)
    table = exact_table(leaders)
    rest = np.flatnonzero(~table[which[:, None], np.searchsorted(codes, points.cells(rows))].all(1))
    if len(rest):
        which[rest] = len(table) + np.arange(len(rest))
        table = np.vstack([table, exact_table(rest)])
    return rows, which, table
