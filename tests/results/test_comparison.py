"""Values and verdicts compare exactly, or raise Undecided."""

import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy
from sympy import Rational, cos, pi, sqrt

import certify

ROWS = [[1, 0, 4], [0, 1, 0], [0, 0, 3]]
TINY = Rational(1, 10**500)


def relations(x, y):
    return [bool(truth) for truth in (x < y, x <= y, x == y, x != y, x >= y, x > y)]


def assert_sign(value, other, sign):
    assert relations(value, other) == relations(sign, 0)
    assert relations(other, value) == relations(0, sign)


@pytest.mark.parametrize(
    ("name", "other", "sign"),
    [
        ("inradius", sqrt(2) / 2, 0),
        ("inradius", sqrt(3 + 2 * sqrt(2)) / 2 - Rational(1, 2), 0),
        ("inradius", sqrt(2) / 2 + TINY, -1),
        ("inradius", 2 * cos(pi / 16, evaluate=False) ** 2 - 1, -1),
        ("inradius", sqrt(2) * (cos(pi / 7) - cos(2 * pi / 7) + cos(3 * pi / 7)), 0),
        ("inradius", pi / 4, -1),
        ("inradius", sympy.log(2), 1),
        ("inradius", math.sqrt(0.5), -1),
        ("inradius", sympy.oo, -1),
        ("inradius", -math.inf, 1),
        ("subspace_coherence", Fraction(4, 5), 0),
        ("subspace_coherence", Rational(4, 5), 0),
        ("subspace_coherence", Decimal("0.8"), 0),
        ("subspace_coherence", flint.fmpq(4, 5), 0),
        ("subspace_coherence", 0.8, -1),
        ("subspace_coherence", sympy.Float(0.8), -1),
        ("subspace_coherence", np.float32(0.8), -1),
        ("subspace_coherence", mpmath.mpf(0.75), 1),
        ("subspace_coherence", np.int64(1), -1),
        ("subspace_coherence", -(10**400), 1),
    ],
    ids=lambda x: str(x)[:30],
)
def test_a_value_against_a_number(name, other, sign):
    assert_sign(getattr(certify.check(ROWS, [0, 1]), name), other, sign)


def test_what_is_no_number_is_unequal_and_has_no_order():
    value = certify.check(ROWS, [0, 1]).inradius
    assert relations(value, math.nan) == relations(1.0, math.nan)
    for other in (None, "sqrt(2)/2", 1j, sympy.Symbol("x")):
        assert value != other
    with pytest.raises(TypeError):
        _ = value < "1"


def test_an_expression_that_cannot_be_told_apart_is_undecided():
    value = certify.check(ROWS, [0, 1]).inradius
    for other in (sqrt(2) / 2 * (sympy.sin(1) ** 2 + cos(1) ** 2), sympy.zeta(3), sympy.acos(2)):
        with pytest.raises(certify.Undecided):
            _ = value == other


def test_values_over_different_fields():
    def pair(angle, scale):
        return certify.geometry([[scale, f"cos({angle})"], [0, f"sin({angle})"]]).inradius

    assert_sign(pair("pi/7", "sqrt(3)"), pair("pi/7", "cbrt(2)"), 0)
    assert_sign(pair("pi/7", "1"), pair("pi/5", "1"), -1)
    assert_sign(pair("pi/2", "sqrt(5)"), pair("pi/2", "1"), 0)
    assert_sign(pair("pi/7", "sqrt(3)"), sympy.sin(pi / 14), 0)


def test_bounds_decide_only_what_they_prove():
    result = certify.check(ROWS, [0, 1], time_limit=1e-9)
    value = result.inradius
    assert value >= 0 and value != -1 and value == value
    for undecided in (lambda: value == 0.5, lambda: value != 0.5, lambda: value < 0.5, lambda: bool(value)):
        with pytest.raises(certify.Undecided):
            undecided()


@pytest.mark.parametrize(("dimension", "inliers"), [(8, 7), (10, 9), (6, 9)])
def test_doubles_have_expressions_that_equal_their_values(dimension, inliers):
    atoms = np.random.default_rng(inliers).normal(size=(dimension, inliers + 2))
    result, again = (certify.check(atoms, range(inliers), as_written=True) for _ in range(2))
    assert certify.check(atoms, range(inliers)).inradius.centre.expr == result.inradius.expr
    for name, value in result.values.items():
        expr = value.expr
        assert abs(expr.evalf(40) / Rational(value.lower) - 1) < 1e-28
        assert value == expr and again.values[name] == expr and value == again.values[name] and value < expr + TINY


def test_a_verdict_compares_with_a_bool_as_a_bool():
    result = certify.check(ROWS, [0, 1])
    for true, false in ((True, False), (1, 0), (np.True_, np.False_), (sympy.true, sympy.false)):
        assert (result.drc == true, result.drc != true, result.drc == false) == (True, False, False)
        assert (result.prc == false, result.prc != true) == (True, True)
    assert result.drc == result.omp == "holds" != result.prc


def test_an_undecided_verdict_is_a_text_but_no_bool():
    result = certify.check(ROWS, [0, 1], time_limit=1e-9)
    assert Counter([result.prc, result.drc]) == {"undecided": 2}
    for truth in (True, False):
        with pytest.raises(certify.Undecided):
            _ = result.prc == truth
        with pytest.raises(certify.Undecided):
            _ = truth != result.prc
