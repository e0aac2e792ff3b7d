"""The question `cluster`: is sparse subspace clustering guaranteed on these labelled points?"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from certify.exact.errors import InputError
from certify.kernel.cluster.classes import VALUES
from certify.kernel.cluster.proof import FACTS, FURTHER, VERDICTS, Cluster, excess
from certify.kernel.node import JSON, Node
from certify.notation.words import printable
from certify.questions.files import check_writable
from certify.questions.groups import groups_of
from certify.questions.keywords import public
from certify.questions.options import Asking, Deciding, Enumerating, FilePath, Labelled
from certify.questions.origin import origin
from certify.questions.problem import Problem, read_problem
from certify.questions.result import Result
from certify.questions.rounding.nearby import carried_over, left_open
from certify.questions.rounding.settle import settle
from certify.questions.run import GRACE, Run
from certify.read.layout import option
from certify.results.answers import Quantity, Verdict
from certify.runtime import progress
from certify.search.cluster import ClusterSearch
from certify.search.enumeration import check_engine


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
        for key, items in known.items():
            for claim, centre in zip(claims[key], items, strict=True):
                lost = [name for name in centre["verdicts"] if name not in claim["verdicts"]]
                lost += [name for name in FACTS if centre.get(name) is not None and claim.get(name) is None]
                claim |= {"within_rounding": lost} if lost else {}
        return claims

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
        return self.satisfies(name) if name in FURTHER else super().__getattr__(name)

    @property
    def decided(self) -> bool:
        values = [value for part in self.subspaces for name, value in part.values.items() if name in self.wanted]
        known = not (self.wanted and any(part.rank is None for part in self.subspaces))
        verdicts = [*self.verdicts.values(), *(self.satisfies(name) for name in self.wanted if name in FURTHER)]
        return known and "undecided" not in verdicts and all(value.narrow(self.digits) for value in values)


def answer(problem: Problem, options: ClusterOptions, run: Run) -> ClusterResult:
    """Search for what the options ask about a problem whose labels are in `problem.source`."""
    if problem.source.labels is None:
        raise InputError("Say which class each point is in: --labels FILE, or --label-column NAME.")
    if limit := excess(problem.source.labels):
        raise InputError(f"There are {limit}, the limit of cluster. Give a sample of them.")
    labels = list(problem.source.labels)
    problem = run.read(lambda: settle(problem, groups_of({"labels": labels}), options))
    proof = Cluster(problem.dictionary, Node({"labels": labels}, "question"))
    check_engine(options.engine)
    only, statement = options.named((*proof.verdict_names, *VALUES)), options.statement
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    asked = {*(only or (VERDICTS if options.verdicts_only else (*proof.verdict_names, *VALUES)))}
    asked |= statement.names if statement else set()
    search = ClusterSearch(
        proof,
        [name for name in proof.verdict_names if name in asked],
        [name for name in VALUES if name in asked],
        ties=not options.verdicts_only or "tie" in asked,
        each=not options.verdicts_only,
        engine=options.engine,
    )
    with progress.provisional(bool(problem.tolerances)):
        run.search(search.run)
    sharpen = ClusterSearch(proof, search.verdicts, VALUES, each=True, engine=options.engine).run
    thorough = search.each and len(search.values) == len(VALUES)
    nearby = carried_over(proof, problem, run, search.verdicts, None if thorough else sharpen)
    stated = asked & {*VERDICTS, *(only or ()), *(statement.names if statement else ())}
    result = ClusterResult(
        proof,
        names=[name for name in VERDICTS if name in asked],
        run=run,
        digits=options.digits,
        wanted=[name for name in only or () if name not in VERDICTS],
        origin=origin(problem.source, problem.distance),
        atom_names=problem.source.names,
        method=" and ".join(filter(None, dict.fromkeys(search.methods))),
        notes=[*map(printable, search.notes), *run.notes, *problem.notes],
        withheld=run.do(lambda: left_open(nearby, stated), GRACE),
        nearby=nearby,
        distance=problem.distance,
    )
    result.finish(options)
    return result


@dataclass(frozen=True, eq=False, repr=False)
class ClusterOptions(Enumerating, Deciding, Labelled, Asking):
    """Decide Theorem 15 and condition (24), and run SSC exactly.

    FILE has one point a column. It may be - for standard input, a catalogue name, or the matrix itself.
    """

    labels: FilePath | Iterable[Any] | None = option(
        "One label for each point; FILE:VARIABLE for a MAT file.", metavar="FILE"
    )


@public(ClusterOptions)
def cluster(given: ClusterOptions) -> ClusterResult:
    """Decide Theorem 15 and condition (24) for labelled points, and whether SSC-BP and SSC-OMP keep to their classes.

    `dictionary` is a path or a matrix with one point a column, and `labels` a path or a sequence.
    `rank` takes one value, or one for each class in the order of the sorted labels.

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
