"""A rounded decimal is rounded inside a formula too."""

import itertools

import pytest
import sympy

import certify
from certify import InputError
from certify.read import load

HALF_UNIT = sympy.Rational(1, 2000)


def with_entry(entry):
    return [["1", "0", entry], ["0", "1", "1"]]


@pytest.mark.parametrize(
    "form",
    [
        "{0}*sqrt(3)",
        "{0}/2 - {1}",
        "1/{0}",
        "sqrt(1 - {0}**2)",
        "cbrt({0})*{1}",
        "abs({0} - 1)*GoldenRatio",
        "{0}*tan(pi/5)",
        "{0}*(1+2*I)",
        "{0}*exp(2*pi*I/7) + {1}",
        "1/({0} + {1}*I)",
    ],
)
def test_the_tolerance_covers_every_number_that_rounds_to_the_decimals(form):
    def value(*shifts):
        numbers = (sympy.Rational(x) + shift for x, shift in zip(("0.707", "0.123"), shifts, strict=True))
        return sympy.sympify(form.format(*(f"({x})" for x in numbers))).n(30)

    moves = [value(*shifts) - value(0, 0) for shifts in itertools.product((-HALF_UNIT, HALF_UNIT), repeat=2)]
    furthest = max(abs(part) for move in moves for part in move.as_real_imag())
    source = load(with_entry(form.format("0.707", "0.123")))
    assert (source.exactness, source.tolerances[:2]) == ("with rounded decimals in formulas", ("0", "0"))
    assert furthest <= float(source.tolerances[2]) <= 2 * furthest


@pytest.mark.parametrize("entry", ["0.25*sqrt(3)", "0.125*(1+i)", "707/1000*sqrt(3)", "1e-3*sqrt(2)", "0.500*sqrt(2)"])
def test_a_formula_of_exact_numbers_is_exact(entry):
    assert load(with_entry(entry)).exactness == "exact"


@pytest.mark.parametrize("entry", ["0.707*sqrt(3)", "0.707*(1+i)"])
def test_a_stated_error_replaces_that_of_the_digits(entry):
    assert load(with_entry(f"{entry}±0.00001")).tolerances[2] == "0.00001"


def test_a_factor_in_front_may_be_such_a_formula():
    assert 8.6e-4 < float(load("0.707*sqrt(3) * [1 0 1; 0 1 1]").tolerances[0]) < 1e-3


def test_a_verdict_that_the_last_digit_decides_is_withheld():
    """The PRC holds if and only if the entry is below 1, and 0.7071*sqrt(2) may be on either side."""
    atoms = [[1, 0, "0.7071*sqrt(2)"], [0, 1, 0], [0, 0, 1]]
    assert certify.check(atoms, [0, 1]).verdicts["prc"] == "undecided"
    assert certify.check(atoms, [0, 1], as_written=True).verdicts["prc"] == "holds"
    assert certify.check(atoms, [0, 1], tolerance="1e-9").verdicts["prc"] == "holds"


def test_a_formula_with_no_bound_is_refused_at_its_place():
    with pytest.raises(InputError, match=r"column 2.*has no bound"):
        load(with_entry("1/(0.3331-0.333)"))
