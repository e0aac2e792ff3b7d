"""The question `sparsity`, for every member of a tolerance. No rank is assumed of the members.

Failures and constants are widened from the centre's. That every support holds takes a sweep of this proof's own.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from flint import arb

from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Bound, Finding, Proof, Rules, Standing, Value
from certify.kernel.sparsity import Sparsity, sweep
from certify.kernel.sparsity.conditions import KNOWN, Known
from certify.kernel.sparsity.constants import MEASURED, support_share
from certify.kernel.sparsity.span import SPAN
from certify.kernel.sparsity.spark import NULL_VECTOR
from certify.kernel.tolerance.members import Members
from certify.kernel.tolerance.partition import TolerantPartition, coherence
from certify.kernel.tolerance.proof import Tolerant, ends
from certify.kernel.tolerance.sparsity_constants import Drift, widened
from certify.kernel.tolerance.sparsity_sweeps import BlurredSweep, blurred, independent, pairs, threshold


class TolerantSparsity(Tolerant, Sparsity):
    """The centre may gain evidence while this proof is in use."""

    rules: ClassVar[Rules] = {"babel": pairs, "sweep": blurred, "independent": independent}
    centre: Sparsity

    def __init__(self, centre: Sparsity, members: Members) -> None:
        Sparsity.__init__(self, centre.dictionary, Node(centre.question, "question"))
        Tolerant.__init__(self, centre, members)
        self.still = members.fixed(self.dictionary.atoms)  # the centre is the only member
        self.drift = Drift(centre, members)
        self._inherited: list[Finding] = []
        self._seen = 0  # of the centre's findings

    def examine(self, step: JSON, place: str = "evidence") -> Sequence[Finding]:
        if self.dictionary.zeros:
            Node(step, place).reject("no rule applies where an atom is zero")
        return Proof.examine(self, step, place)

    @property
    def findings(self) -> list[Finding]:
        if SPAN.among(self.centre.findings[self._seen :]):  # more now follows from earlier findings
            self._inherited, self._seen = [], 0
        for finding in self.centre.findings[self._seen :]:
            self._inherited += (
                [finding] if self.still else self.members.tier.run(lambda _, x: [*self._kept(x)], finding)
            )
            self._seen += 1
        return [*self._inherited, *super().findings]

    def _kept(self, finding: Finding) -> Iterator[Finding]:
        """What one finding about the centre shows of every member."""
        if isinstance(finding, Bound):
            yield (mu := coherence(self.centre, self.members))
            if self.dictionary.normalize:
                low, high = ends(Value.of([mu]), self.members)
                yield from threshold(self, "theorem14", lambda size: low.union(high) * (2 * size - 1))
        for z in NULL_VECTOR.among([finding]):
            if self.members.fixed(z.atoms) or len(z.atoms) > self.members.dimension:
                yield finding
        for size, bound in MEASURED.among([finding]):
            if bound.name == "nsc":
                yield Known("bp", size, self.drift.standing(Value.of([bound]), size)).finding
        for known in KNOWN.among([finding]):
            if known.witness and (least := self._least(known.name, known.witness)) >= 0:
                yield Known(known.name, known.size, Standing(least), known.witness).finding

    def _least(self, name: str, partition: Partition) -> int:
        """Lemma: a member in which an independent support of the centre loses its rank fails there anyway."""
        if not partition.has_basis or not partition.subspace().independent:
            return -1
        if name == "bp":
            return self.drift.standing(Value(support_share(partition)), len(partition.inliers)).least
        return TolerantPartition(partition, self.members).standing(name).least

    @cached_property
    def _spark_limits(self) -> tuple[int, int]:
        """Lemma: an atom that moves by less than its length is zero in no member."""
        d, members = self.dictionary, self.members
        nonzero = not d.zeros and members.tier.run(lambda t: all(map(arb.__lt__, members.moves, d.norms(t))))
        return 2 if nonzero else 1, d.dimension if self.still else members.dimension

    def _free_spark_bounds(self) -> tuple[int, int]:
        return self._spark_limits

    def sweep(self, name: str, size: int) -> sweep.Sweep:
        return BlurredSweep(self.dictionary, name, size, self.members.float_errors, self.members.float_size)

    def bounds_on(self, name: str, size: int) -> list[Bound]:
        if self.still:
            return self.centre.bounds_on(name, size)
        bounds: list[Bound] = self.members.tier.run(lambda _: widened(self, name, size))
        return bounds

    def constant(self, name: str, size: int) -> Value:
        return Value.of(self.bounds_on(name, size))

    def granted(self, claims: Node) -> JSON:
        facts = super().granted(claims)
        if "centre" in claims and "constants" in claims["centre"]:
            facts["centre"]["constants"] = self.centre.table(claims["centre"]["constants"])
        return facts
