"""The section `tolerance` of a certificate. Its format is specified in docs/certificate-tolerance.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from certify.exact.clock import tick
from certify.kernel.claims import confirm
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof
from certify.kernel.tolerance.members import Members
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.proof import Tolerant

if TYPE_CHECKING:
    from certify.kernel.cluster.proof import Cluster
    from certify.kernel.noise.cluster import NoisyCluster
    from certify.kernel.pursuit.proof import Pursuit
    from certify.kernel.sparsity import Sparsity


def conclude(centre: Proof, data: Dictionary, certificate: Node) -> Proof:
    """Confirm the claims of a certificate that has a tolerance or radii. Return the proof that they are about."""
    proof = widen(centre, data, certificate["tolerance"]) if "tolerance" in certificate else centre
    confirm(proof, certificate["claims"])
    if "radius" in certificate:
        from certify.kernel.tolerance.radius import confirm_radii

        confirm_radii(centre, data, certificate)
    return proof


def widen(centre: Proof, data: Dictionary, section: Node) -> Tolerant:
    """The proof about every dictionary within the section's tolerance of `data`, with the section's evidence."""
    section.keys("entries", "evidence", *(["signal"] if centre.command == "pursue" else []))
    if centre.dictionary.is_complex:
        from certify.kernel.complex.tolerance import tolerant

        proof = tolerant(centre, section)
    else:
        proof = _of_question(centre, Members(centre.dictionary, data, section))
    for step in section["evidence"].items():
        tick()
        proof.accept(step.value)
    return proof


def _of_question(centre: Proof, members: Members) -> Tolerant:
    """Only the package of the centre's own question is loaded."""
    if "noise" in centre.question:
        from certify.kernel.tolerance.gain import TolerantGain

        return TolerantGain(cast("Partition", centre), members)
    if "lambda" in centre.question or "steps" in centre.question:
        from certify.kernel.tolerance.lasso import TolerantNoisyCluster, TolerantNoisyPursuit

        if centre.command == "cluster":
            return TolerantNoisyCluster(cast("NoisyCluster", centre), members)
        return TolerantNoisyPursuit(cast("Pursuit", centre), members)
    if isinstance(centre, Partition):
        return TolerantPartition(centre, members)
    if centre.command == "cluster":
        from certify.kernel.tolerance.cluster import TolerantCluster

        return TolerantCluster(cast("Cluster", centre), members)
    if centre.command == "pursue":
        from certify.kernel.tolerance.pursuit import TolerantPursuit

        return TolerantPursuit(cast("Pursuit", centre), members)
    from certify.kernel.tolerance.sparsity import TolerantSparsity

    return TolerantSparsity(cast("Sparsity", centre), members)
