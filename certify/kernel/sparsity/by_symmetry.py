"""Sweeps that skip supports which are images of others. The argument is in proofs/soundness/symmetry.md."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.node import Node
from certify.kernel.proof import Finding, Rules
from certify.kernel.sparsity import spark
from certify.kernel.sparsity.conditions import swept
from certify.kernel.sparsity.margins import MARGINS
from certify.kernel.sparsity.sweep import Sweep, largest_size
from certify.kernel.symmetry.branches import Branch, leaves
from certify.kernel.workers import each

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity


def _arranged(branch: Branch, count: int) -> tuple[Rows, Rows]:
    """An order of all the atoms that ends with the chosen and then the free ones, and the places of the chosen."""
    last = np.array(branch.chosen + branch.free)
    return np.append(np.delete(np.arange(count), last), last), count - len(last) + np.arange(len(branch.chosen))


class Rearranged(Sweep):
    """Another sweep with its atoms in this order. The supports that go on from a prefix take only later atoms."""

    def __init__(self, whole: Sweep, order: Rows) -> None:
        super().__init__(whole.dictionary, whole.name, whole.size)
        self.whole, self.order = whole, order

    def margin(self, t: Tier, supports: Rows) -> Array:
        return self.whole.margin(t, self.order[supports])

    def bound(self, t: Tier, prefixes: Rows) -> Array:
        return self.whole.bound(t, self.order[prefixes])


def _doubtful(whole: Sweep, part: tuple[Rows, Rows]) -> Rows:
    order, prefixes = part
    return np.sort(order[Rearranged(whole, order)(prefixes)])


def orbit_sweep(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S13 `orbit-sweep`: rule S6 on some branches. Lemma: a support and its image have the same margin."""
    step.keys("rule", "condition", "size", "ties", "branches")
    d, name, ties = proof.dictionary, step["condition"].choice(*MARGINS), step["ties"].flag()
    work = Sweep(d, name, step["size"].integer(1, largest_size(name, d)))
    branches = list(leaves(d, work.size, step["branches"]))

    def parts() -> Iterator[tuple[Rows, Rows]]:
        for branch in branches:
            order, prefix = _arranged(branch, d.count)
            yield from ((order, prefixes) for prefixes in Rearranged(work, order).parts(prefix))

    for doubtful in each(partial(_doubtful, work), parts()):
        work.decide(doubtful, ties, step)
    return [swept(name, work.size, ties)]


def _suspects(p: int, images: spark.Residues, part: tuple[Rows, spark.Family]) -> list[list[int]]:
    order, family = part
    return [sorted(order[found].tolist()) for found in spark.vanishing_sets(p, images[order], family)]


def orbit_independent(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S14 `orbit-independent`: rule S5 on some branches. Lemma: a set and its image have the same rank."""
    step.keys("rule", "size", "branches")
    d = proof.dictionary
    size = step["size"].integer(1, min(d.count, d.dimension))
    branches = list(leaves(d, size, step["branches"]))

    def parts() -> Iterator[tuple[Rows, spark.Family]]:
        for chosen, free in branches:
            order, first = np.array(chosen + free), (tuple(range(len(chosen))), len(chosen))
            yield from ((order, family) for family in spark.families(len(order), size, first))

    return spark.confirmed(d, size, each(partial(_suspects, *spark.residues(d, size)), parts()), step)


RULES: Rules = {"orbit-sweep": orbit_sweep, "orbit-independent": orbit_independent}
