"""What the question `sparsity` returns."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property, partial
from typing import cast

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.node import JSON
from certify.kernel.sparsity import Sparsity
from certify.notation import claims as notation
from certify.notation import closed_forms
from certify.notation.checked import add_polynomials
from certify.questions.result import Result
from certify.questions.run import GRACE
from certify.results.answers import Quantity
from certify.results.attained import Attained, attained, ric_polynomial
from certify.results.failures import Failure, failures


class SparsityResult(Result):
    """`levels` and `bounds` by name, the `spark`, and the `breaks`; with a `level`, the `verdicts` and the constants.

    Among the `names`, "level(omp)" asks for a level, "omp" for a verdict, and "nsc(3)" for a constant at one size.
    """

    proof: Sparsity

    @cached_property
    def claims(self) -> JSON:
        """The claims on what was asked."""
        claims = super().claims
        asked = [name for name in claims["levels"] if f"level({name})" in self.names]
        claims["levels"] = {name: claims["levels"][name] for name in asked}
        claims["bounds"] = {name: claims["bounds"][name] for name in (*asked, *{"spark"} & set(self.names))}
        if "spark" not in self.names:
            claims.pop("spark", None)
        if not claims.get("verdicts"):
            claims = {key: claim for key, claim in claims.items() if key not in ("ties", "ties_undecided")}
        if self._sizes:
            self.run.do(partial(self._state_table, claims), at_least=5 * GRACE)
        return {key: claim for key, claim in claims.items() if claim != {} or key == "values"}

    @property
    def _sizes(self) -> dict[str, list[int]]:
        """The sizes at which each constant is in the table."""
        found: dict[str, list[int]] = {name: [] for name in self.proof.constant_names}
        for name, _, size in (each.rstrip(")").partition("(") for each in self.names):
            if name in found and size:
                found[name].append(int(size))
        return {name: sorted(sizes) for name, sizes in found.items() if sizes}

    def _table(self, proof: Sparsity) -> JSON:
        return {name: {str(size): proof.constant(name, size) for size in sizes} for name, sizes in self._sizes.items()}

    def _state_table(self, claims: JSON) -> None:
        guesses = partial(closed_forms.guesses, entries=self.proof.dictionary.entries)
        own = claims["centre"] if self.nearby else claims
        if self.nearby:
            claims["constants"] = notation.write_loosely(self._table(cast(Sparsity, self.nearby)), self.digits)
        own["constants"] = notation.write(self._table(self.proof), self.digits, guesses)

    @cached_property
    def _shown_claims(self) -> JSON:
        shown = super()._shown_claims
        table = shown.get("constants", {})
        if self.nearby:
            for name, row in shown.get("centre", {}).pop("constants", {}).items():
                for size in row.keys() & table.get(name, {}).keys():
                    table[name][size]["centre"] = row[size]
            return {key: claim for key, claim in shown.items() if key != "centre" or claim}
        with suppress(OutOfTime, Undecided), time_limit(GRACE):
            for name, size, claim in self._stated_constants(shown):
                if not (claim["exact"] or "polynomial" in claim) and (text := ric_polynomial(self.proof, name, size)):
                    claim["polynomial"] = text
            add_polynomials(table, self._table(self.proof))
        return shown

    def _stated_constants(self, claims: JSON) -> list[tuple[str, int, JSON]]:
        values = claims.get("values", {})
        return [
            *((name, self.proof.size or 1, values[name]) for name in self.proof.constant_names if name in values),
            *((name, int(size), row[size]) for name, row in claims.get("constants", {}).items() for size in row),
        ]

    def _quantity(self, name: str, size: int, claim: JSON) -> Quantity:
        return self.quantity(claim, cast(Sparsity, self._judged).constant(name, size), self.proof.constant(name, size))

    @cached_property
    def constants(self) -> dict[str, dict[int, Quantity]]:
        """Each constant that was asked, by name and then by the size of the supports."""
        found: dict[str, dict[int, Quantity]] = {}
        for name, size, claim in self._stated_constants(self._shown_claims):
            found.setdefault(name, {})[size] = self._quantity(name, size, claim)
        return found

    @cached_property
    def attained(self) -> dict[str, dict[int, Attained]]:
        """Likewise, the support and the vector that give each constant's lower bound."""
        found: dict[str, dict[int, Attained]] = {}
        for name, size, _ in self._stated_constants(self.claims):
            if witness := attained(self.proof, name, size):
                found.setdefault(name, {})[size] = witness
        return found

    @property
    def spark(self) -> int | None:
        """The fewest dependent atoms; None if the atoms are independent."""
        if "spark" not in self.claims:
            bounds = self.claims.get("bounds", {}).get("spark") or self._judged.facts()["bounds"]["spark"]
            raise Undecided(f"the spark is not decided; it is within {bounds}")
        spark: int | None = self.claims["spark"]
        return spark

    @property
    def kruskal_rank(self) -> int:
        """The largest k such that every k atoms are independent."""
        return self.proof.dictionary.count if self.spark is None else self.spark - 1

    @cached_property
    def breaks(self) -> dict[str, Failure]:
        """For each level, what fails at the size after it; for each failing verdict, what fails; and for "spark"."""
        return failures(cast(Sparsity, self._judged), self.claims, self.lengths)

    @property
    def decided(self) -> bool:
        spark = "spark" in self.claims or "spark" not in (*self.wanted, *self.withheld)
        verdicts, levels = (self.claims.get(key, {}).values() for key in ("verdicts", "levels"))
        narrow = all(self.values[name].narrow(self.digits) for name in self.wanted if name in self.proof.value_names)
        return spark and narrow and "undecided" not in verdicts and None not in levels

    def to_json(self) -> JSON:
        level = {"level": self.proof.size} if self.proof.size else {}
        found = level | super().to_json() | {"within_rounding": self.within_rounding}
        if "spark" in self.claims:
            found["kruskal_rank"] = self.kruskal_rank
        if self.attained:
            found["attained"] = {
                name: {str(size): one.to_json() for size, one in row.items()} for name, row in self.attained.items()
            }
        return found | {"breaks": {name: one.to_json() for name, one in self.breaks.items()}}
