"""The extreme eigenvalues of a support's Gram matrix. They are algebraic, but seldom sums of square roots."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx, fmpq_mat, fmpq_poly, fmpz_poly

from certify.exact import linalg, surd
from certify.exact.clock import afford, tick
from certify.exact.decide import Rows
from certify.exact.errors import Undecided
from certify.exact.field import Algebraic
from certify.exact.real import Real
from certify.exact.tiers import ARBS, EXACT, Arbs, Array, Tier
from certify.kernel.dictionary import Dictionary

MOST_BITS = 2**14
MOST_DEGREE = 128  # of a characteristic polynomial over Q


def spectral_norm(matrix: Array, bits: int) -> arb:
    """The norm of a symmetric matrix that is not zero, from balls around its entries.

    Lemma: for even p, the p-th power of the norm lies between tr B^2p/tr B^p and √(tr B^2p). B holds the midpoints,
    whose norm differs from the true one by at most the sum of the radii.
    """
    size = len(matrix)
    entries = [[matrix[min(i, j), max(i, j)] for j in range(size)] for i in range(size)]
    blur = sum((x.rad() for row in entries for x in row), arb(0)) * arb(0, 1)
    with ctx.workprec((bits + 64) * (2 + size.bit_length())):  # each squaring loses a few bits
        power = arb_mat([[x.mid() for x in row] for row in entries]) ** 2
        for squarings in range(1, bits + 9):
            afford(size**3, ctx.prec)
            before, power = power, power * power
            if squarings % 8 == 0:
                low, high = (power.trace() / before.trace()).log(), power.trace().log() / 2
                norm = (low.union(high) / 2**squarings).exp()
                if norm.rel_accuracy_bits() >= bits:
                    break
    return norm + blur


class Stretch(Real):
    """The largest eigenvalue of G_K − I, or with `side` −1 of I − G_K, for one support K."""

    def __init__(self, dictionary: Dictionary, support: Rows, side: int) -> None:
        super().__init__(self._evaluate)
        self.dictionary, self.support, self.side = dictionary, support, side

    def _evaluate(self, t: Tier) -> Array:
        if not isinstance(t, Arbs):
            return self._radical()
        if t.bits > MOST_BITS:
            raise Undecided("an eigenvalue would take too many digits")
        gram, identity = self.dictionary.gram(t, self.support, self.support), np.eye(len(self.support), dtype=int)
        if self.side > 0:
            return spectral_norm(gram, t.bits) - 1
        shift = (gram.trace() * 2).upper()  # above every eigenvalue
        return spectral_norm(t.lift(identity) * shift - gram, t.bits) - shift + 1

    @cached_property
    def _matrix(self) -> Array:
        """Lemma: G_K is similar to a matrix over K, the a_i·a_j over ‖a_i‖². So this has the same eigenvalues."""
        products = self.dictionary.products(EXACT, self.support, self.support)
        gram = products / products.diagonal()[:, None] if self.dictionary.normalize else products
        return (gram - EXACT.lift(np.eye(len(gram), dtype=int))) * self.side

    @cached_property
    def power_sums(self) -> list[Array]:
        """Those of the eigenvalues."""
        power, sums = self._matrix, [self._matrix.trace()]
        for _ in range(1, len(power)):
            tick()
            sums.append((power := linalg.product(power, self._matrix)).trace())
        return sums

    @cached_property
    def polynomial(self) -> fmpz_poly:
        """The minimal polynomial; or raise Undecided.

        Lemma: as a map over Q, the matrix keeps its eigenvalues and gains their conjugates. So this is the one
        irreducible factor of that map's characteristic polynomial that may vanish on the enclosure.
        """
        irrational = any(isinstance(x, Algebraic) for x in self._matrix.flat)
        modulus = self.dictionary.entries.field.modulus if irrational else fmpq_poly([0, 1])
        powers = range(modulus.degree())
        if len(self.support) * len(powers) > MOST_DEGREE:
            raise Undecided("a characteristic polynomial would have too high a degree")
        entries = [[x.poly if isinstance(x, Algebraic) else fmpq_poly([x]) for x in row] for row in self._matrix]
        images = [[x.left_shift(i) % modulus for x in row] for row in entries for i in powers]
        rational = fmpq_mat([[x[j] for x in row for j in powers] for row in images])
        afford(len(images) ** 4, len(images) * max(x.height_bits() for x in rational.entries()))
        factors = [factor for factor, _ in rational.charpoly().numer().factor()[1]]
        return self._only(factors, lambda t, factor: arb_poly(factor)(self.at(t)))

    def _only(self, candidates: list[Array], difference: Callable[[Tier, Array], arb]) -> Array:
        """The one candidate whose difference may be zero."""
        found = [one for one in candidates if ARBS.run(difference, one).contains(0)]
        if len(found) != 1:
            raise Undecided("two eigenvalues are too close to tell apart")
        return found[0]

    def _radical(self) -> Array:
        if len(self.support) == 1:
            return self.power_sums[0]
        if len(self.support) == 2:
            first, second = self.power_sums
            return first / 2 + surd.sqrt(second / 2 - first * first / 4)
        p = fmpq_poly(self.polynomial) / self.polynomial.leading_coefficient()
        if p.degree() > 2:
            raise Undecided("an eigenvalue is no sum of square roots")
        if p.degree() == 1:
            return -p[0]
        root = surd.sqrt(p[1] * p[1] / 4 - p[0])
        return self._only([root - p[1] / 2, -root - p[1] / 2], lambda t, x: t.lift(x) - self.at(t))
