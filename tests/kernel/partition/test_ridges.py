"""A cover that is large enough to be matched in shares."""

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
