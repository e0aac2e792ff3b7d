"""From what is proved on each place to the maximal pieces of the range."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from certify.kernel.family.parameter import Point


class Span(NamedTuple):
    """One value of t if its ends are equal, and otherwise the open interval between them."""

    low: Point
    high: Point

    @property
    def single(self) -> bool:
        return self.low == self.high

    def holds(self, other: Span) -> bool:
        """Whether the other lies within this one."""
        if other.single and not self.single:
            return self.low < other.low < self.high
        return self.low <= other.low and other.high <= self.high


class Piece(NamedTuple):
    """An interval or a point, whether each end belongs to it, and what is proved on it; None if nothing is."""

    low: Point
    high: Point
    includes: tuple[bool, bool]
    label: str | None


def spans(first: Point, last: Point, marks: Iterable[Point]) -> list[Span]:
    """The closed range, cut into points and open intervals at the marks that lie within it."""
    points = sorted({first, last, *(point for point in marks if first < point < last)})
    return [Span(first, first), *(span for a, b in pairwise(points) for span in (Span(a, b), Span(b, b)))]


def labelled_spans(first: Point, last: Point, labelled: list[tuple[Span, str]]) -> list[tuple[Span, str | None]]:
    """The range, cut at every end. Each part has the label of the first span that holds it, or None."""
    parts = spans(first, last, (end for span, _ in labelled for end in span))
    position = {part.low: k for k, part in enumerate(parts) if part.single}
    labels: list[str | None] = [None] * len(parts)
    for span, label in reversed(labelled):
        low, high = (position.get(end, -1 if end < first else len(parts)) for end in span)
        for k in range(low, high + 1) if span.single else range(low + 1, high):
            if 0 <= k < len(parts):
                labels[k] = label
    return list(zip(parts, labels, strict=True))


def pieces(first: Point, last: Point, labelled: list[tuple[Span, str]]) -> list[Piece]:
    """The same, with equal neighbours joined."""
    found: list[Piece] = []
    for part, label in labelled_spans(first, last, labelled):
        if found and found[-1].label == label:
            found[-1] = Piece(found[-1].low, part.high, (found[-1].includes[0], part.single), label)
        else:
            found.append(Piece(part.low, part.high, (part.single, part.single), label))
    return found
