"""Common factors over a number field."""

import pytest
from flint import fmpq, fmpq_poly

from certify.exact.field import coordinates
from certify.exact.square_roots import places
from certify.kernel.claims import read_closed_form
from certify.kernel.family.factors import without_common_factor

THETA = read_closed_form("2**(1/3)").field.generator
ONE = fmpq(1)


def times(f, g):
    terms = [(i + j, x * y) for i, x in enumerate(f) for j, y in enumerate(g)]
    return [sum((c for n, c in terms if n == k), fmpq(0)) for k in range(len(f) + len(g) - 1)]


def divided(*polynomials):
    rows = [zip(*(coordinates(c, 3) for c in f), strict=True) for f in polynomials]
    return without_common_factor(THETA.field, [{k: fmpq_poly([*c]) for k, c in enumerate(f) if any(c)} for f in rows])


COPRIME = [[3 * THETA, ONE / 2, 0 * ONE, THETA + 5], [THETA**2 / 7, 3 * ONE], [2 * ONE, THETA, -ONE]]


@pytest.mark.parametrize("common", [[THETA / 3, ONE], [THETA**2, ONE / 5 - THETA, ONE], [0 * ONE, ONE]])
def test_the_greatest_common_factor_is_taken_out(common):
    assert divided(*(times(f, common) for f in COPRIME)) == COPRIME


def test_polynomials_without_one_are_left_alone():
    assert divided(*COPRIME) is None


def test_denominators_that_no_prime_can_serve():
    scale = ONE
    for p, _ in places(THETA.field):
        scale /= p
    scaled = [[c * scale for c in f] for f in COPRIME]
    assert divided(*(times(f, [THETA, ONE]) for f in scaled)) == scaled
