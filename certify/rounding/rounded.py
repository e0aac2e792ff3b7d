"""A dictionary in doubles, with how far each atom may lie from the one that it stands for."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import arb

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.real import precision
from certify.exact.tiers import ARBS, FLOATS, Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import is_large

DOUBLE = 4 * sys.float_info.epsilon  # what work in doubles can resolve
CLEAR_GAP = 4  # in noisy data, a smaller ratio of singular values is no sign of a dependence


@dataclass(frozen=True)
class Rounded:
    """`errors[j]` is the uncertainty of atom j, as a fraction of its length. Nothing here is proved."""

    dictionary: Dictionary
    errors: Doubles

    @staticmethod
    def within(d: Dictionary, tolerances: Sequence[str]) -> Rounded:
        """The errors that follow if each entry of atom j is off by at most `tolerances[j]`. Exact data has none."""
        if not tolerances:
            return Rounded(d, np.zeros(d.count))
        norms = d.norms(ARBS)
        sizes = norms * norms if d.is_gram else norms / math.sqrt(d.dimension)
        errors = [float(arb(each) / size) for each, size in zip(tolerances, sizes, strict=True)]
        return Rounded(d, np.fmin(errors, 1.0))

    @cached_property
    def units(self) -> Doubles:
        """Unit atoms as rows; for a Gram matrix its normalised rows, which are dependent where the atoms are."""
        d = self.dictionary
        if is_large(d):
            return np.asarray(d.parts.floats.mid / d.norms(FLOATS).mid[:, None])

        def divided(t: Tier) -> Array:
            rows = t.lift(d.matrix) / d.norms(t)[:, None]
            return rows / d.norms(t) if d.is_gram else rows

        return np.array(ARBS.run(divided), float)

    @cached_property
    def cosines(self) -> Doubles:
        """The inner products of the unit atoms."""
        return self.units if self.dictionary.is_gram else self.units @ self.units.T

    def singular_values(self, atoms: Rows) -> Doubles:
        tick()
        return np.linalg.svd(self.units[atoms], compute_uv=False)

    def rank(self, atoms: Rows) -> int:
        """The rank of these atoms at the data's precision.

        With each row divided by its error, rounding changes no singular value by more than √rows.
        """
        tick()
        errors = self.errors[atoms] * (math.sqrt(self.dictionary.count) if self.dictionary.is_gram else 1)
        values = np.linalg.svd(self.units[atoms] / np.maximum(errors, DOUBLE)[:, None], compute_uv=False)
        rank = max(int((values > math.sqrt(len(atoms))).sum()), 1)
        return max(rank, self._fine_rank(atoms)) if rank < len(values) and errors.max() < DOUBLE / 2 else rank

    def _fine_rank(self, atoms: Rows) -> int:
        """For data finer than doubles: take the atom farthest from the span of those before, while it is far."""
        d, error = self.dictionary, float(self.errors[atoms].max())
        if error == 0:
            return d.rank(atoms)
        least = (arb(error) if d.is_gram else arb(error) ** 2) * len(atoms) ** 2

        def eliminate(t: Tier) -> int:
            rest, rank = d.products(t, atoms, atoms) / d.norms(t)[atoms] / d.norms(t)[atoms, None], 0
            while rest[(k := int(np.argmax([x.mid() for x in rest.diagonal()]))), k] > least:
                tick()
                rest, rank = rest - rest[:, [k]] * (rest[k] / rest[k, k]), rank + 1
            return rank

        return int(precision(int(-6 * math.log2(error))).run(eliminate))

    def nearly_dependent(self, atoms: Rows) -> bool:
        """Whether rounding alone gives these atoms some of their rank."""
        rank = self.rank(atoms)
        return rank < min(len(atoms), self.dictionary.dimension) and rank < self.dictionary.rank(atoms)
