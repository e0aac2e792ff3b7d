"""The two sides of the restricted isometry constant: how far an eigenvalue of a support lies above 1, or below."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq

from certify.exact.balls import EPS, GROW, TINY, Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.real import largest
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import ZERO, Finding, Rules
from certify.kernel.sparsity.alike import FEW, Kinds
from certify.kernel.sparsity.constants import Measured, attained, read_bound
from certify.kernel.sparsity.eigenvalues import Stretch
from certify.kernel.workers import each

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity

SIDES = {"ric_lower": -1, "ric_upper": 1}
MOST_ATOMS = 2**12  # whose whole Gram matrix is held
BATCH = 2**16  # entries worked out at once
PART = 2**22


class Definite:
    """The supports of one size on which A = bI ∓ (G − I) is not shown to be positive definite.

    Lemma: if Cholesky's method runs to its end in doubles on a matrix with entries of size at most D, then that
    matrix is within 8M(M + 2)·EPS·D in norm of a positive definite one. That much is first taken off the diagonal.
    """

    def __init__(self, d: Dictionary, size: int, side: int, bound: fmpq) -> None:
        self.size, self.count, identity = size, d.count, np.eye(d.count, dtype=int)

        def shifted(t: Tier) -> Doubles:
            a = t.lift(np.array([bound + side], object)) * identity - d.gram(t, d.atoms, d.atoms) * side
            shift = (size * a.rad.max() + 16 * size * (size + 2) * EPS * np.abs(a.mid).max()) * GROW + TINY
            matrix: Doubles = a.mid - shift * identity
            return matrix

        self.matrix = FLOATS.run(shifted)

    def parts(self) -> Iterator[Rows]:
        """Batches of prefixes that lack two atoms, or none if there is one atom. Those of a batch end alike."""
        if self.size <= 2:
            yield np.zeros((1, 0), np.intp)
            return
        for last in range(self.size - 3, self.count - 2):
            prefixes = ((*first, last) for first in combinations(range(last), self.size - 3))
            while batch := list(islice(prefixes, 1 + PART // self._entries(last + 1))):
                yield np.array(batch, np.intp)

    def _entries(self, start: int) -> int:
        return (self.count - start + self.size) ** 2

    def _complements(self, prefixes: Rows, start: int) -> Doubles:
        """For each prefix, its Schur complement on the atoms from `start` on. A pivot that fails gives NaN."""
        depth = prefixes.shape[1]
        atoms = np.hstack([prefixes, np.tile(np.arange(start, self.count), (len(prefixes), 1))])
        rows = self.matrix[prefixes[:, :, None], atoms[:, None]]
        for k in range(depth):
            rows[:, k] -= (rows[:, None, :k, k].conj() @ rows[:, :k])[:, 0]
            rows[:, k] /= np.sqrt(np.where((pivots := rows[:, k, k].real) > 0, pivots, np.nan))[:, None]
        later = rows[:, :, depth:]
        complements: Doubles = self.matrix[start:, start:] - later.mT.conj().copy() @ later
        return complements

    def __call__(self, prefixes: Rows) -> Rows:
        """What stays unproved in one part."""
        if self.size == 1:
            return np.argwhere(~(self.matrix.diagonal().real > 0))
        start = prefixes[0, -1] + 1 if self.size > 2 else 0
        most, found = 1 + BATCH // self._entries(start), [np.zeros((0, self.size), np.intp)]
        above = np.triu(np.ones((self.count - start,) * 2, bool), 1)
        for some in np.split(prefixes, range(most, len(prefixes), most)):
            tick()
            with np.errstate(all="ignore"):
                s = self._complements(some, start)
                roots = np.sqrt(s.diagonal(0, 1, 2).real)
                unproved = above & ~(np.abs(s) < roots[:, :, None] * roots[:, None])
            if unproved.any():
                which, first, second = np.nonzero(unproved)
                found.append(np.column_stack([some[which], start + first, start + second]))
        return np.vstack(found)


def _distinct(stretches: list[Stretch]) -> list[Stretch]:
    """Lemma: matrices of one size with the same power sums have the same eigenvalues."""
    if len(stretches) <= FEW:
        return stretches
    return list({str([getattr(x, "poly", x) for x in one.power_sums]): one for one in reversed(stretches)}.values())


def ric(
    proof: Sparsity, step: Node, definite: Any = Definite, alike: Any = Kinds, stretch: Any = Stretch
) -> list[Finding]:
    """Rule S12 `ric`: `support` bounds one side from below. Every other support is below `bound` or is evaluated."""
    step.keys("rule", "side", "support", "bound")
    d, name, rest = proof.dictionary, step["side"].choice(*SIDES), read_bound(step)
    support, kinds = np.sort(step["support"].indices(d.count)), alike(d)
    if len(support) == 0 or (rest is not None and d.count > MOST_ATOMS):
        step.reject(f"it needs a support, and takes a bound only for up to {MOST_ATOMS} atoms")
    kinds.add(support[None])
    if rest is not None:
        work = definite(d, len(support), SIDES[name], rest)
        for unproved in filter(len, each(work, work.parts())):
            kinds.admit(unproved[(unproved != support).any(1)], step)
    stretches = _distinct([stretch(d, row, SIDES[name]) for row in kinds.rows])
    top = largest([ZERO, *stretches])
    return [Measured(len(support), attained(name, top, top, rest, stretches)).finding]


RULES: Rules = {"ric": ric}
