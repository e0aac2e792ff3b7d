"""The test that one atom repeats another. Only a cover that drops an atom needs it."""

import numpy as np

from certify.exact import surd
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary


def same_line(d: Dictionary, i: int, j: int) -> bool:
    """Whether φ_i = ±φ_j. Lemma: ‖φ_i ∓ φ_j‖² = ‖φ_i‖² + ‖φ_j‖² − 2|φ_i·φ_j|."""
    pair = np.array([i, j])
    g = d.gram(EXACT, pair, pair)
    return surd.sign(g[0, 0] + g[1, 1] - 2 * EXACT.abs(g[0, 1])) == 0
