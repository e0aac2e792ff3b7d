"""Quotients of polynomials with square roots, against their values in doubles."""

import random
from itertools import product

import numpy as np
import pytest
from flint import fmpq, fmpq_poly

from certify.exact.errors import Undecided
from certify.exact.field import RATIONALS
from certify.kernel.claims import read_closed_form
from certify.kernel.family import ring as rings
from certify.kernel.family.ring import Quotient, Ring
from tests.kernel.family.support import evaluated

ROOT_2 = read_closed_form("sqrt(2)")
U = 0.7


def ring_with_roots():
    """Over Q(√2), with a = √(1 + u) and b = √(2 + a)."""
    ring = Ring(ROOT_2.field, 6)
    a = ring.square_root(Quotient(1 + ring.u, ring.one)).top
    b = ring.square_root(Quotient(2 + a, ring.one)).top
    return ring, ring.u, ring.constant(ROOT_2), a, b


def value(ring, x):
    return pytest.approx(evaluated(ring, x, U), rel=1e-9, abs=1e-9)


def test_the_operations_keep_their_values():
    ring, u, s, a, b = ring_with_roots()
    pairs = [(u + s, u**2 - 2), (3 * a * b, 2 * u + 2), (u**2 - 1, b + s), (s + 1, ring.one), (u * b + a, (u - s) * u)]
    given = [ring.quotient(*pair) for pair in pairs]
    for x, pair in zip(given, pairs, strict=True):
        assert evaluated(ring, pair, U) == value(ring, x)
        assert 1 / evaluated(ring, x, U) == value(ring, ring.invert(x))
    for x, y in product([*given, ring.quotient(2 * u + 2, u**2 - u)], repeat=2):
        assert evaluated(ring, x, U) + evaluated(ring, y, U) == value(ring, ring.add(x, y))
        assert evaluated(ring, x, U) * evaluated(ring, y, U) == value(ring, ring.multiply(x, y))


def test_quotients_are_in_lowest_terms():
    ring, u, s, a, b = ring_with_roots()
    one = ring.one
    assert ring.reduced(b**4 + s**2) == 7 + 4 * a + u
    assert ring.quotient(6 * u**2, 3 * u**3) == (2 * one, u)
    assert ring.quotient(u**2 - 2, u - s) == (u + s, one)
    assert ring.quotient(u - s, u**2 - 2) == (one, u + s)
    assert ring.quotient((u**2 - 2) * a + (u - s) * b, (u - s) * (u + 3)) == ((u + s) * a + b, u + 3)
    assert ring.invert(Quotient(1 + s, u)) == (u * s - u, one)
    assert ring.invert(Quotient(u * a, one)) == (a, u**2 + u)
    for zero in (lambda: ring.quotient(u, a**2 - u - 1), lambda: ring.invert(Quotient(0 * u, one))):
        with pytest.raises(ZeroDivisionError):
            zero()


def test_constants_go_in_and_come_out():
    ring, u, s, a, _ = ring_with_roots()
    assert [ring.number(f) for f in (3 * s + 5, 0 * u, u, a)] == [3 * ROOT_2 + 5, 0, None, None]
    with pytest.raises(TypeError):
        ring.constant(read_closed_form("sqrt(3)"))


def test_a_square_root_takes_a_variable_only_if_it_must():
    ring, u, s, a, _ = ring_with_roots()
    one = ring.one
    for top, bottom in [(0 * u, one), (2 * u**2, 9 * one), (12 * (u + 1) ** 3, 27 * u**4), (47**2 * (u + 1), one)]:
        assert evaluated(ring, ring.square_root(Quotient(top, bottom)), U) ** 2 == value(ring, (top, bottom))
        assert len(ring.radicands) == 2
    assert ring.square_root(Quotient(4 * (1 + u), one)) == (2 * a, one)
    for count, x in enumerate([Quotient(5 * u / 3, u + s), Quotient(3 * one, one), Quotient(-u + 1, one)], 3):
        assert evaluated(ring, ring.square_root(x), U) ** 2 == value(ring, x) and len(ring.radicands) == count


def test_there_is_room_for_so_many_roots():
    ring = Ring(RATIONALS, 3)
    other, radicands = ring.extended(), [Quotient(ring.u + k, ring.one) for k in range(4)]
    assert [ring.square_root(x, spare).top for x, spare in zip(radicands, (2, 1, 0), strict=False)] == ring.roots
    for full in (lambda: ring.square_root(radicands[3]), lambda: other.square_root(radicands[0], 3)):
        with pytest.raises(Undecided, match="too many"):
            full()
    assert other.radicands == []


