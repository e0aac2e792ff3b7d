"""From balls to bounds, and from bounds to balls."""

import pytest
from flint import arb, fmpq

from certify.exact.real import Real
from certify.kernel.proof import Value
from certify.kernel.tolerance import proof
from certify.kernel.tolerance.proof import between
from tests.kernel.tolerance.support import around, close, ends, solved


def test_bounds_lie_at_the_outer_ends_of_their_balls():
    assert ends(between("", arb(3, 1), arb(5, 2))) == close(2, 7)


@pytest.mark.parametrize("ball", [arb(-1), arb(0), arb(1, 2), arb("inf"), arb("nan")], ids=str)
def test_a_ball_that_is_not_finite_and_positive_gives_no_lower_bound(ball):
    assert between("", ball).lower is None


@pytest.mark.parametrize("lost", [0, 300, 1500])
def test_the_ends_of_a_value_are_accurate_even_if_its_formula_loses_bits(lost):
    third = Real.of(fmpq(1, 3)) + 2**lost - 2**lost
    members = around(solved("geometry", [[1]]), "0.1").members
    for ball in proof.ends(Value.point(third), members):
        assert (3 * ball).contains(1)
        assert ball.rad() < 2.0**-96
