"""Which verdicts on one partition the rounding decides. These are estimates: they only ever withhold a verdict.

When atoms move by e, the inradius r moves by about e and the subspace tilts by about e/r. Two values can also jump.
Nearly dependent inliers have dual points that exactly dependent ones lack, which can only make `drc` fail.
Outliers that are nearly dependent modulo S lack signals that exactly dependent ones have, which can only make
`bp` hold.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from certify.exact.balls import Doubles, approximate_inverse
from certify.exact.clock import tick
from certify.exact.decide import Rows, in_parts
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition import LADDER, Partition
from certify.kernel.points import Points
from certify.questions.result import GRACE, Run
from certify.search import progress
from certify.search.partition import PartitionSearch, sides_of
from certify.search.rounded import DOUBLE, SAFETY, Rounded, margin

CHAIN = ("theorem14", *LADDER)
NEAR_INLIERS = "it rests on a dual point that nearly dependent inliers leave ill-determined"
NEAR_OUTLIERS = "it rests on a near-dependence between the outliers and the inliers' span"
UNCHECKED = "time ran out before its margin was compared with the data's precision"


class _Shape:
    """The partition in doubles, in orthonormal coordinates, with the longest inlier of length 1."""

    def __init__(self, proof: Partition, data: Rounded) -> None:
        d, inliers, outliers = proof.dictionary, proof.inliers, proof.outliers
        sizes = d.norms(ARBS) / d.lengths(ARBS)
        self.unit = ARBS.maximum(sizes[inliers])
        lengths = np.clip((sizes / self.unit).astype(float), 1e-100, 1e100)
        units, errors = data.units, data.errors * lengths
        if d.is_gram:
            values, vectors = np.linalg.eigh(data.cosines)
            kept = data.rank(d.atoms)
            units, errors = vectors[:, -kept:] * np.sqrt(abs(values[-kept:])), errors / math.sqrt(abs(values[-kept]))
        atoms, rank = units * lengths[:, None], proof.fact("subspace").rank
        basis = np.linalg.svd(units[inliers], full_matrices=False)[2][:rank]
        self.inside: Doubles = atoms @ basis.T
        self.outside: Doubles = (atoms - self.inside @ basis)[outliers]
        least = np.linalg.svd(self.inside[inliers], compute_uv=False)[-1] / math.sqrt(len(inliers))
        self.radius = max(least, float(proof.value("inradius").lower.at(ARBS) / self.unit))
        self.error = errors[inliers].max()
        self.tilt = self.error / self.radius
        self.longest = lengths[outliers].max(initial=0)
        # How far an outlier's part inside S can move, and its part outside.
        own = errors[outliers].max(initial=0)
        self.drift = own + self.tilt * np.linalg.norm(self.outside, axis=1).max(initial=0)
        self.sway = own + self.tilt * np.linalg.norm(self.inside[outliers], axis=1).max(initial=0)


class _Guard:
    def __init__(self, proof: Partition, data: Rounded) -> None:
        self.proof, self.data = proof, data
        self._doubts: dict[str, str | None] = {}

    @cached_property
    def shape(self) -> _Shape:
        return _Shape(self.proof, self.data)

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
            return _thin(margin(*proof.sides(name)), 2 * self.data.errors.max())
        if not proof.fact("subspace"):
            return UNCHECKED
        if len(proof.outliers) == 0:
            return None
        shape, holds = self.shape, proof.standing(name).verdict == "holds"
        if name in ("prc", "drc"):
            gap = margin(*proof.sides(name), shape.unit)
            thin = _thin(gap, shape.error + shape.drift)
            return thin or (self._dual_point_doubt(gap, holds) if name == "drc" else None)
        gap = margin(*proof.sides(name))
        slack = shape.drift / shape.radius + shape.tilt * (1 if holds else 1 + gap)
        return _thin(gap, slack) if name == "omp" else self._bp_doubt(gap, slack, holds)

    def _dual_points(self) -> Iterator[tuple[Doubles, Doubles]]:
        """In batches, each known dual point's coherence with the outliers, and how far rounding can turn it."""
        shape, proof = self.shape, self.proof
        rank = shape.inside.shape[1]

        def measure(points: Points, rows: Rows) -> tuple[Doubles, Doubles]:
            cells = points.cells(rows).astype(np.intp)
            inverses = approximate_inverse(shape.inside[cells >> 1] * (1 - 2 * (cells[:, :, None] & 1)))
            omega = inverses.sum(2)
            values = abs(omega @ shape.inside[proof.outliers].T).max(1) / np.linalg.norm(omega, axis=1)
            turns = max(shape.error, DOUBLE) * np.linalg.norm(inverses, axis=1).sum(1)
            return values, np.nan_to_num(turns * shape.longest, nan=math.inf)

        for found in proof.found("dual_coherence"):
            if isinstance(points := found.source, Points):
                step = 1 + 2**17 // (rank * rank + len(proof.outliers))
                yield from in_parts(lambda rows, points=points: measure(points, rows), range(points.count), step)  # type: ignore[misc]

    def _dual_point_doubt(self, gap: float, holds: bool) -> str | None:
        shape, inradius = self.shape, self.proof.value("inradius")
        slack = SAFETY * (shape.error + shape.drift)
        if holds:
            cap = math.sqrt(shape.error)  # a point that can turn further is the rounding's own, and not the data's
            firm = gap > slack + cap or not any(
                (values + slack + np.minimum(turns, cap) >= shape.radius).any() for values, turns in self._dual_points()
            )
        else:
            top = float(inradius.upper.at(ARBS) / shape.unit) if inradius.upper else math.inf
            firm = any((values - slack - SAFETY * turns > top).any() for values, turns in self._dual_points())
        return None if firm else NEAR_INLIERS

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
        return _thin(gap, slack)

    def _least_squares_suffice(self, mixes: Doubles, values: Doubles, slack: float) -> bool:
        """Whether dual vectors v ⊥ S along these singular directions alone keep ‖Ψᵀ(ω + v)‖∞ well below 1."""
        shape = self.shape
        shadows = shape.inside[self.proof.outliers]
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
            with progress.listening(lambda *_: None):  # its verdict is not the user's
                PartitionSearch(ideal, ["bp"], wanted, digits=6).run()
            if ideal.standing("bp").verdict != "holds":
                return False
            if margin(*ideal.sides("bp")) > slack:
                return True
        return False


