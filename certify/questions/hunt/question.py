"""The question `hunt`: is there a small dictionary for which this is true?"""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from certify.exact.clock import time_limit as limited
from certify.exact.errors import InputError
from certify.kernel.node import JSON
from certify.logic.box import flaw
from certify.logic.laws import refuting
from certify.logic.statement import Statement
from certify.questions.catalog import labels_path, save_atoms
from certify.questions.files import check_writable, destination
from certify.questions.hunt import ways
from certify.questions.hunt.conjecture import QUESTIONS, Conjecture, question_of
from certify.questions.hunt.result import HuntResult
from certify.questions.hunt.sizes import LIMITS, box_of, whole, written
from certify.questions.options import Options, seconds
from certify.questions.result import Result
from certify.questions.showing import showable
from certify.runtime import workers


def _conjecture(
    claim: Any, counterexample: bool, where: str | None, question: str | None, level: Any, normalize: bool
) -> Conjecture:
    function = claim if callable(claim) else None
    parts = [] if where is None else [f"({Statement(where).text})"]
    if not function:
        statement = Statement(claim)
        parts.append(f"{'not ' * counterexample}({claim})")
    if function or parts != [f"({claim})"]:
        statement = Statement(" and ".join(parts)) if parts else None  # type: ignore[assignment]
    level = None if level is None else whole("level", level, 1, LIMITS["atoms"])
    question = question or ("sparsity" if level else question_of(statement))
    if question not in QUESTIONS or (level and question != "sparsity"):
        raise InputError(f"--question takes one of {', '.join(QUESTIONS)}, and --level goes with sparsity alone.")
    return Conjecture(question, statement, function, not counterexample, level, normalize)


def _command(text: str, flags: dict[str, Any]) -> str:
    """A parsed statement holds nothing that a shell would expand within double quotes."""

    def quoted(statement: str) -> str:
        plain = " ".join(statement.split())
        return f'"({plain})"' if plain.startswith("-") else f'"{plain}"'

    words = ["certify hunt", quoted(text)]
    for name, value in flags.items():
        if value is not None and value is not False:
            words += [f"--{name}"] + ([] if value is True else [quoted(value) if name == "where" else str(value)])
    return " ".join(words)


def _certified(conjecture: Conjecture, outcome: ways.Outcome, options: Options) -> tuple[JSON, Result | None]:
    """The example's full result. It must prove the statement by itself, since it becomes the certificate."""
    if not (example := outcome.example):
        return {"outcome": "none" if outcome.none else "undecided"}, None
    result = conjecture.ask(example, digits=options.digits)
    if conjecture.statement and result.required != "holds":
        outcome.notes.append("An example was met, but its certificate could not be completed in time.")
        return {"outcome": "undecided", "smallest": False}, None
    result.origin = "exact, from the hunt"
    if reason := flaw(conjecture.question, example):
        outcome.notes.append(f"This example is degenerate: {reason}.")
    facts = {"outcome": "found", "matrix": result.matrix.tolist(), "size": ways.size_of(example)._asdict()}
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


@showable
def hunt(
    statement: str | Callable[[Any], Any],
    *,
    counterexample: bool = False,
    where: str | None = None,
    question: str | None = None,
    level: int | None = None,
    atoms: Any = None,
    dimension: Any = None,
    rank: Any = None,
    inliers: Any = None,
    outliers: Any = None,
    classes: Any = None,
    max_entry: int | None = None,
    exhaustive: bool = False,
    degenerate: bool = False,
    seed: int = 0,
    shrink: int | None = None,
    normalize: bool = True,
    digits: int = 30,
    time_limit: float | None = None,
    output: str | os.PathLike[str] | None = None,
    csv: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> HuntResult:
    """Find a small integer dictionary for which a statement is true or, with `counterexample`, false.

    The statement is a text, or any function of a result; `where` is a text that the example must meet as well, and
    which lets a function be screened. A size is a count, or a range such as "2-4". With `exhaustive`, the example is
    proved smallest in the box of those sizes, or the box is proved to hold none.

    >>> found = hunt("drc implies prc", counterexample=True, exhaustive=True)
    >>> found.drc, found.prc, found.size, found.smallest
    ('holds', 'fails', {'atoms': 3, 'dimension': 3, 'entry': 1}, True)
    >>> hunt("prc and not bp").theorems
    [{'if': 'prc', 'then': 'bp', 'by': 'Theorem 4'}]
    """
    options = Options(normalize=normalize, digits=digits, time_limit=time_limit, jobs=jobs)
    conjecture = _conjecture(statement, bool(counterexample), where, question, level, bool(normalize))
    seed, shrink = whole("seed", seed, 0, 2**63 - 1), None if shrink is None else whole("shrink", shrink, 0, 10**6)
    sizes = {"atoms": atoms, "dimension": dimension, "rank": rank, "inliers": inliers, "outliers": outliers}
    sizes["classes"] = classes
    like, fewest = conjecture.probe()
    box = box_of(conjecture, fewest, sizes, max_entry, exhaustive)
    _check_paths(output, csv, conjecture.question == "cluster")

    laws = refuting(conjecture.statement, like) if conjecture.statement else None
    if laws is not None:
        outcome = ways.Outcome(none=True)
    else:
        with limited(seconds(time_limit)), workers.spread(jobs, scheduler):
            if exhaustive:
                outcome = ways.sweep(conjecture, like, box, degenerate)
            else:
                outcome = ways.search(conjecture, box, degenerate, seed, shrink)
    found, result = _certified(conjecture, outcome, options)

    text = statement if isinstance(statement, str) else None
    if text and not counterexample and "implies" in text and laws is None:
        outcome.notes.append("An implication is true wherever its premise fails. To refute it, add --counterexample.")
    flags: JSON = {"counterexample": bool(counterexample), "where": where, "question": question, "level": level}
    flags |= {name: written(box.sizes[name]) for name, size in sizes.items() if size is not None}
    flags |= {"max-entry": max_entry, "exhaustive": bool(exhaustive), "degenerate": bool(degenerate)}
    flags |= {"no-normalize": not normalize, "seed": None if exhaustive else seed, "shrink": outcome.shrinks}
    flags["time-limit"] = 0 if result and outcome.shrinks != shrink else time_limit and f"{time_limit:g}"
    facts = {
        "sought": "counterexample" if counterexample else "example",
        "statement": text,
        "function": None if text else getattr(statement, "__name__", type(statement).__name__),
        "where": where,
        "question": conjecture.question,
        "level": conjecture.level,
        "seed": seed,
        "smallest": False,
        "theorems": [{"if": law.strong, "then": law.weak, "by": law.source} for law in laws or ()],
        "command": _command(text, flags) if text and laws is None else None,
        "notes": outcome.notes,
    }
    if result and output is not None:
        result.save(output)
    if result and csv is not None:
        save_atoms(csv, "".join(",".join(map(str, row)) + "\n" for row in found["matrix"]), found.get("labels"))
    return HuntResult(facts | outcome.facts | found, result)
