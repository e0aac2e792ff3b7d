"""Valid certificates of every kind, with the evidence that small problems would not otherwise need."""

import json
from contextlib import ExitStack, suppress
from unittest.mock import patch

import numpy as np

from certify.exact.errors import Rejected
from certify.kernel.cluster.classes import Class
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.complex.sparsity import ComplexSparsity
from certify.kernel.noise.gain import NoisyPartition
from certify.kernel.noise.signal import Lassos
from certify.kernel.pursuit.proof import Pursuits
from certify.kernel.sparsity import Sparsity
from certify.notation import claims
from certify.notation.cells import write_cells
from certify.notation.certificate import assemble
from certify.search import cluster, cluster_bounds, partition, relaxation, walk, witnesses
from certify.search.basis import extend
from certify.search.basis_pursuit import BasisPursuit
from certify.search.enumeration import Enumeration
from certify.search.precision import DOUBLES, Stuck
from certify.search.sparsity import costs
from certify.search.sparsity.constants import ConstantSearch
from certify.search.sparsity.least_squares import offer_least_squares
from certify.search.symmetry.orbits import OrbitSearch
from tests.kernel.sparsity.support import bp_atoms


def as_if_large(large):
    """Have search treat a small problem as it does a large one, with bounds and heuristics first."""
    stack = ExitStack()
    for module in (partition, cluster, costs) if large else ():
        stack.enter_context(patch.object(module, "AT_ONCE", 0))
    return stack


def _for_partition(rng, proof):
    space, count = proof.subspace(), proof.dictionary.count
    subset = np.union1d(space.basis, rng.sample(proof.inliers.tolist(), 1))
    yield lambda: proof.accept({"rule": "subcover", "cells": write_cells(next(walk.covers(space, subset)), count)})
    yield lambda: proof.accept(relaxation.weights(space, 0.01))
    yield lambda: proof.accept({"rule": "orthogonal"})
    yield lambda: witnesses.good_points(proof, 1)
    yield lambda: proof.accept(OrbitSearch(proof, whole=rng.random() < 0.5).evidence(10))
    yield lambda: proof.accept({"rule": "images"})
    if space.independent:
        yield lambda: proof.accept(relaxation.sign_tree(space)[0])
    if len(proof.outliers):
        yield lambda: witnesses.Representations(proof).offer(DOUBLES)
        yield lambda: BasisPursuit(proof).settle(lambda: True)


def _for_sparsity(rng, proof):
    d, size, ties = proof.dictionary, rng.randint(1, 2), rng.random() < 0.5
    yield lambda: proof.accept({"rule": "independent", "size": size + 1})
    condition = rng.choice(["prc", "drc", "omp"])
    yield lambda: proof.accept({"rule": "sweep", "condition": condition, "size": size, "ties": ties})
    branches = [{"symmetries": write_cells(2 * d.atoms + 1, d.count), "atoms": [rng.randrange(d.count)]}, None, None]
    yield lambda: proof.accept({"rule": "orbit-independent", "size": size + 1, "branches": branches})
    swept = {"rule": "orbit-sweep", "condition": condition, "size": 2, "ties": ties, "branches": branches}
    yield lambda: proof.accept(swept)
    if size <= d.rank(d.atoms) < d.count:
        yield lambda: offer_least_squares(proof, size, ties)
        yield lambda: proof.accept(bp_atoms(d, size))
    yield ConstantSearch(proof, {(rng.choice(["erc", "nsc", "ric"]), min(size + 1, d.count)): 1}).run


def _for_cluster(rng, proof):
    for part in [part for part in proof.classes.values() if part.spanned]:
        yield lambda part=part: cluster_bounds.offer_points(part)
        yield lambda part=part: cluster_bounds.offer_weights(part)
        yield lambda part=part: cluster_bounds.offer_halves(part, Enumeration(part, "walk"))
        yield lambda part=part: part.accept({"rule": "disjoint"})
        for j in rng.sample(part.members, rng.choice([1, len(part.members)])):
            yield partition.PartitionSearch(part.leaving_out(j), (), ("inradius", "dual_coherence")).run


def _for_pursue(_, proof):
    yield lambda: proof.accept({"rule": "omp-bound", "basis": extend(proof.dictionary, proof.inliers).tolist()})


MORE = {"sparsity": _for_sparsity, "cluster": _for_cluster, "pursue": _for_pursue}


def stated(proof):
    """All that the kernel derives, without closed forms."""
    return claims.state(proof, (*proof.verdict_names, *proof.value_names), 30, lambda _: ())


def add_evidence(rng, proof):
    """Offer the steps that search makes only for large problems."""
    for offer in MORE.get(proof.command, _for_partition)(rng, proof):
        with suppress(Rejected, Stuck, np.linalg.LinAlgError):
            DOUBLES.run(lambda _, offer=offer: offer())


def original(rng, problem):
    """The problem's certificate as a text, with more evidence half the time."""
    with as_if_large(rng.random() < 0.3):
        result = problem.ask()
    if rng.random() < 0.5:
        add_evidence(rng, result.proof)
        return json.dumps(assemble(result.proof, stated(result.proof), result.distance))
    return json.dumps(result.certificate())


def rules_in(evidence):
    """The rules that some evidence uses, at any depth."""
    return {rule for step in evidence for rule in (step["rule"], *rules_in(step.get("evidence", ())))}


def every_rule():
    kinds = (Class, Sparsity, Pursuits, NoisyPartition, Lassos, ComplexPartition, ComplexSparsity)
    return {"class", "without", "pursuit"}.union(*(kind.rules for kind in kinds))
