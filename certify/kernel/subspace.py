"""Coordinates on the span S of the inliers.

With a basis B of inliers, a point η of S is held as w = (φ_b·η) for b in B. Then φ_j·η = X_j·w, where row X_j holds
the coefficients of Pφ_j on the basis, and ‖η‖² = wᵀQw, where Q is the inverse of the basis's Gram matrix.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import EXACT, Array, Constant, Tier
from certify.kernel.cells import Cells, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node

LARGE = 10**6  # products; more than this are too slow in Arb unless doubles fail


class Subspace:
    """The span of `inliers`, with a basis that is checked to be one."""

    def __init__(self, dictionary: Dictionary, inliers: Rows, basis: Node) -> None:
        self.dictionary, self.inliers = dictionary, inliers
        self.basis = basis.indices(dictionary.count, among=inliers)
        self.rank = len(self.basis)
        if self.rank == 0 or dictionary.rank(self.basis) < self.rank:
            basis.reject("these atoms are not independent")
        rest = inliers[(inliers[:, None] != self.basis).all(1)]
        if len(rest) and dictionary.rank(np.concatenate([self.basis, rest])) > self.rank:
            basis.reject("these atoms do not span the inliers")
        self.independent = len(rest) == 0
        large = self.rank**2 * dictionary.count > LARGE
        # The coefficients of Pa_j on the basis as written. Unlike X, they lie in K.
        self._raw = Constant(lambda t: self._solve(t, dictionary.products(t, self.basis, dictionary.atoms)), large)
        self.coordinates = Constant(self._coordinates, direct=large)  # X
        self.metric = Constant(self._metric, direct=large)  # Q
        self.cross_terms = Constant(lambda t: self.metric(t) * (1 - np.eye(self.rank, dtype=int)), direct=large)
        self.signed = Constant(lambda t: self._with_signs(self.coordinates(t)), direct=True)  # ±X_j, by code

    def _solve(self, t: Tier, right: Array) -> Array:
        return t.solve(self.dictionary.products(t, self.basis, self.basis), right).mT

    def _ratios(self, t: Tier, above: Rows, below: Rows) -> Array:
        """The matrix of ‖a_i‖/‖a_j‖. Between atoms of one length it lies in K, and so do both factors here."""
        lengths, scales, one = self.dictionary.lengths(t), self.dictionary.scales(t), self.basis[:1]
        return (lengths[above] * scales[one])[:, None] * (scales[below] * lengths[one])

    def _coordinates(self, t: Tier) -> Array:
        return self._raw(t) * self._ratios(t, self.basis, self.dictionary.atoms).mT

    def _metric(self, t: Tier) -> Array:
        lengths = self.dictionary.lengths(t)[self.basis]
        return self._solve(t, t.lift(np.eye(self.rank, dtype=int))) * lengths * lengths[:, None]

    @staticmethod
    def _with_signs(rows: Array) -> Array:
        """Each row followed by its negative, so that codes index them."""
        codes = np.arange(2 * rows.shape[0])
        return rows[codes >> 1] * signs_of(codes[:, None])

    def points(self, t: Tier, cells: Cells) -> Array:
        """The point of each cell, where φ·ω = 1 for its signed atoms. Finite only if the cell is independent."""
        if t is not EXACT:
            return t.solve(self.signed(t)[cells], t.lift(np.ones((self.rank, 1), int)))[:, :, 0]
        # The same system on the atoms as written, a·ω = ±‖a‖, keeps the elimination within K.
        inverse = t.solve(self._raw(t)[cells >> 1], t.lift(np.eye(self.rank, dtype=int)))
        return (inverse.mT * self._bounds[cells]).sum(1)

    @cached_property
    def _bounds(self) -> Array:
        """±‖a_j‖/‖a_b‖, by code and atom of the basis."""
        return self._with_signs(self._ratios(EXACT, self.dictionary.atoms, self.basis))

    def norms(self, t: Tier, w: Array) -> Array:
        """‖η‖ for each row of w."""
        return t.sqrt((t.dot(w, self.metric(t)) * w).sum(-1))

    def correlations(self, t: Tier, w: Array, atoms: Rows) -> Array:
        """φ_j·η for each row of w and each of these atoms."""
        return t.dot(w, self.coordinates(t)[atoms].mT)

    def reach(self, t: Tier, w: Array, atoms: Rows) -> Array:
        """The largest |φ_j·η| over these atoms, for each row of w."""
        return t.maximum(t.abs(self.correlations(t, w, atoms)))

    def shadows(self, t: Tier, atoms: Rows) -> Array:
        """‖Pφ_j‖ for each of these atoms."""
        return t.sqrt((self.coordinates(t)[atoms] * self.dictionary.gram(t, atoms, self.basis)).sum(-1))
