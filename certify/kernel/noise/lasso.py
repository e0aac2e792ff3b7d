"""The minimisers of ½‖ξ − Πx‖² + λ‖x‖₁ at one λ. The arguments are in proofs/soundness/noise.md.

Lemma (KKT): x is a minimiser exactly when its residual r has |φ_j·r| ≤ λ for every atom, and φ_j·r = λ·sign x_j
wherever x_j ≠ 0. All minimisers have the same residual and the same ‖x‖₁. A signed atom with φ·r = λ is *tight*.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from certify.exact import field, linalg
from certify.exact.decide import Rows
from certify.exact.tiers import EXACT, FLOATS, Array, Constant, Tier
from certify.kernel.cells import both_signs, codes_of, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.pursuit.target import Target, Vector, signs_at

Pair = Callable[[Tier], tuple[Array, Array]]  # λ as a numerator and a denominator, each an array of one entry


def read_codes(target: Target, node: Node) -> Rows:
    """Signed atoms of the target."""
    codes = node.indices(2 * target.dictionary.count)
    if len(strays := (codes >> 1)[~np.isin(codes >> 1, target.atoms)]):
        node.reject(f"atom {strays[0]} is not allowed here")
    return codes


class Piece:
    """Independent signed atoms, and the coefficients u − λv on them that make each one tight at λ."""

    def __init__(self, target: Target, node: Node) -> None:
        self.target, self.codes = target, read_codes(target, node)
        self.atoms = self.codes >> 1
        self._solved = Constant(self._solve, direct=True)
        if len(self.atoms) and not self._invertible() and target.dictionary.rank(self.atoms) < len(self.atoms):
            node.reject("these atoms are dependent")

    def _invertible(self) -> bool:
        quick = FLOATS.run(self._solve)
        return bool(np.isfinite(quick.mid).all() and np.isfinite(quick.rad).all())

    def _right_sides(self, t: Tier) -> Array:
        """The columns a_k·ξ and ±‖a_k‖."""
        lengths = self.target.dictionary.lengths(t)[self.atoms] * signs_of(self.codes)
        return t.join([self.target.products(t, self.atoms)[:, None], lengths[:, None]], axis=1)

    def _solve(self, t: Tier) -> Array:
        right = self._right_sides(t)
        return t.solve(self.target.dictionary.products(t, self.atoms, self.atoms), right).mT * right[:, 1]

    def coefficients(self, t: Tier) -> Array:
        """The rows u and v, on the signed unit atoms."""
        return self._solved(t) if len(self.atoms) else t.lift(np.zeros((2, 0), int))

    def correlations(self, t: Tier, atoms: Rows) -> tuple[Array, Array]:
        """α and β, where φ_j·r = α_j + λβ_j."""
        d = self.target.dictionary
        own = self.target.products(t, atoms) * d.scales(t)[atoms]
        if len(self.atoms) == 0:
            return own, t.lift(np.zeros(len(atoms), int))
        if t is EXACT:  # the same product, bracketed so that the elimination stays within K
            shadows = t.solve(d.products(t, self.atoms, self.atoms), d.products(t, self.atoms, atoms))
            fitted = t.dot(self._right_sides(t).mT, shadows) * d.scales(t)[atoms]
        else:
            fitted = t.dot(self.coefficients(t) * signs_of(self.codes), d.gram(t, self.atoms, atoms))
        return own - fitted[0], fitted[1]

    @cached_property
    def fits(self) -> bool:
        """Whether it is plain, from ranks, that every α is 0."""
        target = self.target
        return target.spanned_by(self.atoms) or target.dictionary.rank(target.atoms) == len(self.atoms)


class Solution:
    """A piece that meets the KKT conditions at one λ. `support` and `tight` are sets of codes.

    λ is a quotient of two positive numbers, since division is slow among square roots. The `pivot`, if there is one, is
    known to be tight. With no `level`, λ is 0, where every signed atom is tight.
    """

    def __init__(self, piece: Piece, level: Pair | None, pivot: Rows, node: Node) -> None:
        self.piece, target, size = piece, piece.target, len(piece.atoms)
        self.level: Pair = level or (lambda t: (t.lift(np.zeros(1, int)), t.lift(np.ones(1, int))))
        sides = signs_at(self._coefficients, np.arange(size), size)
        if len(wrong := piece.atoms[sides < 0]):
            node.reject(f"the coefficient of atom {wrong[0]} has the wrong sign")
        self.support = frozenset(piece.codes[sides > 0].tolist())

        def slack(t: Tier, atoms: Rows) -> Array:
            return self.level(t)[0] - t.abs(self._correlations(t, atoms))

        rest = target.atoms[~np.isin(target.atoms, np.r_[piece.atoms, pivot >> 1])]
        rest = rest[:0] if level is None and piece.fits else rest
        slacks = signs_at(slack, rest, size + target.dictionary.dimension)
        if len(wrong := rest[slacks < 0]):
            node.reject(f"the residual's product with atom {wrong[0]} exceeds lambda")
        if level is None:
            tight = both_signs(target.atoms)
        else:
            tied = rest[slacks == 0]
            tight = np.r_[piece.codes, pivot, codes_of(tied, signs_at(self._correlations, tied, size))]
        self.tight = frozenset(tight.tolist())

    def _coefficients(self, t: Tier, places: Rows) -> Array:
        (top, bottom), rows = self.level(t), self.piece.coefficients(t)
        return rows[0][places] * bottom - rows[1][places] * top

    def _correlations(self, t: Tier, atoms: Rows) -> Array:
        (top, bottom), (alpha, beta) = self.level(t), self.piece.correlations(t, atoms)
        return alpha * bottom + beta * top

    def coefficients(self, t: Tier) -> Array:
        """x on the piece's signed atoms, so none is negative."""
        return self._coefficients(t, np.arange(len(self.piece.atoms))) / self.level(t)[1]

    def correlations(self, t: Tier, atoms: Rows) -> Array:
        """φ_j·r."""
        return self._correlations(t, atoms) / self.level(t)[1]