def _thin(gap: float, slack: float) -> str | None:
    if gap > SAFETY * slack:
        return None
    return f"its margin is {gap:.2g}, and the data's uncertainty can change that by {SAFETY * slack:.2g}"


def within_rounding(proof: Partition, names: Collection[str], data: Rounded, run: Run) -> dict[str, str]:
    """The proved verdicts among `names` that are to be withheld, each with its reason."""
    reasons: dict[str, str] = {}
    robust: set[str] = set()

    def examine() -> None:
        guard = _Guard(proof, data)
        reasons.update({name: UNCHECKED for name in names if name not in robust})
        for name in list(reasons):
            if proof.standing(name).verdict == "undecided":
                tick()  # a comparison that was cut short may yet succeed when the claims are written
                del reasons[name]
            elif reason := guard.reason(name):
                reasons[name] = reason
            else:
                robust.add(name)
                del reasons[name]

    def tighten() -> None:
        """A verdict's evidence can prove a far thinner margin than it has, so work out the values themselves."""
        rungs = {*reasons, *(("prc", "omp") if reasons.keys() & set(LADDER) else ())} - {"theorem14"}
        PartitionSearch(proof, (), {side for name in rungs for side in sides_of(name)}, digits=6).run()

    with suppress(OutOfTime, Undecided, KeyboardInterrupt):
        run.do(examine, at_least=GRACE)
        if reasons.keys() - {"theorem14"}:
            run.search(tighten)
            run.do(examine, at_least=GRACE)
    return {name: reasons[name] for name in names if name in reasons}
