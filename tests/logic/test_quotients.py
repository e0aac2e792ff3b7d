"""A quotient is the number that it is made from, with nothing divided out."""

import operator
from itertools import product

import numpy as np
import pytest
from flint import fmpq

from certify.exact import surd
from certify.exact.errors import Undecided
from certify.exact.real import Maximum, Real
from certify.exact.tiers import EXACT, Arbs, Constant
from certify.logic.quotients import Quotient, quotient

ROOTS = [surd.sqrt(fmpq(p)) for p in (2, 3, 5, 7, 11)]
SUM = sum(ROOTS)
FRACTIONS = [Quotient(fmpq(top), fmpq(bottom)) for top, bottom in ((2, 3), (-5, 7), (3, -2), (-7, -4))]


def divided(x):
    return x.top / x.bottom


def same(found, top, bottom=1):
    return surd.sign(found.top * bottom - top * found.bottom) == 0


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_is_that_of_fractions(operation):
    for x, y in product(FRACTIONS, repeat=2):
        expected = operation(divided(x), divided(y))
        assert [divided(operation(*pair)) for pair in ((x, y), (x, divided(y)), (divided(x), y))] == [expected] * 3


def test_arithmetic_expands_no_reciprocal():
    x = Quotient(SUM, SUM)
    for found in (x + x, x * x, x / x, 1 / x):
        assert max(len(found.top.terms), len(found.bottom.terms)) <= len((SUM * SUM).terms)


def test_the_sign_is_that_of_both_parts():
    assert [x.sign() for x in (*FRACTIONS, Quotient(fmpq(0)))] == [1, -1, -1, 1, 0]


def test_a_reciprocal_keeps_its_divisor():
    found = quotient(1 / Real.of(SUM))
    assert found.top == 1 and surd.sign(found.bottom - SUM) == 0


def test_the_root_of_a_quotient_of_negative_numbers():
    assert same(quotient((Real.of(-4) / -9).sqrt()), 2, 3)


def test_a_maximum_works_on_quotients():
    """Each row is max(|a|, |b|)/√SUM. The last two tie, and the first is less only from the 100th digit on."""
    table = np.array([[3 - fmpq(1, 10**100), 0], [2, -3], [3, -1]], object)
    reached = []

    def rows_formula(t, rows):
        reached[:] = rows.tolist()
        return t.maximum(t.abs(t.lift(table[rows])) / t.sqrt(t.lift(np.array([SUM], object))))

    found = quotient(Maximum(rows_formula, 3, 1))
    assert same(found * found, 9, SUM) and isinstance(found.top, fmpq)
    assert sorted(reached) == [1, 2]


@pytest.mark.parametrize("row", [[1, -5, 2], [5, -1, 2]])
def test_sizes_and_maxima_within_a_row_of_a_shared_table(row):
    table = Constant(lambda t: t.lift(np.array([row])))
    assert same(quotient(Maximum(lambda t, rows: -t.maximum(t.abs(table(t)[rows])), 1, 1)), -5)


def test_other_formulas_get_the_exact_tier():
    assert same(quotient(Real(lambda t: t.lift(2) if t is EXACT or isinstance(t, Arbs) else None)), 2)


def test_a_quotient_that_its_enclosure_contradicts_is_not_given():
    with pytest.raises(Undecided, match="not confirmed"):
        quotient(Real(lambda t: t.lift(1 + fmpq(int(t is EXACT), 10**150))))
