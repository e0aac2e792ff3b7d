"""Look for the example with the highest score. As in `examples`, effort is counted in attempts and not in seconds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from certify.exact.grammar import Tree
from certify.kernel.workers import each
from certify.logic.box import Example
from certify.search.hunt.attempt import RANDOM, STRUCTURED, Attempt, batches
from certify.search.hunt.margin import estimate, margin, quantities
from certify.search.hunt.measures import NOISE, Doubles
from certify.search.hunt.shapes import shapes
from certify.search.hunt.structured import shapes_for
from certify.search.hunt.target import MOST_COST, Goal, Shape, grouped

LARGEST = 1e7  # an estimate beyond this is likely a division by zero
FIRST_SHAPES, ALL_SHAPES = 16, 64
LONG_CLIMBS = (60, 60, 60, 60, 200, 200, 200, 200)  # steps, at the best shape
AT_ONCE = 8  # attempts that start from the same best score
MOST_JUDGED = 4  # in one attempt


class Scored(NamedTuple):
    score: float
    example: Example
    shape: Shape


def _height(score: Doubles) -> Doubles:
    """A positive margin that rises with the score. That of no score at all is below every other."""
    return np.arcsinh(np.clip(score, -2 * LARGEST, 2 * LARGEST)) + 20


@dataclass(frozen=True, kw_only=True)
class Aim(Goal):
    """The `objective` is to be large. `score` gives its proved value for an example, and otherwise None."""

    objective: Tree
    score: Callable[[Example], float | None]

    def margins(self, atoms: Doubles, shape: Shape) -> Doubles:
        """Where the statement seems to hold, the margin measures the objective. One with no estimate may be best."""
        if self.tree is None or self.cost(shape) > MOST_COST:
            return _height(np.inf)
        found = self.measured(atoms, shape)
        met = margin(self.tree, found)
        if not quantities(self.objective).keys() <= found.keys():
            return np.where(met > 0, _height(np.inf), met)
        value = estimate(self.objective, found)
        return np.where(met > 0, np.where(abs(value) < LARGEST, _height(value), -1), met)


def _beats(score: float, floor: float) -> bool:
    return score > floor and (np.isinf(floor) or score - floor > NOISE * abs(floor))


def improve(aim: Aim, floor: float, attempt: Attempt) -> Scored | None:
    """The attempt's best example, if it scores above the floor. Among equals the smallest entries come first."""
    rng, hopes = np.random.default_rng(attempt.seed), set()
    with np.errstate(all="ignore"):
        for batch in batches(aim, attempt, rng, aim.box.entry):
            if len(atoms := aim.tidied(batch)):
                heights, flawed = aim.screen(atoms, attempt.shape.groups)
                heights, sizes = heights.round(9), abs(atoms).sum((1, 2))
                rows = np.flatnonzero((heights > _height(floor) + NOISE) & ~flawed)
                for i in rows[np.lexsort((sizes[rows], -heights[rows]))][:MOST_JUDGED]:
                    hopes.add((-heights[i], sizes[i], grouped(atoms[i], attempt.shape.groups)))
    for _, _, example in sorted(hopes)[:MOST_JUDGED]:
        if aim.box.ranks_fit(example) and not aim.order(example).degenerate:
            score = aim.score(example)
            if score is not None and _beats(score, floor):
                return Scored(score, example, attempt.shape)
    return None


class Climb:
    def __init__(self, aim: Aim, seed: int, report: Callable[[str], None]) -> None:
        self.aim, self.seed, self.attempts, self._report = aim, seed, 0, report
        with np.errstate(all="ignore"):
            every = shapes(aim)
        self.shapes = [shape for shape in every if aim.cost(shape) <= MOST_COST] or every
        self.best: Scored | None = None

    def _through(self, plan: Sequence[tuple[Shape, int]]) -> Iterator[Example]:
        for start in range(0, len(plan), AT_ONCE):
            part = enumerate(plan[start : start + AT_ONCE], self.attempts)
            attempts = [Attempt(shape, steps, (self.seed, k)) for k, (shape, steps) in part]
            for found in each(partial(improve, self.aim, self.best.score if self.best else -np.inf), attempts):
                self.attempts += 1
                if found and (self.best is None or _beats(found.score, self.best.score)):
                    self.best = found
                    yield found.example
                self._report(f"{'improving an example' if self.best else 'no example yet'}; {self.attempts:,} attempts")

    def _round(self, reach: int, steps: int) -> Iterator[Example]:
        return self._through([(shape, each) for each in (RANDOM, steps) for shape in self.shapes[:reach]])

    def examples(self, briefly: bool = False) -> Iterator[Example]:
        """Ever better examples. Until there is one, only the time limit ends this, unless it is done `briefly`."""
        yield from self._through([(shape, STRUCTURED) for shape in shapes_for(self.aim, self.shapes)])
        yield from self._round(FIRST_SHAPES, 12)
        reach = ALL_SHAPES
        while not briefly and (reach == ALL_SHAPES or self.best is None):
            yield from self._round(reach, 24)
            reach += ALL_SHAPES
        if self.best and not briefly:
            yield from self._through([(self.best.shape, steps) for steps in LONG_CLIMBS])
