"""The function `family` and its options."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any

from certify.exact.clock import time_limit
from certify.exact.errors import InputError, OutOfTime, Rejected
from certify.kernel.family.dictionary import Parametric
from certify.kernel.family.proof import Family
from certify.kernel.node import JSON, Node
from certify.logic.family.identity import confirm_family
from certify.logic.family.statement import ForAll
from certify.questions.family.reading import notes_on, read_family, spelled
from certify.questions.family.result import FamilyResult
from certify.questions.files import check_writable
from certify.questions.keywords import public
from certify.questions.options import INLIERS, Choosing, Deciding, Indices, seconds
from certify.questions.origin import origin
from certify.questions.run import Run
from certify.read import Source, indices
from certify.read.layout import option
from certify.search.family.order import FamilySearch

FORMULAS_SHARE = 10  # formulas that were not asked for by name get this part of the time limit


@dataclass(frozen=True, eq=False, repr=False)
class FamilyOptions(Deciding, Choosing):
    """Find exactly where in the range of a parameter each verdict holds.

    FILE has one atom a column. Its entries are rational functions of one symbol, or of its cosine and sine.
    """

    inliers: Indices | None = option(INLIERS, metavar="LIST")
    _: KW_ONLY
    parameter: Any = option("The symbol in the entries; by default, the one that they have.", metavar="NAME")
    from_: Any = option("The least value of the parameter, such as 0, -1/5 or pi/6.", metavar="A")
    to: Any = option("Its greatest value.", metavar="B")
    level: int | None = option("In place of inliers: the verdicts on all supports of M atoms.", metavar="M")
    require: str | None = option(
        'A statement to decide for the whole range, such as "t > pi/4 implies prc". Exit 1 if it is false.',
        metavar="STATEMENT",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.from_ is None or self.to is None:
            raise InputError("Give the range of the parameter, such as --from 0 --to pi/2.")
        if (self.inliers is None) == (self.level is None):
            raise InputError(
                "Give either the inliers, as in --inliers 0-2,5, or --level M for all supports of M atoms."
            )


def _proof(options: FamilyOptions, matrix: Parametric, source: Source) -> Family:
    question: JSON = {"parameter": matrix.parameter.name, "from": spelled(options.from_), "to": spelled(options.to)}
    ends = []
    for key in ("from", "to"):
        try:
            ends.append(matrix.parameter.parsed(question[key]))
        except InputError as error:
            raise InputError(f"--{key}: {error}") from None
    if ends[1] < ends[0]:
        raise InputError("--from is greater than --to. Exchange them.")
    if options.inliers is not None:
        question["inliers"] = sorted(indices(options.inliers, matrix.count, "--inliers", source.names))
    elif isinstance(options.level, Integral) and 1 <= options.level < matrix.count:
        question["level"] = int(options.level)
    else:
        raise InputError(f"--level takes a whole number from 1 to {matrix.count - 1}, so that there is an outlier.")
    try:
        proof = Family(matrix, Node(question, "the question"))
    except Rejected as error:
        raise InputError(f"{str(error).replace('the question.', '--')}.") from None
    if matrix.is_gram:
        _check_symmetric(proof)
    return proof


def _check_symmetric(proof: Family) -> None:
    """A mistyped entry would otherwise leave the family undefined almost everywhere."""
    d = proof.family
    transposed = Parametric([list(row) for row in zip(*d.texts, strict=True)], True, d.normalize, d.parameter.name)
    try:
        confirm_family(proof, transposed)
    except Rejected:
        raise InputError("A Gram matrix is symmetric, but this one is not on all of the range. Make it so.") from None


@public(FamilyOptions)
def family(given: FamilyOptions) -> FamilyResult:
    """Exactly where each verdict holds, for a dictionary whose entries depend on one parameter.

    `dictionary` is a path, a SymPy matrix or nested lists of texts, with one atom a column. The range is closed.

    >>> result = family([[1, 0, "cos(t)"], [0, 1, 0], [0, 0, "sin(t)"]], [0, 1], from_=0, to="pi/2")
    >>> result.prc
    holds if and only if t > pi/4
    >>> result.prc.at("pi/4"), result.omp_ratio[0].formula
    ('fails', 'cos(t)')
    """
    check_writable(given.output, given.dictionary)
    run = Run(given.time_limit)
    matrix, source = run.read(lambda: read_family(given.dictionary, given.layout, given.normalize, given.parameter))
    proof = run.read(lambda: _proof(given, matrix, source))
    known = (*proof.verdict_names, *proof.value_names)
    only, statement = given.named(known), None if given.require is None else ForAll(given.require)
    mentioned = statement.about(proof).names if statement else frozenset()
    verdicts = [name for name in proof.verdict_names if name in (only or known) or name in mentioned]
    values = [name for name in proof.value_names if name in (only or (() if given.verdicts_only else known))]
    compared = [name for name in proof.value_names if name in mentioned]
    if {"rank", "dual_points"} & mentioned:
        compared.append("inradius")
    search = FamilySearch(proof, verdicts, values, compared, ties="tie" in mentioned)
    run.search(search.decide)
    notes = notes_on(source)

    def describe() -> None:
        try:
            with time_limit(seconds(given.time_limit) / (1 if only else FORMULAS_SHARE)):
                search.describe()
        except OutOfTime:
            notes.append("Time ran out for the formulas. A value that is named, as in --only inradius, gets all of it.")

    if values and not run.notes:
        run.search(describe)
    result = FamilyResult(
        proof,
        {*verdicts, *values},
        run,
        given.digits,
        wanted=values if only else (),
        origin=origin(replace(source, exactness="exact" if source.precision is None else "taken as written")),
        notes=[*run.notes, *notes],
        atom_names=source.names,
    )
    result.statement = statement
    result.write_output(given)
    return result
