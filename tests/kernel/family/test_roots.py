"""Real algebraic numbers, against their values and FLINT's own root finder."""

import pickle
import random
from itertools import pairwise, product

import pytest
from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly

from certify.kernel.family.roots import Root, between, inner_bounds, real_roots, simplest
from tests.kernel.family.support import root

ASCENDING = ["-sqrt(2)", "-1", "0", "1/3", "1/2", "sqrt(2)-1e-60", "sqrt(2)", "sqrt(2)+1e-60", "sqrt(3)", "2"]


def test_numbers_of_different_fields_are_ordered():
    for (i, x), (j, y) in product(enumerate(map(root, ASCENDING)), enumerate(map(root, ASCENDING))):
        assert (x < y, x == y, x > y) == (i < j, i == j, i > j)


def test_one_number_is_one_root_however_it_is_written():
    x = root("sqrt(3+2*sqrt(2))-1+0*sqrt(3)")
    assert {x, pickle.loads(pickle.dumps(x))} == {root("sqrt(2)")} and x != "sqrt(2)"
    assert (x.rational, x.polynomial, root("-2/3").polynomial) == (None, fmpz_poly([-2, 0, 1]), fmpz_poly([2, 3]))
    assert x.is_zero_of(fmpq_poly([-4, 0, 0, 0, 1]) / 3) and not x.is_zero_of(fmpq_poly([-3, 0, 1]))


def test_bounds_enclose_a_root():
    low, high = root("sqrt(2)").bounds()
    assert low**2 < 2 < high**2 and 0 < high - low < fmpq(1, 2**120)
    assert root("1/3").bounds() == (fmpq(1, 3),) * 2


def test_fractions_between_two_roots():
    near = root("sqrt(2)").bounds()
    points = sorted([*map(root, ASCENDING), *map(Root, near)])
    for low, high in pairwise(points):
        a, b = inner_bounds(low, high)
        assert low <= Root(a) < Root(b) <= high and low < between(low, high) < high
    assert [between(Root(a), Root(b)).rational for a, b in ((0, 1), (1, 10), (-10, -1))] == [fmpq(1, 2), 4, -4]


def test_the_simplest_fraction():
    for p, width, q in product(range(-9, 10), (0, 1, 2, 7), (1, 2, 7, 11)):
        low, high = fmpq(p, q), fmpq(p + width, q)
        among = [fmpq(k, n) for n in range(1, q + 1) for k in range(int((low * n).ceil()), int((high * n).floor()) + 1)]
        assert simplest(low, high) == min(among, key=lambda x: (x.q, abs(x)))


@pytest.mark.parametrize("seed", range(4))
def test_the_real_roots_are_those_that_flint_finds(seed):
    rng = random.Random(seed)
    product_of_lines = fmpz_poly([1, 5]) * fmpz_poly([-2, 5]) * fmpz_poly([-3, 5]) * fmpz_poly([-2, 1]) * 50
    for f in (product_of_lines + rng.choice([-1, 1]), fmpz_poly([rng.randint(-4, 4) for _ in range(6)] + [-1])):
        for factor, _ in f.factor()[1]:
            known, expected = [], sorted(float(z.real) for z, _ in factor.complex_roots() if z.imag == 0)
            for low, high in ((fmpq(1, 2), fmpq(7, 3)), (fmpq(-9), fmpq(9)), (fmpq(-5, 7), fmpq(1, 2))):
                found = [float(x.ball(64)) for x in real_roots(factor, low, high, known)]
                assert found == pytest.approx([x for x in expected if float(low) <= x <= float(high)], abs=1e-12)
            assert factor.degree() == 1 or len(known) == len(expected)


def test_roots_that_are_very_close_together():
    f = fmpz_poly([-1, 3]) ** 2 * 10**120 - 2
    expected = [root(f"(1{side}sqrt(2)/10**60)/3") for side in "-+"]
    for g in (f / f.content(), -f / f.content()):
        assert [*real_roots(g, fmpq(0), fmpq(1), [])] == expected
    with ctx.workprec(900):
        assert expected[1].ball(800).overlaps((1 + arb(2).sqrt() / 10**60) / 3)


@pytest.mark.parametrize(("low", "high", "count"), [(2, 2, 1), (0, 2, 1), (2, 3, 1), (3, 4, 0), (0, 1, 0), (3, 0, 0)])
def test_the_interval_is_closed(low, high, count):
    assert [*real_roots(fmpz_poly([-2, 1]), fmpq(low), fmpq(high), [])] == [Root(2)] * count


@pytest.mark.parametrize(("low", "high"), [(1, 1), (2, 1)])
def test_an_empty_interval_has_no_root(low, high):
    assert [*real_roots(fmpz_poly([-2, 0, 1]), fmpq(low), fmpq(high), [])] == []


@pytest.mark.parametrize("side", [1, -1])
def test_a_root_at_which_rounding_hides_the_sign(side):
    f = (fmpz_poly([-1, 3]) ** 3 * 10**60 - 3) * side
    assert [*real_roots(f, fmpq(0), fmpq(1), [])] == [root("(1+cbrt(3)/10**20)/3")]
