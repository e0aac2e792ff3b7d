"""Exact signs of surds, lazy reals, semidefiniteness and printed digits."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact import real, surd
from certify.exact.balls import Balls
from certify.exact.clock import time_limit
from certify.exact.entries import read_numbers
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import ROUGH, Maximum, Real, largest, smallest
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import EXACT, FLOATS
from certify.notation.decimals import decimal, enclosure
from tests.exact.support import HAIR, root, vague
from tests.oracle import mp, tied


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


def enclosed_only(x):
    """x by way of thirds, so that no ball is exact, and without exact arithmetic."""

    def formula(t):
        if t is EXACT:
            raise Undecided
        return t.lift(x + fmpq(1, 3)) - t.lift(fmpq(1, 3))

    return Real(formula)


def test_real_comparison_falls_back_on_fine_balls_and_then_gives_up():
    assert enclosed_only(HAIR).compare(0) == 1
    zero = enclosed_only(fmpq(0))
    assert zero.compare(zero) == 0
    with pytest.raises(Undecided):
        zero.compare(0)


@pytest.mark.parametrize("size", [1000, 2**20], ids=["in one part", "in parts"])
@pytest.mark.parametrize("loose", [(0, 9), (np.nan, 0), (1, np.inf)])
def test_real_maximum_keeps_a_narrow_row_beside_a_loose_one(loose, size):
    for rows in permutations([(1, *loose), (3, 3, 0.5), (2, 2, 0.75)]):
        values, mid, rad = map(np.array, zip(*rows, strict=True))

        def formula(t, part, values=values, mid=mid, rad=rad):
            return Balls(mid[part] * 1.0, rad[part]) if t is FLOATS else t.lift(values[part].astype(object))

        top = Maximum(formula, 3, size)
        assert top.at(ROUGH).contains(3) and values[top.row] == 3
        assert top.at(EXACT) == 3


def test_real_maximum_keeps_a_part_for_one_loose_row():
    mid, rad, values = np.array([3.0, 3, 1, 0]), np.array([0.5, 0.5, 9, 0.5]), np.array([3, 3, 7, 0], object)
    top = Maximum(lambda t, rows: Balls(mid[rows], rad[rows]) if t is FLOATS else t.lift(values[rows]), 4, 2**17)
    assert top.at(EXACT) == 7


def test_real_maximum_holds_only_so_many_contenders(monkeypatch):
    monkeypatch.setattr(real, "MOST_CONTENDERS", 3)
    assert Maximum(lambda t, rows: t.lift(0 * rows), 3, 2**17).compare(0) == 0
    with pytest.raises(MemoryError):
        Maximum(lambda t, rows: t.lift(0 * rows), 4, 2**17)


def test_real_maximum_names_the_row_with_the_best_lower_bound():
    balls = np.array([arb(2, 9), arb(3, 0.5), arb(2.75, 1)])
    assert Maximum(lambda _, rows: balls[rows], 3, 1).row == 1


def test_real_maximum_settles_an_infinite_ball_exactly():
    def formula(t, rows):
        if t is EXACT and 1 in rows:
            raise ZeroDivisionError
        return np.array([arb(5), arb("-inf")])[rows]

    with pytest.raises(ZeroDivisionError):
        Maximum(formula, 2, 1)


def test_real_largest_does_not_refine_a_number_that_is_clearly_smaller():
    assert largest([vague(arb(1)), Real.of(3), Real.of(3)]).at(EXACT) == 3


@pytest.mark.parametrize("size", [1000, 2**17], ids=["in one part", "in parts"])
@pytest.mark.parametrize("values", [[4, 3, 2, 1], [1, 2, 3, 4]])
def test_a_maximum_refines_only_the_rows_that_doubles_leave(values, size):
    refined = []

    def formula(t, rows):
        refined.extend([] if t is FLOATS else rows.tolist())
        return t.lift(np.array(values)[rows])

    top = Maximum(formula, 4, size)
    assert top.at(ROUGH).rel_accuracy_bits() > 40
    assert top.at(EXACT) == 4 and refined == [values.index(4)]


@pytest.mark.parametrize("size", [1000, 2**18], ids=["in one part", "in parts"])
def test_rows_below_an_earlier_one_are_no_contenders(size, monkeypatch):
    monkeypatch.setattr(real, "MOST_CONTENDERS", 1)
    assert Maximum(lambda t, rows: t.lift(-rows), 4, size).row == 0


def test_precisions_double_from_the_first():
    assert [real.precision(bits).bits for bits in (1, 192, 193, 384, 385)] == [192, 192, 384, 384, 768]


def test_the_only_number_that_can_be_the_extreme_is_returned_itself():
    one, two = Real.of(1), Real.of(2)
    assert largest([one, two]) is two and largest([one]) is smallest([one]) is one
