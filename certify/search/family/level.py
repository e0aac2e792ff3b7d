"""Evidence at one value of the parameter for the verdicts on all supports of one size."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import cast

import numpy as np

from certify.exact.decide import Rows
from certify.exact.errors import Rejected, Undecided
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import Counterexample
from certify.search.family.evidence import for_partition
from certify.search.sparsity.failures import offer_dependence
from certify.search.sparsity.least_squares import offer_least_squares


def _offer_support(proof: Sparsity, name: str, atoms: Rows) -> None:
    if not offer_dependence(proof, atoms):
        inliers = np.sort(atoms).tolist()
        evidence = for_partition(Partition(proof.dictionary, Node({"inliers": inliers}, "question")), [name])
        proof.accept({"rule": "support", "atoms": inliers, "evidence": evidence})


def _sweep(proof: Sparsity, name: str, size: int, ties: bool) -> None:
    try:
        if name == "bp":
            offer_least_squares(proof, size, ties)
        else:
            proof.accept({"rule": "sweep", "condition": name, "size": size, "ties": ties})
    except Counterexample as found:
        _offer_support(proof, name, found.atoms)
    except Rejected:  # the size is too large to be swept
        return


def for_level(given: Proof, names: Collection[str], ties: bool) -> list[JSON]:
    """`omp` comes first, as its verdict settles those either above it or below. `ties` also settles each tie."""
    proof = cast(Sparsity, given)
    d, size = proof.dictionary, proof.size or 1
    if d.zeros:
        proof.accept({"rule": "null-vector", "atoms": d.zeros[:1], "coefficients": ["1"]})
        return proof.evidence
    with suppress(Undecided):
        if {"theorem14", "coherence"} & {*names}:
            proof.accept({"rule": "coherence"})
        for name in ("omp", "drc", "prc", "bp"):
            if (name in names or (name == "omp" and "bp" in names)) and proof.standing(name).verdict == "undecided":
                _sweep(proof, name, size, ties=False)
            if ties and name in names and proof.standing(name).tie is None:
                _sweep(proof, name, size, ties=True)
    return proof.evidence
