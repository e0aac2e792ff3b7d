"""Values of the parameter, against Python's own arithmetic."""

import math
from itertools import product

import pytest
from flint import fmpq

from certify.exact.errors import InputError, Rejected
from certify.kernel.family.parameter import Parameter, Point
from certify.kernel.family.roots import Root
from certify.kernel.node import Node
from tests.kernel.family.support import in_doubles, point, root

ANGLES = ["0", "pi/2", "-pi/2", "pi/3", "2*pi/3", "-5*pi/3", "1/2", "pi-3", "acos(1/3)", "pi-acos(-3/5)", "asin(-3/5)"]
ANGLES += ["-atan(3/4)", "2*pi+2*atan(3)", "pi-2*atan(3)", "2*atan(-1)", "-2*atan(1/2)", "acos(-1)", "3*pi-acos(-1)"]
ANGLES += ["acos(-4/5)", "asin(-1)", "atan(-1)"]


@pytest.mark.parametrize("unit", [1, 3])
@pytest.mark.parametrize("text", ANGLES)
def test_an_angle_has_its_value_and_one_chart(text, unit):
    found = Parameter("t", unit).parsed(f"{unit}*({text})")
    assert float(found.ball(64)) == pytest.approx(unit * in_doubles(text), abs=1e-12)
    if found.u is not None:
        assert Root(-1) < found.u <= Root(1)
        assert found.chart * math.pi + 2 * math.atan(found.u.ball(64)) == pytest.approx(in_doubles(text), abs=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "1+acos(0)",
        "acos(0)+asin(0)",
        "pi/2+asin(0)",
        "s",
        "2*acos(0)",
        "3*atan(1)",
        "atan(1)/2",
        "acos(2)",
        "2*acos(-1)",
    ],
)
def test_an_angle_that_has_no_known_coordinate_is_refused(text):
    with pytest.raises(InputError, match="as a value of t"):
        Parameter("t", 1).parsed(text)


@pytest.mark.parametrize(
    ("unit", "texts"),
    [
        (0, ["-1", "1/3", "sqrt(2)", "sqrt(2)+1e-60"]),
        (1, ["-pi", "-1", "0", "pi/2-1e-60", "pi/2", "pi/2+1e-60", "pi/2+2e-60", "2*pi/3", "3"]),
    ],
)
def test_values_are_ordered(unit, texts):
    one, other = ([*map(Parameter("t", unit).parsed, texts)] for _ in range(2))
    for (i, x), (j, y) in product(enumerate(one), enumerate(other)):
        assert (x < y, x == y, x > y) == (i < j, i == j, i > j)


@pytest.mark.parametrize("unit", [0, 2])
@pytest.mark.parametrize("value", [-1, 0, 3])
def test_a_value_against_fractions(unit, value):
    t = Parameter("t", unit).parsed(str(value))
    assert [t.compare(value + fmpq(k, 10**50)) for k in (-1, 0, 1)] == [1, 0, -1] and t.ball(64).contains(value)


def test_only_an_angle_has_charts():
    assert Parameter("t", 0).point(0, Root(-1)) == Parameter("t", 0).parsed("-1") == Point(0, 0, Root(-1))
    assert Parameter("t", 2).point(5, Root(-1)) == Point(2, 4, Root(1))


def algebraic(coefficients, low, high):
    return {"polynomial": [*map(str, coefficients)], "interval": [str(low), str(high)]}


@pytest.mark.parametrize(
    ("unit", "chart", "u", "expected"),
    [
        (0, 0, "-7/2", "-7/2"),
        (1, 64, "1", "1"),
        (1, -64, "-0.99", "-0.99"),
        (0, 0, algebraic(["-1/2", 1], 0, 1), "1/2"),
        (0, 0, algebraic([4, 0, -4, 0, 1], -2, 0), "-sqrt(2)"),
        (0, 0, algebraic([0] * 1024 + [1], -1, 1), "0"),
    ],
)
def test_a_point_of_the_evidence(unit, chart, u, expected):
    assert Parameter("t", unit).read(Node(point(u, chart), "point")) == Point(unit, chart, root(expected))


@pytest.mark.parametrize(
    ("unit", "given", "reason"),
    [
        (0, point("0", 1), "from 0 to 0"),
        (1, point("0", 65), "from -64 to 64"),
        (1, point("-1"), "more than -1"),
        (1, point("0") | {"t": "0"}, "unknown key"),
        (0, point(algebraic([0, 1], 0, 0) | {"near": "0"}), "unknown key"),
        (0, point(algebraic([0] * 1025 + [1], -1, 1)), "degree"),
        (0, point(algebraic([3], -1, 1)), "degree"),
        (0, point(algebraic([0, -1, 1], 0, 1)), "2 roots"),
        (0, point(algebraic([0, -1, 1], 2, 3)), "0 roots"),
    ],
)
def test_a_point_that_is_malformed(unit, given, reason):
    with pytest.raises(Rejected, match=reason):
        Parameter("t", unit).read(Node(given, "point"))
