"""Why basis pursuit succeeds or fails on one partition."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certify.exact.real import Real
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.notation.formula import Math, joined, math
from certify.report.typeset.document import Block, say
from certify.report.worked.numbers import worked_value, worked_vector

MOST_TERMS = 12


def terms(signal: Signal) -> Math:
    """The coefficients on the unit atoms; their moduli, if they are complex."""
    d, atoms = signal.dictionary, signal.atoms[:MOST_TERMS].tolist()
    values = worked_vector(d, lambda t: signal.normalised(t)[0, :MOST_TERMS])
    name = r"\lvert x_{@}\rvert = @" if d.is_complex else "x_{@} = @"
    listed = [math(name, j, x) for j, x in zip(atoms, values, strict=True)]
    return joined(listed + [math(r"\dots")] * (len(signal.atoms) > MOST_TERMS))


def cost(signal: Signal) -> Real:
    return Real(lambda t: t.abs(signal.normalised(t)).sum())


def failure(proof: Partition) -> Iterator[Block]:
    for bound in proof.found("bp_ratio"):
        if isinstance(signal := bound.witness, Signal) and bound.lower and bound.lower.compare(1) >= 0:
            d, own = proof.dictionary, cost(signal)
            by_inliers = bool(np.isin(signal.atoms, proof.inliers).all())
            inliers, outliers = (own, own / bound.lower) if by_inliers else (own * bound.lower, own)
            yield say(
                r"Let $\xi$ be the sum of the $x_j\,\phi_j$ with $@$. It lies in the span of the inliers. They need an "
                r"$\ell_1$ norm of at least $@$ to give it, while outliers give it with $@$. So some minimiser of BP "
                "uses an outlier.",
                terms(signal),
                worked_value(d, inliers),
                worked_value(d, outliers),
            )
            return


def success(proof: Partition) -> Block:
    d = proof.dictionary
    if any(step["rule"] == "disjoint" for step in proof.evidence):
        return say(
            "The inliers have rank $@$ and the outliers rank $@$, and together they have rank $@$. So the two spans "
            "meet only at 0. Outliers can give no part of a signal in the subspace, and BP never uses one.",
            *map(d.rank, (proof.inliers, proof.outliers, d.atoms)),
        )
    if proof.standing("omp").verdict == "holds":
        return say(
            r"Since OMP's condition holds, inliers give each outlier's projection with an $\ell_1$ norm below 1. "
            "Putting those in place of the outliers gives the same signal at a lower cost (Theorem 8)."
        )
    return say(
        r"For each dual point $\omega$, there is a vector $\nu$ that has the projection $\omega$, and "
        r"whose products with the outliers are all below 1 in size. A signal of the subspace costs the inliers "
        r"$\omega \cdot \xi$ for some $\omega$. That equals $\nu \cdot \xi$, which is less than the outliers need."
    )


def reason(proof: Partition) -> Iterator[Block]:
    verdict = proof.standing("bp").verdict
    if verdict == "holds":
        yield success(proof)
    elif verdict == "fails":
        yield from failure(proof)
