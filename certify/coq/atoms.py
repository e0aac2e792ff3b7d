"""The dictionary as Checkers/Atoms.v holds it: φ_j is a vector with integer coefficients, divided by a weight."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from flint import fmpq

from certify.coq.tower import Tower, listed
from certify.coq.written import WrittenMatrix
from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.linalg import Objects
from certify.exact.surd import Exact


def objects(items: Iterable[object]) -> Objects:
    return np.fromiter(items, object)


def inverse(matrix: Objects) -> Objects:
    return linalg.solve(matrix, np.eye(len(matrix), dtype=int).astype(object) * fmpq(1))


def apply(matrix: Objects, vector: Objects) -> Objects:
    """A matrix in the field times a vector that may hold roots of lengths."""
    return np.asarray((matrix * vector).sum(-1))


class Atoms:
    """Row j of `vectors` is `factors[j]` times the atom as written, and `weights[j]` times φ_j.

    `roots` are the values of the square roots in the entries. A point of the inliers' span is given by its
    coefficients on the vectors of `basis`.
    """

    def __init__(self, matrix: WrittenMatrix, inliers: Sequence[int]) -> None:
        dictionary = matrix.dictionary
        self.tower = tower = Tower(dictionary.entries.field)
        for square, root in matrix.roots.items():
            tower.adjoin(square, root)
        self.inliers = sorted(inliers)
        self.outliers = sorted({*range(dictionary.count)} - {*inliers})
        self.roots: list[Exact] = [*matrix.roots.values(), *map(tower.rational_root, matrix.radicands)]
        scales, factors, weights = [], [], []
        for j, row in enumerate(dictionary.matrix):
            tick()
            scale = fmpq(tower.denominator(row))
            weight = tower.length((row * row).sum() * scale * scale) if dictionary.normalize else scale
            factor = scale * tower.rational_root(1 / matrix.divisors.get(j, fmpq(1)))
            further = tower.denominator([weight, factor])
            scales.append(scale * further)
            factors.append(factor * further)
            weights.append(weight * further)
        self.factors, self.weights = objects(factors), objects(weights)
        self.vectors: Objects = dictionary.matrix * objects(scales)[:, None]
        self.squares = self.weights * self.weights

    def independent(self, atoms: list[int]) -> list[int]:
        """Those of the atoms that are independent of the ones before them."""
        return [atoms[i] for i in linalg.echelon(self.vectors[atoms].T)[1]]

    def coefficients(self, atoms: list[int], basis: list[int]) -> Objects:
        """One row for each of the atoms, which lie in the span of the basis: its coefficients on that basis."""
        return linalg.echelon(self.vectors[[*basis, *atoms]].T)[0][: len(basis), len(basis) :].T

    @cached_property
    def basis(self) -> list[int]:
        return self.independent(self.inliers)

    @cached_property
    def products(self) -> Objects:
        """The inner products of every vector with those of the basis."""
        return linalg.product(self.vectors, self.vectors[self.basis].T)

    @cached_property
    def gram(self) -> Objects:
        return self.products[self.basis]

    @cached_property
    def shadows(self) -> Objects:
        """The projection of every vector onto the span."""
        return linalg.solve(self.gram, self.products.T).T

    def square_length(self, y: Objects) -> Exact:
        return (apply(self.gram, y) * y).sum()

    def point(self, atoms: Sequence[int], coefficients: Objects) -> str:
        """A combination of vectors, as a Coq `point`."""
        divisor, numerators = self.tower.cleared(coefficients)
        return f"over ({divisor}) {_terms(atoms, numerators)}"

    def signal(self, atoms: Sequence[int], coefficients: Objects) -> str:
        """A combination with integer coefficients, as a Coq `signal`."""
        return _terms(atoms, map(self.tower.integer, coefficients))

    def spanning(self, basis: list[int]) -> str:
        """The evidence for `spans_ok`."""
        return listed(self.point(basis, row) for row in self.coefficients(self.inliers, basis))

    def threshold(self, top: Exact, bottom: Exact) -> str:
        """The square root of top/bottom."""
        return "Build_threshold ({}) ({})".format(*self.tower.cleared([top, bottom])[1])


def _terms(atoms: Sequence[int], numbers: Iterable[str]) -> str:
    return listed(f"t {j} ({x})" for j, x in zip(atoms, numbers, strict=True))
