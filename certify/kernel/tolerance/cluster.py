"""The question `cluster`, for every member of a tolerance."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.cluster.classes import VALUES, Class, components, worst
from certify.kernel.cluster.proof import Cluster
from certify.kernel.cluster.rules import LeftOut
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Bound, Standing, Value
from certify.kernel.pursuit.proof import HOLDS, STRICTLY_FAILS
from certify.kernel.tolerance.independent import spans_as_many
from certify.kernel.tolerance.members import Members
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.proof import Tolerant, between
from certify.kernel.tolerance.pursuit import Outcomes
from certify.kernel.tolerance.signal import Group, Projection, Signals, above_zero
from certify.kernel.tolerance.tilt import Tilt
from certify.kernel.tolerance.vertices import NONE, Vertices, extremes

MOST_STATES = 64  # of OMP at one point, beyond those of one run


def _keeps_signs(_: Tier, signals: Signals, atoms: Rows) -> bool:
    fit = Projection(signals, atoms)
    return fit.independent and above_zero(fit.least_sizes())


class TolerantClass(Class):
    """One class in every member. The implications between its verdicts are those of `Class`."""

    def __init__(
        self, centre: Class, members: Members, groups: Sequence[Group], independent: Callable[[], bool]
    ) -> None:
        super().__init__(centre.dictionary, centre.label, centre.members)
        self.centre, self.within, self.groups = centre, members, groups
        self._independent = independent
        self.whole = TolerantPartition(centre, members)
        self.outcomes = {j: Outcomes(proof, self._signals(j), MOST_STATES) for j, proof in centre.pursuits.items()}

    def _signals(self, point: int) -> Signals:
        return Signals.of_atom(self.within, point, np.delete(self.dictionary.atoms, point), self.groups)

    def _tilt(self, inradius: Value) -> Tilt:
        rank = self.centre.subspace().rank
        return self.within.tier.run(lambda _: Tilt(self.within, self.inliers, self.outliers, rank, inradius))  # type: ignore[no-any-return]

    @cached_property
    def tilt(self) -> Tilt:
        """By r_i, so that it serves whichever point is left out."""
        return self._tilt(self.centre.measured("inradius"))

    @cached_property
    def isolated(self) -> list[int] | None:
        """Lemma: independent points are all isolated, and none is if each point moves by less than r_i."""
        centre = self.centre
        if centre.has_basis and (centre.subspace().independent or self.within.fixed(self.inliers)):
            return centre.isolated
        return [] if centre.spanned and self.tilt.r > self.tilt.error else None

    @property
    def spanned(self) -> bool | None:
        return None if self.isolated is None else not self.isolated

    @property
    def disjoint(self) -> bool:
        return self.centre.disjoint and self._independent()

    def standing(self, name: str) -> Standing:
        return self.whole.standing(name)

    def facts(self) -> JSON:
        return {"rank": self.centre.facts()["rank"]}

    def point_facts(self, point: int) -> JSON:
        return self.outcomes[point].facts() if point in self.outcomes else {}

    @cached_property
    def _vertices(self) -> Vertices:
        return Vertices(self.centre.subspace(), self.outliers, self.tilt)

    @cached_property
    def _shadow(self) -> Bound:
        """Dual points and dual directions lie in the subspace."""
        return Bound("dual_coherence", upper=self.whole.value("subspace_coherence").upper)

    def _by_patches(self, each: dict[int, LeftOut]) -> dict[int, Value]:
        """Lemma: without point j, the dual points are those of its patch, and some of the whole class's. Among those
        are all whose cell is firm and lacks j, and none whose cell is firm and has j.
        """
        listed = self.centre.dual_points
        if listed is None:
            return {}
        lists = {NONE: listed} | {j: part.patch for j, part in each.items() if part.patch}
        cells = np.vstack([points.cells(np.arange(points.count)) for points in lists.values()])
        owners = np.repeat(list(lists), [points.count for points in lists.values()])
        found, values = self._vertices.survey(cells, owners), {}
        for j in self.members:
            kept = (owners == NONE) & ~(found.firm & (cells >> 1 == j).any(1))
            rows = kept | (owners == j)
            values[j] = Value.of([between("", *extremes(found.lower[rows], found.upper[rows])), self._shadow])
        return values

    @cached_property
    def _coherences(self) -> dict[int, Value]:
        """μ(Ψ, D(Φ_j)) for each point j where something is known of it."""
        if self.centre.left_out:
            return self._by_patches(self.centre.left_out)
        return {j: proof.value("dual_coherence") for j, proof in self._without.items()}

    @cached_property
    def _without(self) -> dict[int, TolerantPartition]:
        return {j: TolerantPartition(proof, self.within) for j, proof in self.centre.without.items()}

    def _directions(self) -> dict[int, Value]:
        """Lemma E15: if a firm cell represents the point with positive coefficients, it gives the only maximiser."""
        rank = self.centre.subspace().rank
        found = {each.point: each.tight for each in self.centre.directions if each.support == rank}
        if not found:
            return {}
        survey, values = self._vertices.examine(np.array(list(found.values())), np.array(list(found))), {}
        for k, (j, cell) in enumerate(found.items()):
            signals = self.outcomes[j].signals if j in self.outcomes else self._signals(j)
            if survey.firm[k] and FLOATS.run(_keeps_signs, signals, cell >> 1):
                values[j] = Value.of([between("", *extremes(survey.lower[[k]], survey.upper[[k]]))])
        return values

    def _bounds(self, name: str) -> list[Bound]:
        if name == "inradius":
            return [self.within.tier.run(lambda _: self.tilt.inradius())]
        if len(self.outliers) == 0:
            return [Bound(name, *[self.whole.value("subspace_coherence").lower] * 2)]
        parts = self._coherences if name == "dual_coherence" else self._directions()
        each = worst(name, [parts.get(j, Value()) for j in self.members])
        whole = [] if name != "dual_coherence" or parts else [Bound(name, self.whole.value(name).lower)]
        return [Bound(name, each.lower, each.upper), self._shadow, *whole]

    def _pursued(self, point: int, kind: str, isolated: Collection[int] | None) -> Standing:
        """A run of OMP counts as a success only if the point is known to lie in the span of the rest of its class."""
        if point in (isolated or ()):
            return STRICTLY_FAILS
        if point not in self.outcomes:
            return Standing()
        outcomes = self.outcomes[point]
        if kind == "bp":
            return outcomes.bp
        spanned = isolated is not None or (outcomes.selected and outcomes.signals.lie_in(np.array(outcomes.selected)))
        return outcomes.omp if spanned else Standing(outcomes.omp.least)

    def _drc(self, point: int, each: dict[int, LeftOut] | None) -> Standing:
        if self._compare("theorem15") == HOLDS or not (self.centre.left_out or point in self._without):
            return Standing()
        if not self.centre.left_out:
            return self._without[point].standing("drc")
        tilt = self._tilt(Value.point(self.centre.left_out[point].inradius))
        inradius = Value.of([self.within.tier.run(lambda _: tilt.inradius())])
        return self._coherences.get(point, Value()).against(inradius)

    def edges(self, kind: str, sure: bool = False) -> dict[int, Collection[int]]:
        found = {j: each.selected if kind == "omp" else each.support for j, each in self.outcomes.items()}
        return {j: atoms for j, atoms in found.items() if atoms is not None}

    def _connected(self, kind: str) -> Standing:
        """The atoms with which every run of OMP begins are edges in every member."""
        if kind == "omp":
            begun: dict[int, Collection[int]] = {
                j: o.runs.common for j, o in self.outcomes.items() if o.centre.branches
            }
            if len(components(self.members, begun)) == 1:
                return HOLDS
        return super()._connected(kind)


class TolerantCluster(Tolerant, Cluster):
    centre: Cluster

    def __init__(self, centre: Cluster, members: Members) -> None:
        Cluster.__init__(self, centre.dictionary, Node(centre.question, "question"))
        Tolerant.__init__(self, centre, members)
        groups = [Group(part.inliers, part.subspace().rank) for part in centre.classes.values() if part.has_basis]
        self.classes = {
            label: TolerantClass(part, members, groups, lambda: self._all_independent)
            for label, part in centre.classes.items()
        }

    @cached_property
    def _all_independent(self) -> bool:
        """Lemma: subspaces are independent if together they span the sum of their dimensions."""
        parts = self.centre.classes.values()
        if not all(part.has_basis for part in parts):
            return False
        return spans_as_many(self.members, np.concatenate([part.subspace().basis for part in parts]))

    def of_centre(self) -> JSON:
        parts = self.centre.classes.values()
        return {"subspaces": [{"values": {name: p.measured(name) for name in VALUES if p.spanned}} for p in parts]}
