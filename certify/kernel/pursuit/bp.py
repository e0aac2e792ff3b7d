"""All the ℓ1 minimisers of one signal. The argument is in proofs/soundness/pursuit.md."""

from __future__ import annotations

import numpy as np

from certify.exact import field, linalg
from certify.exact.decide import Rows
from certify.exact.real import Real
from certify.exact.tiers import Array, Tier
from certify.kernel.node import Node
from certify.kernel.proof import ZERO
from certify.kernel.pursuit.target import Target, Vector, represent, signs_at


def signed_representation(target: Target, atoms: Rows, row: Array, step: Node) -> tuple[Array, Array]:
    """The coefficients of `row` on independent atoms, none of which may be 0, and their signs."""
    coefficients = represent(target.table, atoms, row)
    if coefficients is None or not all(coefficients):
        step.reject("the support must be independent and give the signal with no coefficient 0")
    return coefficients, np.array([field.sign(c) for c in coefficients], int)


class Minimisers:
    """A strictly complementary pair: `coefficients` on `atoms` as written, and the `dual` vector η.

    Lemma: let Σ x_j φ_j = ξ, with φ_j·η = sign x_j wherever x_j ≠ 0 and |φ_j·η| < 1 elsewhere. Any representation y
    has ‖y‖₁ ≥ η·ξ = ‖x‖₁, with equality only if it uses no other atom. So x is a minimiser, its atoms are exactly
    those that some minimiser uses, and it is the only one exactly when they are independent.
    """

    def __init__(self, target: Target, step: Node) -> None:
        step.keys("rule", "support", "extra", "coefficients", "pins", "levels")
        d = self.dictionary = target.dictionary
        support, extra, pins = (step[key].indices(d.count, target.atoms) for key in ("support", "extra", "pins"))
        given = step["coefficients"].numbers(d.entries, len(extra))
        if (
            not all(given)
            or np.isin(extra, support).any()
            or (len(extra) and d.rank(np.r_[support, extra]) > len(support))
        ):
            step.reject(
                "each extra atom must be new, lie in the span of the support, and have a coefficient other than 0"
            )
        rest = target.row - linalg.product(given[None], target.table[extra])[0]
        solved, sides = signed_representation(target, support, rest, step)
        self.atoms, self.coefficients = np.r_[support, extra], np.r_[solved, given]
        self.used: list[int] = sorted(self.atoms.tolist())
        self.unique = len(extra) == 0

        levels = [*sides.tolist(), *(node.rational() for node in step["levels"].items(len(pins)))]
        dual = self.dual = Vector.meeting(d, np.r_[support, pins], np.array(levels, object), step)
        wanted = np.array([field.sign(c) for c in given], int)
        gaps = signs_at(lambda t, k: dual.correlations(t, extra[k]) - wanted[k], np.arange(len(extra)), len(levels))
        if len(wrong := extra[gaps != 0]):
            step.reject(f"the dual vector's product with atom {wrong[0]} is not the sign of its coefficient")
        if (beyond := dual.first_beyond(np.setdiff1d(target.atoms, self.atoms), strictly_within=True)) is not None:
            step.reject(f"the dual vector's product with the unused atom {beyond} is not below 1 in size")
        self.norm = Real(lambda t: t.abs(self.normalised(t)).sum()) if self.used else ZERO

    def normalised(self, t: Tier) -> Array:
        """The coefficients x_j on the normalised atoms."""
        return t.lift(self.coefficients) * self.dictionary.lengths(t)[self.atoms]
