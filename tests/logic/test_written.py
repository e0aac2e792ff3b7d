"""A text is confirmed exactly when it means its number."""

import pytest
from flint import fmpq

from certify.exact import surd
from certify.exact.entries import Entries, read_numbers
from certify.logic.written import means

ROOT_2 = surd.sqrt(fmpq(2))
NESTED = surd.sqrt(2 + ROOT_2)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("-3/4", fmpq(-3, 4)),
        ("2/sqrt(2)", ROOT_2),
        ("sqrt(3 + 2*sqrt(2))", 1 + ROOT_2),
        ("sqrt(8 + 4*sqrt(2))/2", NESTED),
        ("1 - 3*sqrt(sqrt(2) + 2)", 1 - 3 * NESTED),
        ("1" + "0" * 120_000, fmpq(10) ** 120_000),
        ("1/1" + "0" * 50, fmpq(1, 10**50)),
    ],
    ids=range(7),
)
def test_a_text_means_its_number_and_no_neighbour(text, number):
    assert means(text, number, Entries())
    assert not means(text, -number, Entries())
    assert not means(text, number + fmpq(1, 10**200), Entries())


def test_roots_may_lie_inside_the_field_or_outside_it():
    entries, (root, cosine) = read_numbers(["sqrt(2)", "cos(pi/7)"], str)
    assert means("sqrt(6)*cos(pi/7)", root * cosine * surd.sqrt(fmpq(3)), entries)
    assert means("sqrt(8)", 2 * root, entries) and not means("sqrt(8)", root, entries)
    assert means("sqrt(4 + 2*sqrt(3))", 1 + surd.sqrt(fmpq(3)), entries)


def test_the_root_of_a_negative_number_means_nothing():
    entries, (root,) = read_numbers(["sqrt(2)"], str)
    assert not means("sqrt(-2 - sqrt(2))", NESTED, Entries()) and not means("sqrt(-2)", root, entries)


@pytest.mark.parametrize("text", ["", "1/0", "sqrt(-1)", "y", "y**2", "0 +"])
def test_what_is_no_number_means_none(text):
    assert not means(text, fmpq(0), Entries())


def test_a_polynomial_is_read_at_a_named_value():
    assert means("x**4 - 4*x**2 + 2", fmpq(0), Entries(), x=NESTED)
    assert not means("x**4 - 4*x**2 + 2", fmpq(0), Entries(), x=ROOT_2)
    assert means("x**1", ROOT_2, Entries(), x=ROOT_2)
    assert not means("x**0.5", ROOT_2, Entries(), x=ROOT_2) and not means("x**-1", fmpq(1), Entries(), x=ROOT_2)