def in_use(d: Dictionary, support: frozenset[int], tight: frozenset[int], step: Node, key: str) -> frozenset[int]:
    """The signed atoms that some minimiser uses at a λ > 0, given the support of one. `step[key]` is the witness.

    Lemma: a positive combination of other tight atoms that lies in the span of the support can be added at no cost.
    If some w is orthogonal to all of those, and positive on each of the rest, then no minimiser uses the rest.
    """
    used, idle = (np.array(sorted(codes), np.intp) for codes in (support, tight - support))
    if key not in step:
        if len(used) and len(idle) and d.rank(np.r_[used, idle] >> 1) < len(tight):
            step.reject(f"the tight atoms are dependent, so '{key}' must say which of them a minimiser can use")
        return support
    node = step[key]
    node.keys("extra", "coefficients", "zero", "pins")
    extra, pins = (node[part].indices(2 * d.count, idle) for part in ("extra", "pins"))
    zero, given = node["zero"].indices(d.count), node["coefficients"].numbers(d.entries, len(extra))
    if any(field.sign(c) <= 0 for c in given):
        node.reject("each coefficient must be positive")
    combination = linalg.product((given * signs_of(extra))[None], d.matrix[extra >> 1])
    if len(extra) and linalg.rank(np.vstack([d.matrix[used >> 1], combination])) > d.rank(used >> 1):
        node.reject("this combination does not lie in the span of the support")
    used, rest = np.r_[used, extra], np.setdiff1d(idle, extra)
    if len(rest):
        w = Vector.meeting(d, np.r_[zero, pins >> 1], np.r_[np.zeros(len(zero), int), signs_of(pins)], node)
        if signs_at(w.products, np.setdiff1d(used >> 1, zero), len(w.atoms)).any():
            node.reject("the vector is not orthogonal to the atoms in use")
        if (signs_at(w.products, rest >> 1, len(w.atoms)) * signs_of(rest) <= 0).any():
            node.reject("the vector's product with an unused tight atom is not positive")
    return frozenset(used.tolist())
