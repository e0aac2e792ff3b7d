"""Sums of atoms, as users write them."""

import pytest

import certify

ATOMS = [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("text", "coefficients"),
    [
        ("2 a0 - 3a1", ["2", "-3"]),
        ("(a0 + a1)/2", ["1/2", "1/2"]),
        ("a0*sqrt(2) - -a1 + a0", ["1 + sqrt(2)", "1"]),
        ("-(a0 - 1e-2*a1)*2**2", ["-4", "1/25"]),
        ("unit(a0) + 3 unit(a1)", ["1/2", "3"]),
    ],
)
def test_a_sum_is_any_linear_expression(text, coefficients):
    signal = certify.pursue(ATOMS, text).certificate()["question"]["signal"]
    assert signal == {"atoms": [0, 1], "coefficients": coefficients}


@pytest.mark.parametrize("text", ["a0**2", "unit(a0) + a1", "unit(a0 + a1)", "a0/0", "x*a0"])
def test_anything_else_is_refused(text):
    with pytest.raises(certify.InputError, match="cannot read"):
        certify.pursue(ATOMS, text)
