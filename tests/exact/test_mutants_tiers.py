"""The tiers at their edges: the corners of balls, signs on a boundary, and batches split into parts."""

import operator
import threading
from itertools import product

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact import balls, decide, tiers
from certify.exact.balls import TINY, Balls
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import ARBS, EXACT, FLOATS, UNKNOWN, Constant


def ball(mid, rad):
    return Balls(np.array([mid], float), np.array([rad], float))


@pytest.mark.parametrize("operation", [operator.mul, operator.truediv])
def test_balls_reach_their_farthest_corner_and_little_further(operation):
    for a, b in product((3, -3), (0.75, -0.75)):
        found = operation(ball(a, 2), ball(b, 0.25))
        farthest = max(abs(operation(a + r, b + s) - found.mid[0]) for r, s in product((2, -2), (0.25, -0.25)))
        assert farthest <= found.rad[0] < 1.001 * farthest


def test_balls_cover_the_rounding_of_their_own_radii():
    assert (ball(0, 1) + ball(0, 2.0**-60)).rad[0] > 1
    assert balls._columns(np.array([[1], [2.0**-40]]))[0, 0] > 1


def test_balls_take_a_mask_as_an_index():
    assert Balls.of(np.array([5, 6, 7]))[np.array([False, True, True])].mid.tolist() == [6, 7]


def test_tiers_give_no_sign_to_a_ball_that_touches_zero():
    x = Balls(np.array([1.0, -1.0, 2.0, -2.0, 0.0]), np.array([1, 1, 1, 1, TINY]))
    assert FLOATS.signs(x).tolist() == [UNKNOWN, UNKNOWN, 1, -1, UNKNOWN]
    assert FLOATS.abs(x).mid.tolist() == [1, 1, 2, 2, 0]


def test_tiers_apply_a_function_to_each_entry():
    assert tiers._each(str)(np.array([1, 2])).tolist() == ["1", "2"]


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


@pytest.mark.parametrize("threads", [False, True])
@pytest.mark.parametrize("count", [1, 6, 7, 9, 600])
def test_decide_meets_each_row_once_and_in_order(count, threads):
    for rows in (range(count), np.arange(count)):
        assert np.concatenate(list(decide.in_parts(lambda part: part, rows, 2, threads))).tolist() == list(range(count))


def test_decide_keeps_arb_and_exact_work_on_one_thread():
    """Arb's precision is global."""
    for tier in (ARBS, tiers.Arbs(3072), EXACT):
        used = set(decide.evaluate(tier, lambda *_: threading.get_ident(), range(9), 2**20))
        assert used == {threading.get_ident()}
    assert [part.tolist() for part in decide.evaluate(ARBS, lambda _, rows: rows, range(2), 0)] == [[0, 1]]


def test_decide_passes_on_a_row_with_one_doubtful_entry():
    x = np.array([[fmpq(1, 3), fmpq(1)], [fmpq(1, 3) - fmpq(1, 10**99), fmpq(0)]])
    found = decide.signs(lambda t, rows: t.lift(x[rows]) * 3 - 1, np.arange(2), 1000)
    assert found.tolist() == [[0, 1], [-1, -1]]


def test_decide_waits_for_a_hidden_zero_beside_a_zero_pivot():
    thirds, ones = np.array([[0, fmpq(1, 3)], [fmpq(1, 3), 1]], object), np.array([[0, 1], [1, 0]])
    assert semidefinite(lambda t: t.lift(thirds) * 3 - ones)
