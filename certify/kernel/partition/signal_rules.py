"""Rules about signals, and about basis pursuit. The arguments are in proofs/soundness/rules.md."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from certify.exact import linalg
from certify.exact.decide import Rows, in_parts
from certify.exact.linalg import Objects
from certify.exact.real import Maximum, largest
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cells import read_cells, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.split import Split
from certify.kernel.proof import ZERO, Bound, Finding, exactly
from certify.kernel.subspace import LARGE, Subspace


@dataclass(frozen=True)
class Signal:
    """ξ = Σ c_j a_j, with coefficients in K on the atoms as written."""

    dictionary: Dictionary
    atoms: Rows
    coefficients: Objects

    @staticmethod
    def read(dictionary: Dictionary, step: Node, among: Rows) -> Signal:
        """The signal that a step gives by "atoms" and "coefficients". It must not be zero."""
        atoms = step["atoms"].indices(dictionary.count, among)
        signal = Signal(dictionary, atoms, step["coefficients"].numbers(dictionary.entries, len(atoms)))
        if not any(signal.row):
            step.reject("the signal is zero")
        return signal

    @property
    def row(self) -> Objects:
        """ξ as a row of the dictionary's matrix: its coordinates, or its inner products with the atoms."""
        return linalg.product(self.coefficients[None], self.dictionary.matrix[self.atoms])[0]  # type: ignore[no-any-return]

    def normalised(self, t: Tier) -> Array:
        """The coefficients on the normalised atoms, as one row."""
        return (t.lift(self.coefficients) * self.dictionary.lengths(t)[self.atoms])[None]

    def correlations(self, t: Tier, atoms: Rows) -> Array:
        """φ_j·ξ for these atoms, of which there is at least one, as one row."""
        z, step = self.normalised(t), 1 + 2**13 // len(self.atoms)
        return t.join(list(in_parts(lambda part: t.dot(z, self.dictionary.gram(t, self.atoms, part)), atoms, step)), 1)


def omp_signal(proof: Split, step: Node) -> list[Finding]:
    """Rule `omp-signal`. Lemma: for ξ ≠ 0 in S, ξ/‖Φᵀξ‖∞ is feasible, so omp_ratio ≥ ‖Ψᵀξ‖∞/‖Φᵀξ‖∞."""
    step.keys("rule", "atoms", "coefficients")
    signal = Signal.read(proof.dictionary, step, proof.inliers)
    if len(proof.outliers) == 0:
        step.reject("there is no outlier to select")

    def ratio(t: Tier, _: Rows) -> Array:
        outlier, inlier = (t.maximum(t.abs(signal.correlations(t, a))) for a in (proof.outliers, proof.inliers))
        return outlier / inlier

    return [Bound("omp_ratio", lower=Maximum(ratio, 1, 1), witness=signal)]


def bp_signal(proof: Split, step: Node) -> list[Finding]:
    """Rule `bp-signal`. Lemma: if ξ = Ψz lies in S and ω is feasible, p(Φ, ξ) ≥ |ω·ξ| and p(Ψ, ξ) ≤ ‖z‖₁."""
    step.keys("rule", "atoms", "coefficients", "cell")
    space, point = proof.subspace(step), proof.dual_point(step)
    signal = Signal.read(proof.dictionary, step, proof.outliers)
    if linalg.rank(np.vstack([proof.dictionary.matrix[space.basis], signal.row])) > space.rank:
        step.reject("the signal does not lie in the subspace")

    def ratio(t: Tier, rows: Rows) -> Array:
        z = signal.normalised(t)
        return t.abs((space.correlations(t, point.at(t, rows), signal.atoms) * z).sum(-1)) / t.abs(z).sum(-1)

    return [Bound("bp_ratio", lower=Maximum(ratio, 1, 1), witness=signal)]


def disjoint(proof: Split, step: Node) -> list[Finding]:
    """Rule `disjoint`. Lemma: span Ψ meets S only at 0 exactly when rank Π = rank Φ + rank Ψ; then bp_ratio is 0."""
    step.keys("rule")
    d, space = proof.dictionary, proof.subspace(step)
    if d.rank(np.concatenate([space.basis, proof.outliers])) < space.rank + d.rank(proof.outliers):
        step.reject("the span of the outliers meets the subspace")
    return [exactly("bp_ratio", ZERO)]


class Complement:
    """Coordinates y for vectors v ⊥ S, along the residuals of some outliers: ψ_j·v = W_j·y."""

    def __init__(self, subspace: Subspace, outliers: Rows, chosen: Rows) -> None:
        d = subspace.dictionary

        def residuals(t: Tier) -> Array:
            def products(atoms: Rows) -> Array:
                shadows = t.dot(subspace.coordinates(t)[atoms], d.gram(t, subspace.basis, chosen))
                return d.gram(t, atoms, chosen) - shadows

            return t.solve(products(chosen), products(outliers).mT).mT

        def least_squares(t: Tier) -> Array:
            w, x = self.residuals(t), subspace.coordinates(t)[outliers]
            return x - t.dot(w, t.solve(t.dot(w.mT, w), t.dot(w.mT, x)))

        large = len(chosen) ** 2 * len(outliers) > LARGE
        self.residuals = Constant(residuals, large)  # W
        self.least_squares = Constant(least_squares, large)  # gives ψ_j·(ω + v), for v with the least ‖Ψᵀ(ω + v)‖₂


def bp_duals(proof: Split, step: Node) -> list[Finding]:
    """Rule `bp-duals`: for each dual point ω, a vector v ⊥ S.

    Lemma: if ξ = Ψz lies in S, then for some ω, p(Φ, ξ) = ω·ξ = (ω + v)·Ψz ≤ ‖Ψᵀ(ω + v)‖∞‖z‖₁, whatever v is.
    For a listed point, v gives its listed signed outliers equal products with ω + v. For the rest it is the
    least-squares choice.
    """
    step.keys("rule", "complement", "points", "cells")
    d, space, outliers = proof.dictionary, proof.subspace(step), proof.outliers
    points = proof.dual_points or step.reject("all the dual points must be known first")
    chosen = step["complement"].indices(d.count, outliers)
    if len(outliers) == 0 or d.rank(np.concatenate([space.basis, chosen])) < space.rank + len(chosen):
        step.reject("there must be outliers, and the complement must be independent of the basis")
    complement = Complement(space, outliers, chosen)
    listed = step["points"].indices(points.count)
    cells = read_cells(step["cells"], d.count, len(chosen) + 1, outliers, len(listed))
    unlisted_before = np.sort(listed) - np.arange(len(listed))  # there can be too many other points to list

    def by_default(t: Tier, rows: Rows) -> Array:
        rest = rows + np.searchsorted(unlisted_before, rows, side="right")
        return t.maximum(t.abs(t.dot(points.at(t, rest), complement.least_squares(t).mT)))

    def by_hint(t: Tier, rows: Rows) -> Array:
        w, c = complement.residuals(t), space.correlations(t, points.at(t, listed[rows]), outliers)
        at, sign = np.searchsorted(outliers, cells[rows] >> 1), signs_of(cells[rows, :, None])
        y = t.solve(t.join([w[at], t.lift(-sign)], axis=-1), -c[np.arange(len(rows))[:, None], at, None])
        return t.maximum(t.abs(c + t.dot(y[:, :-1, 0], w.mT)))

    width = space.rank + len(outliers)
    parts = ((by_default, points.count - len(listed), width), (by_hint, len(listed), width + len(chosen) ** 2))
    return [Bound("bp_ratio", upper=largest([Maximum(*part) for part in parts if part[1]]))]
