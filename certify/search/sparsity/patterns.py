"""Evidence on `bp`: for a sign pattern u, the largest u·z/‖z‖₁ over the null vectors is a linear program.

Its optimal cell gives both the null vector, which shows a failure at 1/2 or more, and the dual vector.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from certify.exact.decide import Rows, in_parts
from certify.exact.tiers import Array
from certify.kernel.cells import Cells, codes_of, signs_of
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.duals import PatternSweep, residuals, spread_out
from certify.kernel.subspace import Subspace
from certify.kernel.workers import each
from certify.notation.cells import write_cells
from certify.search.basis import null_vector, span_of
from certify.search.precision import DOUBLES, Arithmetic, refine, scatter
from certify.search.simplex import least_l1
from certify.search.sparsity.failures import NEARLY, offer_dependence, offer_heavy

MOST_HINTS = 2**19  # listed patterns; the certificate and the memory grow with them
CLOSE = 1e-6  # a ratio this near to 1/2 is solved again if doubles do not settle it


def solve(p: Arithmetic, space: Subspace, patterns: Cells, start: Cells | None = None) -> tuple[Cells, Array]:
    """The optimal cell and the ratio of each pattern."""
    x, count = p.of(space.coordinates), space.dictionary.count
    free = np.delete(space.dictionary.atoms, space.basis)

    def part(rows: Rows) -> tuple[Cells, Array]:
        u = p.array(spread_out(patterns[rows], count))
        c = u - p.dot(u[:, space.basis], x.T)
        c[:, free[0]] += p.tolerance * (abs(c[:, free]).max(1) < p.tolerance)  # u may be orthogonal to every z
        scale = abs(c).max(1)
        fresh = np.column_stack([np.tile(space.basis, (len(rows), 1)), free[abs(c[:, free]).argmax(1)]])
        last = p.array(np.tile(np.eye(space.rank + 1)[-1], (len(rows), 1)))
        found = least_l1(p, x, last, fresh if start is None else start[rows] >> 1, c / scale[:, None])
        return found.cells, scale / found.costs

    step = 1 + 2**18 // (count + space.rank**2) // (1 if p.doubles else 64)
    cells, ratios = map(np.concatenate, zip(*in_parts(part, range(len(patterns)), step), strict=True))
    return cells, ratios


def _solved_part(p: Arithmetic, work: PatternSweep, prefixes: Rows) -> tuple[Cells, Cells, Array] | None:
    patterns = work(prefixes)
    if len(patterns) == 0:
        return None
    cells, ratios = p.run(lambda _: solve(p, work.space, patterns))
    return patterns.astype(np.int32), cells.astype(np.int32), ratios.astype(float)


class Patterns:
    """The programs of one dictionary whose atoms are dependent."""

    def __init__(self, proof: Sparsity) -> None:
        self.proof, self.dictionary = proof, proof.dictionary
        self.space = span_of(self.dictionary, self.dictionary.atoms)
        self.basis = self.space.basis.tolist()
        s = len(self.basis)
        self.seconds = 1e-8 * s * (s * s * (1 + s / 200) + self.dictionary.count + 200)  # for one program

    def _offer(self, pattern: Cells, cell: Cells) -> bool:
        z = null_vector(self.dictionary, np.sort(cell >> 1))
        return z is not None and offer_heavy(self.proof, pattern >> 1, z)

    def _null_vectors(self, cells: Cells) -> Array:
        """The null vector on each cell, in doubles and with ‖z‖₁ = 1."""
        rows = np.concatenate([DOUBLES.of(self.space.signed)[cells], np.ones((*cells.shape, 1))], axis=2)
        z = np.zeros((len(cells), self.dictionary.count))
        np.put_along_axis(z, cells >> 1, DOUBLES.inverse(rows)[:, -1] * signs_of(cells), axis=1)
        return np.nan_to_num(z / np.abs(z).sum(1, keepdims=True))

    def witnesses(self, seconds: float, wanted: int | None) -> None:
        """Offer the sparsest null vector and the smallest failing support that local search finds, and one of the
        `wanted` size. A pattern gives a null vector, whose largest entries give the next, larger pattern.
        """
        count = self.dictionary.count
        starts = np.argsort(scatter(count))[: int(np.clip(seconds / self.seconds / 4, 1, 64))]
        patterns, cells, size, stale = 2 * starts[:, None], None, count, 0
        while stale < 3:
            cells = solve(DOUBLES, self.space, patterns, cells)[0]
            z = self._null_vectors(cells)
            order = np.argsort(-np.abs(z), kind="stable")
            ranked = np.take_along_axis(z, order, axis=1)
            codes, sums, used = codes_of(order, ranked), np.abs(ranked).cumsum(1), (np.abs(z) > NEARLY).sum(1)
            if 0 < used.min() < (self.proof.spark_bounds()[1] or count + 1):
                offer_dependence(self.proof, np.sort(order[used.argmin(), : used.min()]))
            needed = 1 + int((sums.max(0) < 0.5 - NEARLY).sum())
            if needed < size:
                size, stale, best = needed, 0, sums[:, needed - 1].argmax()
                found = codes[best], cells[best]
            grown = max(min(patterns.shape[1] * 5 // 4 + 1, size - 1), 1)
            if grown <= patterns.shape[1]:
                stale += 1
            patterns = codes[:, :grown]
        if size < count and not self._offer(found[0][:size], found[1]) and size + 1 < count:
            self._offer(found[0][: size + 1], found[1])
        if wanted and size < wanted < count:
            self._offer(found[0][:wanted], found[1])

    def offer_atoms(self) -> None:
        """Offer the bound from single atoms, at the largest size that it seems to reach."""
        count = self.dictionary.count
        cells = solve(DOUBLES, self.space, 2 * self.dictionary.atoms[:, None])[0]
        sizes = DOUBLES.of(lambda t: t.abs(residuals(t, self.space, 2 * self.dictionary.atoms[:, None], cells)))
        size = int((np.sort(sizes, axis=0)[::-1].cumsum(0).max(1) < 0.5 - NEARLY).sum())
        if size > self.proof.level_bounds("bp")[0]:
            self.proof.accept(
                {"rule": "bp-atoms", "size": size, "basis": self.basis, "cells": write_cells(cells, count)}
            )

    def _refutes(self, patterns: Cells, cells: Cells, ratios: Array, ties: bool) -> bool:
        """Offer the worst of these patterns, and return whether that leaves nothing for a sweep to prove."""
        worst = ratios.argmax()
        if not ratios[worst] >= 0.5 - NEARLY:
            return False
        self._offer(patterns[worst], cells[worst])
        return self.proof.standing_at("bp", patterns.shape[1]).least >= ties

    def _hints(self, p: Arithmetic, work: PatternSweep, ties: bool) -> list[Array] | None:
        """The patterns that least squares leaves open, with cells and ratios; None at a failure, or if too many."""
        found: list[Array] = [(*(np.zeros((0, n), np.int32) for n in (work.size, len(self.basis) + 1)), np.zeros(0))]
        total = 0
        for part in filter(None, each(partial(_solved_part, p, work), work.parts())):
            found.append(part)
            patterns, cells, ratios = part
            total += len(patterns)
            promising = not ties or ratios.max() > 0.5 + NEARLY
            if (promising and self._refutes(patterns, cells, ratios, ties)) or total > MOST_HINTS:
                return None
        return list(map(np.concatenate, zip(*found, strict=True)))

    def sweep(self, work: PatternSweep, ties: bool) -> None:
        """Settle one size. A finer attempt solves the close patterns again, and all if doubles were misled."""
        hints: list[Array] | None = None

        def attempt(p: Arithmetic) -> bool:
            nonlocal hints
            if hints is None:
                if (hints := self._hints(p, work, ties)) is None:
                    return True
            elif len(close := np.flatnonzero((hints[2] > 0.5 - CLOSE) | (p.bits > 384))):
                hints[1][close], ratios = solve(p, self.space, hints[0][close])
                if self._refutes(hints[0][close], hints[1][close], ratios, ties):
                    return True
            patterns, cells = (write_cells(codes, self.dictionary.count) for codes in hints[:2])
            step = {"size": work.size, "ties": ties, "basis": self.basis, "patterns": patterns, "cells": cells}
            self.proof.accept({"rule": "bp-sweep", **step})
            return True

        refine(attempt)
