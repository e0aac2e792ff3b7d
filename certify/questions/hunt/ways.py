"""The two ways to hunt: a seeded search, and a sweep of the whole box. Either may be cut short."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from certify.catalogue.families import build
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.field import ball
from certify.kernel.node import JSON
from certify.logic.box import Box, BoxSearch, Example, Size
from certify.logic.laws import Sketch
from certify.notation.words import plural
from certify.questions.hunt.conjecture import Conjecture
from certify.report.hunt import size_text
from certify.runtime import interruption, progress
from certify.search.hunt.examples import Hunt
from certify.search.hunt.target import Goal, Shape, matrix

FRAMES = (  # those of the catalogue that are small and have integer entries
    *("A2", "A3", "A4", "D3", "D4", "cube 3", "cube 4", "simplex 7", "etf 6x16"),
    *("spikes-hadamard 2", "spikes-hadamard 4", "spikes-hadamard 8"),
)


@dataclass
class Outcome:
    """`facts` are keys of the JSON. `shrinks` counts the improvements made, if the search was cut short."""

    example: Example | None = None
    none: bool = False
    facts: JSON = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    shrinks: int | None = None


def size_of(example: Example) -> Size:
    atoms = matrix(example)
    return Size(len(atoms), atoms.shape[1], int(abs(atoms).max()))


def report(text: str) -> None:
    interruption.stop_if_deferred()  # a candidate's result may have taken Ctrl-C as meant for itself
    progress.report(text)


@contextmanager
def until_stopped(stopped: list[str]) -> Iterator[None]:
    """Record why the work ended early."""
    try:
        yield
    except OutOfTime:
        stopped.append("The time limit ended the hunt; --time-limit allows more.")
    except KeyboardInterrupt:
        interruption.defer()
        stopped.append("The hunt was interrupted.")
    except (Undecided, MemoryError) as error:
        stopped.append(f"The hunt ended early: {str(error) or 'memory ran out'}.")


def goal_of(conjecture: Conjecture, box: Box, degenerate: bool) -> Goal:
    tree = conjecture.statement.tree if conjecture.statement else None
    text = conjecture.noise or conjecture.lambda_
    weight = float(ball(read_numbers([text], str)[1][0])) if text else None
    frames = tuple(np.array(build(name).atoms).astype(int) for name in FRAMES)
    return Goal(box, conjecture.judge, tree, conjecture.level, degenerate, weight, frames)


def check_shapes(shapes: list[Shape], box: Box) -> None:
    if not shapes:
        sizes = ", ".join(f"{name} up to {span[-1]}" for name, span in box.sizes.items())
        raise InputError(f"The statement's counts fit none of the sizes to be tried ({sizes}). Change them.")


def search(conjecture: Conjecture, box: Box, degenerate: bool, seed: int, shrink: int | None) -> Outcome:
    outcome, improvements = Outcome(facts={"attempts": 0}), 0
    with until_stopped(outcome.notes):
        hunt = Hunt(goal_of(conjecture, box, degenerate), seed, report)
        check_shapes(hunt.shapes, box)
        try:
            for number, example in enumerate(islice(hunt.examples(), None if shrink is None else shrink + 1)):
                outcome.example, improvements = example, number
        finally:
            outcome.facts["attempts"] = hunt.attempts
    outcome.shrinks = improvements if outcome.notes and outcome.example else shrink
    return outcome


def box_search(conjecture: Conjecture, like: Sketch, box: Box) -> BoxSearch:
    def tell(size: Size, decided: int) -> None:
        report(f"sweeping {size_text(size._asdict())}; {decided:,} decided")

    return BoxSearch(box, conjecture.judge, conjecture.statement, like, conjecture.function is None, tell)


def box_facts(box: Box, degenerate: bool, decided: int, undecided: int) -> JSON:
    sizes = {name: [span[0], span[-1]] for name, span in box.sizes.items()}
    return {
        "sizes": sizes,
        "max_entry": box.entry,
        "degenerate": degenerate,
        "decided": decided,
        "undecided": undecided,
    }


def sweep(conjecture: Conjecture, like: Sketch, box: Box, degenerate: bool) -> Outcome:
    """Unless degenerate examples are as good as any, they are swept only if there is no other."""
    outcome, finished, none_proper = Outcome(), False, False
    swept = box_search(conjecture, like, box)
    with until_stopped(outcome.notes):
        outcome.example = swept.first(None if degenerate else False)
        if not (outcome.example or degenerate):
            degenerate, none_proper = True, not swept.undecided
            outcome.example = swept.first(True)
        finished = True
    unsure = [x for size, x in swept.undecided if not outcome.example or size < size_of(outcome.example)]
    if none_proper and (outcome.example or unsure or not finished):
        outcome.notes.append("It is proved that any example in the box is degenerate.")
    if not finished and swept.size and not swept.undecided:
        rivals = "dictionary" if degenerate else "dictionary that is not degenerate"
        outcome.notes.append(f"No {rivals} in the box will do if it is smaller than {size_text(swept.size._asdict())}.")
    if unsure:
        first = [[list(atom) for atom in group] for group in unsure[0]]
        outcome.notes.append(
            f"The statement is undecided for {plural(len(unsure), 'representative')}, perhaps because a value that "
            f"it divides by is 0 or one that it names is undefined. The first has the atoms {first}."
        )
    if conjecture.function:
        outcome.notes.append(
            "The sweep takes the function to be unchanged by reordering or negating atoms or coordinates"
            + (", and by scaling atoms." if box.normalize else ".")
        )
    outcome.none = finished and not outcome.example and not unsure
    if outcome.none and not swept.decided:
        outcome.notes.append("No dictionary in this box has the statement's own counts. Give sizes that hold them.")
    outcome.facts["smallest"] = bool(outcome.example) and not unsure
    outcome.facts["box"] = box_facts(box, degenerate, swept.decided, len(swept.undecided))
    return outcome
