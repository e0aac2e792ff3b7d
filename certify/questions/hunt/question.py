"""The question `hunt`: is there a small dictionary for which this is true?"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias

from certify.exact.clock import time_limit as limited
from certify.exact.errors import InputError
from certify.kernel.conditions import Implication
from certify.kernel.node import JSON
from certify.logic.box import Box, flaw
from certify.logic.laws import Sketch, refuting
from certify.notation.words import printable
from certify.questions.catalog import labels_path, save_atoms
from certify.questions.files import check_writable, csv_text, destination
from certify.questions.hunt import extreme, numbers, ways
from certify.questions.hunt.conjecture import Conjecture
from certify.questions.hunt.options import HuntOptions, command_line
from certify.questions.hunt.result import HuntResult
from certify.questions.hunt.sizes import box_of, written
from certify.questions.keywords import public
from certify.questions.options import seconds, whole
from certify.questions.result import Result
from certify.report.common import Origin
from certify.runtime import workers

if TYPE_CHECKING:
    from certify.questions.hunt.sheet import Sheet

Laws: TypeAlias = list[Implication] | None  # that leave the statement no example
SIZES = ("atoms", "dimension", "rank", "inliers", "outliers", "classes")


def _stated(given: HuntOptions, attained: str | None) -> JSON | None:
    """The certificate's section `conjecture`. What a function makes of the result is no part of it."""
    statement, truth = given.text, not given.counterexample
    premises = [given.where] if given.where else []
    if attained:
        premises += [statement if truth else f"not ({statement})"] if statement else []
        statement, truth = attained, True
    elif statement is None:
        return {"statement": given.where, "truth": True} if given.where else None
    where = " and ".join(f"({part})" if len(premises) > 1 else part for part in premises)
    return {"statement": statement, "truth": truth} | ({"where": where} if where else {})


def _certified(conjecture: Conjecture, outcome: ways.Outcome, given: HuntOptions) -> tuple[JSON, Result | None]:
    """The example's full result. It must prove the statement by itself, since it becomes the certificate."""
    if not (example := outcome.example):
        return {"outcome": "none" if outcome.none else "undecided"}, None
    result = conjecture.ask(example, digits=given.digits)
    if conjecture.statement and result.required != "holds":
        outcome.notes.append("An example was met, but its certificate could not be completed in time.")
        return {"outcome": "undecided", "smallest": False, "bound": None}, None
    result.origin = Origin("exact, from the hunt")
    if reason := flaw(conjecture.question, example):
        outcome.notes.append(f"This example is degenerate: {reason}.")
    facts = {"outcome": "found", "matrix": result.matrix.tolist(), "size": ways.size_of(example)._asdict()}
    attained = None
    if objective := given.objective:
        facts["value"] = numbers.claim(objective.tree, result.proof, given.digits)
        statements = objective.attained(numbers.claim(objective.tree, result.proof, extreme.DIGITS))
        attained = next((text for text in statements if result.satisfies(text) == "holds"), None)
    result.conjecture = _stated(given, attained)
    return facts | conjecture.posed(example) | {"degenerate": reason}, result


def _check_paths(output: str | os.PathLike[str] | None, csv: str | os.PathLike[str] | None, labelled: bool) -> None:
    paths = [path for path in (output, csv) if path is not None]
    for path in paths:
        check_writable(path)
    if labelled and csv is not None:
        paths.append(labels_path(csv))
        check_writable(paths[-1])
    if len(set(map(destination, paths))) < len(paths):
        raise InputError("-o and --csv write the same file. Give the certificate and the matrix a path each.")


def _flags(given: HuntOptions, conjecture: Conjecture, box: Box) -> JSON:
    """The options that say what is hunted."""
    flags: JSON = {"counterexample": bool(given.counterexample)}
    flags |= {
        name: getattr(given, name) for name in ("where", "maximize", "minimize", "exercises", "question", "level")
    }
    flags |= {"noise": conjecture.noise, "lambda": conjecture.lambda_}
    flags |= {name: written(box.sizes[name]) for name in SIZES if getattr(given, name) is not None}
    flags |= {"max-entry": given.max_entry, "exhaustive": bool(given.exhaustive), "degenerate": bool(given.degenerate)}
    return flags | {"no-normalize": not given.normalize, "seed": None if given.exhaustive else given.seed}


def _outcome(given: HuntOptions, conjecture: Conjecture, like: Sketch, box: Box) -> ways.Outcome:
    objective, degenerate, seed = given.objective, bool(given.degenerate), int(given.seed)
    with limited(seconds(given.time_limit)), workers.spread(given.jobs, given.scheduler, seconds(given.time_limit)):
        if objective and given.exhaustive:
            return extreme.sweep(conjecture, objective, like, box, degenerate)
        if objective:
            return extreme.search(conjecture, objective, box, degenerate, seed, given.shrink)
        if given.exhaustive:
            return ways.sweep(conjecture, like, box, degenerate)
        return ways.search(conjecture, box, degenerate, seed, given.shrink)


