"""The check that cells which share a ridge lie on opposite sides of it. Only points with ties need it."""

import numpy as np

from certify.exact.decide import Rows, signs
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import Cells
from certify.kernel.node import Node
from certify.kernel.subspace import Subspace


def check_sides(subspace: Subspace, cells: Cells, across: Cells, rows: Rows, node: Node) -> None:
    """Reject unless each of these cells has its neighbours on the far side of its ridges.

    Lemma: an atom lies beyond the ridge that leaves out atom k when its coefficient on atom k is negative.
    """

    def coefficients(t: Tier, part: Rows) -> Array:
        signed = subspace.signed(t)
        inverse = t.solve(signed[cells[part]], t.lift(np.eye(subspace.rank, dtype=int)))
        return (signed[across[part]] * inverse.mT).sum(-1)

    if len(folds := np.argwhere(signs(coefficients, rows, subspace.rank**2) >= 0)):
        i, k = folds[0]
        node.reject(f"cell {rows[i]} and its neighbour without atom {cells[rows[i], k] >> 1} fold over their ridge")
