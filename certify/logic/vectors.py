"""The vectors that are shown, from the objects that the kernel has accepted.

Each is given by its coordinates or, for a Gram matrix, by its coefficients on all the atoms as written.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary

if TYPE_CHECKING:
    from certify.kernel.partition.points import Points
    from certify.kernel.pursuit.proof import Pursuit
    from certify.kernel.pursuit.target import Vector


def combined(t: Tier, d: Dictionary, atoms: Rows, coefficients: Array) -> Array:
    """Σ c_j a_j, for each row c."""
    return t.dot(coefficients, t.lift((d.atoms == atoms[:, None]).astype(int) if d.is_gram else d.matrix[atoms]))


def dual_points(t: Tier, points: Points, rows: Rows) -> Array:
    """Lemma: the point of S whose products with the basis B are w is B(BᵀB)⁻¹w."""
    space, d = points.subspace, points.subspace.dictionary
    # With the first atom's length taken out, atoms of one length need no root until the last step.
    scales = d.scales(t)[space.basis]
    coefficients = t.dot(points.at(t, rows), space.metric(t)) * (scales * d.lengths(t)[space.basis[0]])
    return combined(t, d, space.basis, coefficients) * scales[:1]


def in_space(t: Tier, vector: Vector) -> Array:
    d = vector.dictionary
    if len(vector.atoms) == 0:
        return t.lift(np.zeros(d.matrix.shape[1], int))
    return combined(t, d, vector.atoms, vector.coefficients(t)[None])[0]


def signal(t: Tier, proof: Pursuit) -> Array:
    if proof.dictionary.is_gram and (given := proof.combination):
        return combined(t, proof.dictionary, given.atoms, t.lift(given.coefficients)[None])[0]
    return t.lift(proof.target.row)


def residual(t: Tier, proof: Pursuit, projection: Vector, last: bool) -> Array:
    """What a projection leaves of the signal. Lemma: OMP's `last` leaves nothing of a signal in the atoms' span,
    unless the question may stop it early."""
    if last and proof.in_span and not proof.dictionary.is_gram and not {"lambda", "steps"} & proof.question.keys():
        return signal(t, proof) * 0
    return signal(t, proof) - in_space(t, projection)
