"""What the question `cluster` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from certify.exact.errors import OutOfTime, Undecided
from certify.exact.tiers import ARBS
from certify.kernel.cluster.classes import VALUES
from certify.kernel.cluster.proof import FACTS, FURTHER, Cluster
from certify.kernel.node import JSON
from certify.kernel.proof import Value
from certify.questions.noise import (
    OF_THE_PATH,
)
from certify.questions.result import Result
from certify.questions.run import GRACE
from certify.results.answers import Quantity, Verdict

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
