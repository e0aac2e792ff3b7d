"""The order of the work for a complex dictionary. No sweep decides BP, so null vectors are sought in its place."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

import numpy as np

from certify.exact.clock import remaining, time_limit
from certify.exact.decide import Rows
from certify.exact.errors import OutOfTime
from certify.kernel.complex.dictionary import ComplexDictionary, doubled
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.node import JSON, Node
from certify.kernel.partition.signal_rules import Signal
from certify.search.complex.partition import MOST_ATOMS, ONLY_BOUNDS, offer_failure
from certify.search.complex.vectors import Heavy, null_vectors_near, step_of
from certify.search.sparsity import costs, failures
from certify.search.sparsity.order import QUICK, SparsitySearch, Task


class ComplexSearch(SparsitySearch):
    @property
    def dictionary(self) -> ComplexDictionary:
        return cast(ComplexDictionary, self.proof.dictionary)

    def _offer_bp(self, support: Rows, vectors: Iterable[JSON]) -> None:
        if failures.offer_dependence(self.centre, support):
            return
        partition = ComplexPartition(self.dictionary, Node({"inliers": support.tolist()}, "question"))
        partition.accept({"rule": "basis", "atoms": support.tolist()})
        if offer_failure(partition, "null-vector", vectors):
            self.centre.accept({"rule": "support", "atoms": support.tolist(), "evidence": partition.evidence})

    def _by_programs(self) -> None:
        """Go down in size for as long as half of a null vector's norm fits on that many atoms."""
        d = self.dictionary
        if not (self._dependent and self._open("bp")) or d.count > MOST_ATOMS:
            return
        with suppress(OutOfTime), time_limit(min(QUICK * (16 if self.patient else 2), remaining() / 4)):
            if self.proof is not self.centre:
                failures.offer_span(self.centre)
            heavy, found = Heavy(d), []
            least, size = self.proof.level_bounds("bp")
            size = min(size, self.proof.size or size)
            while size > least:
                z, _ = heavy.best(size, d.atoms)
                order = np.argsort(-np.abs(z))
                if (enough := 1 + int(np.searchsorted(np.abs(z[order]).cumsum(), 0.5 + 1e-9))) > size:
                    break
                found.append((np.sort(order[:enough]), z))
                size = enough - 1
            for support, z in reversed(found):
                self._offer_bp(support, null_vectors_near(d, z))
                if self.proof.standing_at("bp", len(support)).verdict == "fails":  # throughout any tolerance
                    return

    def _offer_heavy(self, support: Rows, z: Signal) -> None:
        parts = np.full(2 * self.dictionary.count, 0 * z.coefficients[0, 0])
        parts[doubled(z.atoms)] = z.coefficients.ravel()
        self._offer_bp(np.sort(support), [step_of(self.dictionary, parts)])

    def _estimate(self, task: Task) -> float:
        return math.inf if task.name == "bp" else super()._estimate(task) * (costs.COMPLEX if task.name == "omp" else 1)

    def _left_open(self, name: str, task: Task) -> str:
        if name != "bp":
            return super()._left_open(name, task)
        return "Whether bp is a tie is left open, as the atoms are complex." if task.ties else ONLY_BOUNDS
