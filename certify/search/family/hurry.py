"""Putting off slow exact work, so that a time limit leaves narrow gaps and not wide ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from certify.exact.clock import remaining, tick, time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.family.places import Cell, Line
from certify.kernel.family.roots import Root
from certify.kernel.family.terms import Term
from certify.logic.family.shrinking import Shrinking

T = TypeVar("T")
DEAR = 2**18  # a cost of exact cuts from which they may be put off
SHARE = 16  # one piece of exact work gets this part of the time that is left


class Hurry:
    def __init__(self) -> None:
        self.put_off: set[object] = set()

    def attempt(self, subject: object, work: Callable[[], T]) -> T | None:
        """The result of the work, unless it is too slow for now."""
        if subject not in self.put_off:
            try:
                with time_limit(remaining() / SHARE):
                    return work()
            except OutOfTime:
                tick()
                self.put_off.add(subject)
        return None


class Hurried(Shrinking):
    """An interval that stops short of a threshold whose polynomial is slow to find."""

    def __init__(self, hurry: Hurry, line: Line, low: Root, high: Root) -> None:
        super().__init__(line, low, high)
        self.hurry = hurry

    def exact_cuts(self, cell: Cell, term: Term) -> list[Root]:
        exact = super().exact_cuts
        found = (
            self.hurry.attempt(term, lambda: exact(cell, term)) if self.line.cost(term) > DEAR else exact(cell, term)
        )
        if found is None:
            raise Undecided("this is put off")
        return found
