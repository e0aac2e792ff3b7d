"""Evidence at one value of the parameter, chosen to stay good nearby: few steps, and only those that decide."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress

from certify.exact.errors import Undecided
from certify.kernel.node import JSON
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import Proof
from certify.search.basis import extend
from certify.search.basis_pursuit import BasisPursuit
from certify.search.enumeration import Enumeration
from certify.search.precision import Arithmetic, refine

_BY_PAIRS = {"theorem14", "coherence"}


def _last(proof: Proof, *rules: str) -> list[JSON]:
    """The latest step of each of these rules."""
    return list({step["rule"]: step for step in proof.evidence if step["rule"] in rules}.values())


def _basis_pursuit(proof: Partition, exactly: bool) -> list[JSON]:
    """One bound is enough for the verdict, and the other would only cut the interval short."""
    programs = BasisPursuit(proof)
    if programs.disjoint:
        proof.accept({"rule": "disjoint"})
        return _last(proof, "disjoint")

    def attempt(p: Arithmetic) -> bool:
        programs.offer_all(p, verdict_only=False)
        return proof.value("bp_ratio").exact is not None if exactly else proof.standing("bp").verdict != "undecided"

    refine(attempt)
    if exactly:
        return _last(proof, "bp-signal", "bp-duals")
    return _last(proof, "bp-duals" if proof.standing("bp").verdict == "holds" else "bp-signal")


def for_partition(proof: Partition, names: Collection[str]) -> list[JSON]:
    """Evidence for these verdicts and values. Past a limit, it is what has been found so far."""
    with suppress(Undecided):
        if _BY_PAIRS & {*names}:
            proof.accept({"rule": "coherence"})
        if {*names} <= _BY_PAIRS:
            return proof.evidence
        proof.accept({"rule": "basis", "atoms": extend(proof.dictionary, proof.inliers).tolist()})
        independent = proof.subspace().independent
        by_basis = {*_BY_PAIRS, "subspace_coherence", *(("omp", "omp_ratio") if independent else ())}
        if {*names} <= by_basis:
            return proof.evidence
        plan = Enumeration(proof, "auto" if independent else "walk")
        if plan.within_reach:
            plan.run()
        if proof.dual_points and ("bp_ratio" in names or ("bp" in names and proof.standing("bp").verdict != "holds")):
            earlier = proof.evidence
            return earlier + _basis_pursuit(proof, "bp_ratio" in names)
    return proof.evidence
