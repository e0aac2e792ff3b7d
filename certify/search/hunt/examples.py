"""Find an example, then ever smaller ones.

Effort is counted in attempts, never in seconds, and their results are taken in order. So the examples depend on the
seed alone, not on the workers or the load.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count

import numpy as np

from certify.kernel.workers import each
from certify.logic.box import Example
from certify.search.hunt import attempt, shrink
from certify.search.hunt.attempt import RANDOM, STRUCTURED, Attempt
from certify.search.hunt.shapes import shapes
from certify.search.hunt.structured import shapes_for
from certify.search.hunt.target import Goal, Order, Shape, matrix

FIRST_SHAPES = 24
PATIENCE = 2  # rounds in which a degenerate example waits for a better one


class Hunt:
    def __init__(self, target: Goal, seed: int, report: Callable[[str], None]) -> None:
        self.target, self.seed, self.attempts, self._report = target, seed, 0, report
        with np.errstate(all="ignore"):
            self.shapes = shapes(target)
        self._tried: set[tuple[Shape, int, int]] = set()
        self._status = "no example yet"

    def _first(self, plan: Iterable[tuple[Shape, int]], below: Order | None) -> Example | None:
        """Make attempts in order until one beats `below`."""
        start = self.attempts
        planned = (Attempt(shape, steps, (self.seed, start + k), below) for k, (shape, steps) in enumerate(plan))
        for found in each(partial(attempt.run, self.target), planned):
            self.attempts += 1
            self._report(f"{self._status}; {self.attempts:,} attempts")
            if found:
                return found  # type: ignore[no-any-return]
        return None

    def _round(self, number: int) -> list[tuple[Shape, int]]:
        """Each round reaches further and climbs for longer, and comes back to the small shapes."""
        reach = FIRST_SHAPES * (number + 1) ** 2
        some = self.shapes[:reach] if number < 2 else [*self.shapes[:FIRST_SHAPES] * 2, *self.shapes[:reach]]
        steps = 12 * min(number + 1, 16)
        first = [(shape, STRUCTURED) for shape in shapes_for(self.target, self.shapes)] if number == 0 else []
        return first + [(shape, RANDOM) for shape in some] + [(shape, steps) for shape in some]

    def _found(self) -> Iterator[Example]:
        below = None
        for number in count():
            if below and number >= PATIENCE:
                return
            plan = self._round(number)
            while plan:
                before = self.attempts
                if not (found := self._first(plan, below)):
                    break
                yield found
                if not self.target.order(found).degenerate:
                    return
                below, plan = Order(True, 0, 0, 0, 0, 0), plan[self.attempts - before :]

    def _afresh(self, example: Example) -> Example | None:
        """Try the smallest shapes, then those just below the example's, then its own for smaller entries."""
        below, size = self.target.order(example), matrix(example).shape
        less = [shape for shape in self.shapes if shape.size < size]
        near = [shape for shape in less if shape.size[0] >= size[0] - 1 and shape.dimension <= size[1] + 1]
        own = [shape for shape in self.shapes if shape.size == size and shape.groups == tuple(map(len, example))]
        alike = [shape for shape in self.shapes if shape.size == size]
        plan = [(shape, steps, 0) for steps in (RANDOM, 24) for shape in dict.fromkeys(less[:12] + near[:8])]
        same = dict.fromkeys(own[:4] + alike[:4] if below.entry > 1 else ())
        plan += [(shape, steps, below.entry) for steps in (RANDOM, RANDOM, 24) for shape in same]
        plan = [item for item in plan if item not in self._tried]
        before = self.attempts
        found = self._first((item[:2] for item in plan), below)
        self._tried.update(plan[: self.attempts - before - bool(found)])
        return found

    def examples(self) -> Iterator[Example]:
        """Certified examples, each smaller than the last. Until there is one, only the time limit ends this."""
        best = None
        for best in self._found():
            self._status = "found a degenerate example, looking for a better one"
            yield best
        while best:
            order = self.target.order(best)
            self._status = f"shrinking {order.atoms} atoms in R^{order.dimension} with entries up to {order.entry}"
            self._report(self._status)
            if best := shrink.smaller(self.target, best) or self._afresh(best):
                yield best
