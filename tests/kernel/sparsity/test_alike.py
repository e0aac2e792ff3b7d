"""Lists of atoms are of one kind exactly if their Gram matrices differ only by the signs of atoms."""

from itertools import combinations, product

import numpy as np
import pytest

from certify.exact.errors import Rejected
from certify.kernel.node import Node
from certify.kernel.sparsity import alike
from certify.kernel.sparsity.alike import Kinds
from tests.kernel.support import dictionary

STEP = Node({}, "step")
TRIPLES = np.array(list(combinations(range(9), 3)))


def kind(atoms, row):
    gram = atoms[row] @ atoms[row].T
    return min(tuple((gram * np.outer(u, u)).flat) for u in product((1, -1), repeat=len(row)))


@pytest.mark.parametrize("seed", range(4))
def test_no_kind_is_lost(seed):
    atoms = np.random.default_rng(seed).integers(-1, 2, (9, 3))
    atoms[~atoms.any(1)] = 1
    kinds = Kinds(dictionary(atoms))
    kinds.admit(TRIPLES, STEP)
    assert {kind(atoms, row) for row in kinds.rows} == {kind(atoms, row) for row in TRIPLES}


def test_a_list_with_some_atoms_negated_is_of_the_same_kind():
    """The last atom has no product with the first, and products of both signs with the others."""
    atoms = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 1, 0], [0, 1, -2, 1]])
    kinds = Kinds(dictionary(np.vstack([atoms, -atoms])))
    kinds.admit(np.arange(4) + 4 * np.array(list(product((0, 1), repeat=4)) * 2), STEP)
    assert len(kinds.rows) == 1


def test_the_limit_on_kinds(monkeypatch):
    d = dictionary([[k] for k in range(1, 31)])
    monkeypatch.setattr(alike, "MOST_KINDS", 29)
    (kinds := Kinds(d)).admit(d.atoms[:29, None], STEP)
    assert np.ravel(kinds.rows).tolist() == list(range(29))
    with pytest.raises(Rejected, match="too many supports"):
        Kinds(d).admit(d.atoms[:, None], STEP)
