"""The Lasso for a whole range of λ, from its knots. The arguments are in proofs/soundness/noise.md."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from certify.exact.decide import Rows, signs
from certify.exact.real import Real
from certify.exact.surd import Exact
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cells import signs_of
from certify.kernel.node import Node
from certify.kernel.noise.lasso import Pair, Piece, Solution, read_codes
from certify.kernel.proof import ZERO
from certify.kernel.pursuit.target import Target


class Quotient(Real):
    """A number with a positive denominator. Two are compared without dividing, which is slow among square roots."""

    def __init__(self, pair: Pair) -> None:
        self.top, self.bottom = Real(lambda t: pair(t)[0][0]), Real(lambda t: pair(t)[1][0])
        super().__init__(lambda t: self.top.at(t) / self.bottom.at(t))

    def compare(self, other: Real | Exact | int, bits: int = 0) -> int:
        if other is self:
            return 0
        if isinstance(other, Quotient):
            return (self.top * other.bottom).compare(other.top * self.bottom, bits)
        return self.top.compare(self.bottom * other, bits)


def solution_at_knot(target: Target, step: Node) -> tuple[Solution, Real]:
    """The solution where the pivot is tight, α + λβ = λ, and that λ. With no pivot, λ is 0."""
    piece, pivot = Piece(target, step["cell"]), read_codes(target, step["pivot"])
    if len(pivot) == 0:
        return Solution(piece, None, pivot, step), ZERO
    step["pivot"].items(1)

    def both(t: Tier) -> Array:
        alpha, beta = piece.correlations(t, pivot >> 1)
        return t.join([alpha * signs_of(pivot), 1 - beta * signs_of(pivot)])

    known = Constant(both, direct=True)
    sides = signs(lambda t, rows: known(t)[rows], np.arange(2), len(piece.atoms) + target.dictionary.count)
    if sides[0] * sides[1] <= 0:
        step.reject("the pivot does not become tight at one positive lambda")

    def level(t: Tier) -> tuple[Array, Array]:
        parts = known(t) * int(sides[0])
        return parts[:1], parts[1:]

    return Solution(piece, level, pivot, step), Quotient(level)


class Knot(NamedTuple):
    """Whether some minimiser uses an outlier: at this λ, and strictly between it and the knot before."""

    solution: Solution
    level: Real
    strays: bool
    strays_above: bool


class Interval(NamedTuple):
    low: Real
    high: Real


def strays(knots: Sequence[Knot]) -> list[Interval]:
    """The open intervals in which some minimiser uses an outlier, from the top down, as far as the last knot."""
    found: list[Interval] = []
    for above, knot in pairwise(knots):
        if knot.strays_above:
            found.append(Interval(knot.level, found.pop().high if above.strays else above.level))
    return found


def _order(x: Real, y: Real) -> int:
    return x.compare(y)


def _highest(levels: Iterable[Real]) -> Real:
    return max(levels, key=cmp_to_key(_order), default=ZERO)


def windows(paths: Sequence[Sequence[Knot]]) -> list[tuple[Interval, list[bool]]] | None:
    """The λ > 0 at which no path is zero or strays, from the top down; None unless the paths go deep enough to tell.

    With each interval goes whether it holds its two ends, as it does unless they are 0 or where a path begins.
    """
    bad = [interval for knots in paths for interval in strays(knots)]
    floor = _highest(knots[-1].level for knots in paths)
    top = min((knots[0].level for knots in paths), key=cmp_to_key(_order))
    found, settled = [], True  # whether `top` itself is known to be bad, or is listed
    while top is not ZERO:
        above = [each for each in bad if each.high.compare(top) >= (0 if settled else 1)]
        if covering := [each.low for each in above if each.low.compare(top) < 0]:
            top, settled = covering[0], False
            continue
        bad = [each for each in bad if each not in above]
        bottom = _highest(each.high for each in bad)
        if floor is not ZERO and floor.compare(bottom) >= 0:
            return None
        found.append((Interval(bottom, top), [bottom is not ZERO, not settled]))
        top, settled = bottom, True
    return found


def atoms_of(codes: Iterable[int]) -> Rows:
    """The atoms of some signed atoms, in ascending order."""
    return np.array(sorted(code >> 1 for code in codes), np.intp)
