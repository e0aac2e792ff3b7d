"""Evidence on `bp`: for a sign pattern u, the largest u·z/‖z‖₁ over the null vectors is a linear program.

Its optimal cell gives both the null vector, which shows a failure at 1/2 or more, and the dual vector.
"""

from __future__ import annotations

import math

import numpy as np
from flint import fmpq

from certify.exact.decide import Rows, in_parts
from certify.exact.errors import Undecided
from certify.exact.real import ROUGH
from certify.exact.tiers import Arbs, Array
from certify.kernel.cells import Cells, codes_of, signs_of
from certify.kernel.proof import ONE, Value
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.residuals import spread_out
from certify.kernel.subspace import Subspace
from certify.kernel.tolerance.proof import Tolerant
from certify.notation.cells import write_cells
from certify.search.basis import null_vector
from certify.search.precision import DOUBLES, Arithmetic, refine, scatter
from certify.search.simplex import least_l1
from certify.search.sparsity.failures import NEARLY, offer_dependence, offer_heavy, offer_span

CLOSE = 1e-6  # a share this near to the largest is solved again if doubles do not settle the matter
SPARE = 2.0**-12  # a pattern this near to the bound is listed, in case another machine rounds differently
FINE = Arbs(768)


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


class Patterns:
    """The programs of one dictionary whose atoms are dependent. Steps go to `proof`, and `judged` may widen them."""

    def __init__(self, proof: Sparsity, judged: Sparsity | None = None) -> None:
        self.proof, self.judged, self.dictionary = proof, judged or proof, proof.dictionary
        self.space = offer_span(proof)
        s = self.space.rank
        self.seconds = 1e-8 * s * (s * s * (1 + s / 200) + self.dictionary.count + 200)  # for one program

    def drift(self, size: int) -> float:
        """How far a share of 1/2 may move within the tolerance."""
        judged = self.judged
        if not isinstance(judged, Tolerant):
            return 0
        bound = judged.members.tier.run(lambda _: judged.drift.bound(Value.point(fmpq(1, 2)), size))  # type: ignore[attr-defined]
        return 0.5 if bound.upper is None else min(float(bound.upper.at(ROUGH)) - 0.5, 0.5)

    def safe_bound(self, size: int) -> fmpq:
        """Shares below this leave `bp` holding."""
        return fmpq(round(1000 * (0.5 - self.drift(size)) - 1.5001), 1000)

    def _offer(self, pattern: Cells, cell: Cells) -> bool:
        z = null_vector(self.dictionary, np.sort(cell >> 1))
        return z is not None and offer_heavy(self.proof, pattern >> 1, z)

    def _ranked(self, cells: Cells) -> tuple[Cells, Array]:
        """For the null vector of each cell, with ‖z‖₁ = 1: its signed atoms from the heaviest on, and their sizes."""
        rows = np.concatenate([DOUBLES.of(self.space.signed)[cells], np.ones((*cells.shape, 1))], axis=2)
        z = np.zeros((len(cells), self.dictionary.count))
        np.put_along_axis(z, cells >> 1, DOUBLES.inverse(rows)[:, -1] * signs_of(cells), axis=1)
        z = np.nan_to_num(z / np.abs(z).sum(1, keepdims=True))
        order = np.argsort(-np.abs(z), kind="stable")
        ranked = np.take_along_axis(z, order, axis=1)
        return codes_of(order, ranked), np.abs(ranked)

    def _starts(self, seconds: float) -> Cells:
        return 2 * np.argsort(scatter(self.dictionary.count))[: int(np.clip(seconds / self.seconds, 1, 64)), None]

    def witnesses(self, seconds: float, wanted: int | None) -> None:
        """Offer the sparsest null vector and the smallest failing support that local search finds, and one of the
        `wanted` size. A pattern gives a null vector, whose largest entries give the next, larger pattern.
        """
        count = self.dictionary.count
        patterns, cells, size, stale = self._starts(seconds / 4), None, count, 0
        while stale < 3:
            cells = solve(DOUBLES, self.space, patterns, cells)[0]
            codes, sizes = self._ranked(cells)
            sums, used = sizes.cumsum(1), (sizes > NEARLY).sum(1)
            if 0 < used.min() < (self.proof.spark_bounds()[1] or count + 1):
                offer_dependence(self.proof, np.sort(codes[used.argmin(), : used.min()] >> 1))
            needed = 1 + int((sums.max(0) < 0.5 - NEARLY).sum())
            if drift := self.drift(needed):
                needed = 1 + int((sums.max(0) < 0.5 + 1.5 * drift + NEARLY).sum())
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

    def heavy(self, size: int, seconds: float) -> tuple[Cells, Cells, float]:
        """A pattern of this size whose share local search cannot raise, its cell and that share."""
        patterns, cells, last = self._starts(seconds / (3 + math.log2(size))), None, 0.0
        while True:
            cells, ratios = solve(DOUBLES, self.space, patterns, cells)
            best = ratios.argmax()
            if patterns.shape[1] == size and not ratios[best] > last + NEARLY:
                return np.sort(patterns[best]), cells[best], float(ratios[best])
            last = ratios[best] if patterns.shape[1] == size else 0
            patterns = self._ranked(cells)[0][:, : min(patterns.shape[1] * 3 // 2 + 1, size)]

    def offer_listed(self, bound: fmpq | None, patterns: Cells, cells: Cells) -> None:
        written = {"patterns": patterns, "cells": cells}
        step = {"rule": "nsc", "size": patterns.shape[1], "bound": None if bound is None else str(bound)}
        self.proof.accept(step | {key: write_cells(codes, self.dictionary.count) for key, codes in written.items()})

    def _refutes(self, pattern: Cells, cell: Cells, ratio: float, ties: bool) -> bool:
        """Offer a pattern if it may fail, and return whether that leaves nothing for a sweep to prove."""
        if not ratio >= 0.5 - NEARLY:
            return False
        self._offer(pattern, cell)
        return self.proof.standing_at("bp", len(pattern)).least >= (1 if ties else 0)

    def sweep(self, size: int, bound: fmpq, ties: bool | None = None) -> None:
        """Bound every share of one size, with a cell for each pattern that needs one. With `ties` the aim is the
        verdict on `bp`, so a failure is enough. A finer attempt solves the largest shares again, and then all.
        """
        try:
            patterns, whole = self.space.open_patterns(size, bound, SPARE), True
        except Counterexample as found:
            patterns, whole = found.atoms[:: 1 + len(found.atoms) // 256], False
        cells, ratios = np.zeros((len(patterns), self.space.rank + 1), np.intp), np.full(len(patterns), np.inf)

        def attempt(p: Arithmetic) -> bool:
            if len(patterns) == 0:
                self.offer_listed(bound, patterns, cells)
                return True
            close = np.flatnonzero((ratios >= ratios.max() - CLOSE) | (p.bits > 384))
            tops = []
            for some in np.split(close, range(512, len(close), 512)):
                cells[some], exact = solve(p, self.space, patterns[some])
                ratios[some], worst = exact.astype(float), some[exact.argmax()]
                if ties is not None and self._refutes(patterns[worst], cells[worst], ratios[worst], ties):
                    return True
                tops.append((exact.max(), worst))
            if not whole:
                raise Undecided("too many sign patterns need a program of their own")
            order = np.argsort(np.arange(len(patterns)) != max(tops)[1], kind="stable")
            self.offer_listed(bound, patterns[order], cells[order])
            value = self.proof.constant("nsc", size)
            if ties is None:
                return bool(value.lower.at(FINE).overlaps((value.upper or ONE).at(FINE)) or ratios.max() < float(bound))
            return self.proof.standing_at("bp", size).most <= (0 if ties else -1)

        refine(attempt)
