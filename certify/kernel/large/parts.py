"""Atoms in parts. The atoms of a part are rows of a matrix, or combinations of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from certify.exact.balls import Balls
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.errors import InputError
from certify.exact.linalg import Objects
from certify.exact.tiers import FLOATS
from certify.kernel.large.arrays import MOST_ENTRIES, Matrix, Scaled, common, read_matrix
from certify.kernel.large.integers import times
from certify.kernel.node import JSON, Node


class Part:
    """Atom `atoms[i]` is row i of `weights` times `rows` or, if there are no weights, row i of `rows`."""

    def __init__(self, atoms: Rows, rows: Matrix, weights: Matrix | None = None) -> None:
        self.atoms, self.rows, self.weights = atoms, rows, weights
        if (len(atoms), len(rows)) != (weights.shape if weights else (len(rows), len(atoms))):
            raise InputError("a part needs a row for each atom, and a weight for each of the rows that it combines")

    @cached_property
    def mixes(self) -> Scaled:
        """The atoms' coefficients on the rows of integers."""
        lower = self.rows.exact.denominators
        if self.weights is None:
            return Scaled(np.eye(len(lower), dtype=int).astype(object), lower)
        weights, multiple = self.weights.exact, common(lower)
        return Scaled(weights.integers * (multiple // lower), weights.denominators * multiple)

    @property
    def denominators(self) -> Objects:
        return (self.mixes if self.weights else self.rows.exact).denominators

    def integers(self, places: Any = slice(None)) -> Objects:
        """Some of the atoms, times their denominators."""
        rows = self.rows.exact.integers
        return times(self.mixes.integers[places], rows) if self.weights else rows[places]

    def squares(self) -> Objects:
        """The squared length of each row of `integers`."""
        rows = self.rows.exact.integers
        right = self.mixes.integers if self.weights else rows
        left = times(right, times(rows, rows.T)) if self.weights else rows
        return np.asarray((left * right).sum(1))

    def floats(self) -> Balls:
        """The terms are added in a fixed order, so that every machine finds the same distances from the data."""
        rows = self.rows.floats
        if self.weights is None:
            return rows
        weights = self.weights.floats
        mid = np.zeros((len(self.atoms), rows.shape[1]))
        for k in range(len(self.rows)):
            tick()
            mid += weights.mid[:, k, None] * rows.mid[k]
        return Balls(mid, (weights @ rows).rad)  # that radius holds for any order

    def to_json(self) -> JSON:
        weights = {"weights": self.weights.to_json()} if self.weights else {}
        return {"atoms": self.atoms.tolist(), "rows": self.rows.to_json(), **weights}


class Parts(Matrix):
    """All the atoms, one a row."""

    def __init__(self, parts: Sequence[Part]) -> None:
        listed = np.concatenate([part.atoms for part in parts]) if parts else np.zeros(0, np.intp)
        self.each, self.order = parts, np.argsort(listed)
        if len({part.rows.shape[1] for part in parts}) != 1 or (listed[self.order] != np.arange(len(listed))).any():
            raise InputError("the parts must hold each atom once, and have the same number of entries in each row")
        self.shape = len(listed), parts[0].rows.shape[1]
        if self.shape[0] * self.shape[1] > MOST_ENTRIES:
            raise InputError(f"the atoms have more than the limit of {MOST_ENTRIES:,} entries")
        self.owners = self.gathered([np.full(len(part.atoms), k) for k, part in enumerate(parts)])
        self._places = self.gathered([np.arange(len(part.atoms)) for part in parts])

    def gathered(self, arrays: Sequence[Any]) -> Any:
        """One array from each part, as one in the order of the atoms."""
        return np.concatenate(arrays)[self.order]

    @cached_property
    def denominators(self) -> Objects:
        return np.asarray(self.gathered([part.denominators for part in self.each]))

    @cached_property
    def exact(self) -> Scaled:
        return Scaled(self.gathered([part.integers() for part in self.each]), self.denominators)

    @cached_property
    def floats(self) -> Balls:
        balls: Balls = FLOATS.run(lambda t: t.join([part.floats() for part in self.each])[self.order])
        return balls

    def atom(self, j: int) -> Scaled:
        """One atom, without the work of all the others."""
        return Scaled(self.each[self.owners[j]].integers(self._places[[j]]), self.denominators[[j]])

    def texts(self, j: int) -> list[str]:
        part = self.each[self.owners[j]]
        return list(map(str, self.atom(j).row(0))) if part.weights else part.rows.texts(self._places[j])

    def to_json(self) -> Any:
        return [part.to_json() for part in self.each]


def read_parts(node: Node) -> Parts:
    """Raise Rejected or InputError unless they are well formed."""

    def part(item: Node) -> Part:
        tick()
        item.keys("atoms", "rows", "weights")
        weights = read_matrix(item["weights"]) if "weights" in item else None
        return Part(item["atoms"].indices(MOST_ENTRIES), read_matrix(item["rows"]), weights)

    return Parts(list(map(part, node.items())))
