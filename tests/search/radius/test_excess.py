"""The excesses in doubles are those of the kernel, and their gradients are their rates of change."""

from functools import partial

import numpy as np
import pytest

import certify
from certify.kernel.conditions import CONDITIONS
from certify.search.hunt.measures import unit
from certify.search.radius import excess
from certify.search.radius.descent import Box, with_ranks
from certify.search.radius.excess import Group
from certify.search.radius.slopes import Gauge

CLASSES = [Group(np.arange(6), 3), Group(np.arange(6, 11), 2), Group(np.arange(11, 15), 2)]


def union(seed):
    random = np.random.default_rng(seed)
    parts = [random.integers(-99, 99, (len(rows), k)) @ random.integers(-9, 9, (k, 5)) for rows, k in CLASSES]
    return np.vstack(parts)


EXCESSES = {
    **{name: partial(excess.of_partition, name, CLASSES[0]) for name in ("prc", "drc", "omp", "bp")},
    **{name: partial(excess.of_classes, name, CLASSES) for name in excess.OF_CLASSES},
    "theorem14": partial(excess.theorem14, 6),
    "ssc_lasso": partial(excess.ssc_lasso, 0.1, CLASSES),
    "babel": partial(excess.babel, 3),
}


@pytest.mark.parametrize("name", EXCESSES)
@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_predicts_a_small_move_that_keeps_the_ranks(name, seed):
    atoms = unit(union(seed).astype(float))
    step = np.random.default_rng(seed).normal(size=atoms.shape)
    step = Box(atoms, atoms, CLASSES, False).along(atoms, step) * 1e-6
    gauge = Gauge(atoms, 1e-9)
    EXCESSES[name](gauge).pull(1.0)
    after, before = (EXCESSES[name](Gauge(with_ranks(atoms + way * step, CLASSES), 1)).value for way in (1, -1))
    assert abs(after - before) > 1e-10
    assert (gauge.gradient * step).sum() == pytest.approx((after - before) / 2, rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_an_excess_is_the_logarithm_of_the_ratio_of_the_proved_sides(seed):
    atoms = union(seed)
    result = certify.check(atoms, range(6), rows=True)
    for name in result.verdicts:
        left, right = CONDITIONS[name].sides(lambda value: float(result.values[value]), float, 6)
        assert EXCESSES[name](Gauge(unit(atoms.astype(float)), 1)).value == pytest.approx(np.log(left / right))
