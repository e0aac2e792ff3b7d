"""The matching of ridges, also of a cover that is large enough to be matched in shares."""

import numpy as np
import pytest

from certify.exact.errors import Rejected
from certify.kernel.cells import sign_vectors
from certify.kernel.node import Node
from certify.kernel.partition.ridges import apexes

RANK = 16
ORTHANTS = (2 * np.arange(RANK) + (sign_vectors(RANK) < 0)).astype(np.uint8)


def test_across_each_ridge_of_an_orthant_lies_the_opposite_atom():
    assert (apexes(ORTHANTS, Node(None, "cells")) == ORTHANTS ^ 1).all()


@pytest.mark.parametrize("copies", [0, 2, 3])
def test_a_cell_must_occur_once(copies):
    with pytest.raises(Rejected, match="not shared with exactly one other cell"):
        apexes(np.vstack([np.delete(ORTHANTS, 777, 0), *[ORTHANTS[777]] * copies]), Node(None, "cells"))


def test_cells_with_different_atoms_meet_in_one_share():
    """Each side of a hexagon is joined to each facet of a cross-polytope on 13 further atoms."""
    signs = np.arange(2**13)[:, None] >> np.arange(13) & 1
    sides = np.array([[0, 2], [2, 4], [0, 5]]).repeat(len(signs), 0)
    cover = np.hstack([sides, np.tile(2 * np.arange(3, 16) + signs, (3, 1))]).astype(np.uint8)
    across = apexes(cover, Node(None, "cells"))
    assert (across[:, :2] == np.array([[4, 5], [1, 0], [3, 2]]).repeat(len(signs), 0)).all()
    assert (across[:, 2:] == cover[:, 2:] ^ 1).all()


def test_an_odd_number_of_ridges_cannot_be_matched():
    with pytest.raises(Rejected, match="not shared"):
        apexes(np.array([[0, 2, 4]], np.uint8), Node(None, "cells"))
