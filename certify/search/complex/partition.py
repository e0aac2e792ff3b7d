"""Evidence about one partition of a complex dictionary."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

import numpy as np

from certify.exact.errors import Rejected
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.conditions import CONDITIONS
from certify.kernel.node import JSON
from certify.kernel.proof import Bound
from certify.results.inner import gram_values
from certify.search.complex.vectors import DIGITS, Heavy, basis_of, null_vectors_near, rounded, step_of
from certify.search.precision import DOUBLES, hopefully

if TYPE_CHECKING:
    from certify.search.partition import PartitionSearch

MOST_ATOMS = 2**11  # among which a null vector is sought
ONLY_BOUNDS = (
    "For complex atoms, BP is decided only where OMP succeeds or a null vector shows a failure, since its exact test "
    "rests on a polytope."
)


def offer_failure(proof: ComplexPartition, rule: str, vectors: Iterable[JSON]) -> bool:
    """Offer the first of these vectors that puts a ratio at 1 or above. Return whether there is one."""
    for vector in vectors:
        with suppress(Rejected):
            bound = cast(Bound, proof.examine(step := {"rule": rule, **vector})[0])
            if bound.lower and bound.lower.compare(1) >= 0:
                proof.accept(step)
                return True
    return False


def _omp_signal(proof: ComplexPartition) -> None:
    """The signal whose products with the inliers have the phases of the worst outlier's coefficients."""
    d, inliers = proof.dictionary, proof.inliers
    basis = basis_of(d, inliers)
    gram = gram_values(d, basis, d.atoms, DOUBLES.of)
    x = np.linalg.solve(gram[:, basis], gram[:, proof.outliers])
    z = np.linalg.solve(gram[:, basis], np.exp(1j * np.angle(x[:, np.abs(x).sum(0).argmax()])))
    offer_failure(proof, "omp-signal", (step_of(d, rounded(d, basis, z, digits)) for digits in DIGITS))


def _bp_signal(proof: ComplexPartition) -> None:
    d = proof.dictionary
    if proof.independent and d.count <= MOST_ATOMS and d.rank(d.atoms) < d.count:
        z, _ = Heavy(d).best(len(proof.inliers), proof.inliers)
        if np.abs(z[proof.inliers]).sum() > 0.5 - 1e-6:
            offer_failure(proof, "null-vector", null_vectors_near(d, z))


def complete(search: PartitionSearch) -> None:
    """Offer the evidence that a search is asked for."""
    proof = cast(ComplexPartition, search.proof)
    wanted = {*search.values, *(side for name in search.verdicts for side in CONDITIONS[name].values)}
    if "coherence" in wanted and not proof.found("coherence"):
        proof.accept({"rule": "coherence"})
    if proof.rank is not None or not (search.rank or wanted - {"coherence"}):
        return
    proof.accept({"rule": "basis", "atoms": basis_of(proof.dictionary, proof.inliers).tolist()})
    verdict = proof.standing("omp").verdict
    if verdict == "undecided" or (verdict == "fails" and search.signals):
        hopefully(_omp_signal, proof)
    if "bp_ratio" in wanted and verdict != "holds":
        hopefully(_bp_signal, proof)
    if not proof.independent:
        search.notes.append("The inliers are dependent, so for complex atoms omp_ratio has only bounds.")
    if "bp" in search.verdicts and proof.standing("bp").verdict == "undecided":
        search.notes.append(ONLY_BOUNDS)
