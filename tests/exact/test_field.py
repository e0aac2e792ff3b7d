import operator
import pickle

import numpy as np
import pytest
from flint import arb, ctx, fmpq, fmpz, fmpz_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.exact import field, square_roots, surd
from certify.exact.field import RATIONALS, ball, field_of, minimal_polynomial, sign, square_root, substitute
from certify.exact.square_roots import places
from tests.exact.support import entries_of, read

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
    for home in FIELDS:
        copy = pickle.loads(pickle.dumps(home.generator / 3))
        assert copy * 3 == home.generator
        assert ball(copy).overlaps(ball(home.generator / 3))


@pytest.mark.parametrize("bits", [10, 53, 35_000])
def test_enclosures_keep_their_accuracy_under_cancellation(bits):
    tiny = (GOLDEN.generator - 2) ** 1001
    with ctx.workprec(bits):
        enclosure = ball(tiny)
    with ctx.workprec(bits + 100):
        assert enclosure.contains((arb(5).sqrt() - 2) ** 1001)
    assert enclosure.rel_accuracy_bits() >= bits - 3
    assert (sign(tiny), sign(-tiny)) == (1, -1)


@pytest.mark.parametrize("text", ["sqrt(2)", "2**(1/17)"])
def test_field_arithmetic_and_copies(text):
    (root,) = read(text)
    x, near = 3 - root / 2, 3 - float(field.ball(root)) / 2
    found = [1 / x, 5 / x, x**-2, x**0, x**5, x / root, -x, x - 1]
    expected = [1 / near, 5 / near, near**-2, 1, near**5, near / (6 - 2 * near), -near, near - 1]
    assert [float(field.ball(y)) for y in found] == pytest.approx(expected)
    assert pickle.loads(pickle.dumps(x)) == x and len({x, x + 0, x + 1}) == 2 and x != x + 1 and x != 3 and x != "x"
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow):
        for operands in ((x, 0.5), (0.5, x)):
            with pytest.raises(TypeError):
                operation(*operands)


def test_field_is_fixed_by_its_polynomial_and_its_root():
    def around(coefficients, root):
        return field.field_of(fmpz_poly(coefficients), root)

    def near():
        return (2 + arb(10) ** -60).sqrt()

    plus, minus = around([-2, 0, 1], lambda: arb(2).sqrt()), around([-2, 0, 1], lambda: -arb(2).sqrt())
    other = fmpz_poly([-2 * 10**60 - 1, 0, 10**60])
    assert plus != minus and plus != field.field_of(other, near) and plus != 2
    assert field.field_of(other * fmpz_poly([-2, 0, 1]), near).modulus == other
    assert field.field_of(other * fmpz_poly([-2, 0, 1]), lambda: arb(2).sqrt()) == plus
    with ctx.workprec(3000):
        assert plus.root(2000).rel_accuracy_bits() >= 2000 and plus.root(2000).overlaps(arb(2).sqrt())
    with pytest.raises(TypeError):
        field.square_root(plus.generator, minus)
    assert [field.square_root(fmpq(*x), None) for x in ((-4,), (0,), (4, 3), (3, 4), (4, 9))] == [
        None,
        0,
        None,
        None,
        fmpq(2, 3),
    ]
    assert field.minimal_polynomial(fmpq(2, 3)) == fmpz_poly([-2, 3])


def test_field_leaves_surds_and_arrays_to_their_own_arithmetic():
    (x,) = read("sqrt(2)")
    three = surd.sqrt(fmpq(3))
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
        assert float(surd.ball(operation(x, three))) == pytest.approx(operation(2**0.5, 3**0.5))
    assert (x == np.array([x, 1])).tolist() == [True, False]
    assert field.substitute(fmpz_poly([1, 0, 3]), x) == 7


def test_field_refines_a_root_whose_polynomial_cancels():
    close = field.field_of(fmpz_poly([10**200 - 2, -2 * 10**200, 10**200]), lambda: 1 + arb(2).sqrt() / 10**100)
    assert close.root(4000).rel_accuracy_bits() >= 4000


@pytest.mark.parametrize("bits", [64, 65, 100, 1000])
def test_field_encloses_its_root_to_the_bits_asked_for(bits):
    assert entries_of("sqrt(2)").field.root(bits).rel_accuracy_bits() >= bits


def test_field_takes_no_square_for_a_non_residue():
    """Some of these squares are −1 modulo a prime in use."""
    home = entries_of("sqrt(2)").field
    assert not any(square_roots._is_non_residue(fmpq(2 * n * n), home) for n in range(1, 120))


def test_field_has_places_where_a_prime_divides_the_leading_coefficient():
    """Modulo 101 the first modulus is a constant, and the second has the simple root 1."""
    for coefficients, root in (
        ([-2, 0, 101], lambda: (arb(2) / 101).sqrt()),
        ([-1, 1, 101], lambda: (arb(405).sqrt() - 1) / 202),
    ):
        home = field.field_of(fmpz_poly(coefficients), root)
        assert not any(square_roots._is_non_residue((n + home.generator) ** 2, home) for n in range(20))


def test_field_checks_the_square_root_that_it_has_found(monkeypatch):
    home = entries_of("sqrt(2)").field
    monkeypatch.setattr(square_roots, "substitute", lambda *_: fmpq(1))
    with pytest.raises(ArithmeticError, match="does not square"):
        field.square_root(fmpq(2), home)


def test_a_reflected_operation_declines_what_is_no_number_of_the_field():
    (x,) = read("sqrt(2)")
    assert x.__rsub__(surd.sqrt(fmpq(3))) is x.__rtruediv__(surd.sqrt(fmpq(3))) is NotImplemented
