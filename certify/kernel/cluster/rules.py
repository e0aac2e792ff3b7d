"""Rules about one class and its leave-one-out polars. The arguments are in proofs/soundness/cluster.md."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows, evaluate, tier_signs, worth_floats
from certify.exact.real import Maximum, Real, largest
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.cells import Cells, codes_of, read_cells
from certify.kernel.node import Node
from certify.kernel.partition import bound_rules, polar_rules
from certify.kernel.partition.cover import all_dual_points, cover
from certify.kernel.partition.feasible import tight_sets
from certify.kernel.partition.points import CellPoints, Points, SomePoints
from certify.kernel.partition.ridges import apexes
from certify.kernel.partition.sides import check_sides
from certify.kernel.partition.split import DUAL_POINTS, SUBSPACE, Split
from certify.kernel.proof import ZERO, Bound, Fact, Finding, exactly
from certify.kernel.pursuit.bp import signed_representation
from certify.kernel.pursuit.target import Target, Vector, signs_at
from certify.kernel.subspace import Subspace

# The values of the class as Theorem 15 defines them. Plain names are those of the class with no point left out.
INRADIUS, COHERENCE = "least inradius", "largest dual coherence"


class LeftOut(NamedTuple):
    """r(Φ_j) and μ(Ψ, D(Φ_j)), lists that together hold D(Φ_j) if there are outliers, and the points that are new."""

    inradius: Real
    coherence: Real
    points: list[Points]
    patch: Points | None


class Direction(NamedTuple):
    """The dual direction of a point, its tight signed atoms, of which the first `support` represent the point, and
    its coherence with the outliers."""

    point: int
    vector: Vector
    tight: Rows
    support: int
    coherence: Real


ISOLATED = Fact[list[int]]()  # the points outside the span of the rest of their class
LEFT_OUT = Fact[dict[int, LeftOut]]()  # by point
DIRECTION = Fact[Direction]()


def basis(proof: Split, step: Node) -> list[Finding]:
    """Rule L1 `basis`, which also finds the points outside the span of the rest of their class.

    Lemma: only an atom of the basis can be one, and it is none if another inlier has a coefficient on it.
    """
    findings = polar_rules.basis(proof, step)
    (space,) = SUBSPACE.among(findings)
    rest, doubtful = np.setdiff1d(proof.inliers, space.basis), space.basis
    if len(rest) and worth_floats(len(rest), space.rank):
        sides = tier_signs(FLOATS, lambda t, rows: space.coordinates(t)[rows], rest, space.rank)
        doubtful = doubtful[~(np.abs(sides) == 1).any(0)]

    def isolated(atom: int) -> bool:
        tick()
        return len(rest) == 0 or proof.dictionary.rank(np.r_[space.basis[space.basis != atom], rest]) < space.rank

    return [*findings, ISOLATED.proved(sorted(filter(isolated, doubtful.tolist())))]


def spanned(proof: Split, step: Node) -> Subspace:
    """The subspace of a class in which each point lies in the span of the rest."""
    space = proof.subspace(step)
    if proof.fact(ISOLATED):
        step.reject("a point of this class lies outside the span of the rest")
    return space


def weights(proof: Split, step: Node) -> list[Finding]:
    """Rule L2 `weights`, which also bounds r_i. Let M = Σ λ_j φ_jφ_jᵀ ⪰ P, and h the largest λ_j φ_jᵀM⁻¹φ_j.

    Lemma: M − λ_j φ_jφ_jᵀ ⪰ (1 − h)M, so if h < 1 the weights λ/(1 − h) serve whichever point is left out.
    """
    (whole,), space = bound_rules.weights(proof, step), proof.subspace(step)
    lam = np.array([node.rational() for node in step["weights"].items()], object)

    def shares(t: Tier, rows: Rows) -> Array:
        x = space.coordinates(t)[proof.inliers]
        return (t.solve(t.dot(x.mT * t.lift(lam), x), x[rows].mT).mT * x[rows]).sum(-1) * t.lift(lam[rows])

    share = Maximum(shares, len(lam), space.rank)
    if whole.lower is None or share.compare(1) >= 0:
        return [whole]
    return [whole, Bound(INRADIUS, lower=whole.lower * (-share + 1).sqrt())]


def halves(proof: Split, step: Node) -> list[Finding]:
    """Rule L5 `halves`: covers for two disjoint sets of points. Lemma: leaving out a point spares one of the sets."""
    step.keys("rule", "covers")
    space, radii, used = proof.subspace(step), [], set[int]()
    for node in step["covers"].items(2):
        cells = read_cells(node, proof.dictionary.count, space.rank, proof.inliers)
        atoms = np.unique(cells >> 1).astype(np.intp)
        if not used.isdisjoint(atoms.tolist()):
            node.reject("the two covers share a point")
        used.update(atoms.tolist())
        radii.append(all_dual_points(space, atoms, cells, node).radius)
    return [Bound(name, lower=1 / largest(radii)) for name in ("inradius", INRADIUS)]


def _patch(space: Subspace, atoms: Rows, kept: Cells, cells: Cells, node: Node) -> Points:
    """Prove that the `kept` cells of a cover and these new ones are a cover for `atoms`.

    Lemma: kept cells stay feasible with an atom less, and those that meet were neighbours before. So beyond the
    matching of all ridges, only the new cells need the checks of `all_dual_points`.
    """
    across = apexes(np.vstack([cells, kept]), node)
    points = CellPoints(space, cells)
    if len(cells) and len(rows := tight_sets(points, atoms, node)[0]):
        check_sides(space, cells, across, rows, node)
    return points


class _Coherences:
    """The largest |ψ·ω|/‖ω‖ over some cells of one cover. Each cell is evaluated in doubles once for all subsets."""

    def __init__(self, points: Points, rivals: Rows) -> None:
        self.points, self.rivals, self.size = points, rivals, 4 * points.subspace.rank + len(rivals)
        self.floats = FLOATS.join(list(evaluate(FLOATS, self._at, range(points.count), self.size)))

    def _at(self, t: Tier, rows: Rows) -> Array:
        space, w = self.points.subspace, self.points.at(t, rows)
        return space.reach(t, w, self.rivals) / space.norms(t, w)

    def over(self, rows: Rows) -> Real:
        return Maximum(lambda t, k: self.floats[rows[k]] if t is FLOATS else self._at(t, rows[k]), len(rows), self.size)


def _patches(proof: Split, step: Node, cells: Cells) -> Iterator[tuple[int, Rows, Points | None]]:
    """For each point, the rows of the cover that it keeps and the points of its new cells, if it has any."""
    space, count = proof.subspace(step), proof.dictionary.count
    pairs = np.array(step["repeats"].value, np.intp).reshape(-1, 2)
    atoms = np.setdiff1d(proof.inliers, pairs[:, 0])
    for j, node in zip(proof.inliers.tolist(), step["patches"].items(len(proof.inliers)), strict=True):
        tick()
        kept = np.arange(len(cells)) if j in pairs else np.flatnonzero((cells >> 1 != j).all(1))
        if len(kept) == len(cells):  # j is repeated or in no cell, so the polar does not change
            node.choice("")
            yield j, kept, None
        else:
            rest = atoms[atoms != j]
            points = _patch(space, rest, cells[kept], read_cells(node, count, space.rank, rest), node)
            yield j, kept, points if points.count else None


def leave_one_out(proof: Split, step: Node) -> list[Finding]:
    """Rule L3 `leave-one-out`: a cover for the whole class, and for each point the cells that replace those it is in.

    Lemma: the whole class's dual points are feasible for every Φ_j, and each is a dual point of some Φ_j, because
    its cell leaves some point out.
    """
    step.keys("rule", "repeats", "cells", "patches")
    space, rivals = spanned(proof, step), proof.rivals
    findings = cover(proof, Node({key: step[key].value for key in ("repeats", "cells")}, step.place))
    (whole,) = DUAL_POINTS.among(findings)
    cells = read_cells(step["cells"], proof.dictionary.count, space.rank, proof.inliers)
    shared = _Coherences(CellPoints(space, cells), rivals) if len(rivals) else None
    radii, coherences, each = [whole.radius], [whole.coherence(rivals) if shared else ZERO], {}
    for j, kept, points in _patches(proof, step, cells):
        radius = [points.radius] if points else []
        new = [points.coherence(rivals)] if points and shared else []
        old = [shared.over(kept)] if shared and len(kept) else []
        lists = [*([SomePoints(shared.points, kept)] if shared else []), *([points] if points else [])]
        each[j] = LeftOut(1 / largest([whole.radius, *radius]), largest([*new, *old] or [ZERO]), lists, points)
        radii += radius
        coherences += new
    values = [exactly(INRADIUS, 1 / largest(radii)), exactly(COHERENCE, largest(coherences))]
    return [*findings, *values, LEFT_OUT.proved(each)]


def direction(proof: Split, step: Node) -> list[Finding]:
    """Rule L4 `direction`: the dual direction of one point, which is the shortest feasible η with the largest φ_j·η.

    Lemma: let φ_j = Σ x_k φ_k over the support, and let η be feasible with φ_k·η = sign x_k there. Then the maximisers
    are the feasible points with those products. If η is a combination of the support and of further tight signed
    atoms, with no positive multiplier on those, then every maximiser v has η·(v − η) ≥ 0, so η is the shortest.
    """
    step.keys("rule", "point", "support", "active", "signs")
    spanned(proof, step)
    d, rivals = proof.dictionary, proof.rivals
    j = int(Node([step["point"].value], step["point"].place).indices(d.count, proof.inliers)[0])
    target = Target.of_atom(d, j, proof.inliers)
    support, active = (step[key].indices(d.count, target.atoms) for key in ("support", "active"))
    sides = np.array(
        [node.integer(-1, 1) or node.expected("1 or -1") for node in step["signs"].items(len(active))], int
    )
    levels = np.r_[signed_representation(target, support, target.row, step)[1], sides]
    eta = Vector.meeting(d, np.r_[support, active], levels, step)
    if (beyond := eta.first_beyond(np.setdiff1d(target.atoms, eta.atoms), strictly_within=False)) is not None:
        step.reject(f"the direction is not feasible: it breaks the bound of atom {beyond}")
    multipliers = signs_at(lambda t, k: eta.coefficients(t)[len(support) + k], np.arange(len(active)), len(levels))
    if len(wrong := active[multipliers * sides > 0]):
        step.reject(f"the multiplier of atom {wrong[0]} has the wrong sign, so a shorter maximiser exists")

    def nearness(t: Tier, rows: Rows) -> Array:
        return t.abs(eta.correlations(t, rivals[rows])) / t.sqrt(eta.square(t))

    length = Maximum(lambda t, _: t.sqrt(eta.square(t)), 1, 1)
    coherence = Maximum(nearness, len(rivals), len(levels)) if len(rivals) else ZERO
    return [
        DIRECTION.proved(Direction(j, eta, codes_of(eta.atoms, levels), len(support), coherence)),
        Bound(INRADIUS, upper=1 / length),
    ]
