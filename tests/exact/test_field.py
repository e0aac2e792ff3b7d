import pickle

import numpy as np
import pytest
from flint import arb, ctx, fmpq, fmpz, fmpz_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact.field import RATIONALS, ball, field_of, minimal_polynomial, sign, square_root, substitute
from certify.exact.square_roots import places

GOLDEN = field_of(fmpz_poly([-5, 0, 1]), lambda: arb(5).sqrt())
FIELDS = [
    GOLDEN,
    field_of(fmpz_poly([-2, 0, 0, 7]), lambda: (arb(2) / 7).root(3)),
    field_of(fmpz_poly([1, 0, -10, 0, 1]), lambda: arb(2).sqrt() - arb(3).sqrt()),
    field_of(fmpz_poly.cos_minpoly(41), lambda: 2 * arb.cos_pi_fmpq(fmpq(6, 41))),
]
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@st.composite
def elements(draw, count):
    field = draw(st.sampled_from(FIELDS))
    coefficients = st.lists(st.builds(fmpq, st.integers(-9, 9), st.integers(1, 4)), max_size=field.degree)
    return field, *(field.from_coordinates(draw(coefficients)) for _ in range(count))


@seeded
@given(elements(2))
def test_arithmetic_agrees_with_enclosures(drawn):
    _, x, y = drawn
    with ctx.workprec(200):
        assert ball(x + y).overlaps(ball(x) + ball(y))
        assert ball(x - y).overlaps(ball(x) - ball(y))
        assert ball(x * y).overlaps(ball(x) * ball(y))
    assert sign(x * y) == sign(x) * sign(y)
    if y:
        assert x / y * y == x
        assert y**-3 * y * y * y == 1


@seeded
@given(elements(1))
def test_squares_are_found_and_near_misses_are_not(drawn):
    field, x = drawn
    assert square_root(x * x, field) == x * sign(x)
    if x:
        assert square_root(11 * x * x, field) is None
        assert square_root(-x * x, field) is None


@seeded
@given(elements(1))
def test_minimal_polynomial_is_irreducible_and_vanishes(drawn):
    m = minimal_polynomial(drawn[1])
    assert substitute(m, drawn[1]) == 0
    assert m.factor() == (1, [(m, 1)])


def test_square_roots_of_numbers_from_subfields():
    field = FIELDS[2]
    for n in (2, 3, 6, 24):
        root = square_root(fmpq(n), field)
        assert (root * root, sign(root)) == (n, 1)
    assert square_root(fmpq(9, 4), None) == fmpq(3, 2)
    assert square_root(fmpq(5), None) is square_root(fmpq(5), RATIONALS) is None


def test_a_non_square_that_passes_every_character_is_still_refused():
    disguised = fmpq(1)
    for p, _ in places(GOLDEN):
        disguised *= p
    assert square_root(disguised + 1, GOLDEN) is None


def test_rational_results_are_fmpq_and_other_types_are_declined():
    root = GOLDEN.generator
    for value in (root * root, root - root, 0 * root, root**0, fmpz(5) / root - root, fmpq(1, 2) + root - root):
        assert type(value) is fmpq
    assert root != 2 and fmpq(2) != root and root != "x"
    assert len({root, 5 / root, -root}) == 2
    assert list(root * np.array([root, 1], dtype=object)) == [5, root]
    with pytest.raises(TypeError):
        root + 0.5
    with pytest.raises(ZeroDivisionError):
        root / 0


def test_conjugate_fields_do_not_mix_but_copies_do():
    conjugate = field_of(fmpz_poly([-5, 0, 1]), lambda: -arb(5).sqrt())
    with pytest.raises(TypeError):
        GOLDEN.generator + conjugate.generator
    for field in FIELDS:
        copy = pickle.loads(pickle.dumps(field.generator / 3))
        assert copy * 3 == field.generator
        assert ball(copy).overlaps(ball(field.generator / 3))


@pytest.mark.parametrize("bits", [10, 53, 35_000])
def test_enclosures_keep_their_accuracy_under_cancellation(bits):
    tiny = (GOLDEN.generator - 2) ** 1001
    with ctx.workprec(bits):
        enclosure = ball(tiny)
    with ctx.workprec(bits + 100):
        assert enclosure.contains((arb(5).sqrt() - 2) ** 1001)
    assert enclosure.rel_accuracy_bits() >= bits - 3
    assert (sign(tiny), sign(-tiny)) == (1, -1)
