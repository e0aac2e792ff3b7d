"""The question `cluster`: is sparse subspace clustering guaranteed on these labelled points?"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.tiers import ARBS
from certify.kernel.cluster.classes import VALUES
from certify.kernel.cluster.proof import FACTS, FURTHER, VERDICTS, Cluster, excess
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Value
from certify.notation.words import printable
from certify.questions.files import check_writable
from certify.questions.groups import groups_of
from certify.questions.keywords import public
from certify.questions.noise import (
    OF_LASSO_SSC,
    OF_THE_PATH,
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
from certify.questions.result import Result
from certify.questions.rounding.nearby import carried_over, left_open
from certify.questions.rounding.settle import settle
from certify.questions.run import GRACE, Run
from certify.read.layout import option
from certify.results.answers import Quantity, Verdict
from certify.rounding.rounded import Rounded
from certify.runtime import progress
from certify.search.cluster import ClusterSearch
from certify.search.enumeration import check_engine

if TYPE_CHECKING:
    from certify.kernel.noise.cluster import NoisyCluster
    from certify.results.pursuit import Numbers


@dataclass(frozen=True)
class ClassResult:
    """One class. Its values and verdicts are attributes too: `inradius`, `theorem15`, `connected_bp`."""

    label: str
    rank: int | None
    members: list[int]
    isolated: list[int] | None  # the points outside the span of the rest of the class
    values: dict[str, Quantity]
    verdicts: dict[str, Verdict]
    components: dict[str, list[list[int]]]  # under "bp" and "omp"
    within_rounding: list[str] = field(default_factory=list)

    def __getattr__(self, name: str) -> Any:
        for table in (self.__dict__.get("values", {}), self.__dict__.get("verdicts", {})):
            if name in table:
                return table[name]
        raise AttributeError(f"this class has no {name!r}")

    def __dir__(self) -> list[str]:
        return [*vars(self), *self.values, *self.verdicts]


class ClusterResult(Result):
    """The result of `cluster`. `subspaces` holds the classes in order, and `points` what is proved of each point."""

    proof: Cluster

    @cached_property
    def claims(self) -> JSON:
        """Under a tolerance, each class and point names what is known of it for the centre alone."""
        claims = super().claims
        known = self.run.do(self.proof.facts, GRACE) if self.nearby else {}
        for key in filter(known.__contains__, ("subspaces", "points")):
            for claim, centre in zip(claims[key], known[key], strict=True):
                lost = [name for name in centre["verdicts"] if name not in claim["verdicts"]]
                lost += [name for name in FACTS if centre.get(name) is not None and claim.get(name) is None]
                claim |= {"within_rounding": lost} if lost else {}
        return claims

    def _guesses(self, value: Value) -> list[str]:
        """A sum over many points has no short form, and to look for one would solve them all again."""
        summed = "preserving_error" in self.names and value is self.proof.value("preserving_error")
        many = (
            summed and sum(point["verdicts"].get("ssc_lasso") == "fails" for point in self.proof.facts()["points"]) > 12
        )
        return [] if many and value.lower.at(ARBS) < 1 else super()._guesses(value)

    def _class(self, claim: JSON, label: str) -> ClassResult:
        part, stated = cast(Cluster, self._judged).classes[label], claim.get("verdicts", {})
        values = {
            name: self.quantity(value, part.measured(name), self.proof.classes[label].measured(name))
            for name, value in claim.get("values", {}).items()
        }
        verdicts = {name: Verdict(stated.get(name, "undecided")) for name in self.proof.verdict_names}
        rank, isolated, components = claim.get("rank"), claim.get("isolated"), claim.get("components", {})
        withheld = claim.get("within_rounding", [])
        return ClassResult(label, rank, list(part.members), isolated, values, verdicts, components, withheld)

    @cached_property
    def subspaces(self) -> list[ClassResult]:
        stated = self._shown_claims if self.nearby else self.claims
        return list(map(self._class, stated.get("subspaces", ()), self.proof.classes))

    def __getattr__(self, name: str) -> Any:
        further = name in FURTHER or (name == "connected_lasso" and name in self.proof.verdict_names)
        return self.satisfies(name) if further else super().__getattr__(name)

    @cached_property
    def coefficients(self) -> list[Numbers | None]:
        """With `lambda_`, a minimiser of the Lasso for each point; None where none was found."""
        if self.proof.question.get("lambda") is None:
            return [None] * self.proof.dictionary.count
        from certify.results.noise import point_coefficients

        return point_coefficients(cast("NoisyCluster", self.proof))

    def _write(self, found: JSON) -> None:
        from certify.results.noise import point_terms

        for point, terms in zip(
            found["points"], point_terms(cast("NoisyCluster", self.proof), self.digits), strict=True
        ):
            point |= {} if terms is None else {"coefficients": terms}

    def to_json(self) -> JSON:
        found = super().to_json()
        try:
            if self.proof.question.get("lambda") is not None and "points" in found:
                self.run.do(partial(self._write, found), at_least=3 * GRACE)
        except (OutOfTime, Undecided):
            found["notes"] = [*self._all_notes, "Some coefficients are left out; --time-limit allows more."]
        return found

    @property
    def decided(self) -> bool:
        values = [value for part in self.subspaces for name, value in part.values.items() if name in self.wanted]
        values += [value for name, value in self.values.items() if name in self.wanted]
        known = not ({*self.wanted} & {*VALUES, *FURTHER} and any(part.rank is None for part in self.subspaces))
        if {*self.wanted} >= OF_THE_PATH and "lambda_windows" not in self.claims:
            return False
        further = [self.satisfies(name) for name in self.wanted if name in self.proof.verdict_names]
        verdicts = [*self.verdicts.values(), *further]
        return known and "undecided" not in verdicts and all(value.narrow(self.digits) for value in values)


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
    problem = run.read(lambda: settle(problem, groups_of(question), options if spans else as_read(options), spans))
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
        "One label for each point; FILE:VARIABLE for a MAT file.", metavar="FILE"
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
