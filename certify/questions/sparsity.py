"""The question `sparsity`: up to which size does every support meet each condition?"""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Integral
from typing import Any

from certify.exact.errors import InputError, Undecided
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.kernel.sparsity import Sparsity
from certify.questions.files import check_writable
from certify.questions.keywords import public
from certify.questions.options import Asking, Deciding, Workers, seconds
from certify.questions.origin import origin
from certify.questions.problem import read_problem
from certify.questions.result import Result
from certify.questions.rounding.settle import settle
from certify.questions.rounding.sparsity import Firm, room, within_rounding
from certify.questions.run import Run
from certify.read.layout import option
from certify.results.answers import Verdict
from certify.results.failures import Failure, failures
from certify.runtime import progress, workers
from certify.search.sparsity import SparsitySearch

CLUSTER_CORES = 64  # assumed of a cluster, when judging what is out of reach


class SparsityResult(Result):
    """`levels` and `bounds` by name, the `spark`, and the `breaks`; with a `level`, the `verdicts`.

    Among the `names`, "level(omp)" asks for a level and "omp" for a verdict.
    """

    proof: Sparsity
    firm: Firm | None = None  # of rounded data: what does not rest on a thin margin

    @cached_property
    def claims(self) -> JSON:
        """The claims on what was asked. A name in `withheld` is left undecided."""
        claims = super().claims
        if self.firm:
            kept = self.firm.facts()
            claims["bounds"] |= {name: kept["bounds"][name] for name in self.withheld}
            claims["levels"] |= {name: None for name in self.withheld if kept["levels"].get(name, 0) is None}
            failed = [name for name, verdict in claims.get("verdicts", {}).items() if verdict == "fails"]
            for name in (name for name in failed if self.firm.standing(name).tie is None):
                claims["ties"] = [other for other in claims["ties"] if other != name]
                claims["ties_undecided"] = [other for other in failed if other in (name, *claims["ties_undecided"])]
        asked = [name for name in claims["levels"] if f"level({name})" in self.names]
        claims["levels"] = {name: claims["levels"][name] for name in asked}
        claims["bounds"] = {name: claims["bounds"][name] for name in (*asked, *{"spark"} & set(self.names))}
        if "spark" not in self.names or "spark" in self.withheld:
            claims.pop("spark", None)
        return {key: claim for key, claim in claims.items() if claim != {} or key == "values"}

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        if self.firm:
            _ = self.claims  # they alone leave open the ties that the rounding decides
        return super().verdicts

    @cached_property
    def _firm(self) -> tuple[Proof, Collection[str]]:
        """Only firm findings count, since a statement may name a tie, or a level that was not asked."""
        return self.firm or self.proof, self.withheld

    @property
    def spark(self) -> int | None:
        """The fewest dependent atoms; None if the atoms are independent."""
        if "spark" not in self.claims:
            bounds = self.claims.get("bounds", {}).get("spark") or (self.firm or self.proof).facts()["bounds"]["spark"]
            raise Undecided(f"the spark is not decided; it is within {bounds}")
        spark: int | None = self.claims["spark"]
        return spark

    @cached_property
    def breaks(self) -> dict[str, Failure]:
        """For each level, what fails at the size after it; for each failing verdict, what fails; and for "spark"."""
        return failures(self.proof, self.claims, self.lengths)

    @property
    def decided(self) -> bool:
        spark = "spark" in self.claims or "spark" not in (*self.wanted, *self.withheld)
        verdicts, levels = (self.claims.get(key, {}).values() for key in ("verdicts", "levels"))
        narrow = "coherence" not in self.wanted or self.values["coherence"].narrow(self.digits)
        return spark and narrow and "undecided" not in verdicts and None not in levels

    def to_json(self) -> JSON:
        level = {"level": self.proof.size} if self.proof.size else {}
        breaks = {name: one.to_json() for name, one in self.breaks.items()}
        return level | super().to_json() | {"within_rounding": self.within_rounding, "breaks": breaks}


