"""Complex dictionaries within a tolerance, which bounds the change of each real part and each imaginary part."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import ClassVar, cast

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.complex.dictionary import ComplexDictionary, doubled
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.complex.sparsity import ComplexSparsity
from certify.kernel.complex.sweeps import ComplexSweep
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ZERO, Bound, Proof, Rules, Value, exactly
from certify.kernel.sparsity.constants import support_share
from certify.kernel.sparsity.span import Span
from certify.kernel.sparsity.spark import Family
from certify.kernel.sparsity.sweep import Sweep
from certify.kernel.tolerance import sparsity_sweeps as real
from certify.kernel.tolerance.members import Members
from certify.kernel.tolerance.partition import coherence
from certify.kernel.tolerance.proof import Tolerant, between
from certify.kernel.tolerance.sparsity import TolerantSparsity
from certify.kernel.tolerance.sparsity_constants import Drift


class ComplexMembers(Members):
    """Lemma: the real atoms of a member are those of a member of `real`, and a_j moves as far as real atom 2j."""

    centre: ComplexDictionary

    @cached_property
    def real(self) -> Members:
        entries = [str(tolerance) for tolerance in self.tolerances for _ in range(2)]
        return Members(self.centre.real, self.centre.real, Node({"entries": entries}, self.section.place))

    def _coordinate_moves(self, t: Tier) -> Array:
        return self.real.moves[::2]

    _gram_moves = _coordinate_moves


class BlurredComplexSweep(ComplexSweep, real.BlurredSweep):
    """`errors` are those of the real atoms."""

    @cached_property
    def real(self) -> Sweep:
        return real.BlurredSweep(self.dictionary.real, "omp", 2 * self.size, self.errors, self.length)


def _sweep(members: ComplexMembers, size: int) -> Sweep:
    return BlurredComplexSweep(members.centre, "omp", size, members.real.float_errors, members.float_size)


class TolerantComplexPartition(Tolerant, ComplexPartition):
    """Lemma: a formula that is evaluated on balls around every member's products encloses every member's value."""

    centre: ComplexPartition
    members: ComplexMembers

    def __init__(self, centre: ComplexPartition, members: ComplexMembers) -> None:
        ComplexPartition.__init__(self, centre.dictionary, Node(centre.question, "question"))
        Tolerant.__init__(self, centre, members)

    @cached_property
    def _ratio(self) -> Bound:
        """The centre's inliers must be independent, and so are every member's."""
        if len(self.outliers) == 0:
            return exactly("omp_ratio", ZERO)
        work = _sweep(self.members, len(self.inliers))
        ratio = self.members.tier.run(lambda t: t.maximum(work.fit(t, self.inliers[None]).costs(t))[0])
        return between("omp_ratio", ratio, ratio)

    def found(self, name: str) -> list[Bound]:
        if name == "coherence":
            return [self.members.tier.run(lambda _: coherence(self.centre, self.members))]
        return [self._ratio] if name == "omp_ratio" and self.centre.independent else []

    @property
    def rank(self) -> int | None:
        return self.centre.rank


def _screen(members: ComplexMembers, span: Span, size: int) -> Callable[[Family], Rows]:
    """Lemma: if M is linear over R, then a ↦ Ma − i·M(ia) is linear over C. Complex doubles err up to 8 times more."""
    y, errors = real.images(members.real, span, size)
    images = y[::2].astype(complex)
    images.imag = -y[1::2]
    return real.screen_of(images, errors[::2] + errors[1::2], roundoff=8)


def _fragile(members: ComplexMembers, sets: Rows) -> Rows:
    return real.fragile(members.real, doubled(sets))[:, ::2] // 2


class TolerantComplexSparsity(TolerantSparsity, ComplexSparsity):
    members: ComplexMembers
    rules: ClassVar[Rules] = TolerantSparsity.rules | {
        "independent": partial(real.independent, screen=_screen, fragile=_fragile)
    }

    def __init__(self, centre: ComplexSparsity, members: ComplexMembers) -> None:
        super().__init__(centre, members)
        self.names, self.constant_names = centre.names, centre.constant_names
        self.drift = Drift(centre, members.real)

    def _least(self, name: str, partition: Partition) -> int:
        """Lemma: a member in which an independent support of the centre loses its rank fails there anyway."""
        if not (isinstance(partition, ComplexPartition) and partition.independent and name in ("omp", "bp")):
            return -1
        if name == "bp":
            return self.drift.standing(Value(support_share(partition)), len(partition.inliers)).least
        return TolerantComplexPartition(partition, self.members).standing(name).least

    def sweep(self, name: str, size: int) -> Sweep:
        Node(name, "condition").choice("omp")
        return _sweep(self.members, size)


def tolerant(centre: Proof, section: Node) -> Tolerant:
    """The proof about the members, with no evidence yet. The data is the centre itself."""
    members = ComplexMembers(centre.dictionary, centre.dictionary, section)
    if isinstance(centre, ComplexPartition):
        return TolerantComplexPartition(centre, members)
    return TolerantComplexSparsity(cast(ComplexSparsity, centre), members)
