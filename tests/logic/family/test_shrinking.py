"""Intervals that give way where a sign changes."""

import pytest
from flint import fmpq

from certify.exact.errors import Undecided
from certify.kernel.family import ring
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.roots import Root
from certify.logic.family import shrinking
from certify.logic.family.shrinking import Shrinking, cover
from tests.kernel.family.support import root


def covered(work, low, high):
    family = Parametric([["t"]], False, True, "t")
    return [*cover(family.line, root(low), root(high), lambda place: work(family.reader(place, 0).u))]


@pytest.mark.parametrize(
    ("make", "ends", "signs"),
    [
        (lambda t: t * (t * t - 2), ["-4", "-sqrt(2)", "0", "sqrt(2)", "4"], [-1, 1, -1, 1]),
        (lambda t: (t - 3) * (t + 3) * (t - 2) * (t + 2), ["-4", "-3", "-2", "2", "3", "4"], [1, -1, 1, -1, 1]),
        (lambda t: t.larger(0, t * t - 2), ["-4", "-sqrt(2)", "sqrt(2)", "4"], [1, 0, 1]),
        (lambda t: t.larger(0, t), ["-4", "0", "4"], [0, 1]),
        (lambda t: t.larger(0, -t), ["-4", "0", "4"], [1, 0]),
        (lambda t: t.larger(0, 1 - (t - 2) * (t - 2)), ["-4", "1", "3", "4"], [0, 1, 0]),
        (lambda t: t.larger(0, 1 - (t + 2) * (t + 2)), ["-4", "-3", "-1", "4"], [0, 1, 0]),
        (lambda t: t.larger(t - 1, -t - 2), ["-4", "-2", "1", "4"], [1, -1, 1]),
        (lambda t: t.larger(t - 1, 0) * t.larger(t + 9, 1), ["-4", "1", "4"], [0, 1]),
        (lambda t: t.larger(t - 1, -1) * (t + 2), ["-4", "-2", "1", "4"], [1, -1, 1]),
        (lambda t: t.size().sqrt() - 1, ["-4", "-1", "1", "4"], [1, -1, 1]),
    ],
)
def test_the_intervals_end_just_where_the_sign_changes(make, ends, signs):
    ends = [*map(root, ends)]
    assert sorted(covered(lambda t: make(t).sign(), -4, 4)) == [*zip(ends, ends[1:], signs, strict=False)]


def test_a_maximum_with_a_positive_operand_is_positive_but_a_negative_one_says_nothing():
    for side, count in ((1, 1), (-1, 2)):
        found = covered(lambda t, side=side: ((t + 9) * side).sign() * t.larger((t + 9) * side, t - 1).sign(), -4, 4)
        assert len(found) == count


def test_the_widest_part_is_taken_first():
    for side in (1, -1):
        found = covered(lambda t, side=side: ((t * side + 1) * (t * side - 3)).sign(), -4, 4)
        assert [high.rational - low.rational for low, high, _ in found] == [4, 3, 1]


def test_work_that_never_gets_far_comes_to_an_end(monkeypatch):
    monkeypatch.setattr(shrinking, "MOST_SPLITS", 2)

    def work(t):
        return [(t - t.place.sample.rational - fmpq(side, 1000)).sign() for side in (-1, 1)]

    assert len(covered(work, 0, 1)) == 1 + 2 + 4


def test_an_interval_stops_short_of_what_is_not_known():
    line = Parametric([["t"]], False, True, "t").line
    place = Shrinking(line, Root(-9), Root(9))
    for low, high in ((3, 4), (5, 6), (-4, -3), (-6, -5)):
        place.blocked(Root(low), Root(high))
    assert (place.low, place.sample, place.high) == (Root(-3), Root(0), Root(3))
    for low, high in ((-1, 1), (0, 1), (-1, 0)):
        with pytest.raises(Undecided):
            place.blocked(Root(low), Root(high))


@pytest.mark.parametrize("start", [-5, 5])
def test_a_narrow_gap_is_not_narrowed(start):
    line, width = Parametric([["t"]], False, True, "t").line, fmpq(1, 2**50)
    place = Shrinking(line, Root(start), Root(start + width))
    with pytest.raises(Undecided):
        place.blocked(Root(start), Root(start + width / 8))


@pytest.mark.parametrize(("start", "width"), [(5, fmpq(1, 2**30)), (-5, fmpq(1, 2**30))])
def test_a_short_interval_that_is_no_gap_gives_way(start, width):
    place = Shrinking(Parametric([["t"]], False, True, "t").line, Root(start), Root(start + width))
    place.blocked(Root(start), Root(start + width / 8))
    assert place.low == Root(start + width / 8)
    with pytest.raises(Undecided, match="near u = -9"):
        place.blocked(Root(-9), Root(9))


def test_an_interval_stops_just_short_of_a_zero_that_is_past_the_limits(monkeypatch):
    monkeypatch.setattr(ring, "MOST_DEGREE", 8)
    family = Parametric([["t"]], False, True, "t")
    place = Shrinking(family.line, Root(0), Root(2))
    assert family.reader(place, 0).numbers(["t**12-2"])[0].sign() == -1
    assert place.high.rational**12 < 2 < (place.high.rational + fmpq(1, 10**10)) ** 12
