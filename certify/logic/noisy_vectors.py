"""The signals that break every λ < κE, from what the rules N1 and N2 have accepted."""

from __future__ import annotations

from typing import cast

import numpy as np

from certify.exact.decide import Rows
from certify.exact.linalg import Objects
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import signs_of
from certify.kernel.noise.gain import SIGNAL, WORST, NoisyPartition, Worst
from certify.logic.vectors import combined


def terms(t: Tier, proof: NoisyPartition, kind: str) -> tuple[Rows, Array]:
    """The signal for "lasso" or for "omp", as atoms and their coefficients as written.

    Its part in the subspace is Σ t_k a_k or κEω. The rest is E(a − Pa)/‖a − Pa‖, for the worst outlier a.
    """
    d, worst = proof.dictionary, cast(Worst, proof.fact(WORST))
    if kind == "lasso":
        inside = t.lift(cast(Objects, proof.fact(SIGNAL))) * signs_of(worst.cell)
    else:
        inside = worst.point.coefficients(t) * proof.value("lambda_safe").lower.at(t)
    factor = t.lift(proof.noise) * d.scales(t)[worst.atom] / worst.distance.at(t)
    shadow = worst.outliers.as_written(t, worst.row)[0]
    return np.r_[worst.cell >> 1, worst.atom], np.append(inside - shadow * factor, factor)


def signal(t: Tier, proof: NoisyPartition, kind: str) -> Array:
    """Its coordinates or, for a Gram matrix, its coefficients on all the atoms."""
    atoms, coefficients = terms(t, proof, kind)
    return combined(t, proof.dictionary, atoms, coefficients[None])[0]
