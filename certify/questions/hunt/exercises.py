"""Choose examples that differ from each other and have short answers, to be set as exercises."""

from __future__ import annotations

import math
from collections.abc import Iterator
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
from certify.search.hunt.target import Goal, Shape, matrix
from certify.search.hunt.tidy import MOST_ENTRY, tidy_batch, varied

LENGTHS = (12, 12, 16, 20, 30, 50, math.inf)  # characters of the longest answer that each round accepts
PICKY = 3  # rounds in which no two exercises may have the same answers, and no shape may be trivial
COUNTED = {"atoms", "dimension", "inliers", "outliers", "classes", "size", "rank"}  # these are read off, not worked out
USUAL = {"check": "prc and drc", "cluster": "theorem15", "sparsity": "level(omp) > 0"}
DIGITS = 15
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
    usual = Statement("omp" if conjecture.level else USUAL[conjecture.question])
    statement = conjecture.statement if conjecture.statement and conjecture.statement.names - COUNTED else usual
    verdicts = sorted(statement.verdicts, key=lambda name: (*CONDITIONS, name).index(name))
    named = quantities(statement.tree).items()
    found = {key: leaf for key, leaf in named if next(words(leaf)) not in (*COUNTED, *verdicts)}
    if conjecture.question == "sparsity":  # levels and verdicts alone would have the same answers again and again
        return verdicts, {"coherence": "coherence", **found}
    compared = [name for name in verdicts if name in CONDITIONS]
    return verdicts, {**{side: side for name in compared for side in CONDITIONS[name].values}, **found}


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
    _known: dict[Shape, list[Any]] = field(default_factory=dict)  # the matrices of all the examples met
    _seen: set[bytes] = field(default_factory=set)

    def _candidates(self, shape: Shape, number: int) -> Iterator[Example]:
        """New ones that pass the screen. Where examples are rare, those already found are the best guide."""
        rng, goal = np.random.default_rng([self.seed, number, *shape.groups, *shape.ranks]), self.goal
        entry = min(goal.box.entry, MOST_ENTRY)
        made = [tidy_batch(shape, rng, entry) for _ in range(1 + self.wanted // 10)]
        if known := self._known.get(shape):
            largest = min(max(entry, abs(known[0]).max()), goal.box.entry)
            made.insert(0, varied(np.array(known), shape, rng, largest))
        for steps in (STRUCTURED, RANDOM, 24) if number >= PICKY else ():
            with np.errstate(all="ignore"):
                made += batches(goal, Attempt(shape, steps, ()), rng, entry)
        for batch in made:
            with np.errstate(all="ignore"):
                hits = goal.hits(batch, shape.groups, None)
            for order, example in (hits[i] for i in rng.permutation(len(hits))):
                if not order.degenerate and (key := _likeness(example, goal.box.normalize)) not in self._seen:
                    self._seen.add(key)
                    yield example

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

    def _offer(self, exercise: Exercise, number: int) -> None:
        short = exercise.length <= LENGTHS[min(number, len(LENGTHS) - 1)]
        fresh = number >= PICKY or all(exercise.answers != other.answers for other in self.chosen)
        (self.chosen if short and fresh and len(self.chosen) < self.wanted else self._spare).append(exercise)

    @property
    def _enough(self) -> bool:
        return len(self.chosen) == self.wanted or len(self._spare) > CHOICE * (self.wanted + 3)

    def _search(self, shape: Shape, number: int) -> None:
        for example in islice(self._candidates(shape, number), 2 * self.wanted + 10):
            ways.report(f"{len(self.chosen)} of {self.wanted} exercises")
            if found := self._worked(example):
                self._known.setdefault(shape, []).append(matrix(example))
                self._offer(found, number)
            if self._enough:
                return

    def _hunt_one(self) -> None:
        """Where no tidy dictionary will do, the ordinary hunt finds an example to vary."""
        example = next(Hunt(self.goal, self.seed, ways.report).examples())
        atoms, ranked = matrix(example), {"check": 1, "sparsity": 0}.get(self.conjecture.question, len(example))
        ranks = [int(np.linalg.matrix_rank(group)) if k < ranked else atoms.shape[1] for k, group in enumerate(example)]
        self._known[Shape(atoms.shape[1], tuple(map(len, example)), tuple(ranks))] = [atoms]

    def run(self) -> None:
        with np.errstate(all="ignore"):
            every = shapes(self.goal)
        ways.check_shapes(every, self.goal.box)
        worthwhile = [shape for shape in every if _worthwhile(self.conjecture.question, shape)]
        for number in count():
            tick()
            spare, self._spare = sorted(self._spare, key=lambda exercise: exercise.length), []
            for exercise in spare:
                self._offer(exercise, number)
            if number > 0 and not self._known:
                self._hunt_one()
            reach = 3 * (number + 1) ** 2
            for shape in dict.fromkeys(
                [*self._known, *worthwhile[:reach], *(every[:reach] if number >= PICKY else ())]
            ):
                if not self._enough:
                    self._search(shape, number)
            if len(self.chosen) == self.wanted:
                return
