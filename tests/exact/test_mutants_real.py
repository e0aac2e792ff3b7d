"""Lazy reals, surds and exact matrices, where a wrong shortcut would go unseen on ordinary numbers."""

from itertools import permutations, product

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact import real, surd
from certify.exact.balls import Balls
from certify.exact.errors import Undecided
from certify.exact.real import ROUGH, Maximum, Real, largest
from certify.exact.tiers import ARBS, EXACT, FLOATS, Arbs
from certify.notation.decimals import decimal, enclosure
from tests.exact.test_real import root
from tests.mutation.support import vague

HAIR = fmpq(1, 10**2000)


def enclosed_only(x):
    """x by way of thirds, so that no ball is exact, and without exact arithmetic."""

    def formula(t):
        if t is EXACT:
            raise Undecided
        return t.lift(x + fmpq(1, 3)) - t.lift(fmpq(1, 3))

    return Real(formula)


def test_real_comparison_falls_back_on_fine_balls_and_then_gives_up():
    assert enclosed_only(HAIR).compare(0) == 1
    zero = enclosed_only(fmpq(0))
    assert zero.compare(zero) == 0
    with pytest.raises(Undecided):
        zero.compare(0)


def test_real_enclosure_tells_zero_from_a_number_near_it():
    third = Real.of(fmpq(1, 3))
    assert enclosure(third - fmpq(1, 3), 50).is_zero()
    for small in (HAIR, -HAIR):
        found = enclosure(third + small - fmpq(1, 3), 50)
        assert found.rel_accuracy_bits() >= 50 and found.overlaps(arb(small))


def test_real_enclosure_asks_for_no_more_precision_than_it_needs_or_may_have(monkeypatch):
    asked = []
    enclosure(Real(lambda t: asked.append(t) or t.lift(fmpq(1, 3))), 100)
    assert asked == [ROUGH, ARBS]
    monkeypatch.setattr(surd, "MOST_BITS", 1000)
    assert enclosure(Real(lambda _: arb(3, 1)), 100).contains(arb(3, 1))


@pytest.mark.parametrize("size", [1000, 2**20], ids=["in one part", "in parts"])
@pytest.mark.parametrize("loose", [(0, 9), (np.nan, 0), (1, np.inf)])
def test_real_maximum_keeps_a_narrow_row_beside_a_loose_one(loose, size):
    for rows in permutations([(1, *loose), (3, 3, 0.5), (2, 2, 0.75)]):
        values, mid, rad = map(np.array, zip(*rows, strict=True))

        def formula(t, part, values=values, mid=mid, rad=rad):
            return Balls(mid[part] * 1.0, rad[part]) if t is FLOATS else t.lift(values[part].astype(object))

        top = Maximum(formula, 3, size)
        assert top.at(ROUGH).contains(3) and values[top.row] == 3
        assert top.at(EXACT) == 3


def test_real_maximum_keeps_a_part_for_one_loose_row():
    mid, rad, values = np.array([3.0, 3, 1, 0]), np.array([0.5, 0.5, 9, 0.5]), np.array([3, 3, 7, 0], object)
    top = Maximum(lambda t, rows: Balls(mid[rows], rad[rows]) if t is FLOATS else t.lift(values[rows]), 4, 2**17)
    assert top.at(EXACT) == 7


def test_real_maximum_holds_only_so_many_contenders(monkeypatch):
    monkeypatch.setattr(real, "MOST_CONTENDERS", 3)
    assert Maximum(lambda t, rows: t.lift(0 * rows), 3, 2**17).compare(0) == 0
    with pytest.raises(MemoryError):
        Maximum(lambda t, rows: t.lift(0 * rows), 4, 2**17)


def test_real_maximum_names_the_row_with_the_best_lower_bound():
    balls = np.array([arb(2, 9), arb(3, 0.5), arb(2.75, 1)])
    assert Maximum(lambda _, rows: balls[rows], 3, 1).row == 1


def test_real_maximum_settles_an_infinite_ball_exactly():
    def formula(t, rows):
        if t is EXACT and 1 in rows:
            raise ZeroDivisionError
        return np.array([arb(5), arb("-inf")])[rows]

    with pytest.raises(ZeroDivisionError):
        Maximum(formula, 2, 1)


def test_real_largest_does_not_refine_a_number_that_is_clearly_smaller():
    assert largest([vague(arb(1)), Real.of(3), Real.of(3)]).at(EXACT) == 3


@pytest.mark.parametrize(
    ("x", "down", "up"),
    [("-2/3", "-0.667", "-0.666"), ("0", "0", "0"), ("1/1000000", *["0.000001"] * 2), ("1/100", "0.01", "0.01")],
)
def test_real_decimals(x, down, up):
    assert [decimal(fmpq(x), 3, side) for side in (False, True)] == [down, up]
    assert decimal(fmpq(0), 30, up=True) == "0"


def test_surd_roots_are_equal_when_their_radicands_are():
    two, again, three = (surd.Root(fmpq(n)) for n in (2, 2, 3))
    assert two == again and two != three and two != 2
    nested = surd.Root(1 + root(2))
    assert (two.depth, nested.depth, surd.Root(root(2) + root(1 + root(2))).depth) == (1, 2, 3)


def test_surd_arithmetic_with_rationals_and_arrays():
    assert type(root(4)) is type(root(2) * 0) is type(root(root(5 + 2 * root(6)) - root(2) - root(3))) is fmpq
    assert surd.sign(6 / root(2) - root(18)) == 0
    assert type(root(2) + 1 - root(2)) is fmpq and (root(8) / Real.of(2)).compare(root(2)) == 0
    two = np.array([fmpq(2)])
    found = [root(2) + two - 2, root(2) * two / 2, root(2) / two * 2]
    assert [surd.sign(x - root(2)) for (x,) in found] == [0, 0, 0]


def test_surd_inverse_of_a_sum_whose_conjugate_is_zero():
    """√(3 + 2√2) = 1 + √2."""
    assert surd.sign(1 / (root(3 + 2 * root(2)) + 1 + root(2)) - (root(2) - 1) / 2) == 0


def test_surd_sign_where_a_part_is_a_hidden_zero_or_the_parts_agree():
    zero, deep = root(3 + 2 * root(2)) - 1 - root(2), root(1 + root(1 + root(2)))
    for a, b in product((-1, 0, 1), repeat=2):
        assert surd.sign((zero + 3 * a * HAIR) + (zero + b * HAIR) * deep) == (a or b)
    assert surd.sign((zero + HAIR) - (zero + HAIR) * deep) == -1


def test_surd_work_past_a_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(surd, "MOST_PRODUCTS", 3)
    with pytest.raises(Undecided):
        (1 + root(2)) * (1 + root(3))
    monkeypatch.setattr(surd, "MOST_BITS", 200)
    with pytest.raises(Undecided):
        surd.sign(root(2) - Arbs(2000).run(Arbs.lift, root(2)).mid().fmpq())


def test_surd_balls_have_the_sign_0_only_when_they_are_exact():
    assert [surd.ball_sign(x) for x in (arb(0), arb(0, 1e-9))] == [0, None]
