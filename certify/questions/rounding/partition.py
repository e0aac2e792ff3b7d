"""Which verdicts on one partition the rounding decides. These are estimates: they only ever withhold a verdict.

When atoms move by e, the inradius r moves by about e and the subspace tilts by about e/r. Two values can also jump.
Nearly dependent inliers have dual points that exactly dependent ones lack, which can only make `drc` fail.
Outliers that are nearly dependent modulo S lack signals that exactly dependent ones have, which can only make
`bp` hold.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property

import numpy as np

from certify.exact.balls import Doubles, approximate_inverse
from certify.exact.clock import tick
from certify.exact.decide import in_parts
from certify.exact.real import Real
from certify.exact.tiers import ARBS
from certify.kernel.cells import Cells, signs_of
from certify.kernel.conditions import CONDITIONS, LADDER
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Value
from certify.questions.rounding.examination import UNCHECKED, examined
from certify.questions.run import GRACE, Run
from certify.rounding.rounded import DOUBLE, SAFETY, Rounded, margin
from certify.runtime import progress
from certify.search.partition import PartitionSearch

CHAIN = ("theorem14", *LADDER)
NEAR_INLIERS = "it rests on a dual point that nearly dependent inliers leave ill-determined"
NEAR_OUTLIERS = "it rests on a near-dependence between the outliers and the inliers' span"


class Shape:
    """The partition in doubles, in orthonormal coordinates, with the longest inlier of length 1."""

    def __init__(self, proof: Partition, data: Rounded) -> None:
        inliers, outliers = proof.inliers, proof.outliers
        self.unit = ARBS.maximum(data.sizes[inliers])
        lengths, (units, errors) = data.lengths(self.unit), data.frame
        atoms, errors = units * lengths[:, None], errors * lengths
        basis = np.linalg.svd(units[inliers], full_matrices=False)[2][: proof.subspace().rank]
        self.inside: Doubles = atoms @ basis.T
        self.shadows: Doubles = self.inside[outliers]
        self.outside: Doubles = (atoms - self.inside @ basis)[outliers]
        self.error, self.outlier_error = errors[inliers].max(), errors[outliers].max(initial=0)
        self.longest = lengths[outliers].max(initial=0)
        least = np.linalg.svd(self.inside[inliers], compute_uv=False)[-1] / math.sqrt(len(inliers))
        self._set_radius(proof.value("inradius"), least)

    def _set_radius(self, inradius: Value, least: float) -> None:
        self.radius = max(least, self.double(inradius.lower))
        self.top = self.double(inradius.upper) if inradius.upper else math.inf
        self.tilt = self.error / self.radius
        # How far an outlier's part inside S can move, and its part outside.
        self.drift = self.outlier_error + self.tilt * np.linalg.norm(self.outside, axis=1).max(initial=0)
        self.sway = self.outlier_error + self.tilt * np.linalg.norm(self.shadows, axis=1).max(initial=0)

    def double(self, length: Real) -> float:
        return float(length.at(ARBS) / self.unit)

    def with_inradius(self, inradius: Value) -> Shape:
        """The same subspace, for fewer inliers."""
        narrower = copy(self)
        narrower._set_radius(inradius, 1e-100)
        return narrower

    def measure(self, cells: Cells) -> tuple[Doubles, Doubles]:
        """The coherence of each cell's shortest point with the outliers, and how far rounding can turn that point."""
        rows = self.inside[cells >> 1] * signs_of(cells[:, :, None])
        inverses = approximate_inverse(rows) if rows.shape[1] == rows.shape[2] else np.linalg.pinv(rows, 0)
        omega = inverses.sum(2)
        values = abs(omega @ self.shadows.T).max(1) / np.linalg.norm(omega, axis=1)
        turns = max(self.error, DOUBLE) * np.linalg.norm(inverses, axis=1).sum(1)
        return values, np.nan_to_num(turns * self.longest, nan=math.inf)

    def _measures(self, lists: Iterable[Points]) -> Iterator[tuple[Doubles, Doubles]]:
        step = 1 + 2**17 // (self.inside.shape[1] ** 2 + len(self.shadows))
        for points in lists:
            for cells in in_parts(points.cells, range(points.count), step):
                yield self.measure(cells)

    def drc_doubt(self, sides: tuple[Value, Value], lists: Iterable[Points], holds: bool) -> str | None:
        """Why the comparison of a dual coherence with the inradius is in doubt, given the known dual points."""
        gap, slack = margin(*sides, self.unit), SAFETY * (self.error + self.drift)
        if reason := thin(gap, self.error + self.drift):
            return reason
        if holds:
            cap = math.sqrt(self.error)  # a point that can turn further is the rounding's own, and not the data's
            firm = gap > slack + cap or not any(
                (values + slack + np.minimum(turns, cap) >= self.radius).any()
                for values, turns in self._measures(lists)
            )
        else:
            firm = any((values - slack - SAFETY * turns > self.top).any() for values, turns in self._measures(lists))
        return None if firm else NEAR_INLIERS


def known_points(proof: Partition) -> list[Points]:
    """The dual points that bound the dual coherence."""
    return [found.witness for found in proof.found("dual_coherence") if isinstance(found.witness, Points)]