def _example(given: HuntOptions, conjecture: Conjecture, like: Sketch, box: Box, laws: Laws) -> HuntResult:
    _check_paths(given.output, given.csv, conjecture.question == "cluster")
    outcome = _outcome(given, conjecture, like, box) if laws is None else ways.Outcome(none=True)
    found, result = _certified(conjecture, outcome, given)
    text, function = given.text, conjecture.function
    if text and not given.counterexample and "implies" in text and laws is None:
        outcome.notes.append("An implication is true wherever its premise fails. To refute it, add --counterexample.")
    limit = 0 if result and outcome.shrinks != given.shrink else given.time_limit and f"{given.time_limit:g}"
    flags = _flags(given, conjecture, box) | {"shrink": outcome.shrinks, "time-limit": limit}
    facts = {
        "sought": "counterexample" if given.counterexample else "example",
        "statement": text,
        "function": getattr(function, "__name__", type(function).__name__) if function else None,
        "where": given.where,
        **({given.objective.option: given.objective.text, "bound": None} if given.objective else {}),
        "question": conjecture.question,
        "level": conjecture.level,
        **{part: text for part, text in conjecture.noise_parts.items() if text is not None},
        "seed": int(given.seed),
        "smallest": False,
        "theorems": [{"if": law.strong, "then": law.weak, "by": law.source} for law in laws or ()],
        "command": command_line(text, flags) if function is None and laws is None else None,
        "notes": outcome.notes,
    }
    if result:
        result.write_output(given)
    if result and given.csv is not None:
        save_atoms(given.csv, csv_text(found["matrix"]), found.get("labels"))
    return HuntResult(facts | outcome.facts | found, result)


def _sheet(given: HuntOptions, conjecture: Conjecture, box: Box, wanted: int) -> Sheet:
    from certify.questions.hunt.exercises import Setter, asked
    from certify.questions.hunt.sheet import Sheet, check_folder

    if given.folder is not None:
        check_folder(given.folder)
    setter = Setter(conjecture, ways.goal_of(conjecture, box, bool(given.degenerate)), wanted, int(given.seed))
    notes: list[str] = []
    with limited(seconds(given.time_limit)), ways.until_stopped(notes):
        setter.run()
    if short := len(setter.chosen) < wanted:
        notes.append(f"Only {len(setter.chosen)} of the {wanted} exercises were found.")
        notes += [] if given.degenerate else ["Degenerate examples are left out unless you give --degenerate."]
    command = None if conjecture.function else command_line(given.text, _flags(given, conjecture, box))
    sheet = Sheet(setter.chosen, asked(conjecture)[1], None if short else True, notes, command)
    if given.folder is not None and sheet.exercises:
        sheet.save(given.folder)
        notes.append(f"They are saved in {printable(str(given.folder))}. certify mark reads the answers.csv there.")
    return sheet


@public(HuntOptions)
def hunt(given: HuntOptions) -> Any:
    """Find a small integer dictionary for which a statement is true or, with `counterexample`, false.

    The statement is a text, or any function of a result; `where` is a text that the example must meet as well, and
    which lets a function be screened. A size is a count, or a range such as "2-4". With `exhaustive`, the example is
    proved smallest in the box of those sizes, or the box is proved to hold none. With `maximize` or `minimize`, it is
    the best example found, and `value` is the expression's. With `exercises`, the answer is a sheet of so many.

    >>> found = hunt("drc implies prc", counterexample=True, exhaustive=True)
    >>> found.drc, found.prc, found.size, found.smallest
    ('holds', 'fails', {'atoms': 3, 'dimension': 3, 'entry': 1}, True)
    >>> hunt("prc and not bp").theorems
    [{'if': 'prc', 'then': 'bp', 'by': 'Theorem 4'}]
    """
    conjecture = given.conjecture
    whole("seed", given.seed, 0, 2**63 - 1)
    if given.shrink is not None:
        whole("shrink", given.shrink, 0, 10**6)
    like, fewest = conjecture.probe()
    sizes = {name: getattr(given, name) for name in SIZES}
    box = box_of(conjecture, fewest, sizes, given.max_entry, given.exhaustive)
    laws = refuting(conjecture.statement, like) if conjecture.statement else None
    if given.exercises is not None and laws is None:
        return _sheet(given, conjecture, box, int(given.exercises))
    return _example(given, conjecture, like, box, laws)
