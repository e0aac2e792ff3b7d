"""The question `hunt`: is there a small dictionary for which this is true?"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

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
from certify.questions.keywords import public
from certify.questions.noise import lambda_text, noise_text
from certify.questions.options import Certifying, FilePath, Workers, seconds
from certify.questions.result import Result
from certify.read.layout import option
from certify.report.common import Origin
from certify.runtime import workers

Size: TypeAlias = int | str | range | tuple[int, int]


def _conjecture(given: HuntOptions) -> Conjecture:
    claim: Any = given.statement
    counterexample, where, level = bool(given.counterexample), given.where, given.level
    noise, lambda_ = noise_text(given.noise), lambda_text(given.lambda_)
    function = claim if callable(claim) else None
    parts = [] if where is None else [f"({Statement(where).text})"]
    if not function:
        statement = Statement(claim)
        parts.append(f"{'not ' * counterexample}({claim})")
    if function or parts != [f"({claim})"]:
        statement = Statement(" and ".join(parts)) if parts else None  # type: ignore[assignment]
    level = None if level is None else whole("level", level, 1, LIMITS["atoms"])
    implied = "sparsity" if level else "cluster" if lambda_ else "check" if noise else question_of(statement)
    question = given.question or implied
    if question not in QUESTIONS or (level and question != "sparsity"):
        raise InputError(f"--question takes one of {', '.join(QUESTIONS)}, and --level goes with sparsity alone.")
    if (noise and question != "check") or (lambda_ and question != "cluster"):
        raise InputError("--noise goes with the question check alone, and --lambda with cluster alone.")
    return Conjecture(question, statement, function, not counterexample, level, bool(given.normalize), noise, lambda_)


def _command(text: str, flags: dict[str, Any]) -> str:
    """A parsed statement holds nothing that a shell would expand within double quotes."""

    def quoted(statement: str) -> str:
        plain = " ".join(statement.split())
        return f'"({plain})"' if plain.startswith("-") else f'"{plain}"'

    words = ["certify hunt", quoted(text)]
    for name, value in flags.items():
        if value is not None and value is not False:
            words += [f"--{name}"] + (
                [] if value is True else [quoted(value) if name in ("where", "lambda") else str(value)]
            )
    return " ".join(words)


def _certified(conjecture: Conjecture, outcome: ways.Outcome, options: Certifying) -> tuple[JSON, Result | None]:
    """The example's full result. It must prove the statement by itself, since it becomes the certificate."""
    if not (example := outcome.example):
        return {"outcome": "none" if outcome.none else "undecided"}, None
    result = conjecture.ask(example, digits=options.digits)
    if conjecture.statement and result.required != "holds":
        outcome.notes.append("An example was met, but its certificate could not be completed in time.")
        return {"outcome": "undecided", "smallest": False}, None
    result.origin = Origin("exact, from the hunt")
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


@dataclass(frozen=True, eq=False, repr=False)
class HuntOptions(Workers, Certifying):
    """Find a small certified dictionary for which STATEMENT is true.

    \b
      certify hunt "drc and not prc"
      certify hunt "omp implies drc" --counterexample
      certify hunt "level(bp) > level(omp)"
      certify hunt "omp and not drc" --exhaustive --dimension 1-3 --max-entry 1

    Exit status: 0 found; 1 proved that there is none, in the box or by a theorem; 3 none found.
    """

    statement: str | Callable[[Any], Any] = field(
        metadata={"help": "What is to be true: a text, or a function of a result.", "argument": "STATEMENT"}
    )
    _: KW_ONLY
    counterexample: bool = option("Look for a dictionary for which the statement is false.", False)
    where: str | None = option("What the dictionary must meet as well.", metavar="STATEMENT")
    exhaustive: bool = option("Sweep the whole box: prove an example smallest, or that it has none.", False)
    atoms: Size | None = option("The number of atoms, or a range such as 2-4.", metavar="N|A-B")
    dimension: Size | None = option("The number of coordinates.", metavar="N|A-B", short="--dim")
    rank: Size | None = option("The rank of the inliers, or of every class.", metavar="N|A-B")
    inliers: Size | None = option("The number of inliers.", metavar="N|A-B")
    outliers: Size | None = option("The number of outliers.", metavar="N|A-B")
    classes: Size | None = option("The number of classes.", metavar="N|A-B")
    max_entry: int | None = option("A bound on the size of the entries.", metavar="N", short="--largest-entry")
    degenerate: bool = option("Take degenerate examples, such as an outlier in the span, gladly.", False)
    level: int | None = option("Verdicts are on all supports of this size, as in sparsity.", metavar="M")
    noise: str | float | None = option("The length of the noise, as in check.", metavar="E")
    lambda_: str | float | None = option("The weight of Lasso-SSC, as in cluster.", metavar="L")
    question: str | None = option("By default, told from the statement's names.", choices=QUESTIONS)
    seed: int = option("The same seed gives the same example.", 0, metavar="N")
    shrink: int | None = option("Improve on the first example at most this many times.", metavar="N")
    time_limit: float | None = option("Seconds; 60 by default, 0 for none.", metavar="S")
    csv: FilePath | None = option("Write the example's matrix here, and any labels beside it.", metavar="FILE")