class Guard:
    def __init__(self, proof: Partition, data: Rounded) -> None:
        self.proof, self.data = proof, data
        self._doubts: dict[str, str | None] = {}

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.proof, self.data)

    def sources(self, name: str) -> list[str]:
        """The conditions whose proved verdict implies this one's, the cheapest to examine first."""
        rung, verdict = CHAIN.index(name), self.proof.standing(name).verdict
        implying = CHAIN[: rung + 1] if verdict == "holds" else CHAIN[rung:]
        names = [n for n in ("theorem14", "prc", "omp", "drc", "bp") if n in implying and n in self.proof.verdict_names]
        return [other for other in names if self.proof.standing(other).verdict == verdict]

    def reason(self, name: str) -> str | None:
        """Why a verdict is withheld; None if it, or one that implies it, is robust."""
        for other in self.sources(name):
            if other not in self._doubts:
                with np.errstate(all="ignore"):
                    self._doubts[other] = self._doubt(other)
            if self._doubts[other] is None:
                return None
        return self._doubts[name]

    def _doubt(self, name: str) -> str | None:
        proof = self.proof
        if name == "theorem14":
            return thin(margin(*proof.sides(name)), 2 * self.data.errors.max())
        if not proof.has_basis:
            return UNCHECKED
        if len(proof.outliers) == 0:
            return None
        shape, holds = self.shape, proof.standing(name).verdict == "holds"
        if name == "prc":
            return thin(margin(*proof.sides(name), shape.unit), shape.error + shape.drift)
        if name == "drc":
            return shape.drc_doubt(proof.sides(name), known_points(proof), holds)
        gap = margin(*proof.sides(name))
        slack = shape.drift / shape.radius + shape.tilt * (1 if holds else 1 + gap)
        return thin(gap, slack) if name == "omp" else self._bp_doubt(gap, slack, holds)

    def _bp_doubt(self, gap: float, slack: float, holds: bool) -> str | None:
        """The ratio is continuous while the outliers' parts outside S keep their rank."""
        shape, proof = self.shape, self.proof
        mixes, values, _ = np.linalg.svd(shape.outside, full_matrices=False)
        noise = max(shape.sway, DOUBLE) * math.sqrt(len(mixes))
        rank = int((values > noise).sum())
        mixes, values = mixes[:, :rank], values[:rank]
        if holds and self._least_squares_suffice(mixes, values, slack):
            return None
        if rank:
            slack += shape.sway * math.sqrt(len(mixes)) / values[-1] * shape.longest / shape.radius
        d, joint = proof.dictionary, shape.inside.shape[1] + rank
        if holds and joint < d.dimension and joint < d.rank(d.atoms):
            return None if self._holds_if_dependent(mixes, values, SAFETY * slack) else NEAR_OUTLIERS
        return thin(gap, slack)

    def _least_squares_suffice(self, mixes: Doubles, values: Doubles, slack: float) -> bool:
        """Whether dual vectors v ⊥ S along these singular directions alone keep ‖Ψᵀ(ω + v)‖∞ well below 1."""
        shape = self.shape
        shadows = shape.shadows
        left = np.linalg.norm(shadows - mixes @ (mixes.T @ shadows), axis=1).max()
        stretch = np.linalg.norm(mixes.T @ shadows / values[:, None])  # ‖v‖/‖ω‖ is at most this
        return bool((left + SAFETY * shape.sway * stretch) / shape.radius + SAFETY * slack < 1)

    def _holds_if_dependent(self, mixes: Doubles, values: Doubles, slack: float) -> bool:
        """Whether `bp` holds, with room, once the outliers keep only these singular directions outside S."""
        shape, proof = self.shape, self.proof
        atoms = np.hstack([shape.inside, np.zeros((len(shape.inside), len(values)))])
        atoms[proof.outliers, shape.inside.shape[1] :] = mixes * values
        if not slack < 1 or not atoms.any(1).all():
            return False
        dictionary = Dictionary([list(map(repr, atom)) for atom in atoms.tolist()], normalize=False)
        ideal = Partition(dictionary, Node(proof.question, "question"))
        for wanted in ((), ("bp_ratio",)):
            with progress.silent():
                PartitionSearch(ideal, ["bp"], wanted, digits=6).run()
            if ideal.standing("bp").verdict != "holds":
                return False
            if margin(*ideal.sides("bp")) > slack:
                return True
        return False


def thin(gap: float, slack: float) -> str | None:
    if gap > SAFETY * slack:
        return None
    return f"its margin is {gap:.2g}, and the data's uncertainty can change that by {SAFETY * slack:.2g}"


def tighten(proof: Partition, names: Collection[str]) -> None:
    """A verdict's evidence can prove a far thinner margin than it has, so work out the values themselves."""
    rungs = {*names, "prc", "omp"} - {"theorem14"}
    PartitionSearch(proof, (), {side for name in rungs for side in CONDITIONS[name].values}, digits=6).run()


def doubts(proof: Partition, names: Collection[str], data: Rounded, run: Run) -> dict[str, str | None]:
    """For each of `names` that is decided, why the evidence so far leaves it in doubt; None if it is robust."""
    guard = Guard(proof, data)
    reasons: dict[str, str | None] = dict.fromkeys(names, UNCHECKED)

    def examine() -> None:
        for name in names:
            if proof.standing(name).verdict == "undecided":
                tick()  # a comparison that was cut short may yet succeed when the claims are written
                del reasons[name]
            else:
                reasons[name] = guard.reason(name)

    examined(run, examine, GRACE)
    return reasons


def within_rounding(proof: Partition, names: Collection[str], data: Rounded, run: Run) -> dict[str, str]:
    """The proved verdicts among `names` that are to be withheld, each with its reason."""
    reasons = doubts(proof, names, data, run)
    if doubtful := [name for name, reason in reasons.items() if reason and name != "theorem14"]:
        run.search(lambda: tighten(proof, doubtful))
        reasons = doubts(proof, [name for name in names if reasons.get(name, UNCHECKED)], data, run)
    return {name: reason for name, reason in reasons.items() if reason}
