"""The questions about one partition of a dictionary: `check` and `geometry`."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from functools import partial

from certify.exact.errors import InputError
from certify.kernel.conditions import CONDITIONS
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Geometry, Partition
from certify.questions.files import check_apart, check_writable, destination
from certify.questions.keywords import public
from certify.questions.noise import OF_THE_GAIN, gain_parts, noise_text, with_gain
from certify.questions.options import (
    INLIERS,
    Asking,
    ByClass,
    Deciding,
    Enumerating,
    FilePath,
    Indices,
    Partitioned,
    seconds,
)
from certify.questions.origin import origin
from certify.questions.partition_result import PartitionResult
from certify.questions.problem import Problem, read_partition
from certify.questions.radius import WithRadius, add_radius, sharpen_for_radius
from certify.questions.rounding.nearby import carried_over, left_open
from certify.questions.rounding.settle import settle, stand_in
from certify.questions.run import GRACE, Run
from certify.read.layout import option
from certify.runtime import progress
from certify.search.enumeration import check_engine
from certify.search.partition import PartitionSearch


@dataclass(frozen=True, eq=False, repr=False, init=False)
class PartitionOptions(Enumerating, Deciding, Asking):
    """What `check` and `geometry` share."""

    inliers: Indices | None = option(INLIERS, metavar="LIST")

    @property
    def noise_part(self) -> JSON:
        """What these options add to the question."""
        return {}


def answer(
    kind: type[Partition],
    problem: Problem,
    inliers: list[int],
    options: PartitionOptions,
    run: Run,
    listing: bool = False,
    coq: FilePath | None = None,
) -> PartitionResult:
    """Search for what the options ask about one partition."""
    noise = options.noise_part
    question = Node({"inliers": inliers} | noise, "question")
    if problem.source.is_complex:
        from certify.questions.complex import partition_kind

        kind = partition_kind(options, bool(noise), coq is not None)
    elif noise:
        from certify.kernel.noise.gain import NoisyPartition

        kind = NoisyPartition
    proof = kind(stand_in(problem.dictionary), question)
    known = (*proof.verdict_names, *proof.value_names)
    only, statement = options.named(known), options.statement
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    gains = [name for name in proof.value_names if name in OF_THE_GAIN]
    mentioned = {*(statement.names if statement else ()), *(["omp"] if gains else [])}
    verdicts = [name for name in proof.verdict_names if name in (only or known) or name in mentioned]
    unasked = () if options.verdicts_only and proof.verdict_names else known
    values = [name for name in proof.value_names if name in (only or unasked) or name in mentioned]
    values = [name for name in values if name not in gains]
    points = listing or "dual_points" in mentioned or not (only or options.verdicts_only)
    rank_matters = points or "rank" in mentioned or not {*verdicts, *values} <= {"theorem14", "coherence"}
    problem = run.read(lambda: settle(problem, {"the inliers": inliers}, options, rank_matters))
    proof = kind(problem.dictionary, question)
    check_engine(options.engine)
    if coq is not None:
        from certify.questions.coq import write_proof, written_matrix

        matrix = run.read(lambda: written_matrix(problem))
    search = PartitionSearch(
        proof,
        verdicts,
        values,
        ties=not options.verdicts_only or "tie" in mentioned,
        signals=True,
        points=points,
        rank="rank" in mentioned,
        patient=options.time_limit is not None,
        thrifty="bp_ratio" not in options.mentioned,
        engine=options.engine,
        digits=options.digits,
        precision=problem.source.precision or 0,
    )
    with progress.provisional(bool(problem.tolerances)):
        run.search(partial(with_gain, proof, search.run) if gains else search.run)
    sides = {"inradius", "omp_ratio", *(side for verdict in verdicts for side in CONDITIONS[verdict].values)}
    sharpen = PartitionSearch(proof, (), sides, engine=options.engine).run
    if not sides <= {*values}:
        sharpen_for_radius(options, run, sharpen)
    nearby = carried_over(proof, problem, run, verdicts, None if sides <= {*values} else sharpen)
    if run.do(lambda: bool(gains) and (nearby or proof).standing("omp").verdict == "holds", GRACE):
        values, only = [*values, *gains], [*(only or ()), *gains]
    if listing and not (proof.dual_points or search.notes or run.notes):  # their number needed no list
        search.notes.append("The dual points are too many to list.")
    result = PartitionResult(
        proof,
        names={*verdicts, *values, *(side for verdict in verdicts for side in CONDITIONS[verdict].values)},
        run=run,
        digits=options.digits,
        wanted=[name for name in values if name in (only or (() if proof.verdict_names else ("inradius",)))],
        origin=origin(problem.source, problem.distance),
        atom_names=problem.source.names,
        lengths=problem.lengths,
        method=search.method,
        notes=[*search.notes, *run.notes, *problem.notes],
        withheld=run.do(lambda: left_open(nearby, verdicts), GRACE),
        nearby=nearby,
        distance=problem.distance,
    )
    result.listing = listing
    add_radius(result, problem, options)
    try:
        if coq is not None:  # first, since the certificate may go into the same new folder
            result.coq = write_proof(result, coq, matrix, inliers, values, seconds(options.time_limit), problem.source)
    finally:
        result.finish(options)
    return result


@dataclass(frozen=True, eq=False, repr=False)
class CheckOptions(Partitioned, PartitionOptions, WithRadius):
    """Decide Theorem 14, PRC, DRC, OMP and BP for one partition.

    FILE has one atom a column. It may be - for standard input, a catalogue name, or the matrix itself.
    """

    takes_complex = True
    _: KW_ONLY
    coq: FilePath | None = option("Write a proof that Coq checks into this new folder.", metavar="FOLDER")
    noise: str | float | None = option(
        "Find the least lambda at which the Lasso and stopped OMP are safe from noise of length E.", metavar="E"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.noise_part  # which checks itself

    @property
    def noise_part(self) -> JSON:
        return gain_parts(noise_text(self.noise), self.mentioned)


@public(CheckOptions)
def check(given: CheckOptions) -> PartitionResult:
    """Decide Theorem 14, the PRC, the DRC, and whether OMP and BP succeed on every signal in the inliers' span.

    `dictionary` is a path or a matrix with one atom a column. The inliers are indices, a mask or a text such as
    "0-2,5"; or all of `dictionary`, with the `outliers` apart; or the atoms whose label is `class_`.

    >>> result = check([[1, 0, 4], [0, 1, 0], [0, 0, 3]], inliers=[0, 1])
    >>> result.prc, result.drc, result.inradius.exact
    ('fails', 'holds', 'sqrt(2)/2')
    >>> bool(result.omp)
    True
    """
    check_writable(given.output, given.dictionary, given.outliers, given.labels)
    if given.coq is not None:
        from certify.coq import check_folder

        check_folder(given.coq)
        check_apart(given.coq, "--coq", given.output)
        if given.save_flips is not None and destination(given.save_flips) == destination(given.coq):
            raise InputError("--coq and --save-flips name the same folder. Give each one of its own.")
    run = Run(given.time_limit)
    naming = given.inliers, given.outliers, given.labels, given.label_column, given.class_
    problem, chosen = run.read(lambda: read_partition(given.dictionary, given, *naming))
    if chosen is None:
        raise InputError(
            "Say which atoms are inliers: --inliers 0-2,5, --outliers FILE, or --labels FILE with --class."
        )
    return answer(Partition, problem, chosen, given, run, coq=given.coq)


@dataclass(frozen=True, eq=False, repr=False)
class GeometryOptions(ByClass, PartitionOptions):
    """Find the rank, coherence, inradius and dual points.

    FILE has one atom a column. It may be - for standard input, a catalogue name, or the matrix itself.
    All atoms are inliers unless some are named.
    """

    _: KW_ONLY
    list: bool = option("Print every dual point exactly.", False)


@public(GeometryOptions)
def geometry(given: GeometryOptions) -> PartitionResult:
    """The rank, the inradius and the dual points of the inliers (all atoms, by default), and the coherence.

    With `list`, the report and the JSON hold every dual point; `result.points()` gives them in any case.

    >>> result = geometry([[1, "1/2", "-1/2"], [0, "sqrt(3)/2", "sqrt(3)/2"]])
    >>> result.dual_points, result.inradius.expr
    (6, sqrt(3)/2)
    """
    check_writable(given.output, given.dictionary, given.labels)
    run = Run(given.time_limit)
    naming = given.inliers, None, given.labels, given.label_column, given.class_
    problem, chosen = run.read(lambda: read_partition(given.dictionary, given, *naming))
    return answer(Geometry, problem, chosen or problem.dictionary.atoms.tolist(), given, run, given.list)
