"""How far the constants of `sparsity` can lie from the centre's. Each function must be called in the members' tier."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np
from flint import arb, fmpq

from certify.exact.balls import Balls, Doubles
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ONE, ZERO, Bound, Standing, Value, exactly
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.constants import MEASURED, RIC_SIDES, larger
from certify.kernel.sparsity.span import SPAN, Span, as_balls
from certify.kernel.tolerance.members import UNKNOWN, Members, positive
from certify.kernel.tolerance.proof import between, ends
from certify.kernel.tolerance.tilt import Tilt

if TYPE_CHECKING:
    from certify.kernel.tolerance.sparsity import TolerantSparsity


def _norm(x: Balls) -> arb:
    """Lemma: the largest sum of sizes in a row bounds the norm of a symmetric matrix."""
    top = FLOATS.run(lambda _: abs(x).sum(-1).maximum())
    return arb(float(top.mid)) + arb(float(top.rad)) if np.isfinite(top.mid + top.rad) else UNKNOWN


def stretch(span: Span, c: Doubles) -> tuple[Doubles, arb]:
    """C with its columns rotated, and a bound on the norm of the linear map that sends each φ_j to row j of XC.

    Lemma: the square of that norm is ‖CᵀQC‖. The rotation makes this nearly diagonal, and needs no proof.
    """

    def square(t: Tier, c: Doubles) -> Balls:
        product: Balls = as_balls(c).mT @ span.metric(t) @ as_balls(c)
        return product

    if np.isfinite(guess := FLOATS.run(square, c).mid).all():
        c = c @ np.linalg.eigh(guess)[1]
    return c, _norm(FLOATS.run(square, c)).sqrt()


class Drift:
    """How far the share of a support in the null vectors can move."""

    def __init__(self, centre: Sparsity, members: Members) -> None:
        self.centre, self.members = centre, members

    @cached_property
    def _inverse(self) -> arb:
        """A bound on 1/σ, where σ is the least singular value of the centre's atoms that is not zero."""
        span = SPAN.among(self.centre.findings)[0]
        c, norm = stretch(span, span.whitening)
        y = span.images(c)
        return norm / positive(1 - _norm(FLOATS.run(lambda _: y.mT @ y - np.eye(span.rank, dtype=int)))).sqrt()

    def bound(self, share: Value, size: int) -> Bound:
        """Lemma F3: a member's null vector z lies within ε‖z‖₁/σ of one of the centre's.

        If the centre's atoms span the whole space, the same holds the other way round, with σ less by ε√N.
        """
        span, members = self.centre.fact(SPAN), self.members
        if span is None:
            return Bound("nsc")
        lower, upper = ends(share, members)
        gap, root, atoms = members.error(span.inliers) * self._inverse, arb(size).sqrt(), arb(len(span.inliers)).sqrt()
        back = gap / positive(1 - gap * atoms) if span.rank == members.dimension else UNKNOWN
        return between("nsc", (lower - back * root) / (1 + back * atoms), upper + gap * (root + upper * atoms))

    def standing(self, share: Value, size: int) -> Standing:
        """That of `bp` in every member, as far as these bounds on the centre's share show."""
        return Value.of([self.bound(share, size)]).against(Value.point(fmpq(1, 2)))


def _ric_side(proof: TolerantSparsity, name: str, size: int) -> list[Bound]:
    """Lemma (Weyl): each singular value of M atoms moves by at most ε√M. A side of 0 bounds one from one side only."""
    lower, upper = ends(proof.centre.constant(name, size), proof.members)
    move, lower = proof.members.error(proof.dictionary.atoms) * arb(size).sqrt(), positive(lower)
    if proof.dictionary.normalize and size == 1:
        return [exactly(name, ZERO)] if move.is_finite() else []
    if name == "ric_upper":
        least, most = positive((1 + lower).sqrt() - move), (1 + upper).sqrt() + move
        return [between(name, least * least - 1, most * most - 1)]
    least, most = positive(positive(1 - upper).sqrt() - move), (1 - lower).nonnegative_part().sqrt() + move
    return [between(name, 1 - most * most, 1 - least * least), Bound(name, upper=ONE)]


def _erc(proof: TolerantSparsity, size: int) -> Bound:
    """Lemma E3 for every support at once: each has an inradius of at least √((1 − ric_lower)/M)."""
    members, atoms = proof.members, proof.dictionary.atoms
    least = positive(1 - ends(proof.centre.constant("ric_lower", size), members)[1]) / size
    tilt = Tilt(members, atoms, atoms, size, Value.of([between("inradius", least.sqrt())]))
    if not tilt.least_r.is_finite():  # a support may lose its rank
        return Bound("erc")
    return tilt.omp_ratio(proof.centre.constant("erc", size))._replace(name="erc")


def _erc_witnesses(proof: TolerantSparsity, size: int) -> Iterator[Bound]:
    """Lemma E3 for each listed support. If E2 leaves it an inradius, it keeps its rank in every member."""
    for at, bound in MEASURED.among(proof.centre.findings):
        for ratio, own in (
            cast("list[tuple[Value, object]]", bound.witness) if (at, bound.name) == (size, "erc") else ()
        ):
            if isinstance(own, Partition) and own.has_basis and own.subspace().independent:
                tilt = Tilt(proof.members, own.inliers, own.outliers, size, own.value("inradius"))
                if tilt.least_r.is_finite():
                    yield Bound("erc", tilt.omp_ratio(ratio).lower)


def widened(proof: TolerantSparsity, name: str, size: int) -> list[Bound]:
    """Bounds on a constant for every member."""
    members, atoms, (least, most) = proof.members, proof.dictionary.atoms, proof.spark_bounds()
    if name in ("nsc", "ric_lower") and most is not None and most <= size:
        return [exactly(name, ONE)]
    if (name == "nsc" and least > len(atoms)) or (name == "erc" and size == len(atoms)):
        return [exactly(name, ZERO)]
    if name == "nsc":
        return [proof.drift.bound(proof.centre.constant(name, size), size), Bound(name, upper=ONE)]
    if name == "erc":
        return [_erc(proof, size), *_erc_witnesses(proof, size)]
    if name == "ric":
        return [larger(*(proof.constant(side, size) for side in RIC_SIDES))]
    if name in RIC_SIDES:
        return _ric_side(proof, name, size)
    lower, upper = ends(proof.centre.constant(name, size), members)
    change = 2 * members.error(atoms) * members.size(atoms) * size
    return [between(name, lower - change, upper + change)]
