"""Entries with a parameter, against Python's own arithmetic."""

import math

import pytest

from certify.exact.errors import InputError
from certify.exact.grammar import Parser
from certify.kernel.family.entries import NoValue
from tests.kernel.family.support import function, in_doubles, reader


@pytest.mark.parametrize("exactly", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "3*t*t-t/5+sqrt(2)*t+7",
        "abs(t)+3*Abs(t+2)-abs(t+3/4)",
        "t**5+t**-2+t**0+(t+3/4)**0+(t+3/4)**2",
        "(1-t)**(3/2)+(2+t)**(-1/2)+sqrt(t*t)+sqrt(4*t+3)",
        "sqrt(1+sqrt(1-t))*2**(1/3)+cos(pi/3)",
        "(t/3*4)**256+(t/3*4)**-256",
    ],
)
def test_a_function_of_a_number(text, exactly):
    assert float(function(text, "-3/4", exactly=exactly).ball()) == pytest.approx(in_doubles(text, t=-3 / 4))


@pytest.mark.parametrize("chart", [-1, 0, 2])
@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("cos(t)+3*sin(2*t)+5*cos(t-t)", 1),
        ("sin(pi/3-3*t)+3*cos(t+pi/6)", 1),
        ("tan(t/2)+3*cot(t)+5*sec(-t/2)+7*csc(t/2+pi)", 2),
        ("sin(t/2)*cos(t/3)", 6),
    ],
)
def test_a_function_of_an_angle(text, unit, chart):
    t = unit * (chart * math.pi + 2 * math.atan(2 / 5))
    found = reader([text], "2/5", chart=chart).numbers([text])[0]
    assert float(found.ball()) == pytest.approx(in_doubles(text, t=t))


def test_the_largest_multiple_of_an_angle():
    assert float(reader(["cos(64*t)"], "1").numbers(["cos(64*t)"])[0].ball()) == 1


def test_a_square_root_may_lie_outside_the_field():
    found = reader(["t"], "2", exactly=False).numbers(["t*(1+sqrt(3))", "5**(1/2)"])
    assert [float(x.ball()) for x in found] == pytest.approx([2 + 2 * 3**0.5, 5**0.5])


def test_only_a_root_that_is_taken_exactly_is_a_quotient():
    assert [bool(function("sqrt(t)", 2, exactly=exactly).term.quotient) for exactly in (True, False)] == [True, False]


@pytest.mark.parametrize("text", ["1/t", "t**-1", "t**(-1/2)", "sqrt(t-1)", "(t-1)**(3/2)", "cot(t)", "csc(t)"])
def test_no_value(text):
    with pytest.raises(NoValue):
        reader([text], 0).value(Parser(text).parse())


@pytest.mark.parametrize(
    ("entry", "text", "reason"),
    [
        ("t", "cos(t)", "in terms of the entries' own"),
        ("cos(t)", "cos(t/2)", "in terms of the entries' own"),
        ("cos(t)", "cos(-65*t)", "in terms of the entries' own"),
        ("cos(t)", "t", "is an angle"),
        ("cos(t)", "cos(t+1)", "not a multiple"),
        ("cos(t)", "cos(pi/5)", "number field"),
        ("t", "s", "not a number"),
        ("t", "cbrt(t)", "not allowed"),
        ("t", "1/(t-1)", "divides by zero"),
    ],
)
def test_a_formula_that_cannot_be_read(entry, text, reason):
    with pytest.raises(InputError, match=reason):
        reader([entry], 1).numbers([text])


@pytest.mark.parametrize("text", ["t**(1/3)", "t**257", "t**-257", "t**sqrt(2)", "2**t", "cbrt(t)", "cos(t*t)"])
def test_an_entry_that_cannot_be_read(text):
    with pytest.raises(InputError, match="atom 0, entry 0"):
        reader([text], 1)


def test_an_odd_power_and_the_power_zero_keep_their_signs():
    assert [function(text, -2) for text in ("t**0", "t**3")] == [1, -8]


def test_an_exponent_is_rational():
    with pytest.raises(InputError, match="multiple of 1/2"):
        reader(["t**(2**(1/2))"], 1)
