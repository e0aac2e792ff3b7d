"""Sums of square roots, where a wrong shortcut would go unseen on ordinary numbers."""

from itertools import product
from math import isqrt

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact import surd
from certify.exact.errors import Undecided
from certify.exact.real import Real
from certify.exact.tiers import Arbs
from tests.exact.support import HAIR, root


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


def test_a_sign_may_need_thousands_of_bits():
    below = fmpq(isqrt(2 * 4**2000), 2**2000)
    assert surd.sign(root(2) - below) == 1


def test_the_square_of_a_nested_root_keeps_the_other_factors():
    nested = root(1 + root(2))
    assert surd.sign((root(3) * nested) * nested - root(3) - root(6)) == 0
