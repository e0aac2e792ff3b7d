"""The options of `hunt`, and the command line that repeats a hunt."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from certify.exact.errors import InputError
from certify.logic.statement import Statement
from certify.questions.hunt.conjecture import QUESTIONS, Conjecture, question_of
from certify.questions.hunt.extreme import Objective
from certify.questions.hunt.sizes import LIMITS
from certify.questions.noise import lambda_text, noise_text
from certify.questions.options import Certifying, FilePath, Workers, whole
from certify.read.layout import option

Size: TypeAlias = int | str | range | tuple[int, int]
MOST_EXERCISES = 500


@dataclass(frozen=True, eq=False, repr=False)
class HuntOptions(Workers, Certifying):
    """Find a small certified dictionary for which STATEMENT is true.

    \b
      certify hunt "drc and not prc"
      certify hunt "omp implies drc" --counterexample
      certify hunt "level(bp) > level(omp)"
      certify hunt "omp and not drc" --exhaustive --dimension 1-3 --max-entry 1
      certify hunt "drc" --maximize "subspace_coherence/inradius" --rank 2
      certify hunt "drc and not prc" --exercises 30 --folder sheet

    Exit status: 0 found; 1 proved that there is none, in the box or by a theorem; 3 none found.
    """

    statement: str | Callable[[Any], Any] | None = field(
        default=None,
        metadata={"help": "What is to be true: a text, or a function of a result.", "argument": "STATEMENT"},
    )
    _: KW_ONLY
    counterexample: bool = option("Look for a dictionary for which the statement is false.", False)
    where: str | None = option("What the dictionary must meet as well.", metavar="STATEMENT")
    maximize: str | None = option("Look for the example with the largest value of this.", metavar="EXPRESSION")
    minimize: str | None = option("Look for the example with the least value of this.", metavar="EXPRESSION")
    exercises: int | None = option("Find so many different examples with tidy numbers, as a sheet.", metavar="N")
    folder: FilePath | None = option("Write the exercises, solutions and certificates here.", metavar="FOLDER")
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

    def __post_init__(self) -> None:
        super().__post_init__()
        aims = [f"--{name}" for name in ("maximize", "minimize", "exercises") if getattr(self, name) is not None]
        if len(aims) > 1:
            raise InputError(f"{aims[0]} and {aims[1]} ask for different hunts. Drop one.")
        if self.statement is None and (self.counterexample or not aims):
            raise InputError('Say what to hunt for. A statement is a text such as "drc and not prc".')
        if self.exercises is None and self.folder is not None:
            raise InputError("--folder takes a sheet of exercises. Add --exercises N, or use -o and --csv.")
        if self.exercises is not None:
            whole("exercises", self.exercises, 1, MOST_EXERCISES)
            single = {"-o": self.output, "--csv": self.csv, "--plot": self.plot, "--shrink": self.shrink}
            for flag, given in (single | {"--exhaustive": self.exhaustive or None}).items():
                if given is not None:
                    raise InputError(f"{flag} is about one example. Drop it; --folder saves all the exercises.")
            if self.count_from:
                raise InputError("--count-from numbers the atoms of a proposition, but a sheet counts from 0. Drop it.")

    @cached_property
    def objective(self) -> Objective | None:
        if self.maximize is None and self.minimize is None:
            return None
        objective = Objective(self.minimize or self.maximize or "", self.minimize is None)
        _ = objective.tree  # which checks it
        return objective

    @property
    def text(self) -> str | None:
        """The statement, unless it is a function."""
        return None if self.statement is None or callable(self.statement) else Statement(self.statement).text

    @property
    def conjecture(self) -> Conjecture:
        where = None if self.where is None else Statement(self.where).text
        claim = f"not ({self.text})" if self.counterexample and self.text else self.text
        parts = [part for part in (where, claim, self.objective and self.objective.defined) if part]
        text = " and ".join(f"({part})" if len(parts) > 1 else part for part in parts)
        statement, function = Statement(text) if parts else None, self.statement if callable(self.statement) else None
        noise, lambda_ = noise_text(self.noise), lambda_text(self.lambda_)
        level = None if self.level is None else whole("level", self.level, 1, LIMITS["atoms"])
        implied = "sparsity" if level else "cluster" if lambda_ else "check" if noise else question_of(statement)
        question = self.question or implied
        if question not in QUESTIONS or (level and question != "sparsity"):
            raise InputError(f"--question takes one of {', '.join(QUESTIONS)}, and --level goes with sparsity alone.")
        if (noise and question != "check") or (lambda_ and question != "cluster"):
            raise InputError("--noise goes with the question check alone, and --lambda with cluster alone.")
        wanted, normalize = not self.counterexample, bool(self.normalize)
        return Conjecture(question, statement, function, wanted, level, normalize, noise, lambda_)


def command_line(text: str | None, flags: dict[str, Any]) -> str:
    """A parsed statement holds nothing that a shell would expand within double quotes."""

    def quoted(statement: str) -> str:
        plain = " ".join(statement.split())
        return f'"({plain})"' if plain.startswith("-") else f'"{plain}"'

    words = ["certify hunt", *([quoted(text)] if text else [])]
    for name, value in flags.items():
        if value is not None and value is not False:
            written = quoted(value) if name in ("where", "lambda", "maximize", "minimize") else str(value)
            words += [f"--{name}"] if value is True else [f"--{name}", written]
    return " ".join(words)
