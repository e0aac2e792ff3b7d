"""Exact work may be cut short in any one operation, and the proof goes on afterwards. Nothing may be damaged."""

import sys
from itertools import count

import numpy as np
import pytest
from flint import fmpq

from certify.exact import clock, surd
from certify.exact.errors import OutOfTime
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition

SHAPES = [((2, 3), (3, 4)), ((2, 3), (2, 3, 4)), ((2, 2, 3), (2, 3, 4))]
SPARE = 3  # references to each result, so that losing one fails the test and does not crash it


class Fragile:
    """A number whose arithmetic runs out of time after so many operations."""

    def __init__(self, made, allowed):
        self.made, self.allowed = made, allowed

    def __mul__(self, other):
        if len(self.made) == SPARE * self.allowed:
            raise OutOfTime
        self.made += [Fragile(self.made, self.allowed)] * SPARE
        return self.made[-1]

    __add__ = __radd__ = __mul__


@pytest.mark.parametrize("shapes", SHAPES)
def test_an_interrupted_product_frees_nothing_twice(shapes):
    for allowed in range(30):
        made = []
        with pytest.raises(OutOfTime):
            EXACT.dot(*(np.full(shape, Fragile(made, allowed)) for shape in shapes))
        made += [object()] * SPARE
        assert len(set(map(sys.getrefcount, made))) == 1


@pytest.mark.parametrize("shapes", SHAPES)
@pytest.mark.parametrize("root", [1, 2])
def test_every_tier_multiplies_batches(shapes, root):
    a, b = (np.arange(np.prod(shape)).reshape(shape) ** 2 % 7 - 3 for shape in shapes)
    unit = np.array([surd.sqrt(fmpq(root))], object)

    def side(t, shift):
        return t.signs(t.dot(t.lift(a * unit), t.lift(b * unit)) - root * (a @ b) + shift)

    assert all((t.run(side, shift) == shift).all() for t in (FLOATS, ARBS, EXACT) for shift in (-1, 1))
    assert not EXACT.run(side, 0).any()


def test_a_tie_is_proved_after_an_interruption_at_any_point(monkeypatch):
    atoms = [row.split() for row in ("1 1 0 0", "1 0 2 0", "-2 -2 0 0", "1 -2 1 9", "0 1 -3 9")]
    for moment in count():
        proof = Partition(Dictionary(atoms), Node({"inliers": [0, 1]}, "question"))
        proof.accept({"rule": "omp-signal", "atoms": [0, 1], "coefficients": ["3", "1"]})
        ticks = count()
        with monkeypatch.context() as patch:
            patch.setattr(clock, "remaining", lambda ticks=ticks, moment=moment: -1 if next(ticks) >= moment else 1e9)
            assert proof.standing("omp").verdict != "holds"
        proof.accept({"rule": "basis", "atoms": [0, 1]})
        assert proof.standing("omp") == (0, 0)
        if next(ticks) <= moment:
            break
    assert moment > 10
