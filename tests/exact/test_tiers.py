"""The tiers of arithmetic at their edges."""

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact import tiers
from certify.exact.balls import TINY, Balls
from certify.exact.tiers import ARBS, EXACT, FLOATS, UNKNOWN, Constant


@pytest.mark.parametrize(("left", "right"), [((2, 8, 8), (8, 8)), ((8, 8), (2, 8, 8)), ((2, 8, 8), (2, 8, 8))])
def test_tiers_multiply_large_batches_in_arb(left, right):
    assert (ARBS.dot(np.full(left, arb(1)), np.full(right, arb(1))) == np.full((2, 8, 8), 8)).all()


def test_tiers_lift_integers_to_doubles_exactly():
    assert FLOATS.lift(np.array([3, -(2**40)])).rad.tolist() == [TINY, TINY]


def test_tiers_give_no_sign_to_a_ball_that_touches_zero():
    x = Balls(np.array([1.0, -1.0, 2.0, -2.0, 0.0]), np.array([1, 1, 1, 1, TINY]))
    assert FLOATS.signs(x).tolist() == [UNKNOWN, UNKNOWN, 1, -1, UNKNOWN]
    assert FLOATS.abs(x).mid.tolist() == [1, 1, 2, 2, 0]


def test_tiers_multiply_empty_matrices_to_balls_of_zero():
    assert ARBS.signs(ARBS.dot(np.empty((1, 0), object), np.empty((0, 1), object))).tolist() == [[0]]


@pytest.mark.parametrize("direct", [False, True])
def test_tiers_hold_a_constant_accurately_despite_cancellation(direct):
    large, calls = np.array([fmpq(10**80), fmpq(0)]), []

    def third(t):
        calls.append(t)
        return t.lift(large + fmpq(1, 3)) - t.lift(large)

    constant = Constant(third, direct)
    assert constant(FLOATS).rad.max() < 1e-15
    assert min(x.rel_accuracy_bits() for x in constant(ARBS)) > 128
    assert calls.count(FLOATS) == direct and len(set(calls)) == len(calls) <= direct + 3


def test_tiers_give_up_on_a_constant_that_no_precision_settles():
    assert not Constant(lambda _: np.array([arb("nan")]))(ARBS)[0].is_finite()


@pytest.mark.parametrize("tier", [ARBS, EXACT])
def test_each_matrix_of_a_batch_may_have_its_own_right_side(tier):
    a, b = (tier.lift(np.array(x).reshape(2, 1, 1)) for x in ([2, 4], [-6, 8]))
    assert tier.abs(tier.solve(a, b)).ravel().tolist() == [3, 2]


def test_a_function_of_one_number_is_applied_to_each_entry():
    assert tiers._each(abs)(np.array([[-1, 2]])).tolist() == [[1, 2]]
