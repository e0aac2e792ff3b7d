"""The question `sparsity`: up to which size does every support meet each condition?"""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import cast

from flint import fmpq

from certify.exact.errors import InputError
from certify.exact.grammar import Operation, Tree
from certify.kernel.conditions import LADDER
from certify.kernel.node import Node
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.constants import CONSTANTS, RIC_SIDES
from certify.questions.files import check_writable
from certify.questions.keywords import public
from certify.questions.options import Asking, Deciding, Workers, whole
from certify.questions.origin import origin
from certify.questions.problem import read_problem
from certify.questions.radius import WithRadius, add_radius, sharpen_for_radius
from certify.questions.rounding.nearby import left_open, widened
from certify.questions.rounding.settle import settle
from certify.questions.run import GRACE, Run
from certify.questions.sparsity_result import SparsityResult
from certify.read.layout import option
from certify.runtime import workers
from certify.search.sparsity import SparsitySearch

CLUSTER_CORES = 64  # assumed of a cluster, when judging what is out of reach
TABLE_SIZES = 10  # the largest size in a table of constants
SECONDS = {"table": 3.0, "unnamed": 5.0}  # that settling a constant at one size may take, unless a time limit is given


def _calls(tree: Tree) -> Iterator[tuple[str, int]]:
    """Each constant at a size of its own in a statement, such as nsc(3)."""
    if isinstance(tree, Operation):
        if tree.operator in CONSTANTS and isinstance(tree.operands[0], fmpq):
            yield tree.operator, int(tree.operands[0].p)
        for operand in tree.operands:
            yield from _calls(operand)


def _constants(proof: Sparsity, given: SparsityOptions, only: Collection[str]) -> dict[tuple[str, int], float]:
    """The constants to find, by name and size, and the seconds that settling each may take."""
    d, statement, wanted = proof.dictionary, given.statement, {}
    named = [name for name in CONSTANTS if name in only or (proof.size and statement and name in statement.names)]
    named += RIC_SIDES if "ric" in only else ()
    if proof.size:
        if not (only or given.verdicts_only):
            wanted = {(name, proof.size): SECONDS["unnamed"] for name in proof.constant_names}
        wanted |= {(name, proof.size): math.inf for name in named}
    else:
        sizes = range(1, min(d.count, d.dimension, TABLE_SIZES) + 1)
        wanted = {(name, size): SECONDS["table"] for name in named for size in sizes}
    wanted |= dict.fromkeys(_calls(statement.tree) if statement else (), math.inf)
    return wanted if given.time_limit is None else dict.fromkeys(wanted, math.inf)


def _measure(search: SparsitySearch, wanted: dict[tuple[str, int], float]) -> None:
    """Under a tolerance, `erc` rests on how near any support comes to being dependent."""
    from certify.search.sparsity.constants import ConstantSearch

    if search.proof is not search.centre:
        wanted = {("ric_lower", size): seconds for (name, size), seconds in wanted.items() if name == "erc"} | wanted
    ConstantSearch(search.centre, wanted, search.patient, search.cores, search.notes).run()


def _sharpen(proof: Sparsity, verdicts: list[str]) -> None:
    from certify.search.radius.sparsity import sharpen

    sharpen(proof, verdicts)


@dataclass(frozen=True, eq=False, repr=False)
class SparsityOptions(Deciding, Workers, Asking, WithRadius):
    """Find up to which M every M-sparse vector is recovered.

    It gives that M for Theorems 13 and 14, the Babel bound, OMP, BP and uniqueness, and it gives the spark.
    The constants babel_function, erc, nsc and ric come with --level; naming one in --only gives its table.
    FILE has one atom a column. It may be - for standard input, a catalogue name, or the matrix itself.
    """

    takes_zeros = takes_complex = True
    level: int | None = option("Give verdicts and constants for the supports of exactly this size.", metavar="M")
    rank: None = field(default=None, init=False)  # there are no inliers to move

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.radius and self.level is None:
            raise InputError("--radius is about verdicts, and sparsity gives those for one size. Add --level M.")


