"""The question `cluster`: is sparse subspace clustering guaranteed on these labelled points?"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from certify.exact.errors import InputError
from certify.kernel.cluster.classes import VALUES
from certify.kernel.cluster.proof import FURTHER, VERDICTS, Cluster, excess
from certify.kernel.node import JSON, Node
from certify.notation.words import printable
from certify.questions.cluster_result import ClusterResult
from certify.questions.files import check_writable
from certify.questions.groups import groups_of
from certify.questions.keywords import public
from certify.questions.noise import (
    OF_LASSO_SSC,
    as_read,
    holding,
    lambda_text,
    lasso_parts,
    rests_on_spans,
)
from certify.questions.options import Asking, Deciding, Enumerating, FilePath, Labelled
from certify.questions.origin import origin
from certify.questions.problem import Problem, read_problem
from certify.questions.radius import WithRadius, add_radius, sharpen_for_radius
from certify.questions.rounding.nearby import carried_over, left_open
from certify.questions.rounding.settle import settle
from certify.questions.run import GRACE, Run
from certify.read.layout import option
from certify.rounding.rounded import Rounded
from certify.runtime import progress
from certify.search.cluster import ClusterSearch
from certify.search.enumeration import check_engine

if TYPE_CHECKING:
    from certify.kernel.noise.cluster import NoisyCluster


def _proof(problem: Problem, question: JSON) -> Cluster:
    if "lambda" not in question:
        return Cluster(problem.dictionary, Node(question, "question"))
    from certify.kernel.noise.cluster import NoisyCluster

    level = [question["lambda"]] if question["lambda"] else []
    return NoisyCluster(holding(problem.dictionary, level), Node(question, "question"))


def _relative_error(problem: Problem) -> float:
    return float(Rounded.within(problem.dictionary, problem.tolerances).errors.max())


def answer(problem: Problem, options: ClusterOptions, run: Run) -> ClusterResult:
    """Search for what the options ask about a problem whose labels are in `problem.source`."""
    if problem.source.labels is None:
        raise InputError("Say which class each point is in: --labels FILE, or --label-column NAME.")
    if limit := excess(problem.source.labels):
        raise InputError(f"There are {limit}, the limit of cluster. Give a sample of them.")
    labels = list(problem.source.labels)
    question, asked = {"labels": labels} | options.noise_parts, options.asked
    spans = rests_on_spans("cluster", question, asked)
    meaning = options if spans else as_read(options, problem.source)
    problem = run.read(lambda: settle(problem, groups_of(question), meaning, spans))
    proof = _proof(problem, question)
    check_engine(options.engine)
    only, statement = options.named((*proof.verdict_names, *VALUES, *proof.value_names)), options.statement
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    search = ClusterSearch(
        proof,
        [name for name in Cluster.verdict_names if name in asked],
        [name for name in VALUES if name in asked],
        ties=not options.verdicts_only or "tie" in asked,
        each=not options.verdicts_only,
        engine=options.engine,
        thrifty=not options.mentioned & {*FURTHER, *VALUES},
        error=_relative_error(problem),
    )
    with progress.provisional(bool(problem.tolerances)):
        if "lambda" in question:
            from certify.search import lasso_cluster

            run.search(partial(lasso_cluster.search, cast("NoisyCluster", proof), asked, search.each, search.ties))
        if spans and not run.notes:
            run.search(search.run)
    sharpen = search.sharpen
    thorough = search.each and len(search.values) == len(VALUES) and not search.in_haste
    if spans and not thorough:
        sharpen_for_radius(options, run, sharpen)
    nearby = carried_over(proof, problem, run, search.verdicts, None if thorough else sharpen)
    stated = asked & {*VERDICTS, "ssc_lasso", *(only or ()), *(statement.names if statement else ())}
    result = ClusterResult(
        proof,
        names=[name for name in ("ssc_lasso", *VERDICTS, *proof.value_names) if name in asked],
        run=run,
        digits=options.digits,
        wanted=[name for name in only or () if name not in ("ssc_lasso", *VERDICTS)],
        origin=origin(problem.source, problem.distance),
        atom_names=problem.source.names,
        method=" and ".join(filter(None, dict.fromkeys(search.methods))),
        notes=[*map(printable, dict.fromkeys(search.notes)), *run.notes, *problem.notes],
        withheld=run.do(lambda: left_open(nearby, stated), GRACE),
        nearby=nearby,
        distance=problem.distance,
    )
    add_radius(result, problem, options)
    result.finish(options)
    return result


@dataclass(frozen=True, eq=False, repr=False)
class ClusterOptions(Enumerating, Deciding, Labelled, Asking, WithRadius):
    """Decide Theorem 15 and condition (24), and run SSC exactly.

    FILE has one point a column. It may be - for standard input, a catalogue name, or the matrix itself.
    """

    labels: FilePath | Iterable[Any] | None = option(
        "One label for each point; labels.mat:y names a variable.", metavar="FILE"
    )
    _: KW_ONLY
    lambda_: str | float | None = option(
        "Run Lasso-SSC on the points as read, with this weight on the l1 norm.", metavar="L"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.noise_parts  # which check themselves

    @cached_property
    def noise_parts(self) -> JSON:
        return lasso_parts(lambda_text(self.lambda_), self.mentioned)

    @property
    def asked(self) -> set[str]:
        """The names that are asked. With `lambda_`, those about subspaces are asked only if they are named."""
        if self.only is not None:
            return self.mentioned
        if self.lambda_ is not None:
            return {*(["ssc_lasso"] if self.verdicts_only else [*OF_LASSO_SSC, "lambda_trivial"]), *self.mentioned}
        return {*(VERDICTS if self.verdicts_only else (*VERDICTS, *FURTHER, *VALUES)), *self.mentioned}


@public(ClusterOptions)
def cluster(given: ClusterOptions) -> ClusterResult:
    """Decide Theorem 15 and condition (24) for labelled points, and whether SSC-BP and SSC-OMP keep to their classes.

    `dictionary` is a path or a matrix with one point a column, and `labels` a path or a sequence.
    `rank` takes one value, or one for each class in the order of the sorted labels.
    For noisy points, `lambda_` runs Lasso-SSC instead, which needs no rank.

    >>> points = [[1, 0, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 2]]
    >>> result = cluster(points, ["plane", "plane", "plane", "line", "line"])
    >>> result.theorem15, result.ssc_omp, result.connected
    ('holds', 'holds', 'holds')
    >>> [(part.label, part.rank, part.inradius.exact) for part in result.subspaces]
    [('line', 1, '1'), ('plane', 2, 'sin(pi/8)')]
    """
    check_writable(given.output, given.dictionary, given.labels)
    run = Run(given.time_limit)
    return answer(run.read(lambda: read_problem(given.dictionary, given, given.labels, given.label_column)), given, run)
