"""Evidence of failure: null vectors, and supports with their own proofs."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows, evaluate
from certify.exact.errors import Rejected
from certify.exact.linalg import Objects
from certify.exact.tiers import EXACT, FLOATS, Array, Tier
from certify.kernel.cells import codes_of
from certify.kernel.conditions import CONDITIONS
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import KNOWN
from certify.kernel.sparsity.span import SPAN, Span
from certify.kernel.sparsity.sweep import Sweep, largest_size
from certify.logic.identity import real_atoms
from certify.notation.cells import write_cells
from certify.runtime import progress
from certify.search.basis import extend, null_vector
from certify.search.partition import PartitionSearch
from certify.search.witnesses import signal_step

if TYPE_CHECKING:
    from certify.kernel.complex.dictionary import ComplexDictionary

NEARLY = 1e-9  # a margin this far below zero in doubles may still be a tie
ROUND = 2**20  # entries worked out in one round of the beam
MOST_ENTRIES = 2**26
MOST_SIGNS = 8  # for larger supports, `omp` stands in for the conditions that visit every vector of signs


def _partition(proof: Sparsity, support: Rows) -> Partition:
    return proof.partition_kind(proof.dictionary, Node({"inliers": sorted(support.tolist())}, "question"))


def offer_span(proof: Sparsity) -> Span:
    if not proof.fact(SPAN):
        d = real_atoms(proof.dictionary)
        proof.accept({"rule": "span", "basis": extend(d, d.atoms).tolist()})
    return SPAN.among(proof.findings)[0]


def offer_dependence(proof: Sparsity, atoms: Rows) -> bool:
    """Offer a null vector on some of these atoms, unless a sparser one is known. Return whether there is one."""
    d = proof.dictionary
    if len(atoms) <= d.dimension and d.rank(atoms) == len(atoms):
        return False
    if d.is_complex:
        from certify.search.complex.vectors import dependence

        step = dependence(cast("ComplexDictionary", d), atoms)
    else:
        step = None if (z := null_vector(d, atoms)) is None else signal_step(d, d.atoms, z)
    if step and all(len(step["atoms"]) < len(vector.atoms) for vector in proof.null_vectors):
        with suppress(Rejected):  # its numbers may be too long to be written
            proof.accept({"rule": "null-vector", **step})
    return True


def _offer(proof: Sparsity, name: str, support: Rows, evidence: list[JSON]) -> bool:
    step = {"rule": "support", "atoms": sorted(support.tolist()), "evidence": evidence}
    fails = any(known.name == name for known in KNOWN.among(proof.examine(step)))
    if fails:
        proof.accept(step)
    return fails


def offer_support(proof: Sparsity, name: str, support: Rows, ties: bool, signals: bool) -> bool:
    """Offer a support if it is dependent or fails the condition. Return whether it does."""
    if offer_dependence(proof, support):
        return True
    partition = _partition(proof, support)
    with progress.silent():
        values = CONDITIONS[name].values if signals and name in ("prc", "drc") and len(support) <= MOST_SIGNS else ()
        PartitionSearch(partition, [name], values, ties=ties, signals=signals, digits=6).run()
    return partition.standing(name).verdict == "fails" and _offer(proof, name, support, partition.evidence)


def offer_heavy(proof: Sparsity, support: Rows, z: Objects) -> bool:
    """Offer a support for `bp` if it holds half of a null vector's ℓ1 norm. Return whether it does."""
    if offer_dependence(proof, support):
        return True
    d, support = proof.dictionary, np.sort(support)
    outliers, cell = np.delete(d.atoms, support), codes_of(support, EXACT.signs(z[support]))
    written = signal_step(proof.dictionary, outliers, z[outliers])
    signal = {"rule": "bp-signal", **written, "cell": write_cells(cell, d.count)}
    with suppress(Rejected):
        return _offer(proof, "bp", support, [{"rule": "basis", "atoms": support.tolist()}, signal])
    return False


class Beam:
    """The worst supports that are known of each size in turn, each grown by the atoms most likely to harm it.

    With `surely`, a support is as bad as it is proved to be, so one that may be dependent comes last and not first.
    """

    def __init__(self, proof: Sparsity, name: str, surely: bool = False) -> None:
        self.proof, self.dictionary, self.name, self.surely = proof, proof.dictionary, name, surely
        self.supports: Rows = np.zeros((1, 0), np.intp)
        self.entries = 0  # worked out so far

    def _grown(self, work: Sweep, supports: Rows) -> tuple[Rows, Array]:
        """The worst extensions by one atom, worst first, and their margins."""
        count, depth = self.dictionary.count, supports.shape[1]
        most = max(ROUND // work.entries, 16)
        choices = min(count - depth, max(most // 4, 8) if depth else most)
        supports = supports[: min(max(most // choices, 1), 32)]

        def harm(t: Tier) -> Array:
            """Products with the support and with its worst outlier."""
            if depth == 0:
                return work.neighbours.mid[None, :, 1]
            fit = work.fit(t, supports)
            worst = np.nan_to_num(fit.costs(t).mid).argmax(1)
            products = np.abs(fit.g.mid).sum(1) + np.abs(work.products(t, worst).mid)
            products[np.arange(len(worst)), worst] = 0
            return np.where(fit.outside, np.nan_to_num(products), -1)

        added = np.argsort(-FLOATS.run(harm), kind="stable")[:, :choices]
        grown = np.unique(np.sort(np.column_stack([supports.repeat(choices, axis=0), added.ravel()])), axis=0)
        parts = evaluate(FLOATS, lambda t, rows: work.margin(t, grown[rows]), range(len(grown)), 4 * work.entries)
        end = -1 if self.surely else 1
        margins = np.concatenate(
            [np.where(np.isfinite(x.mid + x.rad), x.mid + end * x.rad, end * np.inf) for x in parts]
        )
        order = np.argsort(-margins, kind="stable")
        self.entries += len(grown) * (work.entries + work.size**3 // 8)
        return grown[order], margins[order]

    def grow(self, polish: bool, enough: float = -NEARLY) -> bool:
        """Go on to the next size, and with `polish` swap atoms while that helps and the margin is not `enough`.
        Return whether the first may fail.
        """
        size = self.supports.shape[1] + 1
        own = size <= min(MOST_SIGNS, largest_size(self.name, self.dictionary))
        work = self.proof.sweep(self.name if own else "omp", size)
        work.tier = FLOATS
        self.supports, margins = self._grown(work, self.supports)
        while polish and size > 1 and margins[0] < enough and self.entries < MOST_ENTRIES:
            tick()
            parents = np.array([np.delete(support, k) for support in self.supports[:4] for k in range(size)])
            swapped, better = self._grown(work, parents)
            if not better[0] > margins[0] + NEARLY:
                break
            self.supports, margins = swapped, better
        return bool(margins[0] >= -NEARLY) or work.name != self.name
