"""Algebraic points near a value of the parameter, and around a range."""

import math

import pytest
from flint import arb, fmpq

from certify.exact.errors import Undecided
from certify.kernel.family.parameter import Parameter
from certify.kernel.family.roots import Root
from certify.logic.family import marks as module
from certify.logic.family.marks import algebraic_near, marks


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("unit", [1, 3])
def test_a_point_lies_a_little_to_one_side(unit, side):
    for s in (-4, -2, 0.3, 1, 2, 5, *(k * math.pi / 2 + shift for k in (-1, 3) for shift in (-1e-9, 1e-9))):
        near = algebraic_near(Parameter("t", unit), arb(unit * s), side)
        assert 5e-7 < side * (float(near.ball(64)) / unit - s) < 5e-6 and Root(-1) < near.u <= Root(1)


def test_a_number_is_its_own_point():
    assert algebraic_near(Parameter("t", 0), arb(2.5), 1) == Parameter("t", 0).parsed("5/2")


def test_the_marks_enclose_the_range_and_end_each_chart():
    angle = Parameter("t", 1)
    low, *inner, high = marks(angle, angle.parsed("-2"), angle.parsed("2"))
    assert inner == [angle.parsed("-pi/2"), angle.parsed("pi/2")] and (
        low.compare(fmpq(-2)),
        high.compare(fmpq(2)),
    ) == (-1, 1)
    ends = [angle.parsed("pi/2"), angle.parsed("pi")]
    assert marks(angle, *ends) == ends


@pytest.mark.parametrize("side", [-1, 1])
def test_points_that_do_not_enclose_the_range_are_not_used(side, monkeypatch):
    monkeypatch.setattr(module, "algebraic_near", lambda parameter, t, _: algebraic_near(parameter, t, side))
    angle = Parameter("t", 1)
    with pytest.raises(Undecided):
        marks(angle, angle.parsed("1"), angle.parsed("2"))


def test_ends_in_radians_give_way_to_short_fractions():
    angle = Parameter("t", 1)
    assert all(point.u.rational.q < 10**6 for point in marks(angle, angle.parsed("1/2"), angle.parsed("1")))
