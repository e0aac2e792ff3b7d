"""Hunts for the largest or the least value of an expression."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import islice

from certify.exact.errors import Rejected, Undecided
from certify.exact.grammar import Operation, Tree
from certify.kernel.node import JSON
from certify.logic.box import Box, BoxSearch, Example
from certify.logic.laws import Sketch
from certify.logic.statement import Statement
from certify.notation.words import plural
from certify.questions.hunt import numbers, ways
from certify.questions.hunt.conjecture import Conjecture
from certify.search.hunt import shrink
from certify.search.hunt.extremes import Aim, Climb

DIGITS = 12  # of the bounds that a hunt states and compares


@dataclass(frozen=True)
class Objective:
    """An expression that is to be as large as possible or, unless `greatest`, as small."""

    text: str
    greatest: bool

    @property
    def option(self) -> str:
        return "maximize" if self.greatest else "minimize"

    @property
    def tree(self) -> Tree:
        return numbers.parsed_number(self.text, f"--{self.option}")

    def beyond(self, bound: str, strictly: bool = True) -> str:
        """The statement that the expression is better than a bound."""
        return f"{self.text} {'>' if self.greatest else '<'}{'' if strictly else '='} {bound}"

    @property
    def defined(self) -> str:
        """A statement that any example meets if the expression is finite. Its names are then worked out."""
        return f"-1e30 < {self.text} < 1e30"

    def reached(self, value: JSON) -> str:
        return str(value["lower" if self.greatest else "upper"])

    def attained(self, value: JSON) -> list[str]:
        """Statements on an example with this value, the strongest first."""
        exact = [f"{self.text} == {value['exact']}"] if value["exact"] else []
        return [*exact, self.beyond(self.reached(value), strictly=False)]


def _also(conjecture: Conjecture, text: str) -> Conjecture:
    known = f"({conjecture.statement.text}) and " if conjecture.statement else ""
    return replace(conjecture, statement=Statement(f"{known}({text})"))


def _score(conjecture: Conjecture, objective: Objective, example: Example) -> float | None:
    try:
        proof = conjecture.proved(example)
    except (Undecided, Rejected):
        return None
    if not conjecture.judge(example, proof):
        return None
    reached = float(objective.reached(numbers.bounds(objective.tree, proof, DIGITS)))
    return reached if objective.greatest else -reached


def _climb(conjecture: Conjecture, objective: Objective, box: Box, degenerate: bool, seed: int) -> Climb:
    goal, tree = ways.goal_of(conjecture, box, degenerate), objective.tree
    aim = Aim(
        **{item.name: getattr(goal, item.name) for item in fields(goal)},
        objective=tree if objective.greatest else Operation("-", (tree,)),
        score=partial(_score, conjecture, objective),
    )
    return Climb(aim, seed, ways.report)


def search(
    conjecture: Conjecture, objective: Objective, box: Box, degenerate: bool, seed: int, most: int | None
) -> ways.Outcome:
    """The best example that a seeded search finds, made as small as it can be at that value."""
    outcome, improvements = ways.Outcome(facts={"attempts": 0}), 0

    def examples() -> Iterator[Example]:
        yield from climb.examples()
        if example := outcome.example:
            reached = objective.reached(numbers.bounds(objective.tree, conjecture.proved(example), DIGITS))
            goal = ways.goal_of(_also(conjecture, objective.beyond(reached, strictly=False)), box, degenerate)
            while example := shrink.smaller(goal, example):
                yield example

    with ways.until_stopped(outcome.notes):
        climb = _climb(conjecture, objective, box, degenerate, seed)
        ways.check_shapes(climb.shapes, box)
        try:
            for number, example in enumerate(islice(examples(), None if most is None else most + 1)):
                outcome.example, improvements = example, number
        finally:
            outcome.facts["attempts"] = climb.attempts
    outcome.shrinks = improvements if outcome.notes and outcome.example else most
    return outcome


def sweep(conjecture: Conjecture, objective: Objective, like: Sketch, box: Box, degenerate: bool) -> ways.Outcome:
    """Sweep for an example that beats the best so far, until there is none. A brief search gives the first."""
    outcome, bound, finished, swept = ways.Outcome(), None, False, list[BoxSearch]()
    with ways.until_stopped(outcome.notes):
        for example in _climb(conjecture, objective, box, degenerate, 0).examples(briefly=True):
            outcome.example = example
        while not finished:
            better = conjecture
            if outcome.example:
                value = numbers.claim(objective.tree, conjecture.proved(outcome.example), DIGITS)
                bound = value["exact"] or value["upper" if objective.greatest else "lower"]
                better = _also(conjecture, objective.beyond(bound))
            swept.append(ways.box_search(better, like, box))
            found = swept[-1].first(None if degenerate else False)
            outcome.example, finished = found or outcome.example, found is None
    undecided = len(swept[-1].undecided) if swept else 0
    if undecided:
        outcome.notes.append(
            f"The expression could not be compared for {plural(undecided, 'representative')}, perhaps because a value "
            "that it divides by is 0. --where can leave those out."
        )
    complete = finished and not undecided
    if complete and not (outcome.example or degenerate):
        outcome.notes.append("It is proved that any example in the box is degenerate. --degenerate allows those.")
    outcome.none = complete and degenerate and not outcome.example
    outcome.facts["box"] = ways.box_facts(box, degenerate, swept[-1].decided if swept else 0, undecided)
    outcome.facts["bound"] = bound if complete else None
    return outcome
