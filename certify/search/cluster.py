"""The order in which evidence on labelled points is sought: bounds, pursuits, directions, and last the polars."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from certify.exact.clock import remaining, tick
from certify.exact.decide import Rows
from certify.exact.errors import Rejected
from certify.kernel.cells import signs_of
from certify.kernel.cluster.classes import GUARANTEES, VALUES, Class, all_of
from certify.kernel.cluster.proof import VERDICTS, Cluster
from certify.kernel.proof import Standing
from certify.kernel.pursuit.proof import OMP
from certify.kernel.pursuit.target import Target
from certify.kernel.subspace import Subspace
from certify.runtime import progress
from certify.search import cluster_bounds, leave_one_out, pursuit, walk, witnesses
from certify.search.basis import extend, span_of
from certify.search.enumeration import Enumeration
from certify.search.nearest import nearest
from certify.search.partition import AT_ONCE, PartitionSearch
from certify.search.precision import Arithmetic, Stuck, refine

LEMMA_2_FROM = 10  # the rank from which a class of rank + 1 points is quicker by Lemma 2, point by point
MANY_POINTS = 500  # with more, a thrifty search does only what the verdicts need, where they hold
MOST_FOLLOWED = 1000  # and follows at most so many points of the other classes
SPARE_SECONDS = 10  # that a thrifty search spends on polars which no verdict needs
MOST_DISJOINT = 100  # classes whose independence is tried
SLIGHT = 1e-4  # under a wider tolerance, the pursuits of many points do not all carry over
UNLISTED = (
    "The leave-one-out dual points would take long to list and no verdict needs them, so some values have bounds only. "
    "--only inradius lists them."
)


def shortest_on_face(p: Arithmetic, part: Class, point: int, support: Rows) -> Rows:
    """The further signed atoms that have φ·η = −1 at the shortest feasible η with φ·η = 1 on the support."""
    if len(support) == part.subspace().rank:
        return support[:0]
    rest = np.setdiff1d(part.inliers, np.r_[point, support >> 1])
    found = nearest(p, part.dictionary, support, 1, np.r_[2 * rest, 2 * rest + 1], -1)
    if found.blocked is not None:
        raise Stuck
    return found.active[len(support) :]


def offer_direction(part: Class, point: int, p: Arithmetic) -> bool:
    """One minimiser fixes the face of maximisers; the rest is the shortest vector on that face."""
    target = Target.of_atom(part.dictionary, point, part.inliers)
    support = pursuit.optimal_vertex(p, part.subspace(), target).support
    active = shortest_on_face(p, part, point, support)
    hints = {"support": support >> 1, "active": active >> 1, "signs": -signs_of(active)}
    part.accept({"rule": "direction", "point": point, **{key: hint.tolist() for key, hint in hints.items()}})
    return True


@dataclass
class ClusterSearch:
    """Offer evidence to `proof` until the named verdicts and values are settled, or plainly out of reach.

    `ties` also settles whether each failure is a tie. `each` settles the verdicts for every class and point, where
    one failure would do. `thrifty` leaves out long work that no verdict needs. `error` is the tolerance, as a fraction
    of an atom's length. A second search on the same proof goes on from the first.
    """

    proof: Cluster
    verdicts: Collection[str]
    values: Collection[str] = ()
    ties: bool = False
    each: bool = False
    engine: str = "auto"
    thrifty: bool = False
    error: float = 0
    methods: list[str] = field(default_factory=list, init=False)  # who listed the dual points
    notes: list[str] = field(default_factory=list, init=False)  # why something is left open
    _announced: set[str] = field(default_factory=set, init=False)
    _known: dict[str, dict[str, Standing]] = field(default_factory=dict, init=False)

    @property
    def in_haste(self) -> bool:
        return self.thrifty and self.proof.dictionary.count > MANY_POINTS

    def _standings(self, part: Class) -> dict[str, Standing]:
        """Evidence on one class changes no other's verdicts, so only this class's are worked out anew."""
        self._known[part.label] = part.standings(part.point_standings())
        return self._known[part.label]

    def _overall(self, name: str) -> Standing:
        parts = self.proof.classes.values()
        return all_of((self._known.get(part.label) or self._standings(part))[name] for part in parts)

    def _unsettled(self, standing: Standing) -> bool:
        return standing.verdict == "undecided" or (self.ties and standing.tie is None)

    def _open(self, part: Class, *names: str) -> bool:
        """Whether one of these verdicts is asked, and waits for this class."""
        asked = set(names) & set(self.verdicts)
        own = self._standings(part) if asked else {}
        return any(self._unsettled(own[name]) and (self.each or self._unsettled(self._overall(name))) for name in asked)

    def _inexact(self, part: Class, *names: str) -> bool:
        values = (part.measured(name) for name in names if name in self.values)
        return any(value.lower is not value.upper for value in values)

    def _announce(self) -> None:
        for name in self.verdicts if progress.watched() else ():
            if name not in self._announced and (verdict := self._overall(name).verdict) != "undecided":
                self._announced.add(name)
                progress.report(f"{name} {verdict}", lasting=True)

    def run(self) -> None:
        parts = list(self.proof.classes.values())
        for part in parts:
            if part.spanned is None:
                part.accept({"rule": "basis", "atoms": extend(part.dictionary, part.inliers).tolist()})
        if self.in_haste:
            parts = self._verdicts_first(parts)
        self._through(parts)

    def _through(self, parts: list[Class]) -> None:
        first = (self._bounds, self._disjoint, self._pursuits, self._directions)
        for stage in (*first, self._new_signals, self._polars, self._refute):
            for part in parts:
                tick()
                stage(part)
                self._standings(part)
                self._announce()

    def _verdicts_first(self, parts: list[Class]) -> list[Class]:
        """Settle the four verdicts as cheaply as can be. Return the classes whose points are still worth following."""
        names = [name for name in self.verdicts if name in VERDICTS]
        first = replace(self, verdicts=names, values=(), each=False)
        first.methods, first.notes = self.methods, self.notes
        first._through(parts)
        rest = [part for part in parts if any(self._standings(part)[name].verdict != "holds" for name in names)]
        if sum(len(part.members) for part in rest) > MOST_FOLLOWED:
            rest = []
        if self.each and len(rest) < len(parts):
            self.notes.append(
                "With so many points, only what the verdicts need is worked out, so some values have bounds only and "
                "some points are not followed. --only connected follows every point, and --only inradius seeks that."
            )
        return rest

    def sharpen(self) -> None:
        """Search on, where the evidence that decides the verdicts for the centre does not for all the members."""
        again = replace(self, values=VALUES, ties=False, each=True)
        parts = list(self.proof.classes.values())
        if self.in_haste and self.error > SLIGHT:
            again.values, again.each = ("inradius", "dual_coherence"), False
        if self.in_haste:
            again.verdicts = [name for name in self.verdicts if name in VERDICTS]
        again._through(parts)

    def _needs_polars(self, part: Class) -> bool:
        if not part.spanned or part.left_out:
            return False
        pointwise = self.each and "drc" in self.verdicts and not part.without
        return pointwise or self._inexact(part, "inradius", "dual_coherence") or self._open(part, *GUARANTEES, "drc")

    def _bounds(self, part: Class) -> None:
        if not self._needs_polars(part):
            return
        plan, offered = Enumeration(part, "walk"), {step["rule"] for step in part.evidence}
        if leave_one_out.seconds(plan) > AT_ONCE or self.proof.dictionary.count > MANY_POINTS:
            progress.report(f"bounding the inradius of class {part.label}")
            if "weights" not in offered:
                cluster_bounds.offer_weights(part)
            if "halves" not in offered and (self.error > SLIGHT or self._open(part, *GUARANTEES)):
                cluster_bounds.offer_halves(part, plan)
            if "point" not in offered and self._needs_polars(part):
                cluster_bounds.offer_points(part)

    @cached_property
    def _independent(self) -> bool:
        d, ranks = self.proof.dictionary, [part.subspace().rank for part in self.proof.classes.values()]
        return 1 < len(ranks) <= MOST_DISJOINT and sum(ranks) <= d.dimension and d.rank(d.atoms) == sum(ranks)

    def _disjoint(self, part: Class) -> None:
        """Independent subspaces settle SSC-BP without a linear program, and under a tolerance where those cannot."""
        useful = "ssc_bp" in self.verdicts and (self.error > 0 or (not self.each and self._open(part, "ssc_bp")))
        if useful and part.spanned and not part.disjoint and self._independent:
            part.accept({"rule": "disjoint"})

    @cached_property
    def _space(self) -> Subspace:
        return span_of(self.proof.dictionary, self.proof.dictionary.atoms)

    def _pursue(self, part: Class, point: int, kind: str) -> Standing:
        proof = part.pursuit(point)
        progress.report(f"SSC-{kind.upper()} on point {point}")
        if kind == "omp":
            if proof.fact(OMP) is None:
                pursuit.decide_omp(proof)
            return proof.standing(kind)
        if point in (part.isolated or ()) and proof.in_span is None:
            proof.accept({"rule": "span", "basis": extend(proof.dictionary, proof.target.atoms).tolist()})
        if proof.in_span is not False:
            pursuit.decide_bp(proof, self._space, self.ties)
        return proof.standing(kind)

    def _until_failure(self, part: Class, kind: str) -> None:
        for point in part.members:
            standing = self._pursue(part, point, kind)
            if standing.verdict == "fails" and not (self.ties and standing.least == 0):
                return

    def _pursuits(self, part: Class) -> None:
        for kind in ("omp", "bp"):
            if (self.each and f"ssc_{kind}" in self.verdicts) or self._open(part, f"connected_{kind}", "connected"):
                for point in part.members:
                    self._pursue(part, point, kind)
            elif self._open(part, f"ssc_{kind}"):
                self._until_failure(part, kind)
        if crowded := sum(not proof.branches for proof in part.pursuits.values() if proof.greedy.known):
            self.notes.append(f"OMP has too many ties to follow at {crowded} of the points of class {part.label}.")

    def _directions(self, part: Class) -> None:
        if part.spanned and (self._inexact(part, "direction_coherence") or self._open(part, "dual_directions")):
            done = {found.point for found in part.directions}
            for point in part.members:
                progress.report(f"the dual direction of point {point}")
                if point not in done:
                    refine(partial(offer_direction, part, point))

    def _new_signals(self, part: Class) -> None:
        def settled(p: Arithmetic) -> bool:
            programs.offer(p)
            return part.standing("omp").verdict != "undecided"

        if self._open(part, "new_signals") and self._standings(part)["new_signals"].verdict == "undecided":
            programs = witnesses.Representations(part)
            refine(settled)

    def _polars(self, part: Class) -> None:
        if not self._needs_polars(part):
            return
        plan = Enumeration(part, "walk")
        rank, size = plan.space.rank, len(part.members)
        by_lemma = self.engine == "auto" and size == rank + 1 > LEMMA_2_FROM
        seconds = size * 2.0 ** min(rank, 99) * 6e-9 * (rank + len(part.outliers) / 3) if by_lemma else None
        seconds = leave_one_out.seconds(plan) if seconds is None else seconds
        if not seconds < min(remaining(), 1e7):
            self.notes.append(
                f"In general position, class {part.label} would have about {2 * plan.cells * (rank + 1):.1g} "
                "leave-one-out dual points, too many to list, so some of its values have bounds only."
            )
        elif self.thrifty and seconds * len(self.proof.classes) > SPARE_SECONDS and not self._open(part, *GUARANTEES):
            self.notes.append(UNLISTED)
        elif by_lemma or self.engine == "cdd" or not self._together(part, plan):
            for point in part.members:
                search = PartitionSearch(
                    part.leaving_out(point), (), ("inradius", "dual_coherence"), engine=self.engine
                )
                search.run()
                self.methods.append(search.method)

    def _together(self, part: Class, plan: Enumeration) -> bool:
        with suppress(walk.TooLarge):
            for step in leave_one_out.proposals(plan):
                with suppress(Rejected):
                    part.accept(step)
                    self.methods.append("the walk")
                    return True
        return False

    def _refute(self, part: Class) -> None:
        """Where the polars are out of reach, a pursuit that goes wrong may still show that a condition is not met."""
        for kind, names in (("omp", ("theorem15", "drc")), ("bp", (*GUARANTEES, "drc"))):
            if any(name in self.verdicts and self._overall(name).verdict == "undecided" for name in names):
                self._until_failure(part, kind)
