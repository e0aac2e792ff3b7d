"""The dictionaries within a tolerance, which are called its members, and how far their atoms lie from the centre's.

The centre is the one exact dictionary that a certificate's evidence is about. A member has each entry of atom j within
E_j of the data, and its inliers, or each of its classes, have the same rank as the centre's.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from flint import arb, fmpq

from certify.exact.balls import Balls
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.real import precision
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import is_large
from certify.kernel.node import Node

UNKNOWN = arb("nan")  # it spreads through every formula, and no bound is taken from it
FINEST = 2**12  # bits; a smaller tolerance is still sound, but gets no narrower bounds


def positive(x: arb) -> arb:
    """x if it is proved positive, as a lemma's hypothesis requires, and otherwise unknown."""
    return x if x > 0 else UNKNOWN


def doubles(x: arb) -> Balls:
    """One number in tier 1, to be combined with whole arrays."""
    ball: Balls = FLOATS.run(lambda _: FLOATS.round(np.array([x], object)))
    return ball


def read_tolerance(node: Node) -> fmpq:
    return node.rational() if node.rational() >= 0 else node.expected("a tolerance of at least 0")


def farthest(t: Tier, data: Array, centre: Array, tolerance: fmpq, node: Node) -> arb:
    """A bound on the distance from `centre` to any vector whose entries are within the tolerance of `data`.

    The centre must be such a vector itself, so that there is at least one member.
    """
    gaps, allowed = t.abs(t.lift(data) - t.lift(centre)), t.lift(tolerance)
    if not t.maximum(gaps) <= allowed:
        node.reject("the centre is not proved to lie within the tolerance of the data")
    return t.sqrt(((gaps + allowed) * (gaps + allowed)).sum())


class Members:
    """`errors[j]` bounds ‖φ′_j − φ_j‖ for every member, and `moves[j]` bounds ‖a′_j − a_j‖.

    A Gram matrix has no coordinates, so its members' atoms are placed in the same space as the centre's by taking the
    square root of each matrix. `dimension` is that of the space that holds them all.
    """

    def __init__(self, centre: Dictionary, data: Dictionary, section: Node) -> None:
        self.centre, self.data, self.section = centre, data, section
        entries = section["entries"]
        each = entries.items(centre.count) if isinstance(entries.value, list) else [entries] * centre.count
        self.tolerances = [read_tolerance(node) for node in each]
        if centre.is_gram and data is not centre:
            section.reject("a tolerance is about the Gram matrix as it is written, so it goes with no rounding")
        self.dimension = centre.count if centre.is_gram else centre.dimension
        self.tier = precision(min(128 + max(x.height_bits() for x in self.tolerances), FINEST))
        self.moves: Array = self.tier.run(self._gram_moves if centre.is_gram else self._coordinate_moves)
        if moving := [j for j in centre.zeros if not self.moves[j].is_zero()]:
            section.reject(f"atom {moving[0]} is zero, so the atoms near it have every direction")
        self.errors: Array = self.tier.run(self._errors)

    def _coordinate_moves(self, t: Tier) -> Array:
        quick: dict[int, arb] = {}
        if self.data is not self.centre and is_large(self.data) and is_large(self.centre):
            from certify.kernel.large.gaps import moves

            quick = moves(t, self.centre, self.data, np.array(self.tolerances, object))

        def move(j: int) -> arb:
            tick()
            if j in quick:
                return quick[j]
            if self.data is self.centre or self.data.texts[j] == self.centre.texts[j]:
                return t.lift(self.tolerances[j]) * arb(self.dimension).sqrt()
            return farthest(t, self.data.matrix[j], self.centre.matrix[j], self.tolerances[j], self.section)

        return np.array([move(j) for j in range(self.centre.count)], object)

    def _gram_moves(self, t: Tier) -> Array:
        """Lemma: if G, G′ ⪰ 0 differ by at most F in norm, their square roots differ by at most √F and F·‖G⁻¹‖^½."""
        d = self.centre
        change = (t.lift(np.array(self.tolerances, object)) * d.scales(t) * d.scales(t)).sum()
        move = change.sqrt()
        if d.dimension == d.count:
            inverse = t.solve(d.gram(t, d.atoms, d.atoms), t.lift(np.eye(d.count, dtype=int)))
            if (finer := change * inverse.trace().sqrt()) < move:
                move = finer
        return d.lengths(t) * move

    def _errors(self, t: Tier) -> Array:
        """Lemma: a move of x < 1 times an atom's length turns it by an angle whose tangent is at most x/√(1 − x²)."""
        if not self.centre.normalize:
            return self.moves
        shares = self.moves * self.centre.scales(t)
        return np.array([x / positive(1 - x * x).sqrt() for x in shares], object)

    def error(self, atoms: Rows) -> arb:
        """ε, the most by which any of these atoms moves."""
        return self._largest(self.errors[atoms])

    def size(self, atoms: Rows) -> arb:
        """L, a bound on the length of these atoms in the centre and in every member."""
        if self.centre.normalize:
            return arb(1)
        return self._largest(self.tier.run(lambda t: self.centre.norms(t)[atoms] + self.errors[atoms]))

    def _largest(self, numbers: Array) -> arb:
        if not all(map(arb.is_finite, numbers)):
            return UNKNOWN
        return self.tier.run(lambda t: t.maximum(numbers)) if len(numbers) else arb(0)

    def fixed(self, atoms: Rows) -> bool:
        """Whether these atoms are the same in every member."""
        return all(map(arb.is_zero, self.moves[atoms]))

    @cached_property
    def float_errors(self) -> Balls:
        errors: Balls = FLOATS.run(lambda _: FLOATS.round(self.errors))
        return errors

    @cached_property
    def float_size(self) -> Balls:
        return doubles(self.size(self.centre.atoms))
