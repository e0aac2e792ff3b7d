"""Values round and format as numbers do, and never show a digit that is not theirs."""

import math

import pytest
import sympy

import certify


def cosine(text, **options):
    """The coherence of two atoms with this cosine."""
    return certify.geometry([[1, text], [text, 1]], gram=True, **options).coherence


@pytest.mark.parametrize("spec", [".3f", "f", "8.2f", "+.4e", ".3g", "g", ".3", ".1%", "*>12.5E", "010.0f", ">25", "n"])
@pytest.mark.parametrize(
    ("text", "number"), [("sqrt(2)/2", math.sqrt(0.5)), ("1/8", 0.125), ("0", 0.0), ("1/3000", 1 / 3000)]
)
def test_formats_are_those_of_a_float(text, number, spec):
    assert format(cosine(text, digits=2), spec) == format(number, spec)


def test_digits_beyond_a_float_are_right():
    value = cosine("sqrt(2)/2")
    assert f"{value:.60f}" == str((sympy.sqrt(2) / 2).evalf(60))
    assert f"{value:.20e}" == "7.07106781186547524401e-01"
    assert f"{value}" == "sqrt(2)/2 = 0.707106..."


def test_rounding_is_of_the_value_and_not_of_its_float():
    assert (round(cosine("9/20"), 1), round(cosine("9/20 + 1e-60"), 1), f"{cosine('9/20'):.1f}") == (0.4, 0.5, "0.4")
    assert (round(cosine("1/2")), round(cosine("1/2 + 1e-60"))) == (0, 1)
    almost = cosine("1 - 1e-60")
    assert (float(almost), int(almost), math.floor(almost), math.ceil(almost)) == (1.0, 0, 0, 1)


def test_wide_bounds_give_no_digits():
    value = certify.check([[1, 0, 4], [0, 1, 0], [0, 0, 3]], [0, 1], time_limit=1e-9).inradius
    for digits in (lambda: f"{value:.2f}", lambda: round(value, 2)):
        with pytest.raises(certify.Undecided):
            digits()
