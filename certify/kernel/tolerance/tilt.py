"""How far the span of some inliers can tilt, and what that does to the values that vary continuously."""

from __future__ import annotations

from flint import arb

from certify.exact.decide import Rows
from certify.kernel.proof import Bound, Value
from certify.kernel.tolerance.members import Members, positive
from certify.kernel.tolerance.proof import between, ends


class Tilt:
    """S is the span of `inliers` in the centre, and S′ their span in a member, of the same dimension `rank`.

    `inradius` holds the centre's r, of these inliers or of any subset of them that spans S. Each method must be called
    in the members' tier.

    Lemma E1: every unit ξ in S is Φx with ‖x‖₁ ≤ 1/r, so it lies within ε/r of S′. Since the dimensions agree,
    ‖P − P′‖ ≤ `sine` = ε/r.
    """

    def __init__(self, members: Members, inliers: Rows, outliers: Rows, rank: int, inradius: Value) -> None:
        self.members = members
        self.error, self.size = members.error(inliers), members.size(inliers)
        self.outlier_error, self.outlier_size = members.error(outliers), members.size(outliers)
        self.r, self._most_r = ends(inradius, members)
        self.sine = arb(0) if rank == members.dimension else self.error / positive(self.r)
        self._cosine = positive(1 - self.sine * self.sine).sqrt()
        self.least_r = positive(self.r * self._cosine - self.error)  # of every member
        self.shift = self.outlier_error + self.outlier_size * self.sine  # bounds ‖P′ψ′ − Pψ‖

    def inradius(self) -> Bound:
        """Lemma E2: projecting a unit vector of either span onto the other keeps at least the cosine of its length."""
        return between("inradius", self.least_r, (self._most_r + self.error) / self._cosine)

    def subspace_coherence(self, value: Value) -> Bound:
        lower, upper = ends(value, self.members)
        return between("subspace_coherence", lower - self.shift, upper + self.shift)

    def omp_ratio(self, value: Value) -> Bound:
        """Lemma E3: if Pψ = Φx, then Φ′x misses P′ψ′ by at most ε‖x‖₁ + `shift`, which costs 1/r′ a unit to make up.

        The same holds with the centre and the member exchanged.
        """
        lower, upper = ends(value, self.members)
        least = (lower - self.shift / self.r) / (1 + self.error / self.r)
        return between("omp_ratio", least, upper + (upper * self.error + self.shift) / self.least_r)
