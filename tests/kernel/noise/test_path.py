"""The windows of λ, from made-up paths with integer knots, against a scan of every half."""

from itertools import pairwise
from random import Random

import pytest

from certify.exact.real import ROUGH, Real
from certify.kernel.noise.path import Knot, windows
from certify.kernel.proof import ZERO

TOP = 7


def made_up(choose):
    """A whole path, and the doubled λ at which it is zero or strays. Those that stray form an open set."""
    levels = [*sorted(choose.sample(range(1, TOP), choose.randint(2, 5)), reverse=True), 0]
    above = [False, *(choose.random() < 0.4 for _ in levels[1:])]
    here = [x and y and choose.random() < 0.5 for x, y in pairwise([*above, False])]
    bad = {*range(2 * levels[0], 2 * TOP), *(2 * level for level, flag in zip(levels, here, strict=True) if flag)}
    for (high, low), flag in zip(pairwise(levels), above[1:], strict=True):
        bad |= {*range(2 * low + 1, 2 * high)} if flag else set()
    return [Knot(None, Real.of(x) if x else ZERO, *flags) for x, *flags in zip(levels, here, above, strict=True)], bad


def runs_of(good):
    """The maximal runs of consecutive numbers, from the top down."""
    firsts, lasts = ([x for x in sorted(good, reverse=True) if x + step not in good] for step in (-1, 1))
    return list(zip(firsts, lasts, strict=True))


def halves(found):
    return [
        (2 * float(low.at(ROUGH)) + (not includes[0]), 2 * float(high.at(ROUGH)) - (not includes[1]))
        for (low, high), includes in found
    ]


@pytest.mark.parametrize("seed", range(4))
def test_the_windows_are_the_runs_of_good_lambdas_and_a_path_cut_short_gives_no_others(seed):
    choose, told = Random(seed), 0
    for _ in range(40):
        paths, bad = zip(*(made_up(choose) for _ in range(choose.randint(1, 3))), strict=True)
        expected = runs_of({*range(1, 2 * TOP)}.difference(*bad))
        assert halves(windows(paths)) == expected
        for length in range(1, len(paths[0])):
            found = windows([paths[0][:length], *paths[1:]])
            assert found is None or halves(found) == expected
            told += found is not None
    assert told > 0
