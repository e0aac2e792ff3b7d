"""The questions `check` and `geometry`, for every member of a tolerance."""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

import numpy as np

from certify.kernel.node import JSON, Node
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ZERO, Bound, Proof, Rules, Value, exactly
from certify.kernel.tolerance.complement import BEYOND, bp_bounds, complement
from certify.kernel.tolerance.members import Members
from certify.kernel.tolerance.proof import Tolerant, between, ends
from certify.kernel.tolerance.tilt import Tilt
from certify.kernel.tolerance.vertices import NONE, Survey, Vertices, extremes


def coherence(centre: Proof, members: Members) -> Bound:
    """Lemma: a product of two atoms changes by at most 2εL."""
    lower, upper = ends(centre.value("coherence"), members)
    atoms = centre.dictionary.atoms
    change = 2 * members.error(atoms) * members.size(atoms)
    return between("coherence", lower - change, upper + change)


class TolerantPartition(Tolerant, Partition):
    """The bounds on the values come from the centre's. The verdicts follow from them as for one dictionary."""

    rules: ClassVar[Rules] = {"complement": complement}
    centre: Partition

    def __init__(self, centre: Partition, members: Members) -> None:
        Partition.__init__(self, centre.dictionary, Node({"inliers": centre.question["inliers"]}, "question"))
        Tolerant.__init__(self, centre, members)
        self.outliers = centre.outliers

    @cached_property
    def tilt(self) -> Tilt:
        """The centre must have its basis."""
        rank, inradius = self.centre.subspace().rank, self.centre.value("inradius")
        tilt: Tilt = self.members.tier.run(lambda _: Tilt(self.members, self.inliers, self.outliers, rank, inradius))
        return tilt

    @cached_property
    def _survey(self) -> Survey | None:
        """Of all the centre's dual points or, if they are not known, of those that its steps have named."""
        space, listed = self.centre.subspace(), self.centre.dual_points
        named = [bound.witness for bound in self.centre.found("dual_coherence") if isinstance(bound.witness, Points)]
        lists = [listed] if listed else named
        if not lists:
            return None
        cells = np.vstack([points.cells(np.arange(points.count)) for points in lists])
        return Vertices(space, self.outliers, self.tilt).survey(cells, np.full(len(cells), NONE))

    def _dual_coherence(self) -> list[Bound]:
        """Lemma E4 for independent inliers: every cell holds all of them, and m = 1/r."""
        tilt, name = self.tilt, "dual_coherence"
        if self.centre.subspace().independent or self.members.fixed(self.inliers):
            kappa = tilt.error / tilt.r + tilt.sine
            turn = tilt.outlier_size * (kappa + kappa**3) + tilt.outlier_error
            lower, upper = ends(self.centre.value(name), self.members)
            return [between(name, lower - turn, upper + turn)]
        if self._survey is None:
            return []
        lower, upper = extremes(self._survey.lower, self._survey.upper)
        return [between(name, lower, upper) if self.centre.dual_points else between(name, lower)]

    def _bounds(self, name: str) -> list[Bound]:
        centre = self.centre
        if name == "coherence":
            return [coherence(centre, self.members)]
        if not centre.has_basis:
            return []
        if name == "inradius":
            return [self.tilt.inradius()]
        if len(self.outliers) == 0:
            return [exactly(name, ZERO)]
        if name == "subspace_coherence":
            return [self.tilt.subspace_coherence(centre.value(name))]
        if name == "omp_ratio":
            return [self.tilt.omp_ratio(centre.value(name))]
        if name == "bp_ratio":
            return [bound for beyond in BEYOND.among(self.findings) for bound in bp_bounds(centre, beyond, self.tilt)]
        if name == "dual_coherence":  # Lemma: omp_ratio ≤ dual_coherence/r
            ratio = ends(Value.of(self._bounds("omp_ratio")), self.members)[0]
            return [between(name, ratio * self.tilt.least_r), *self._dual_coherence()]
        return []

    def found(self, name: str) -> list[Bound]:
        bounds: list[Bound] = self.members.tier.run(lambda _: self._bounds(name))
        return bounds

    def _count_is_constant(self) -> bool:
        """Lemma: the members have the centre's cells if each is firm and has no other atom near it."""
        space = self.centre.subspace()
        if space.independent or self.members.fixed(self.inliers):
            return True
        found = self._survey if self.centre.dual_points else None  # the count may be proved without a list
        return found is not None and bool(found.firm.all() and (found.near.sum(1) == space.rank).all())

    def facts(self) -> JSON:
        facts = self.centre.facts()
        return facts if facts["dual_points"] and self._count_is_constant() else facts | {"dual_points": None}

    def granted(self, claims: Node) -> JSON:
        """A null count claims nothing."""
        unclaimed = "dual_points" in claims and claims["dual_points"].value is None
        return super().granted(claims) | ({"dual_points": None} if unclaimed else {})

    def of_centre(self) -> JSON:
        return super().of_centre() | {"dual_points": self.centre.facts()["dual_points"]}
