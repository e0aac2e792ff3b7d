"""A signal and the atoms that may represent it. Linear algebra uses the atoms as written, so it stays within K."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from certify.exact import linalg
from certify.exact.decide import Formula, Rows, signs
from certify.exact.linalg import Objects
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import is_large, skeleton
from certify.kernel.node import Node


class Vector:
    """The vector v in the span of independent `atoms` whose products a_j·v with them are `given`."""

    def __init__(self, dictionary: Dictionary, atoms: Rows, given: Callable[[Tier], Array]) -> None:
        self.dictionary, self.atoms, self._given = dictionary, atoms, given
        self._known: dict[Tier, Array] = {}

    @staticmethod
    def meeting(dictionary: Dictionary, atoms: Rows, levels: Array, node: Node) -> Vector:
        """The shortest vector with φ_j·v = levels_j on these atoms, which are proved independent."""
        if dictionary.rank(atoms) < len(atoms):
            node.reject("the atoms that define the dual vector are dependent")
        return Vector(dictionary, atoms, lambda t: t.lift(levels) * dictionary.lengths(t)[atoms])

    def coefficients(self, t: Tier) -> Array:
        """The coefficients on the atoms as written, of which there must be at least one."""
        if t not in self._known:
            gram = self.dictionary.products(t, self.atoms, self.atoms)
            self._known[t] = t.solve(gram, self._given(t)[:, None])[:, 0]
        return self._known[t]

    def products(self, t: Tier, atoms: Rows) -> Array:
        """a_j·v."""
        if len(self.atoms) == 0:
            return t.lift(np.zeros(len(atoms), int))
        return t.dot(self.coefficients(t)[None], self.dictionary.products(t, self.atoms, atoms))[0]

    def correlations(self, t: Tier, atoms: Rows) -> Array:
        """φ_j·v."""
        return self.products(t, atoms) * self.dictionary.scales(t)[atoms]

    def square(self, t: Tier) -> Array:
        """‖v‖², as an array of one entry."""
        return (self.coefficients(t) * self._given(t))[None].sum(-1)

    def first_beyond(self, atoms: Rows, strictly_within: bool) -> int | None:
        """The first of these atoms that breaks |φ_j·v| ≤ 1, or with `strictly_within`, |φ_j·v| < 1."""
        slack = signs_at(lambda t, rows: 1 - t.abs(self.correlations(t, rows)), atoms, len(self.atoms))
        beyond = atoms[slack <= 0 if strictly_within else slack < 0]
        return int(beyond[0]) if len(beyond) else None


def signs_at(formula: Formula, rows: Rows, size: int) -> Any:
    """`signs`, for rows that may be none."""
    return signs(formula, rows, size + 1) if len(rows) else np.zeros(0, np.int8)


@dataclass(frozen=True, eq=False)
class Target:
    """The signal ξ, to be represented by `atoms`. `row` is ξ in the coordinates that `table` gives the atoms."""

    dictionary: Dictionary
    atoms: Rows
    table: Objects
    row: Objects
    products: Formula  # a_j·ξ

    @staticmethod
    def of_row(d: Dictionary, row: Objects) -> Target:
        """A signal, by all the atoms."""

        def with_all(t: Tier) -> Array:
            if is_large(d):
                return d.products_with(t, row)
            return t.lift(row) if d.is_gram else t.dot(t.lift(d.matrix), t.lift(row)[:, None])[:, 0]

        products = Constant(with_all)
        return Target(d, d.atoms, d.matrix, row, lambda t, atoms: products(t)[atoms])

    @staticmethod
    def of_atom(d: Dictionary, atom: int, among: Rows) -> Target:
        """One atom as written, by the others among these."""
        table, own = skeleton(d), d.atoms[[atom]]
        return Target(d, among[among != atom], table, table[atom], lambda t, atoms: d.products(t, own, atoms)[0])

    def projection(self, atoms: Rows) -> Vector:
        """The projection of ξ onto the span of independent atoms."""
        return Vector(self.dictionary, atoms, lambda t: self.products(t, atoms))

    def spanned_by(self, atoms: Rows) -> bool:
        d = self.dictionary
        rank = d.rank(atoms)
        return rank == d.dimension or linalg.rank(np.vstack([self.table[atoms], self.row])) == rank


def represent(table: Objects, atoms: Rows, row: Objects) -> Objects | None:
    """The c with Σ c_j table_j = row; None unless the atoms are independent and have it in their span."""
    rows, pivots = linalg.echelon(np.vstack([table[atoms], row]).T)
    return rows[: len(atoms), -1] if pivots == list(range(len(atoms))) else None