def test_the_limits_on_size(monkeypatch):
    ring, u, s, *_ = ring_with_roots()
    monkeypatch.setattr(rings, "MOST_PRODUCTS", 6)
    assert ring.reduced(u**1024) == u**1024 and ring.over_rationals(u**512 + s) == u**1024 - 2
    assert ring.times(u + 1, u**2 - u + 1) == u**3 + 1
    for past in (
        lambda: ring.reduced(u**1025),
        lambda: ring.over_rationals(u**513 + s),
        lambda: ring.times((u + 1) ** 2, (u + 1) ** 2),
    ):
        with pytest.raises(Undecided):
            past()


def test_the_latest_root_is_split_off_first():
    ring, u, s, a, b = ring_with_roots()
    assert [ring.split(f) for f in (u + s, u + 3 * a, a + u * b)] == [None, (u, 3, 1 + u), (a, u, 2 + a)]
    assert ring.norm(3 * a, u, 2 + a) == 9 + 9 * u - u**2 * (2 + a)


def test_the_critical_polynomials_and_whether_there_may_be_other_zeros():
    ring, u, s, a, b = ring_with_roots()
    c, d = (ring.square_root(Quotient(f, ring.one)).top for f in (u, u**2 + u))  # so a·c = d
    for f, factors, vanishes in [
        (0 * u, [], True),
        (s + 3, [], False),
        (u - s, [[-2, 0, 1]], False),
        (a - 3, [[-8, 1]], False),
        (b - 2, [[-3, 1]], False),
        ((u - 5) * (a - 3), [[-5, 1], [-8, 1]], False),
        (a * c - d, [[0, 1], [1, 1]], True),
        ((u - 5) * a * c + (u - 5) * d, [[-5, 1], [0, 1], [1, 1]], True),
    ]:
        found, may_vanish = ring.critical(f)
        irreducible = {str(g) for each in found for g, _ in each.numer().factor()[1]}
        assert (irreducible, may_vanish) == ({str(fmpq_poly(g).numer()) for g in factors}, vanishes)
    e = ring.square_root(Quotient(u + 7, ring.one)).top
    assert ring.critical((a * c - d) * (e + 1))[1]


@pytest.mark.parametrize("seed", range(6))
def test_an_echelon_form_is_reduced_and_has_the_same_rows(seed):
    ring, u, s, a, _ = ring_with_roots()
    rng, one = random.Random(seed), ring.one
    entries = [(0 * u, one), (0 * u, one), (u, u + 1), (one * 3, u**2 - 1), (a, one), (s + u, u), (one * 2, one)]
    matrix = [[Quotient(*rng.choice(entries)) for _ in range(4)] for _ in range(2 + seed % 2)]
    matrix.insert(seed % 3, [ring.multiply(x, Quotient(a, u)) for x in matrix[0]])
    rows, pivots, minor = ring.echelon(matrix)
    given = np.array([[evaluated(ring, x, U) for x in row] for row in matrix])
    found = np.array([[evaluated(ring, (x, minor), U) for x in row] for row in rows])
    ranks = [0, *(np.linalg.matrix_rank(given[:, :k], 1e-9) for k in range(1, 5))]
    assert pivots == [k for k in range(4) if ranks[k + 1] > ranks[k]]
    assert np.allclose(given[:, pivots] @ found[: len(pivots)], given) and not found[len(pivots) :].any()


def test_an_enclosure_of_each_part():
    ring, u, s, a, b = ring_with_roots()
    balls = ring.in_balls(ring.parts(3 * u + 5 * s * u**2 + a * b * s), 64)
    found = {roots: float(f(fmpq(2))) for roots, f in balls.items()}
    assert found == pytest.approx({(): 6 + 20 * 2**0.5, (0, 1): 2**0.5})


def test_only_a_root_that_is_a_factor_goes_above_the_line():
    ring, u, s, a, b = ring_with_roots()
    assert [ring.invert(Quotient(f, ring.one)) for f in (u, b)] == [(1, u), (b, 2 + a)]
    assert ring.over_rationals(u**1000) == u**1000 and ring.over_rationals(s + 2) == 2
    assert ring.critical(u + a) == ([fmpq_poly([-1, -1, 1])], False)


def test_no_echelon_form_is_given_if_a_divisor_of_zero_has_spoilt_its_shape():
    ring, u, _, a, _ = ring_with_roots()
    c, d = (ring.square_root(Quotient(f, ring.one)).top for f in (u, u**2 + u))  # so a·c = d
    matrix = [[a * c - d, 0, 1], [0, a * c + d, 0], [(u + 1) ** 3, 0, 0]]
    found = ring.echelon([[Quotient(x * ring.one, ring.one) for x in row] for row in matrix])
    assert found is None or found[1] == [0, 1, 2]
