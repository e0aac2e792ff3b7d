"""Enclosures of a given accuracy, and decimals rounded outward."""

import pytest
from flint import arb, fmpq

from certify.exact import surd
from certify.exact.real import ROUGH, Real
from certify.exact.tiers import ARBS
from certify.notation.decimals import decimal, enclosure
from tests.exact.support import HAIR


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


@pytest.mark.parametrize(
    ("x", "down", "up"),
    [("-2/3", "-0.667", "-0.666"), ("0", "0", "0"), ("1/1000000", *["0.000001"] * 2), ("1/100", "0.01", "0.01")],
)
def test_real_decimals(x, down, up):
    assert [decimal(fmpq(x), 3, side) for side in (False, True)] == [down, up]
    assert decimal(fmpq(0), 30, up=True) == "0"
