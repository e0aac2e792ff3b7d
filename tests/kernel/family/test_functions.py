"""Arithmetic with functions on a place."""

import numpy as np
import pytest
from flint import fmpq, fmpz

from certify.exact import linalg
from certify.exact.errors import Undecided
from tests.kernel.family.support import function, reader


def doubles(functions):
    return np.vectorize(lambda x: float(x.ball()), otypes=[float])(functions)


def test_functions_combine_with_fractions_and_arrays():
    t = function("t", 3)
    found = [t + 2, fmpq(1, 2) - t, t - 5, -t * fmpz(2), t / 2, 6 / t, t / (t + 1), (1 - t).size(), t.larger(4, t)]
    assert doubles(found) == pytest.approx([5, -2.5, -2, -6, 1.5, 2, 0.75, 2, 4])
    assert doubles([t + np.array([1, 2]), t * np.array([1, 2])]).tolist() == [[4, 5], [3, 6]]
    assert (t == 3, t == 2, t != -3, bool(t), bool(-t), bool(t - 3)) == (True, False, True, True, True, False)


def test_nothing_but_a_sign_can_be_learnt_on_an_interval():
    t = function("t", 1, 2)
    assert not t.ball().is_finite()
    for use in (hash, float, lambda x: x < 1, lambda x: x + 0.5, lambda x: x * function("t", 1, 2)):
        with pytest.raises(TypeError):
            use(t)


def test_a_divisor_is_nowhere_zero():
    with pytest.raises(ZeroDivisionError):
        1 / function("t-3", 3)
    with pytest.raises(Undecided):
        1 / function("t-3", 0, 4)


@pytest.mark.parametrize(
    ("text", "expected"), [("t**2", 3), ("t**2*(t+5)", 18**0.5), ("(t+3)*(t+1)", 0), ("-t", 3**0.5)]
)
def test_a_root_is_not_negative_and_is_kept(text, expected):
    x = function(text, -3)
    undone, found = x.sqrt(), x.root()
    assert doubles([undone, found]) == pytest.approx([expected] * 2)
    assert undone.term.quotient is None and found.term.quotient and x.sqrt().term is found.term


@pytest.mark.parametrize("exactly", [True, False])
@pytest.mark.parametrize(
    ("at", "rows", "pivots"),
    [(4, [[1, 0, -1 / 3], [0, 1, 7 / 12]], [0, 1]), (1, [[1, 1, 0], [0, 0, 1]], [0, 2])],
)
def test_an_echelon_form_where_its_minor_is_zero_and_where_it_is_not(at, rows, pivots, exactly):
    matrix = np.array(reader(["t"], at, exactly=exactly).numbers(["1", "t", "sqrt(t)", "t", "t", "5-t"]))
    found = linalg.echelon(matrix.reshape(2, 3))
    assert found[1] == pivots and np.allclose(doubles(found[0]), rows)


def test_numpy_integers_are_fractions():
    assert function("t", 3) * np.int64(2) == 6


def test_the_root_of_a_function_that_is_zero_here_takes_no_variable():
    x = function("(t+3)*(t+1)", -3)
    assert x.root().term.rational == 0 and x.place.line.ring.radicands == []


def test_an_echelon_form_holds_where_an_entry_changes_sign():
    matrix = np.array(reader(["t"], -1, 2).numbers(["t", "1", "-1", "t"])).reshape(2, 2)
    rows, pivots = linalg.echelon(matrix)
    assert pivots == [0, 1] and (rows == np.eye(2, dtype=int)).all()
