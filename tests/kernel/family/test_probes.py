"""Enclosures on a ball of values, and signs at a point that no ball shows."""

import pytest
from flint import arb, fmpq

from certify.exact.errors import Undecided
from certify.kernel.family import probes
from certify.kernel.family.probes import Probe
from tests.kernel.family.support import function, in_doubles, reader

TINY = fmpq(1, 10**400)


@pytest.mark.parametrize("wide", [True, False])
@pytest.mark.parametrize("exactly", [True, False])
@pytest.mark.parametrize("text", ["(t**3-5*t)/(t+4)*sqrt(2)", "3*sqrt(t+sqrt(t))+1/sqrt(t+1)", "sqrt(t-2)"])
def test_an_enclosure_holds_each_value_and_is_narrow(text, exactly, wide):
    x = function(text, 3, exactly=exactly)
    ball = Probe(x.place.line, arb(2, 2**-10), 64, wide).look(x.term)[1]
    assert all(ball.contains(in_doubles(text, t=2 + k * 2**-12)) for k in (1, 2, 3)) and ball.rad() < 0.1


def test_on_a_wide_ball_the_terms_of_a_polynomial_do_not_cancel():
    x = function("(t-100)**2+1/10", 3)
    assert Probe(x.place.line, arb(100, 0.25), 64, wide=True).look(x.term)[1] > 0


def test_an_operand_is_dropped_only_if_it_is_smaller_on_all_of_the_ball():
    t = function("t", 3)
    probe, kept = Probe(t.place.line, arb(2, 0.5), 64), t.larger(t, 4 - t)
    assert probe.look((t.larger(kept, t - 2) + 1).sqrt().term)[0] is (kept + 1).sqrt().term
    pole = t.larger(1 / (t - 2), t)
    assert probe.look(t.larger(pole, 0).term)[0] is pole.term
    for x in (t.larger(1 / (t - 2), 2 / (t - 2)), 1 / t.larger(0, 9 * t - 25)):
        term, ball = probe.look(x.term)
        assert term is x.term and not ball.is_finite()


@pytest.mark.parametrize("side", [-1, 0, 1])
def test_a_maximum_of_operands_that_balls_do_not_tell_apart(side):
    t = function("t", "sqrt(2)")
    square = t * t
    for x, y in ((square + side * TINY, 2 - TINY + 0 * t), (2 - TINY + 0 * t, square + side * TINY)):
        assert (3 * t.larger(x, y) - 6).sign() == side


@pytest.mark.parametrize("exactly", [True, False])
@pytest.mark.parametrize(
    ("zero", "at"),
    [
        ("t-sqrt(2)", "sqrt(2)"),
        ("(t*t-2)/(t-5)", "sqrt(2)"),
        ("(t-sqrt(2))*(t+sqrt(2)+1)", "sqrt(2)"),
        ("(sqrt(t+1)-2)*(t-5)", "3"),
        ("3*sqrt(t)-sqrt(t+16)", "2"),
        ("sqrt((t-5)**2*t)-sqrt(t+16)", "2"),
        ("(t*t-2)*sqrt(t)", "sqrt(2)"),
        ("sqrt(t*t-2)", "sqrt(2)"),
        ("sqrt(t*t)+t", "-sqrt(3)"),
    ],
)
def test_a_number_that_is_zero_or_very_nearly(zero, at, exactly):
    x = function(zero, at, exactly=exactly)
    assert [(x + side * TINY).sign() for side in (-1, 0, 1)] == [-1, 0, 1]


def convergent(steps):
    """Of √2. It lies below for an even number of steps."""
    p, q = 1, 1
    for _ in range(steps):
        p, q = p + 2 * q, p + q
    return fmpq(p, q)


@pytest.mark.parametrize("exactly", [True, False])
@pytest.mark.parametrize(("steps", "side"), [(900, -1), (901, 1)])
@pytest.mark.parametrize(
    ("text", "factor"),
    [
        ("t-sqrt(2)", 1),
        ("(t*t-2)/(t-5)", -1),
        ("(t-5)*(sqrt(t*t+2)-2)", -1),
        ("3-sqrt(t*t+7)", -1),
        ("(t*t-2)*(1+sqrt(t))", 1),
        ("(t*t-2)*sqrt(t)", 1),
        ("(t*t-2)+(t-sqrt(2))*sqrt(t)", 1),
    ],
)
def test_a_short_formula_at_a_point_very_near_its_zero(text, factor, steps, side, exactly):
    assert function(text, convergent(steps), exactly=exactly).sign() == factor * side


def test_a_sign_past_the_limit_of_precision(monkeypatch):
    monkeypatch.setattr(probes, "MOST_BITS", 1024)
    assert function("t-sqrt(2)", convergent(380)).sign() == -1
    with pytest.raises(Undecided, match="too fine"):
        function("t-sqrt(2)", convergent(900)).sign()


def test_the_root_of_a_maximum_that_balls_do_not_settle():
    t = function("t", "sqrt(2)")
    assert (t.larger(t * t, 2 - TINY).sqrt() - t).sign() == 0


def test_a_zero_whose_conjugates_add_up_to_zero():
    assert function("sqrt(2)*(t*t-3)", "sqrt(3)").sign() == 0


def test_a_small_number_is_not_zero_where_its_ball_only_just_holds_zero():
    read = reader(["2**(1/3)"], 0)
    theta, x = read.numbers(["2**(1/3)", "(2**(1/3)-1)**345"])
    for _ in range(14):
        x = x * (theta - 1)
        assert [(x * (k * theta - 1)).sign() for k in range(5)] == [-1, 1, 1, 1, 1]
