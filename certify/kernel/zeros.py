"""A dictionary that may hold zero atoms, for the two questions that have an answer then: `sparsity` and `pursue`."""

from __future__ import annotations

import numpy as np

from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary


class WithZeros(Dictionary):
    """A zero atom counts as having length 1, so that it stays zero when the others are normalised: φ_j = 0."""

    takes_zeros = True

    def _squares(self, t: Tier) -> Array:
        squares = super()._squares(t)
        return squares + t.lift(np.isin(self.atoms, self.zeros).astype(int)) if self.zeros else squares
