"""Intervals that give way where a sign changes, and the covering of an interval by them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from certify.exact.clock import tick
from certify.kernel.family.places import Interval, Line
from certify.kernel.family.roots import Root, inner_bounds

T = TypeVar("T")
MOST_SPLITS = 80  # within one another, so that work which never gets far from its sample comes to an end


class Isolated(Exception):
    """A sign changes at the sample itself."""


class Shrinking(Interval):
    """Lemma: what is true on an interval is true on a part of it. So all that was learnt stands at the end."""

    def cut(self, point: Root) -> None:
        if point == self.sample:
            raise Isolated
        if point < self.sample:
            self.low = max(self.low, point)
        else:
            self.high = min(self.high, point)

    def blocked(self, low: Root, high: Root) -> None:
        """An interval that is itself a narrow gap is not cut into narrower ones."""
        a, b = self.low.bounds()[0], self.high.bounds()[1]
        if low <= self.sample <= high or (b - a) * 2**44 < abs(a):
            super().blocked(low, high)
        self.cut(high if high < self.sample else low)


def cover(
    line: Line,
    low: Root,
    high: Root,
    work: Callable[[Shrinking], T],
    kind: Callable[[Line, Root, Root], Shrinking] = Shrinking,
) -> Iterator[tuple[Root, Root, T]]:
    """Disjoint open intervals, with the result of the work on each. The widest part that is left is taken first.

    Unless MOST_SPLITS is reached, they and their ends make up the whole interval.
    """

    def width(part: tuple[Root, Root, int]) -> object:
        a, b = inner_bounds(part[0], part[1])
        return b - a

    waiting = [(low, high, 0)]
    while waiting:
        tick()
        waiting.sort(key=width)  # type: ignore[arg-type]
        low, high, splits = waiting.pop()
        place = kind(line, low, high)
        try:
            result = work(place)
        except Isolated:
            place.low = place.high = place.sample
        else:
            yield place.low, place.high, result
        if splits < MOST_SPLITS:
            waiting += [(a, b, splits + 1) for a, b in ((low, place.low), (place.high, high)) if a < b]
