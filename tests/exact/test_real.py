"""Exact signs of surds, lazy reals, semidefiniteness and printed digits."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact import surd
from certify.exact.clock import time_limit
from certify.exact.entries import read_numbers
from certify.exact.errors import OutOfTime
from certify.exact.real import Maximum, Real, largest, smallest
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import EXACT
from certify.notation.decimals import decimal, enclosure
from tests.oracle import mp, tied


def root(x):
    return surd.sqrt(fmpq(x) if isinstance(x, int) else x)


def trees(depth):
    leaf = st.integers(0, 12).map(lambda n: (root(n), mp.sqrt(n)))
    if depth == 0:
        return leaf
    return st.one_of(leaf, st.builds(combine, st.sampled_from("+-*/r"), trees(depth - 1), trees(depth - 1)))


def combine(operation, left, right):
    (a, x), (b, y) = left, right
    if operation == "r":
        return (fmpq(0), 0) if tied(x, y) else (root(EXACT.abs(a - b)), mp.sqrt(abs(x - y)))
    if operation == "/":
        return left if tied(y, 0) else (a / b, x / y)
    return {"+": (a + b, x + y), "-": (a - b, x - y), "*": (a * b, x * y)}[operation]


@settings(max_examples=300)
@given(trees(3))
def test_surds_agree_with_mpmath(pair):
    x, expected = pair
    assert surd.sign(x) == (0 if tied(expected, 0) else mp.sign(expected))
    with ctx.workprec(600):
        assert tied(mp.mpf(surd.ball(x).mid().str(150, radius=False)), expected)


@pytest.mark.parametrize(
    "zero",
    [
        root(2) * root(3) - root(6),
        root(8) + root(18) - root(50),
        root(5 + 2 * root(6)) - root(2) - root(3),
        root(2 + root(3)) - (root(6) + root(2)) / 2,
        1 / (root(3 + 2 * root(2)) + 1 + root(2)) - (root(2) - 1) / 2,
    ],
    ids=range(5),
)
@pytest.mark.parametrize("nudge", [0, 1, -1])
def test_hidden_zeros_and_their_neighbours(zero, nudge):
    assert surd.sign(zero + nudge * fmpq(1, 10**3000)) == nudge


def test_roots_merge_over_the_field():
    _, (five, golden) = read_numbers(["sqrt(5)", "(1+sqrt(5))/2"], str)
    assert surd.sign(root(5) - five) == 0
    assert surd.sign(root(golden + 1) - golden) == 0
    assert surd.sign(root(3 * golden + 3) - root(3) * golden) == 0
    assert surd.sign(root(golden) - golden) == -1


def test_division_by_a_hidden_zero_and_roots_of_negatives_raise():
    with pytest.raises(ZeroDivisionError):
        1 / (root(3 + 2 * root(2)) - 1 - root(2))
    with pytest.raises(ArithmeticError):
        root(1 - root(2))
    with pytest.raises(TypeError):
        assert root(2) == root(2)


@pytest.mark.parametrize("gap", [20, 70, 400, 3000])
@pytest.mark.parametrize("size", [1, 1000])
def test_a_maximum_finds_the_row_that_leads_by_a_hair(gap, size):
    numbers = np.array([root(2), root(8) / 2 + fmpq(1, 10**gap), fmpq(1), root(2)], object)
    top = Maximum(lambda t, rows: t.lift(numbers[rows]), 4, size)
    assert top.compare(root(2)) == 1
    assert top.compare(numbers[1]) == 0
    assert top.row == 1


def test_a_maximum_keeps_rows_that_overflow_doubles():
    numbers = np.array([fmpq(5), fmpq(10**400), fmpq(7)])
    assert Maximum(lambda t, rows: t.lift(numbers[rows]), 3, 1000).compare(10**400) == 0


def test_largest_and_smallest():
    numbers = [Real.of(x) for x in (fmpq(1, 3), fmpq(1, 3) + fmpq(1, 10**99), fmpq(1, 5))]
    assert (largest(numbers).at(EXACT), smallest(numbers).at(EXACT)) == (numbers[1].at(EXACT), fmpq(1, 5))


def test_out_of_time_an_enclosure_is_wider_and_still_true():
    top = Maximum(lambda t, rows: t.sqrt(t.lift(rows)), 3, 1000)
    with time_limit(-1):
        wide = enclosure(top, 300)
        with pytest.raises(OutOfTime):
            top.compare(root(2))
    assert 40 < wide.rel_accuracy_bits() < 60
    assert wide.contains(enclosure(top, 300))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, 1], [1, 1]], True),
        ([[0, 0], [0, 2]], True),
        ([[0, 1], [1, 5]], False),
        ([[1, 2], [2, 1]], False),
        ([[fmpq(1, 3), 1], [1, 3]], True),
        ([[fmpq(1, 3), 1], [1, 3 - fmpq(1, 10**500)]], False),
        ([[3, 1, 1], [1, fmpq(1, 3), fmpq(1, 2)], [1, fmpq(1, 2), 9]], False),
    ],
)
def test_semidefinite(rows, expected):
    assert semidefinite(lambda t: t.lift(np.array(rows, object))) is expected


@settings(max_examples=400)
@given(st.fractions(), st.integers(-40, 40), st.integers(1, 35))
def test_decimals_round_outward_and_no_further(x, shift, digits):
    x *= Fraction(10) ** shift
    low, high = (Fraction(decimal(fmpq(*x.as_integer_ratio()), digits, up)) for up in (False, True))
    assert low <= x <= high
    assert high - low <= abs(x) * Fraction(10) ** (1 - digits)


def test_decimals_cover_the_whole_ball():
    assert [decimal(arb(1, 0.25), 3, up) for up in (False, True)] == ["0.749", "1.26"]
    assert [decimal(fmpq(9999, 10), 3, up) for up in (False, True)] == ["999", "1e3"]
    assert decimal(fmpq(100), 5, up=True) == "100"
