"""Tier 1 keeps its contract: a finite ball holds the exact result, for any exact operands within their balls."""

import operator
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact import balls, linalg
from certify.exact.balls import TINY, Balls
from certify.exact.tiers import EXACT, FLOATS, UNKNOWN

SCALES = [0, 0, 0, 0, 30, -30, -290, -520, -1060, 500, 1020]


def exact(x):
    return np.frompyfunc(lambda entry: fmpq(*float(entry).as_integer_ratio()), 1, 1)(x)


def operand(rng, shape, scale=0):
    """Balls, and exact numbers at their edges."""
    mid = np.ldexp(rng.standard_normal(shape) * (rng.random(shape) > 0.1), scale)
    rad = np.abs(mid) * rng.choice([0, 1e-16, 1e-9, 0.3]) + TINY
    return Balls(mid, rad), exact(mid) + exact(rad) * rng.choice([-1, 1], shape)


def assert_holds(balls, truth):
    finite = np.isfinite(balls.mid) & np.isfinite(balls.rad)
    assert all(abs(truth[finite] - exact(balls.mid[finite])) <= exact(balls.rad[finite]))
    assert (balls.rad[finite] >= TINY).all()


seeds = st.integers(0, 2**32).map(np.random.default_rng)


@settings(max_examples=300)
@given(
    seeds, st.sampled_from(["add", "sub", "mul", "truediv", "matmul"]), st.sampled_from(SCALES), st.sampled_from(SCALES)
)
def test_arithmetic(rng, name, first, second):
    (a, x), (b, y) = operand(rng, (6, 6), first), operand(rng, (6, 6), second)
    with np.errstate(all="ignore"):
        assert_holds(getattr(operator, name)(a, b), getattr(operator, name)(x, y))
        assert_holds(a.sum(-1), x.sum(-1))
        assert_holds(abs(a).maximum(), abs(x).max(-1))
        assert_holds(3 - a * np.arange(6), 3 - x * np.arange(6))


@settings(max_examples=100)
@given(seeds, st.sampled_from(SCALES))
def test_square_roots(rng, scale):
    a, x = operand(rng, 20, scale)
    x = abs(x)
    with np.errstate(all="ignore"):
        roots = abs(a).sqrt()
    for mid, rad, square in zip(exact(roots.mid), exact(roots.rad), x, strict=True):
        assert max(mid - rad, 0) ** 2 <= square <= (mid + rad) ** 2


@settings(max_examples=200)
@given(seeds, st.integers(1, 6), st.sampled_from(SCALES), st.sampled_from([1, 1e-6, 1e-13, 1e-16]))
def test_solving(rng, size, scale, flatness):
    (a, x), (b, y) = operand(rng, (size, size), scale), operand(rng, (size, 2))
    with np.errstate(all="ignore"):
        flat = a.mid[0] + flatness * a.mid[-1]
        if np.isfinite(flat).all():
            x[-1] += exact(flat) - exact(a.mid[-1])
            a.mid[-1] = flat
        solution = a.solve(b)
    if np.isfinite(solution.rad).any():
        assert_holds(solution, linalg.solve(x, y))


def test_rounding_that_accumulates_in_a_long_sum_is_covered():
    row = np.array([1.0] + [2.0**-53] * 999)
    a = Balls(row[None], np.full((1, 1000), TINY))
    assert_holds(
        Balls(np.asfortranarray(a.mid.repeat(2, 0)), a.rad.repeat(2, 0)).sum(-1), np.array([exact(row).sum()] * 2)
    )
    assert_holds(a @ Balls.of(np.ones((1000, 1), int)), np.array([[exact(row).sum()]]))


def test_a_singular_matrix_decides_nothing_and_spares_its_batch():
    a = Balls.of(np.array([[[1, 2], [2, 4]], [[2, 0], [0, 4]]]))
    x = FLOATS.run(lambda t: t.solve(a, t.lift(np.ones((2, 1), int))))
    assert FLOATS.signs(x).tolist() == [[[UNKNOWN], [UNKNOWN]], [[1], [1]]]
    assert x.rad[1].max() < 1e-14


@pytest.mark.parametrize("number", [Fraction(1, 3), 10**400, Fraction(1, 10**400), -Fraction(1, 2**1073), 2**53 + 1, 0])
def test_conversion(number):
    x = np.array([fmpq(*Fraction(number).as_integer_ratio())])
    balls = FLOATS.run(lambda t: t.lift(x))
    assert_holds(balls, x)
    assert FLOATS.signs(balls)[0] in (EXACT.signs(x)[0], UNKNOWN)


def test_floats_do_not_mix_in_unaccounted():
    with pytest.raises(TypeError):
        Balls.of(np.arange(2)) * 0.1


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


def test_sums_and_products_of_small_integers_stay_narrow():
    a = Balls.of(np.arange(4).reshape(2, 2))
    assert (a @ a).rad.max() < 1e-13 and a.sum(-1).rad.max() < 1e-13
