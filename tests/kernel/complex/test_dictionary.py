"""A complex dictionary gives the lengths and moduli of its own atoms, and not those of the real ones that hold it."""

import numpy as np
import pytest

from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.complex.dictionary import ComplexDictionary
from certify.kernel.node import Node
from tests.kernel.complex.support import dictionary, gaussian

ATOMS = gaussian(0, (4, 3))


def doubles(tier, formula, *arguments):
    found = tier.run(formula, *arguments)
    return (
        found.mid if tier is FLOATS else (ARBS.run(lambda t: t.lift(found)) if tier is EXACT else found).astype(float)
    )


@pytest.mark.parametrize("tier", [FLOATS, ARBS, EXACT], ids=["doubles", "arb", "exact"])
@pytest.mark.parametrize("gram", [False, True])
def test_the_lengths_and_the_moduli(tier, gram):
    products, norms = ATOMS @ ATOMS.conj().T, np.linalg.norm(ATOMS, axis=1)
    written = dictionary(products if gram else ATOMS, is_gram=gram).to_json()
    d, rows = ComplexDictionary.from_json(Node(written, "dictionary")), np.array([3, 1])
    assert doubles(tier, d.norms) == pytest.approx(norms)
    assert doubles(tier, d.moduli, rows, d.atoms) == pytest.approx((abs(products) / np.outer(norms, norms))[rows])


def test_each_atom_has_one_row_and_a_zero_atom_is_named_once():
    d = dictionary(np.array([[1 + 2j], [0], [3 - 4j]]))
    assert d.matrix.tolist() == [[1, 2], [0, 0], [3, -4]] and d.zeros == [1]


def test_a_formula_for_real_atoms_cannot_be_used():
    d = dictionary(ATOMS)
    for formula in (d.products, d.gram):
        with pytest.raises(TypeError, match="not real"):
            formula(EXACT, d.atoms, d.atoms)


def test_a_plain_number_stays_plain_in_the_real_atoms():
    d = ComplexDictionary([["1", "-2/3", "0", "+4e1", "5", "1+1"]])
    assert d.real.texts[1] == ["2/3", "1", "-4e1", "0", "-(1+1)", "5"]
