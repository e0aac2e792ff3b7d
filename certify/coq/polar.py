"""The inliers' polar in one precision: its cells, their points, and a simple polytope just around it."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from flint import ctx, fmpq

from certify.coq.atoms import Atoms, apply, inverse, objects
from certify.coq.graph import MOST_VERTICES, TOO_MANY, Cell, Graph, OutOfReach, walk
from certify.exact import linalg, surd
from certify.exact.clock import tick
from certify.exact.linalg import Objects
from certify.exact.surd import Exact
from certify.exact.tiers import Array
from certify.search.precision import Arithmetic, scatter
from certify.search.simplex import least_l1

T = TypeVar("T")
_SLACK = 24  # random bits in each bound, which make the polytope simple
_STARTS, _CLIMBS = 32, 6


class Polar:
    """Cells here are codes of the dictionary's atoms. `dual_points` is their number, if that is known."""

    def __init__(self, atoms: Atoms, p: Arithmetic, dual_points: int | None) -> None:
        self.atoms, self.p = atoms, p
        self.bits = p.bits - 1 if p.doubles else p.bits // 2
        self.margin = 1 - fmpq(1, 2**self.bits)
        self.weights = objects(map(self.rational, atoms.weights))
        self.too_many = max(dual_points or 0, 2 ** len(atoms.basis)) > MOST_VERTICES
        self._made: dict[object, Any] = {}

    def once(self, make: Callable[[Polar], T]) -> T:
        """What several lemmas share."""
        if make not in self._made:
            self._made[make] = make(self)
        return cast(T, self._made[make])

    def rational(self, x: Exact) -> fmpq:
        """A rational far closer to x than the precision can tell."""
        if isinstance(x, fmpq):
            return x
        with ctx.workprec(3 * self.bits):
            return surd.ball(x).mid().fmpq()

    def near(self, x: Objects) -> Objects:
        """The same for an array of numbers of the field."""
        return x if self.atoms.tower.field.degree == 1 else np.frompyfunc(self.rational, 1, 1)(x)

    def rounded(self, x: Objects) -> Array:
        """Numbers of the field in the arithmetic of the search."""
        return self.p.of(lambda t: t.lift(x))

    def maximisers(self, signals: Objects) -> list[Cell]:
        """For each signal of the span, the cell of a dual point at which it is largest."""
        atoms, lengths = self.atoms, self.weights[self.atoms.basis]
        rows = atoms.shadows[atoms.inliers] * lengths / self.weights[atoms.inliers, None]
        scaled = self.near(signals) * lengths
        scaled = scaled / objects(max(map(abs, row)) or fmpq(1) for row in scaled)[:, None]
        start = np.searchsorted(atoms.inliers, atoms.basis)
        return self._renumbered(least_l1(self.p, self.rounded(rows), self.rounded(scaled), start).cells)

    def _renumbered(self, cells: Array) -> list[Cell]:
        codes = np.asarray(cells)
        return list(map(tuple, (2 * np.array(self.atoms.inliers)[codes >> 1] + (codes & 1)).tolist()))

    def _solver(self, cell: Cell) -> tuple[Objects, list[int]]:
        """The matrix that takes the weights of the cell's atoms to its point, and those atoms."""
        tick()
        tight = [code >> 1 for code in cell]
        return inverse(self.atoms.products[tight]) * objects(-1 if code & 1 else 1 for code in cell), tight

    def close_point(self, cell: Cell) -> Objects:
        """A point in the field, very near the cell's own."""
        solver, tight = self._solver(cell)
        return linalg.product(solver, self.weights[tight, None])[:, 0]

    def exact_point(self, cell: Cell) -> Objects:
        solver, tight = self._solver(cell)
        return apply(solver, self.atoms.weights[tight])

    def is_dual(self, cell: Cell) -> bool:
        """Whether the cell's point lies in the polar. Only the constraints that are nearly tight are tested exactly."""
        atoms = self.atoms
        solver, tight = self._solver(cell)
        others = [j for j in atoms.inliers if j not in tight]
        rows = linalg.product(atoms.products[others], solver)
        terms = self.near(rows) * self.weights[tight]
        doubtful = abs(terms.sum(1)) + abs(terms).sum(1) * (1 - self.margin) >= self.weights[others] * self.margin
        return all(
            self._within(apply(rows[i], atoms.weights[tight]).item(), others[i]) for i in np.flatnonzero(doubtful)
        )

    def _within(self, product: Exact, j: int) -> bool:
        weight = self.atoms.weights[j]
        return surd.sign(weight - product) >= 0 and surd.sign(weight + product) >= 0

    def inside(self, cell: Cell) -> Iterator[Objects]:
        """Points of the polar at this cell: a short one that is cheap to check, and for ties the cell's own."""
        y = self.close_point(cell)
        inliers = self.atoms.inliers
        heights = abs(self.near(apply(self.atoms.products[inliers], y))) / self.weights[inliers]
        yield y * (self.margin / max(heights))
        if self.is_dual(cell):
            yield self.exact_point(cell)

    @cached_property
    def scaling(self) -> int:
        """The polytope's bounds are this many times the weights, and a little more."""
        shortest = min(self.weights[self.atoms.inliers])
        return 1 << max(0, self.bits + 1 - shortest.p.bit_length() + shortest.q.bit_length())

    @cached_property
    def bounds(self) -> Objects:
        draw = random.Random(self.bits)
        return objects(fmpq((w * self.scaling / self.margin).ceil() + draw.getrandbits(_SLACK)) for w in self.weights)

    @cached_property
    def graph(self) -> Graph:
        """Its points are `scaling` times too long."""
        if self.too_many:
            raise OutOfReach(TOO_MANY)
        inliers = self.atoms.inliers
        basis = np.searchsorted(inliers, self.atoms.basis).tolist()
        try:
            found = walk(self.atoms.products[inliers], self.bounds[inliers], basis, self.near)
        except OutOfReach:
            self.too_many = True
            raise
        return Graph(self._renumbered(np.array(found.cells)), found.neighbours, found.points)

    @cached_property
    def candidates(self) -> tuple[list[Cell], Objects]:
        """Cells and points near theirs: all of them if that is within reach, and else some that local search finds."""
        with suppress(OutOfReach):
            return self.graph.cells, self.graph.points / self.scaling
        atoms = self.atoms
        scattered = np.floor(1000 * scatter(_STARTS, len(atoms.basis)) - 500).astype(int).astype(object)
        signals = np.concatenate([atoms.shadows[atoms.outliers[:_STARTS]], scattered / self.weights[atoms.basis]])
        found: dict[Cell, Objects] = {}
        for _ in range(_CLIMBS):  # the dual point that reaches farthest in a point's direction is at least as long
            new = {cell: self.close_point(cell) for cell in self.maximisers(signals) if cell not in found}
            if not new:
                break
            found |= new
            signals = np.array(list(new.values()))
        return list(found), np.array(list(found.values()))

    def square_lengths(self, points: Objects) -> Objects:
        return self.near((linalg.product(points, self.atoms.gram) * points).sum(1))

    @cached_property
    def candidate_lengths(self) -> Objects:
        """Squared."""
        return self.square_lengths(self.candidates[1])

    def square_cosines(self, point: Objects) -> Objects:
        """Of a point in the field with each outlier."""
        tick()
        atoms = self.atoms
        products = self.near(linalg.product(atoms.products[atoms.outliers], point[:, None])[:, 0])
        squares = self.near(atoms.squares[atoms.outliers]) * self.square_lengths(point[None])[0]
        return np.asarray(products * products / squares)
