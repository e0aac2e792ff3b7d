"""Angles as sums of rational multiples."""

import pytest
from flint import fmpq

from certify.exact.errors import InputError
from certify.exact.grammar import Parser
from certify.kernel.family.angles import linear


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0", {}),
        ("t-t+0*pi", {}),
        ("3*t*5/2-pi/3+t+7", {"t": (17, 2), "pi": (-1, 3), "1": (7, 1)}),
        ("(t+2)*(1-4)", {"t": (-3, 1), "1": (-6, 1)}),
        ("2**3*t+3**-2+(1-1)**2*pi", {"t": (8, 1), "1": (1, 9)}),
        ("2*3*5-acos(1/3)/2", {"1": (30, 1), "acos(1/3)": (-1, 2)}),
    ],
)
def test_the_coefficients(text, expected):
    assert linear(Parser(text).parse()) == {Parser(key).parse(): fmpq(*c) for key, c in expected.items()}


@pytest.mark.parametrize("text", ["t*pi", "1/t", "t**2", "2**t", "4**(1/2)", "sqrt(2)", "cos(t)", "t/(1-1)"])
def test_what_is_not_linear_is_refused(text):
    with pytest.raises(InputError):
        linear(Parser(text).parse())
