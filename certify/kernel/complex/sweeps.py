"""What the sweeps of `sparsity` work on, where the atoms are complex. The sweeps themselves are the real ones."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, nmod

from certify.exact.decide import Rows
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Tier
from certify.kernel.complex.dictionary import ComplexDictionary, block_moduli, doubled
from certify.kernel.complex.partition import costs
from certify.kernel.node import JSON, Node
from certify.kernel.sparsity import spark
from certify.kernel.sparsity.alike import Kinds
from certify.kernel.sparsity.eigenvalues import Stretch
from certify.kernel.sparsity.erc import Contenders, Ratios
from certify.kernel.sparsity.margins import Fit
from certify.kernel.sparsity.ric import Definite
from certify.kernel.sparsity.sweep import Sweep


class ComplexFit(Fit):
    """`g` and `x` hold moduli. No condition on complex supports needs Q, so `q` holds ‖Pφ_j‖² in its place."""

    def shadows(self) -> Array:
        return self.q * self.outside


class ComplexSweep(Sweep):
    """Lemma: the margin of `omp` and its bound on a family use only moduli, and hold as they stand."""

    dictionary: ComplexDictionary

    @classmethod
    def _rebuild(cls, dictionary: JSON, arguments: tuple[Any, ...]) -> Sweep:
        return cls(ComplexDictionary.from_json(Node(dictionary, "dictionary")), *arguments)

    @cached_property
    def real(self) -> Sweep:
        """It supplies the products of the real atoms."""
        return Sweep(self.dictionary.real, "omp", 2 * self.size)

    def _products(self, t: Tier, atoms: Rows) -> Array:
        return block_moduli(t, self.real.products(t, doubled(atoms)))

    def fit(self, t: Tier, supports: Rows) -> Fit:
        g, _, x, outside = self.real.fit(t, doubled(supports))
        shadows = (g[:, :, ::2] * x[:, :, ::2]).sum(-2)
        return ComplexFit(block_moduli(t, g), shadows, block_moduli(t, x), outside[:, ::2])


class ComplexRatios(ComplexSweep, Ratios):
    pass


class ComplexKinds(Kinds):
    """Lemma: if the real Gram matrices of two lists differ only by the signs of real atoms, the two have the same
    eigenvalues, and the same moduli in X.
    """

    def __init__(self, dictionary: ComplexDictionary) -> None:
        self._real = Kinds(dictionary.real)
        self.rows: list[Rows] = []

    def add(self, rows: Rows) -> None:
        self._real.add(doubled(rows))
        self.rows += [row[::2] // 2 for row in self._real.rows[len(self.rows) :]]


def contenders(d: ComplexDictionary, rows: Rows) -> Contenders:
    def ratio(t: Tier, some: Rows) -> Array:
        atoms, at = np.unique(doubled(rows[some])[:, :-1], return_inverse=True)
        at = at.reshape(len(some), -1)
        products = d.real.products(t, atoms, atoms)[at[:, :-1, None], at[:, None]]
        x = t.solve(products[:, :, :-1], products[:, :, -1:])[:, :, 0]
        return costs(t, d, x, rows[some, :-1]) * d.scales(t)[rows[some, -1]]

    return Contenders(rows, Maximum(ratio, len(rows), 4 * rows.shape[1] ** 2))


def stretch(d: ComplexDictionary, support: Rows, side: int) -> Stretch:
    """Lemma: the Gram matrix of the real atoms has the same eigenvalues, each twice."""
    return Stretch(d.real, doubled(support), side)


class ComplexDefinite(Definite):
    """Lemma: in complex doubles each entry errs as one of a real matrix of four times the size may."""

    def __init__(self, d: ComplexDictionary, size: int, side: int, bound: fmpq) -> None:
        real = Definite(d.real, 4 * size, side, bound).matrix
        self.size, self.count, self.matrix = size, d.count, real[::2, ::2].astype(complex)
        self.matrix.imag = real[1::2, ::2]


def residues(d: ComplexDictionary, size: int) -> tuple[int, spark.Residues]:
    """Lemma: if r² = −1 modulo p and M is linear over the reals, then a ↦ Ma − r·M(ia) takes i·a to r times its own."""
    p, images = spark.residues(d.real, size)
    return p, (images[::2] - int(nmod(p - 1, p).sqrt()) * images[1::2]) % p
