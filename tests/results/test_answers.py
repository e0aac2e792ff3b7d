"""The Python interface: inputs of every kind, and verdicts and values as objects."""

from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy

import certify
from certify.search import double_description
from tests.support import assert_verifies

ROWS = [[5, 0, 1], [0, 5, 9 / 2], [0, 0, 3]]  # inliers e1, e2 and the outlier (0.2, 0.9, 0.6): omp ties


@pytest.mark.parametrize(
    "matrix",
    [
        np.array([[1, 0, 0.2], [0, 1, 0.9], [0, 0, 0.6]]),
        np.array([[1, 0, 0.2], [0, 1, 0.9], [0, 0, 0.6]], np.float32),
        np.array([[1, 0, 2], [0, 1, 9], [0, 0, 6]]) * 2**40,
        [[1, 0, Fraction(1, 5)], [0, 1, "9/10"], [0, 0, 0.6]],
        sympy.Matrix([[1, 0, 2], [0, 1, 9], [0, 0, 6]]) * sympy.cos(sympy.pi / 7),
        flint.fmpz_mat([[1, 0, 2], [0, 1, 9], [0, 0, 6]]),
        flint.fmpq_mat([[1, 0, 2], [0, 1, 9], [0, 0, 6]]) / 7,
    ],
    ids=["doubles", "float32", "int64", "lists", "sympy", "fmpz_mat", "fmpq_mat"],
)
def test_every_kind_of_matrix(matrix):
    result = certify.check(matrix, np.array([True, True, False]))
    assert (result.omp, result.omp.tie, result.bp, result.ties) == ("fails", True, "holds", ["drc", "omp"])
    assert (bool(result.omp), bool(result.bp)) == (False, True)


def test_values_are_expressions_and_intervals():
    inradius = certify.geometry(certify.catalog("icosahedron")).inradius
    assert sympy.simplify(inradius.expr**2 - (5 + 2 * sympy.sqrt(5)) / 15) == 0
    with mpmath.workdps(60):
        assert mpmath.sqrt((5 + 2 * mpmath.sqrt(5)) / 15) in inradius.interval
    assert 0 < inradius.interval.delta < 2e-30
    assert float(inradius) == pytest.approx(0.7946544722917661, abs=1e-15)


def test_a_value_with_no_short_form_is_still_an_expression():
    ratio = certify.check([[1000003, 17, 5], [19, 999983, 7], [23, 29, 1000033], [1, 2, 3]], [0, 1]).omp_ratio
    assert ratio.exact is None
    assert sympy.Rational(ratio.lower) < ratio.expr < sympy.Rational(ratio.upper)


def test_what_is_undecided_is_no_bool_and_no_float():
    result = certify.check(ROWS, [0, 1], time_limit=1e-9)
    assert not result.decided
    with pytest.raises(certify.Undecided):
        bool(result.prc)
    with pytest.raises(certify.Undecided):
        float(result.inradius)
    with pytest.raises(certify.Undecided):
        bool(result.satisfies("prc or bp"))
    assert result.inradius.expr is None
    assert_verifies(result)


def test_results_do_not_depend_on_the_callers_precision():
    with flint.ctx.workprec(2):
        coarse = certify.check(ROWS, [0, 1]).claims
        assert flint.ctx.prec == 2
    assert coarse == certify.check(ROWS, [0, 1]).claims


def test_without_pycddlib_the_walk_answers(monkeypatch):
    monkeypatch.setattr(double_description, "installed", lambda: False)
    result = certify.geometry([[1, 0, 1], [0, 1, 1]])
    assert (result.method, result.dual_points) == ("the walk", 6)
    with pytest.raises(certify.InputError, match="not installed"):
        certify.geometry([[1, 0, 1], [0, 1, 1]], engine="cdd")


def test_atoms_normalised_by_hand_need_no_large_field():
    atoms = [sympy.Matrix([1, k, k * k % 7 - 3]) for k in range(-8, 9)]
    by_hand = sympy.Matrix.hstack(*(atom / atom.norm() for atom in atoms))
    result = certify.check(by_hand, [0, 1])
    assert result.claims == certify.check(sympy.Matrix.hstack(*atoms), [0, 1]).claims
    assert certify.verify(result, against=by_hand).valid


def test_reading_one_value_leaves_the_others_alone():
    result = certify.check(ROWS, [0, 1])
    assert (result.rank, result.omp_ratio.exact) == (2, "1")
    assert "claims" not in vars(result)