@public(SparsityOptions)
def sparsity(given: SparsityOptions) -> SparsityResult:
    """Find the spark, and for each condition the largest M such that every support of up to M atoms meets it.

    The conditions are Theorem 14, the Babel bound, Theorem 13 by the PRC or the DRC, and the necessary and sufficient
    ones for OMP, BP and uniqueness.

    With `level`, verdicts on the supports of exactly that size instead, and the constants `babel_function`, `erc`,
    `nsc` and `ric`. Without it, a constant that `only` names gets a table over the sizes.

    >>> result = sparsity([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]])
    >>> result.levels["bp"], result.spark, result.breaks["spark"].support
    (1, 4, [0, 1, 2, 3])
    >>> sparsity([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]], level=2).omp
    'fails'
    >>> sparsity([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]], only="ric").constants["ric"][3].exact
    'sqrt(6)/3'
    """
    check_writable(given.output, given.dictionary)
    run = Run(given.time_limit)
    problem = run.read(lambda: settle(read_problem(given.dictionary, given), {}, given))
    kind, searching = Sparsity, SparsitySearch
    if problem.source.is_complex:
        from certify.questions.complex import sparsity_kinds

        kind, searching = sparsity_kinds(given)
    question = {} if given.level is None else {"level": whole("level", given.level, 1, problem.dictionary.count)}
    proof = kind(problem.dictionary, Node(question, "question"))
    only, statement = given.named((*proof.names, "spark", "kruskal_rank", "coherence", *CONSTANTS)), given.statement
    only = only and ["spark" if name == "kruskal_rank" else name for name in only]
    mentioned = {"spark" if name == "kruskal_rank" else name for name in (statement.names if statement else ())}
    zeros = problem.dictionary.zeros
    for name in (name for name in ("coherence", *CONSTANTS) if zeros and name in {*(only or ()), *mentioned}):
        option = "--columns and --keep-rows" if given.gram else "--keep-rows" if given.rows else "--columns"
        raise InputError(f"Atom {zeros[0]} is zero, so the {name} is not defined. Leave it out with {option}.")
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    extras = () if given.verdicts_only else ("coherence",) if proof.size else ("coherence", "spark")
    asked = {*(only or (*proof.names, *extras)), *mentioned} - ({"coherence"} if zeros else set())
    verdicts = [name for name in proof.verdict_names if name in asked]
    levelled = (mentioned if "level" in mentioned else ()) if proof.size else asked
    levels = [name for name in proof.names if name in levelled]
    nearby = run.read(lambda: widened(proof, problem)) if problem.tolerances else None
    moving = nearby and not nearby.members.fixed(proof.dictionary.atoms)
    search = searching(
        cast(Sparsity, nearby) if moving else proof,
        [*levels, "spark"] if "spark" in asked else levels,
        verdicts,
        ties=not given.verdicts_only or "tie" in mentioned,
        signals=not given.verdicts_only,
        patient=given.time_limit is not None,
        cores=CLUSTER_CORES if given.scheduler else min(given.jobs or 1024, os.cpu_count() or 1),
    )
    constants = _constants(proof, given, only or ())
    with workers.spread(given.jobs, given.scheduler):
        run.search(search.run)
        if not run.notes and (lost := run.do(lambda: left_open(nearby, {*verdicts} & {*LADDER[:-1]}), GRACE)):
            run.search(lambda: _sharpen(proof, lost))  # a support that fails worse may fail throughout the tolerance
        if constants and not run.notes:
            run.search(lambda: _measure(search, constants))
        sharpen_for_radius(given, run, lambda: _sharpen(proof, verdicts))
    result = SparsityResult(
        proof,
        names={
            *verdicts,
            *(f"level({name})" for name in levels),
            *asked & {"spark", "coherence"},
            *(name if size == proof.size else f"{name}({size})" for name, size in constants),
        },
        run=run,
        digits=given.digits,
        wanted=only or (),
        origin=origin(problem.source, problem.distance),
        atom_names=problem.source.names,
        lengths=problem.lengths,
        notes=[*search.notes, *run.notes, *problem.notes],
        withheld=run.do(lambda: search.withheld, 5 * GRACE),
        nearby=nearby,
        distance=problem.distance,
    )
    add_radius(result, problem, given)
    result.finish(given)
    return result
