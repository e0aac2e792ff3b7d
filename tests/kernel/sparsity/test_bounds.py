"""The bounds on the constants that need no step, each against its formula."""

from itertools import product

import numpy as np
import pytest
from flint import fmpq

from certify.exact.errors import Rejected, Undecided
from certify.exact.real import Real
from certify.kernel.node import Node
from certify.kernel.proof import Standing, Value
from certify.kernel.sparsity import Sparsity, spark
from certify.kernel.sparsity.conditions import Known
from certify.kernel.sparsity.constants import Measured, attained, larger, read_bound
from tests.kernel.sparsity.support import proof_of
from tests.kernel.support import SIX, assume, begin, between, ends, partition, real, signal

SIMPLEX = 6 * np.eye(6, dtype=int) - 1  # μ₁(m) = m/5, and only all six atoms are dependent
TALL = [[*atom, 0] for atom in SIX]  # nothing is known of its spark


def table(proof, name, sizes=range(1, 7)):
    return [ends(proof.constant(name, size)) for size in sizes]


def test_a_bound_is_a_fraction_from_0_and_below_2_to_the_64():
    for bound in (0, 2**64 - 1):
        assert read_bound(Node({"bound": str(bound)}, "step")) == bound
    for bound in ("-1/9", str(2**64)):
        with pytest.raises(Rejected, match="from 0"):
            read_bound(Node({"bound": bound}, "step"))


@pytest.mark.parametrize(("rest", "upper"), [(None, None), (1, 4), (3, 4), (4, 4), (5, 5)])
def test_a_maximum_is_at_most_the_larger_of_its_terms_and_the_rest(rest, upper):
    assert ends(attained("erc", real(2), real(4), rest and fmpq(rest), None)) == (2, upper)


def test_a_term_that_equals_the_bound_is_the_constant():
    term = real(2)
    found = attained("erc", term, term, fmpq(2), None)
    assert found.lower is found.upper is term


def test_a_term_that_cannot_be_compared_with_the_bound_leaves_both():
    class Vague(Real):
        def compare(self, other, bits=0):
            raise Undecided("too close")

    for term, upper in ((1, 2), (3, 3)):
        assert ends(attained("erc", real(0), Vague(real(term).at), fmpq(2), None)) == (0, upper)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("erc", [(0, None), (0, None), (0.05, 0.1), (0, None), (0, None)]),
        ("nsc", [(0, 0.1), (0, 0.1), (0.05, 0.1), (0.05, 0.4 / 3), (0.05, 0.5 / 3)]),
        ("ric_lower", [(0, 0.1), (0, 0.1), (0.05, 0.1), (0.05, 1), (0.05, 1)]),
        ("ric_upper", [(0, 0.1), (0, 0.1), (0.05, 0.1), (0.05, 4.4 / 3 - 1), (0.05, 5.5 / 3 - 1)]),
    ],
)
def test_what_one_size_says_of_the_others_for_any_atoms(name, expected):
    proof = assume(proof_of(TALL, normalize=False), Measured(3, between(name, "1/20", "1/10")).finding)
    assert table(proof, name, range(1, 6)) == expected
    other = "nsc" if name == "erc" else "erc"
    assert table(proof, other) == table(proof_of(TALL, normalize=False), other)


@pytest.mark.parametrize("name", ["ric_lower", "ric_upper"])
@pytest.mark.parametrize(("at", "upper"), [(1, 0.8), (2, 0.4), (3, 0.2)])
def test_a_side_of_ric_grows_with_the_pairs_of_unit_atoms(name, at, upper):
    """From one atom there is only the growth of any atoms, and Gershgorin's bound of 4/5 is better."""
    proof = assume(begin(Sparsity, SIMPLEX, {}, is_gram=True), Measured(at, between(name, None, "1/10")).finding)
    assert ends(proof.constant(name, 5))[1] == upper


def test_what_the_coherence_and_the_babel_function_give():
    proof = begin(Sparsity, SIMPLEX, {}, is_gram=True)
    assert table(proof, "babel_function") == [(m, m) for m in (0.2, 0.4, 0.6, 0.8, 1, 1)]
    assert table(proof, "erc") == [(0, 1 / 5), (0, 2 / 4), (0, 3 / 3), (0, 4 / 2), (0, 5 / 1), (0, 0)]
    sides = [(0, 0), (0.2, 0.2), (0.2, 0.4), (0.2, 0.6), (0.2, 0.8)]
    assert table(proof, "ric_upper") == [*sides, (0.2, 1)]
    assert table(proof, "ric_lower") == table(proof, "ric") == [*sides, (1, 1)]
    assert table(proof, "nsc") == [*[(0, 1)] * 5, (1, 1)]
    proof.accept({"rule": "coherence"})
    assert table(proof, "nsc") == [*((0, size / 6) for size in range(1, 6)), (1, 1)]


def test_the_bound_on_erc_needs_a_babel_function_below_1():
    assert table(proof_of([[1, 0], [1, 0], [1, 0], [0, 1]]), "erc", [1, 2, 3]) == [(0, 1), (0, None), (0, None)]


def test_atoms_as_written_get_none_of_those_bounds():
    proof = begin(Sparsity, SIMPLEX * fmpq(1, 100), {}, {"rule": "coherence"}, is_gram=True, normalize=False)
    found = [ends(proof.constant(name, 2)) for name in ("erc", "nsc", "ric_lower", "ric_upper")]
    assert found == [(0, None), (0, 1), (0, 1), (0, None)]


def test_what_the_spark_gives():
    atoms = [[1, 0, 0, 0], [0, 1, 0, 0], [2, -5, 0, 0], [0, 0, 1, 0]]
    proof = begin(Sparsity, atoms, {}, signal("null-vector", [0, 1, 2], [2, -5, -1]), normalize=False)
    assert table(proof, "nsc", [1, 2, 3]) == [(5 / 8, 1), (7 / 8, 1), (1, 1)]
    assert table(proof, "ric_lower", [2, 3]) == [(0, 1), (1, 1)]
    assert table(proof, "ric_upper", [3]) == [(0, None)]
    for least, upper in ((6, 1), (7, 0)):
        proof = assume(proof_of(TALL, normalize=False), spark.SPARK_AT_LEAST.proved(least))
        assert table(proof, "nsc", [5]) == [(0, upper)]


def test_what_basis_pursuit_gives():
    def nsc(name, *signs, witness=None):
        known = Known(name, 2, Standing(*signs), witness)
        return table(assume(proof_of(TALL, normalize=False), known.finding), "nsc", [1, 2, 3])

    failing = partition(between("bp_ratio", 3, 4))
    assert nsc("bp", 1, witness=failing) == [(0, 1), (0.75, 1), (0.75, 1)]
    assert nsc("omp", 1, witness=failing) == nsc("bp", 1) == [(0, 1)] * 3
    assert nsc("bp", -1, -1) == [(0, 0.5), (0, 0.5), (0, 1)]
    assert nsc("bp", -1, 0) == [(0, 1), (0, 0.5), (0, 1)]


def test_ric_is_the_larger_of_its_sides():
    ranges = [(lower, upper) for lower in (1, 2, 3) for upper in (*range(lower, 4), None)]
    numbers = {x: real(x) for x in (1, 2, 3, None)}
    for x, y in product(ranges, repeat=2):
        found = larger(Value(*map(numbers.get, x)), Value(*map(numbers.get, y)))
        lower, upper = max(x[0], y[0]), x[1] and y[1] and max(x[1], y[1])
        assert ends(found) == (lower, upper)
        assert (found.lower is found.upper) == (lower == upper)
