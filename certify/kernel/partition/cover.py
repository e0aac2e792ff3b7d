"""The proof that a list of dual points is complete. The argument is in proofs/soundness/cover.md."""

from __future__ import annotations

import numpy as np

from certify.exact.decide import Rows
from certify.kernel.cells import Cells, read_cells
from certify.kernel.node import Node
from certify.kernel.partition.feasible import as_keys, tight_sets
from certify.kernel.partition.points import CellPoints, Points, SomePoints
from certify.kernel.partition.polar_rules import measure
from certify.kernel.partition.ridges import apexes
from certify.kernel.partition.split import DUAL_POINTS, Split
from certify.kernel.proof import Finding, Rules
from certify.kernel.subspace import Subspace


def all_dual_points(subspace: Subspace, atoms: Rows, cells: Cells, node: Node) -> Points:
    """The vertices of the polar of `atoms`, one of each ± pair, in order of first appearance; or raise Rejected.

    `atoms` are inliers in ascending order, and the cells use only them.

    Lemma: if every cell is independent with a feasible point, and across each of its ridges lies a cell on the other
    side, then the cones of the cells cover S. Each cell's point maximises ξ·η on its cone, so every vertex is some
    cell's point. Where only a cell's own atoms are tight, feasibility already puts its neighbours on the other side,
    and no other cell has its point. Other points are equal, up to sign, exactly when their tight sets are.
    """
    across = apexes(cells, node)
    points = CellPoints(subspace, cells)
    rows, which, table = tight_sets(points, atoms, node)
    shared = (table.sum(1) > subspace.rank)[which]
    if not shared.any():
        return points
    from certify.kernel.partition.sides import check_sides

    rows, which = rows[shared], which[shared]
    check_sides(subspace, cells, across, rows, node)
    negative = table.argmax(1) & 1 == 1
    table[negative] = table[negative][:, np.arange(table.shape[1]) ^ 1]
    point = np.unique(as_keys(table), return_inverse=True)[1][which]
    keep = np.ones(len(cells), bool)
    keep[rows] = False
    keep[rows[np.unique(point, return_index=True)[1]]] = True
    return SomePoints(points, np.flatnonzero(keep))


def cover(proof: Split, step: Node) -> list[Finding]:
    """Rule C3 `cover`: these cells give all the dual points. Lemma: a repeated atom adds no constraint."""
    step.keys("rule", "repeats", "cells")
    space, dictionary = proof.subspace(step), proof.dictionary
    kept = set(proof.inliers.tolist())
    for node in step["repeats"].items():
        from certify.kernel.partition.repeats import same_line

        node.items(2)
        copy, original = node.indices(dictionary.count).tolist()
        if not {copy, original} <= kept or not same_line(dictionary, copy, original):
            node.reject(f"atom {copy} does not repeat a remaining inlier {original}")
        kept.remove(copy)
    atoms = np.array(sorted(kept))
    cells = read_cells(step["cells"], dictionary.count, space.rank, atoms)
    points = all_dual_points(space, atoms, cells, step)
    return [DUAL_POINTS.proved(points), *measure(proof, points)]


RULES: Rules = {"cover": cover}
