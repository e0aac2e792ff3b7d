"""Whether a certificate is about the dictionary given."""

import pytest

from certify.exact.errors import Rejected
from certify.kernel.complex.dictionary import ComplexDictionary
from certify.kernel.zeros import WithZeros
from certify.logic.identity import confirm_dictionary, in_one_field, real_atoms
from tests.kernel.support import GRAM, PAIR, RAW, dictionary


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ((PAIR, {}), ([[2, 0], ["3/2", 2]], {}), None),
        ((PAIR, RAW), ([["1.0", 0], [3, 4]], RAW), None),
        ((PAIR, {}), ([[25, 15], [15, 25]], GRAM), None),
        (([["sqrt(2)", 0]], {}), ([["sqrt(3)", 0]], {}), None),
        (([["sqrt(2)", 0]], {}), ([[1, 0]], {}), None),
        (([["sqrt(2)", 1]], {}), ([["sqrt(3)", 1]], {}), "atom 0 differs"),
        (([["cos(pi/256)"]], {}), ([["cos(pi/243)"]], {}), "cannot be compared"),
        ((PAIR, {}), (PAIR, RAW), "no-normalize"),
        ((PAIR, {}), (PAIR[:1], {}), "has [12] atoms"),
        ((PAIR, {}), ([[1, 0, 0], [3, 4, 0]], {}), "lie in R"),
        ((PAIR, {}), ([[25, -15], [-15, 25]], GRAM), "inner products"),
        ((PAIR, RAW), ([[1, 3], [3, 26]], RAW | GRAM), "inner products of atom 1"),
        ((PAIR, {}), ([[-1, 0], [-3, -4]], {}), "atom 0 differs"),
        ((PAIR, {}), ([[1, 0], [3, 5]], {}), "atom 1 differs"),
        ((PAIR, RAW), ([[2, 0], [3, 4]], RAW), "atom 0 differs"),
    ],
)
def test_identity_of_two_dictionaries(first, second, reason):
    pair = [dictionary(atoms, **options) for atoms, options in (first, second)]
    for certified, given in (pair, pair[::-1]):
        if reason is None:
            confirm_dictionary(certified, given)
        else:
            with pytest.raises(Rejected, match=reason):
                confirm_dictionary(certified, given)


def test_identity_says_how_the_certificate_was_made():
    for options, other, word in (({}, RAW, "without"), (RAW, {}, "with")):
        with pytest.raises(Rejected, match=f"made {word} --no"):
            confirm_dictionary(dictionary(PAIR, **options), dictionary(PAIR, **other))


def test_a_zero_atom_is_no_multiple_of_another():
    zero, other = WithZeros([["1"], ["0"]]), WithZeros([["1"], ["2"]])
    confirm_dictionary(zero, WithZeros([["3"], ["0.0"]]))
    for pair in ((zero, other), (other, zero)):
        with pytest.raises(Rejected, match="atom 1 differs"):
            confirm_dictionary(*pair)


def test_rational_atoms_need_no_second_reading():
    rational, irrational = dictionary([[1]]), dictionary([["sqrt(2)"]])
    for pair in ((rational, irrational), (irrational, rational)):
        assert in_one_field(*pair) == pair


def test_complex_atoms_are_compared_in_both_parts():
    def read(rows, **options):
        return ComplexDictionary([row.split() for row in rows], **options)

    atoms = read(["1 0 0 0", "0 1 0 0"])
    confirm_dictionary(atoms, read(["1 0 0 -1", "0 1 1 0"], **GRAM))
    longer = [read(rows, **RAW, **GRAM) for rows in (["1 0 0 0", "0 0 1 0"], ["1 0 0 0", "0 0 2 0"])]
    for pair, reason in (
        ((atoms, read(["1 0 0 1", "0 -1 1 0"], **GRAM)), "inner products of atom 0"),
        (longer, "inner products of atom 1"),
        ((atoms, read(["1 0", "0 1"])), r"lie in C\^[12]"),
        ((atoms, dictionary([[1, 0, 0, 0], [0, 1, 0, 0]])), "is complex, and the other is real"),
    ):
        for certified, given in (pair, pair[::-1]):
            with pytest.raises(Rejected, match=reason):
                confirm_dictionary(certified, given)
    assert real_atoms(real := real_atoms(atoms)) is real and real.count == 4