def _question(level: Any, count: int) -> Node:
    if level is not None and (
        isinstance(level, bool) or not isinstance(level, Integral) or not 0 < int(level) <= count
    ):
        raise InputError(f"--level takes a whole number from 1 to {count}, the number of atoms, not {level!a}.")
    return Node({} if level is None else {"level": int(level)}, "question")


@dataclass(frozen=True, eq=False, repr=False)
class SparsityOptions(Deciding, Workers, Asking):
    """Find up to which M every M-sparse vector is recovered.

    The levels of Theorem 14, the Babel bound, Theorem 13 by PRC and DRC, OMP, BP and uniqueness, and the spark.
    FILE has one atom a column. It may be - for standard input, a catalogue name, or the matrix itself.
    """

    takes_zeros = True
    level: int | None = option("Give verdicts on the supports of exactly this size.", metavar="M")
    rank: None = field(default=None, init=False)  # there are no inliers to move


@public(SparsityOptions)
def sparsity(given: SparsityOptions) -> SparsityResult:
    """The largest M for which every support of up to M atoms meets Theorem 14, the Babel bound, Theorem 13 by the PRC
    or the DRC, and the exact conditions for OMP, BP and uniqueness; and the spark.

    With `level`, verdicts on the supports of exactly that size instead.

    >>> result = sparsity([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]])
    >>> result.levels["bp"], result.spark, result.breaks["spark"].support
    (1, 4, [0, 1, 2, 3])
    >>> sparsity([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]], level=2).omp
    'fails'
    """
    check_writable(given.output, given.dictionary)
    run = Run(given.time_limit)
    if given.tolerance is not None:
        raise InputError("sparsity takes no --tolerance.")
    problem = run.read(lambda: settle(read_problem(given.dictionary, given), {}, given))
    proof = Sparsity(problem.dictionary, _question(given.level, problem.dictionary.count))
    only, statement = given.named((*proof.names, "spark", "coherence")), given.statement
    mentioned = statement.names if statement else frozenset()
    if statement:
        statement.decide(proof)  # a misspelt name is refused before the work, not after
    extras = () if given.verdicts_only else ("coherence",) if proof.size else ("coherence", "spark")
    asked = {*(only or (*proof.names, *extras)), *mentioned}
    if zeros := problem.dictionary.zeros:
        if "coherence" in {*(only or ()), *mentioned}:
            raise InputError(f"Atom {zeros[0]} is zero, so the coherence is not defined. Leave it out with --columns.")
        asked -= {"coherence"}
    verdicts = [name for name in proof.verdict_names if name in asked]
    levelled = (mentioned if "level" in mentioned else ()) if proof.size else asked
    levels = [name for name in proof.names if name in levelled]
    search = SparsitySearch(
        proof,
        levels + ["spark"] * ("spark" in asked),
        verdicts,
        ties=not given.verdicts_only or "tie" in mentioned,
        signals=not given.verdicts_only,
        patient=given.time_limit is not None,
        cores=CLUSTER_CORES if given.scheduler else min(given.jobs or 1024, os.cpu_count() or 1),
    )
    data, firm, withheld = None if zeros else problem.rounded, None, dict[str, str]()
    proof.room = partial(room, data) if data else None
    with workers.spread(given.jobs, given.scheduler, seconds(given.time_limit)), progress.provisional(bool(data)):
        run.search(search.run)
        if data:
            firm, withheld = within_rounding(proof, search.levels, verdicts, data, run)
    result = SparsityResult(
        proof,
        names={*verdicts, *(f"level({name})" for name in levels), *asked & {"spark", "coherence"}},
        run=run,
        digits=given.digits,
        wanted=only or (),
        origin=origin(problem.source, problem.distance),
        atom_names=problem.source.names,
        lengths=problem.lengths,
        notes=[*search.notes, *run.notes, *problem.notes],
        withheld=withheld,
        distance=problem.distance,
    )
    result.firm = firm
    result.finish(given)
    return result