@public(HuntOptions)
def hunt(given: HuntOptions) -> HuntResult:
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
    statement, normalize = given.statement, bool(given.normalize)
    conjecture = _conjecture(given)
    seed = whole("seed", given.seed, 0, 2**63 - 1)
    shrink = None if given.shrink is None else whole("shrink", given.shrink, 0, 10**6)
    sizes = {name: getattr(given, name) for name in ("atoms", "dimension", "rank", "inliers", "outliers", "classes")}
    like, fewest = conjecture.probe()
    box = box_of(conjecture, fewest, sizes, given.max_entry, given.exhaustive)
    _check_paths(given.output, given.csv, conjecture.question == "cluster")

    laws = refuting(conjecture.statement, like) if conjecture.statement else None
    if laws is not None:
        outcome = ways.Outcome(none=True)
    else:
        limit = seconds(given.time_limit)
        with limited(limit), workers.spread(given.jobs, given.scheduler, limit):
            if given.exhaustive:
                outcome = ways.sweep(conjecture, like, box, given.degenerate)
            else:
                outcome = ways.search(conjecture, box, given.degenerate, seed, shrink)
    found, result = _certified(conjecture, outcome, given)

    text = statement if isinstance(statement, str) else None
    if text and not given.counterexample and "implies" in text and laws is None:
        outcome.notes.append("An implication is true wherever its premise fails. To refute it, add --counterexample.")
    flags: JSON = {
        "counterexample": bool(given.counterexample),
        "where": given.where,
        "question": given.question,
        "level": given.level,
        "noise": conjecture.noise,
        "lambda": conjecture.lambda_,
    }
    flags |= {name: written(box.sizes[name]) for name, size in sizes.items() if size is not None}
    flags |= {"max-entry": given.max_entry, "exhaustive": bool(given.exhaustive), "degenerate": bool(given.degenerate)}
    flags |= {"no-normalize": not normalize, "seed": None if given.exhaustive else seed, "shrink": outcome.shrinks}
    flags["time-limit"] = 0 if result and outcome.shrinks != shrink else given.time_limit and f"{given.time_limit:g}"
    facts = {
        "sought": "counterexample" if given.counterexample else "example",
        "statement": text,
        "function": None if text else getattr(statement, "__name__", type(statement).__name__),
        "where": given.where,
        "question": conjecture.question,
        "level": conjecture.level,
        **{part: text for part, text in conjecture.noise_parts.items() if text is not None},
        "seed": seed,
        "smallest": False,
        "theorems": [{"if": law.strong, "then": law.weak, "by": law.source} for law in laws or ()],
        "command": _command(text, flags) if text and laws is None else None,
        "notes": outcome.notes,
    }
    if result:
        result.write_output(given)
    if result and given.csv is not None:
        save_atoms(given.csv, "".join(",".join(map(str, row)) + "\n" for row in found["matrix"]), found.get("labels"))
    return HuntResult(facts | outcome.facts | found, result)
