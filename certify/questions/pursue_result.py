"""What the question `pursue` returns."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.node import JSON
from certify.kernel.pursuit.proof import Pursuit
from certify.questions.options import FilePath
from certify.questions.result import Result
from certify.questions.run import GRACE
from certify.results import pursuit as shown
from certify.results.pursuit import Branch, Minimiser, Step

if TYPE_CHECKING:
    from certify.kernel.noise.pursuit import NoisyPursuit
    from certify.report.pictures.figure import Picture
    from certify.results.noise import LassoMinimiser, LassoPath

MOST_LISTED = 1000  # branches in `PursuitResult.branches` and in the JSON
MOST_WRITTEN = 20_000  # correlations in the steps of the JSON


class PursuitResult(Result):
    """The result of `pursue`. `steps` are those of one branch, which selects an outlier if one is known to."""

    proof: Pursuit
    asked: Collection[str] = ()

    def all_branches(self) -> Iterator[Branch]:
        """Every branch of OMP, however many."""
        return shown.branches(self.proof, self.lengths)

    @cached_property
    def branches(self) -> list[Branch]:
        """The first thousand branches; `branch_count` says how many there are."""
        return list(islice(self.all_branches(), MOST_LISTED))

    @cached_property
    def steps(self) -> list[Step]:
        return branch.steps if (branch := shown.leading_branch(self.proof, self.lengths)) else []

    @cached_property
    def minimiser(self) -> Minimiser | None:
        """None if the signal lies outside the span, or BP was not run."""
        return shown.minimiser(self.proof, self.lengths)

    @cached_property
    def lasso_minimiser(self) -> LassoMinimiser | None:
        """None unless the Lasso was run at one λ."""
        if "lambda" not in self.proof.question:
            return None
        from certify.results.noise import lasso_minimiser

        return lasso_minimiser(cast("NoisyPursuit", self.proof), self.lengths)

    def _follow_path(self) -> None:
        if "lambda" in self.proof.question:
            from certify.search.lasso import whole_path

            self.run.search(partial(whole_path, cast("NoisyPursuit", self.proof)), at_least=5 * GRACE)

    @cached_property
    def lasso_path(self) -> LassoPath | None:
        """The Lasso's whole path, which is followed when it is first needed; None unless the Lasso was asked about."""
        if "lambda" not in self.proof.question:
            return None
        from certify.results.noise import lasso_path

        self._follow_path()
        return lasso_path(cast("NoisyPursuit", self.proof))

    def plot(self, path: FilePath | None = None, picture: str | None = None, ax: Any = None) -> Picture:
        if picture in (None, "path"):
            self._follow_path()
        return super().plot(path, picture, ax)

    @property
    def decided(self) -> bool:
        keys = {"omp": "selected", "bp": "support", "span": "in_span", "lasso": "lasso_support"}
        return all(keys[name] in self.claims or name in self.verdicts for name in self.asked) and super().decided

    def _write(self, found: JSON) -> None:
        if lasso := self.lasso_minimiser:
            found["lasso_minimiser"] = lasso.to_json(self.digits)
        if best := self.minimiser:
            vectors = ("coefficients", "as_written", "dual", "dual_products")
            found["minimiser"] = {name: getattr(best, name).to_json(self.digits) for name in vectors}
        if branch := shown.leading_branch(self.proof, self.lengths):
            found["branches"] = [list(each.atoms) for each in self.branches]
            found["omp_coefficients"] = branch.coefficients.to_json(self.digits)
            small = len(branch.atoms) * self.proof.dictionary.count <= MOST_WRITTEN
            found["steps"] = [
                {"atom": step.atom, "choices": list(step.choices)}
                | {name: getattr(step, name).to_json(self.digits) for name in ("correlations", "residual") if small}
                for step in self.steps
            ]

    def to_json(self) -> JSON:
        found = super().to_json() | {"normalised": self.proof.dictionary.normalize}
        try:
            self.run.do(partial(self._write, found), at_least=3 * GRACE)
        except (OutOfTime, Undecided):
            found["notes"] = [*self._all_notes, "Some vectors are left out; --time-limit allows more."]
        return found
