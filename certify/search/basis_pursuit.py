"""Evidence on `bp_ratio`: at a dual point ω, the least ‖Ψᵀ(ω + v)‖∞ over v ⊥ S is a linear program.

With c = Ψᵀω and the residuals W, its optimum is 1/‖z‖₁ for the least z with Wᵀz = 0 and c·z = 1. That z gives a
signal Ψz in S, which bounds the ratio from below; its cell gives v, which bounds it from above.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import cast

import numpy as np

from certify.exact.clock import remaining
from certify.exact.decide import Rows, in_parts
from certify.exact.tiers import Array
from certify.kernel.cells import Cells
from certify.kernel.partition.bp_duals import complement_of
from certify.kernel.partition.points import Points
from certify.kernel.partition.split import LEADERS, Split
from certify.kernel.subspace import Subspace
from certify.notation.cells import write_cells
from certify.runtime import progress
from certify.search.basis import extend, null_vector
from certify.search.precision import DOUBLES, Arithmetic, Stuck, scatter
from certify.search.simplex import least_l1, renumber
from certify.search.witnesses import maximisers, signal_step

CLEARLY = 1 - 2.0**-20  # below this fraction of the best, doubles can tell that a point does not matter


class BasisPursuit:
    """The programs of one partition whose basis is fixed."""

    def __init__(self, proof: Split) -> None:
        self.proof = proof
        self.space: Subspace = proof.subspace()
        self.chosen = extend(proof.dictionary, proof.outliers, self.space.basis)
        self.disjoint = len(self.chosen) == proof.dictionary.rank(proof.outliers)
        self.complement = complement_of(proof, self.chosen)
        self.unsolved = 0  # programs given up for lack of time
        self._solved: tuple[Rows, Cells, Array] | None = None

    @property
    def costly(self) -> bool:
        """Whether each program is large, and all of them together would take seconds."""
        k, points = len(self.chosen), self.proof.dual_points
        seconds = 5e-9 * k * k * (2 * k + len(self.proof.outliers))
        return seconds > 5e-3 and seconds * (points.count if points else 80) > 3

    def settle(self, is_open: Callable[[], bool]) -> None:
        """Offer a bound in doubles and, while `is_open`, what else the verdict needs."""
        from certify.search.bp_shifts import Shifts

        if len(self.chosen) == 0:
            raise Stuck
        shifts = Shifts(self.proof, self.chosen)
        if not self.proof.found("bp_ratio"):
            shifts.offer_linear()
        if self.proof.dual_points and is_open():
            shifts.decide(self.proof.dual_points, self._offer_signal)

    def _defaults(self, p: Arithmetic, w: Array) -> Array:
        return p.dot(w, p.of(self.complement.least_squares).T)

    def _solve(self, p: Arithmetic, w: Array, start: Cells | None = None) -> tuple[Cells, Array]:
        """The optimal cells, as positions among the outliers, and the optima."""
        residuals, c = p.of(self.complement.residuals), self._defaults(p, w)
        if start is None:
            chosen = np.searchsorted(self.proof.outliers, self.chosen)
            extra = abs(c - c[:, chosen] @ residuals.T).argmax(1)
            start = 2 * np.column_stack([np.tile(chosen, (len(w), 1)), extra])
        scale = abs(c).max(1)
        signals = p.array(np.tile(np.eye(len(self.chosen) + 1)[-1], (len(w), 1)))
        found = least_l1(p, residuals, signals, start >> 1, c / scale[:, None])
        return found.cells, scale / found.costs

    def _offer_signal(self, cell: Cells, point: Cells) -> None:
        """Offer the one combination of a cell's outliers that lies in S."""
        d, atoms = self.proof.dictionary, np.sort(self.proof.outliers[cell >> 1])
        z = null_vector(d, np.concatenate([self.space.basis, atoms]))
        if z is None:
            raise Stuck
        signal = signal_step(d, atoms, z[atoms])
        self.proof.accept({"rule": "bp-signal", **signal, "cell": write_cells(point, d.count)})

    def witness(self, starts: int) -> None:
        """Offer a good signal, found by improving the dual point and the signal in turn."""
        p, space = DOUBLES, self.space
        shadows, residuals = p.of(space.coordinates)[self.proof.outliers], p.of(self.complement.residuals)
        signals = (scatter(starts, len(shadows)) - 0.5) @ p.of(self.complement.least_squares)
        found = maximisers(p, space, signals)
        for _ in range(4):
            cells: Cells = self._solve(p, found.points)[0] >> 1
            c = np.take_along_axis(found.points @ shadows.T, cells, 1)
            z = p.inverse(np.concatenate([residuals[cells], c[:, :, None]], axis=2))[:, -1]
            found = maximisers(p, space, (z[:, None] @ shadows[cells])[:, 0], found.cells)
        cells, ratios = self._solve(p, found.points)
        self._offer_signal(cells[ratios.argmax()], found.cells[ratios.argmax()])

    def _sweep(self, p: Arithmetic, points: Points, verdict_only: bool) -> tuple[Rows, Cells, Array]:
        """Solve from the largest default bound downwards, until those no longer matter or the rest is out of reach."""

        def at(rows: Rows) -> Array:
            return p.of(lambda t: points.at(t, rows))

        step = 1 + 2**18 // (len(self.proof.outliers) + len(self.chosen) ** 2) // (1 if p.doubles else 64)
        parts = in_parts(lambda rows: abs(self._defaults(p, at(rows))).max(1), range(points.count), step)
        defaults = np.concatenate(list(parts))
        order = np.argsort(-defaults, kind="stable")
        solved, done, size, bar = [], 0, 1, 0 * defaults[0]
        while len(rows := (part := order[done : done + size])[defaults[part] >= bar * CLEARLY]):
            progress.report(f"basis pursuit at dual point {done:,} of {points.count:,}")
            began = time.monotonic()
            cells, ratios = self._solve(p, at(rows))
            solved.append((rows, cells, ratios))
            bar = max(bar, ratios.max(), 1 if verdict_only else 0)
            done, size, took = done + size, min(8 * size, step), time.monotonic() - began
            self.unsolved = int(np.count_nonzero(defaults[order[done:]] >= bar * CLEARLY))
            if took > 0.2 and self.unsolved * took / len(rows) > 2 * remaining():
                break
        rows, cells, ratios = map(np.concatenate, zip(*solved, strict=True))
        return rows, cells, ratios

    def offer_all(self, p: Arithmetic, verdict_only: bool, one_side: bool = False) -> None:
        """Offer both bounds, given all the dual points, or with `one_side` only the one that decides the verdict.

        A finer attempt redoes only the points near the best.
        """
        points = cast(Points, self.proof.fact(LEADERS) or self.proof.dual_points)
        if self._solved is None:
            self._solved = self._sweep(p, points, verdict_only)
            rows, cells, ratios = self._solved
            best = ratios.argmax()
        else:
            rows, cells, ratios = self._solved
            near = np.flatnonzero(ratios >= ratios.max() * CLEARLY)
            if len(near) == 0:
                raise Stuck
            solved, self._solved = self._solved, None  # start afresh if this attempt gets stuck
            cells[near], finer = self._solve(p, p.of(lambda t: points.at(t, rows[near])), cells[near])
            self._solved, best = solved, near[finer.argmax()]
        if not (one_side and ratios[best] < CLEARLY):
            self._offer_signal(cells[best], points.cells(rows[[best]]))
        if one_side and ratios[best] * CLEARLY > 1:
            return
        written = write_cells(renumber(cells, self.proof.outliers), self.proof.dictionary.count)
        self.proof.accept(
            {"rule": "bp-duals", "complement": self.chosen.tolist(), "points": rows.tolist(), "cells": written}
        )
