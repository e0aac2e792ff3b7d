"""The conditions that look at pairs of atoms only: Theorem 14 and the Babel bound."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cmp_to_key
from typing import TYPE_CHECKING

import numpy as np
from flint import arb

from certify.exact import surd
from certify.exact.balls import Balls
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.real import Maximum, Real
from certify.exact.tiers import EXACT, FLOATS, Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import ZERO, Finding, Standing
from certify.kernel.proof import coherence as measure_coherence
from certify.kernel.sparsity.conditions import Known
from certify.kernel.sparsity.spark import SPARK_AT_LEAST

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity


def _compare(a: Array, b: Array) -> int:
    return surd.sign(a - b)


def greatest(t: Tier, x: Array, count: int) -> Array:
    """The `count` largest entries of each row, descending.

    Lemma: the k-th largest of some numbers lies between the k-th largest of their lower and of their upper bounds.
    """
    if t is FLOATS:  # NumPy sorts NaN last, so it comes first here; the radius makes the whole row unknown
        mid = np.sort(x.mid)[:, ::-1][:, :count]
        return Balls(mid, x.rad.max(-1)[:, None] + 0 * mid[:, :1] + 0 * mid)

    def ordered(row: Array) -> list[Array]:
        tick()
        if t is EXACT:
            return sorted(row, key=cmp_to_key(_compare), reverse=True)
        if not all(map(arb.is_finite, row)):
            return [arb("nan")] * len(row)
        return list(map(arb.union, *(sorted(map(end, row), reverse=True) for end in (arb.lower, arb.upper))))

    return np.array([ordered(row)[:count] for row in x], object)


def off_diagonal(sizes: Array, atoms: Rows) -> Array:
    """The sizes of some atoms' products with all the atoms, and 0 for an atom with itself."""
    return sizes * (atoms[:, None] != np.arange(sizes.shape[1])).astype(int)


def babel_function(d: Dictionary, size: int) -> Real:
    """μ₁(size): the largest sum of |φ_j·φ_k| over that many atoms k ≠ j, or over all if there are fewer."""

    def sums(t: Tier, rows: Rows) -> Array:
        return greatest(t, off_diagonal(d.moduli(t, rows, d.atoms), rows), size).sum(-1)

    return ZERO if size == 0 else d.coherence if size == 1 else Maximum(sums, d.count, d.count)


def last_size(holds: Callable[[int], bool], most: int) -> int:
    """The largest size up to `most` at which a monotone condition holds, or 0. Small sizes are tried first."""
    size = 1
    while size <= most and holds(size):
        size *= 2
    return size // 2 + bisect_left(range(size // 2 + 1, min(size, most + 1)), True, key=lambda m: not holds(m))


def _threshold(proof: Sparsity, name: str, left: Callable[[int], Real]) -> list[Finding]:
    """The standings of `left(M) < 1` where it ceases to hold, and at the size in question."""
    side, count = cache(lambda size: left(size).compare(1)), proof.dictionary.count
    level = last_size(lambda size: side(size) < 0, count)
    sizes = sorted(size for size in {level, level + 1, proof.size or 0} if 1 <= size <= count)
    return [Known(name, size, Standing(side(size), side(size))).finding for size in sizes]


def coherence(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S1 `coherence`: μ and, for normalised atoms, Theorem 14's condition (2M − 1)μ < 1."""
    findings, d = measure_coherence(proof, step), proof.dictionary
    return findings + (_threshold(proof, "theorem14", lambda size: d.coherence * (2 * size - 1)) if d.normalize else [])


def babel(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S2 `babel`: μ₁(M − 1) + μ₁(M) < 1. Lemma (Gershgorin): if μ₁(k − 1) < 1, any k atoms are independent."""
    step.keys("rule")
    if not proof.dictionary.normalize:
        step.reject("this rule needs normalised atoms")
    mu = proof.babel_function
    findings = _threshold(proof, "babel", lambda size: mu(size - 1) + mu(size))
    return [
        *findings,
        SPARK_AT_LEAST.proved(1 + last_size(lambda size: mu(size - 1).compare(1) < 0, proof.dictionary.count)),
    ]
