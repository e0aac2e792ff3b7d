"""Choose examples that differ from each other and have short answers, to be set as exercises."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

import numpy as np

from certify.exact.clock import tick
from certify.exact.errors import Rejected, Undecided
from certify.exact.grammar import Tree
from certify.kernel.claims import INFINITY
from certify.kernel.conditions import CONDITIONS
from certify.kernel.node import JSON
from certify.logic.box import Example
from certify.logic.statement import Statement, words
from certify.questions.hunt import numbers, ways
from certify.questions.hunt.conjecture import Conjecture
from certify.questions.result import Result
from certify.report.common import Origin
from certify.search.hunt.attempt import RANDOM, STRUCTURED, Attempt, batches
from certify.search.hunt.examples import Hunt
from certify.search.hunt.margin import quantities
from certify.search.hunt.measures import unit
from certify.search.hunt.shapes import shapes
from certify.search.hunt.target import MOST_COST, Goal, Shape, matrix
from certify.search.hunt.tidy import MOST_ENTRY, grown, tidy_batch, varied

LENGTHS = (12, 12, 16, 20, 30, 50, math.inf)  # characters of the longest answer that each round accepts
PICKY = 3  # rounds in which no two exercises may have the same answers, and no shape may be trivial
COUNTED = {"atoms", "dimension", "inliers", "outliers", "classes", "size", "rank"}  # these are read off, not worked out
USUAL = {"check": "prc and drc", "cluster": "theorem15", "sparsity": "level(omp) > 0"}
DIGITS = 15
SCREENED = 4 * MOST_COST  # the cost of screening one batch of varied examples
CHOICE = 8  # examples worked out for each exercise, before longer answers are accepted in place of more search


@dataclass(frozen=True)
class Exercise:
    """`answers` holds a verdict, or the claim on a number, under each name that is asked."""

    result: Result
    answers: JSON

    @property
    def length(self) -> float:
        values = [answer["exact"] for answer in self.answers.values() if isinstance(answer, dict)]
        return max((len(text) if text else math.inf for text in values), default=0)


def asked(conjecture: Conjecture) -> tuple[list[str], dict[str, Tree]]:
    """The verdicts and numbers that the statement names, and the numbers that those verdicts compare."""
    of_lasso = conjecture.question == "cluster" and conjecture.lambda_ is not None
    usual = Statement("ssc_lasso" if of_lasso else "omp" if conjecture.level else USUAL[conjecture.question])
    statement = conjecture.statement if conjecture.statement and conjecture.statement.names - COUNTED else usual
    verdicts = sorted(statement.verdicts, key=lambda name: (*CONDITIONS, name).index(name))
    named = quantities(statement.tree).items()
    found = {key: leaf for key, leaf in named if next(words(leaf)) not in (*COUNTED, *verdicts)}
    if conjecture.question == "sparsity":  # levels and verdicts alone would have the same answers again and again
        return verdicts, {"coherence": "coherence", **found}
    sides = {side: side for name in verdicts if name in CONDITIONS for side in CONDITIONS[name].values}
    spare = "lambda_trivial" if of_lasso else "inradius"
    return verdicts, {**sides, **found} or {spare: spare}


def _likeness(example: Example, normalize: bool) -> bytes:
    """The same for dictionaries that differ by a rotation, by signs, or by the order within their groups."""
    atoms = unit(matrix(example)) if normalize else matrix(example)
    ends = np.cumsum([len(group) for group in example])[:-1]
    rows = np.hstack([np.sort(part) for part in np.split(abs(atoms @ atoms.T).round(9), ends, 1)])
    return repr(sorted(sorted(part.tolist()) for part in np.split(rows, ends))).encode()


def _worthwhile(question: str, shape: Shape) -> bool:
    """Whether there is something to work out."""
    if question == "sparsity":
        return shape.groups[0] > shape.dimension > 2
    return 1 < shape.ranks[0] < shape.dimension and len(shape.groups) > 1 and all(shape.groups)


@dataclass
class Setter:
    """Each round tries more shapes and accepts longer answers. The choice depends on the seed alone."""

    conjecture: Conjecture
    goal: Goal
    wanted: int
    seed: int
    chosen: list[Exercise] = field(default_factory=list)
    _spare: list[Exercise] = field(default_factory=list)
    _known: dict[Shape, list[Example]] = field(default_factory=dict)  # all the examples met
    _seen: set[bytes] = field(default_factory=set)

    def _passing(self, batch: Any, shape: Shape, rng: np.random.Generator | None) -> Iterator[Example]:
        """The new dictionaries of a batch that pass the screen: shuffled or, without `rng`, the smallest first."""
        with np.errstate(all="ignore"):
            hits = self.goal.hits(batch, shape.groups, None)
        for order, example in (hits[i] for i in rng.permutation(len(hits))) if rng else hits:
            if not order.degenerate and (key := _likeness(example, self.goal.box.normalize)) not in self._seen:
                self._seen.add(key)
                yield example

    def _random(self, shape: Shape, number: int) -> Iterator[Example]:
        rng = np.random.default_rng([self.seed, number, *shape.groups, *shape.ranks])
        entry = min(self.goal.box.entry, MOST_ENTRY)
        made = [tidy_batch(shape, rng, entry) for _ in range(1 + self.wanted // 10)]
        for steps in (STRUCTURED, RANDOM, 24) if number >= PICKY else ():
            with np.errstate(all="ignore"):
                made += batches(self.goal, Attempt(shape, steps, ()), rng, entry)
        for batch in made:
            yield from self._passing(batch, shape, rng)

    def _varied(self, shape: Shape, number: int) -> Iterator[Example]:
        known, goal = np.array([matrix(example) for example in self._known[shape]]), self.goal
        rng = np.random.default_rng([self.seed, number, len(known), *shape.groups])
        entry = min(max(MOST_ENTRY, abs(known[0]).max()), goal.box.entry)
        most = max(SCREENED // goal.cost(shape), 40)
        return self._passing(varied(known, shape, rng, entry)[:most], shape, None)

    def _worked(self, example: Example) -> Exercise | None:
        """None unless it is an example, and everything that is asked has a finite answer."""
        conjecture, (verdicts, values) = self.conjecture, asked(self.conjecture)
        if self.goal.order(example).degenerate or not self.goal.box.ranks_fit(example) or not conjecture.judge(example):
            return None
        try:
            result = conjecture.ask(example)
            found = {key: numbers.claim(leaf, result.proof, DIGITS) for key, leaf in values.items()}
        except (Undecided, Rejected):
            return None
        decided = {name: result.proof.standing(name).verdict for name in verdicts}
        tick()  # answers that the time limit may have touched are not used
        result.origin = Origin("exact, from the hunt")
        unknown = "undecided" in decided.values() or any(value["upper"] == INFINITY for value in found.values())
        return None if unknown else Exercise(result, found | decided)

    def _offer(self, exercise: Exercise, number: int, repeats: bool = False) -> None:
        short = exercise.length <= LENGTHS[min(number, len(LENGTHS) - 1)]
        fresh = repeats or all(exercise.answers != other.answers for other in self.chosen)
        (self.chosen if short and fresh and len(self.chosen) < self.wanted else self._spare).append(exercise)

    @property
    def _enough(self) -> bool:
        return len(self.chosen) == self.wanted or len(self._spare) > CHOICE * (self.wanted + 3)

    @property
    def _count(self) -> int:
        return len(self.chosen) + len(self._spare)

    def _shape(self, example: Example) -> Shape:
        dimension, ranked = len(example[0][0]), {"check": 1, "sparsity": 0}.get(self.conjecture.question, len(example))
        ranks = [int(np.linalg.matrix_rank(group)) if k < ranked else dimension for k, group in enumerate(example)]
        return Shape(dimension, tuple(map(len, example)), tuple(ranks))

    def _take(self, candidates: Iterable[Example], number: int) -> bool:
        """Work out some of the candidates, and tell whether any was an example."""
        before = self._count
        for example in islice(candidates, 2 * self.wanted + 10):
            ways.report(f"{len(self.chosen)} of {self.wanted} exercises")
            if found := self._worked(example):
                self._known.setdefault(self._shape(example), []).append(example)
                self._offer(found, number)
            if self._enough:
                break
        return self._count > before

    def _derive(self, number: int) -> None:
        """Where examples are rare, those already met are the best guide. Vary them, and then give them more room."""
        if not self._known:
            first = next(Hunt(self.goal, self.seed, ways.report).examples())
            self._known[self._shape(first)] = [first]
            self._take(self._passing(matrix(first)[None], self._shape(first), None), number)
        for shape in list(self._known):
            while not self._plenty and self._take(self._varied(shape, number), number):
                pass
        copies = 2 if self.conjecture.question == "cluster" else 1  # a point must lie in the span of the rest
        for example in [each for known in self._known.values() for each in grown(known[0], copies)]:
            if not self._plenty and self.goal.cost(shape := self._shape(example)) <= MOST_COST:
                self._take(self._passing(matrix(example)[None], shape, None), number)

    @property
    def _plenty(self) -> bool:
        return self._enough or self._count >= 2 * self.wanted

    def run(self) -> None:
        with np.errstate(all="ignore"):
            every = shapes(self.goal)
        ways.check_shapes(every, self.goal.box)
        worthwhile, barren = [shape for shape in every if _worthwhile(self.conjecture.question, shape)], False
        for number in count():
            tick()
            self._spare.sort(key=lambda exercise: exercise.length)
            for repeats in (False, number >= PICKY):
                spare, self._spare = self._spare, []
                for exercise in spare:
                    self._offer(exercise, number, repeats)
            before = self._count
            if number > 0 and before < self.wanted:
                self._derive(number)
            if not barren or before == self._count < self.wanted:  # random search is slow where it has found nothing
                reach = 3 * (number + 1) ** 2
                some = dict.fromkeys([*worthwhile[:reach], *(every[:reach] if number >= PICKY else ())])
                found = [self._take(self._random(shape, number), number) for shape in some if not self._enough]
                barren = not any(found)
            if len(self.chosen) == self.wanted:
                return
