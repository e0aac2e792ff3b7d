"""Evidence on κ: one linear program for each outlier, and a signal that breaks every λ below κE."""

from __future__ import annotations

import numpy as np
from flint import arb

from certify.exact.real import Real
from certify.kernel.cells import signs_of
from certify.kernel.noise.gain import WORST, NoisyPartition, Outliers
from certify.notation.cells import write_cells
from certify.notation.decimals import decimal, enclosure
from certify.runtime import progress
from certify.search.basis import extend
from certify.search.precision import DOUBLES, Arithmetic, Stuck, hopefully, refine
from certify.search.witnesses import maximisers


def _offer_gain(proof: NoisyPartition) -> None:
    space, outliers, start = proof.subspace(), proof.outliers, None

    def attempt(p: Arithmetic) -> bool:
        nonlocal start
        start, _, costs = maximisers(p, space, p.of(space.coordinates)[outliers], start)
        if not (costs < 1).all():
            raise Stuck
        distances = p.of(lambda t: Outliers(space, outliers, start).distances(t, np.arange(len(outliers))))
        worst = int(outliers[(distances / (1 - costs)).argmax()])
        proof.accept({"rule": "noise-gain", "cells": write_cells(start, proof.dictionary.count), "worst": [worst]})
        return True

    if len(outliers) and proof.standing("omp").verdict == "holds":
        refine(attempt)
    elif len(outliers):
        hopefully(attempt, DOUBLES)
    else:
        proof.accept({"rule": "noise-gain", "cells": "", "worst": []})


def _offer_signal(proof: NoisyPartition) -> None:
    """Each coefficient is the least that will do, with a little to spare, rounded up to one digit."""
    worst, least = proof.fact(WORST), proof.value("lambda_safe").lower
    if worst is None or least.compare(0) == 0:
        return
    needed = [
        enclosure(Real(lambda t, k=k, side=side: worst.point.coefficients(t)[k] * side) * least, 32)  # type: ignore[misc]
        for k, side in enumerate(signs_of(worst.cell).tolist())
    ]
    floor = max(x.upper() for x in needed) / 100  # so that no coefficient needs an exact comparison
    texts = [decimal(arb.max(x.upper(), floor) * 1.01, 1, up=True) for x in needed]
    proof.accept({"rule": "noise-signal", "coefficients": texts})


def offer_gain(proof: NoisyPartition) -> None:
    """Offer κ if `omp` holds. Unless that is proved already, only doubles are tried."""
    if not proof.has_basis:
        proof.accept({"rule": "basis", "atoms": extend(proof.dictionary, proof.inliers).tolist()})
    if proof.standing("omp").verdict != "fails" and not proof.found("noise_gain"):
        progress.report("finding the gain of the noise")
        _offer_gain(proof)
        if proof.noise is not None:
            _offer_signal(proof)
