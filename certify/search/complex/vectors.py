"""Exact complex vectors for steps: dependences, and null vectors that are heavy on a few atoms."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.linalg import Objects
from certify.exact.tiers import EXACT, Array
from certify.kernel.complex.dictionary import ComplexDictionary, doubled
from certify.kernel.node import JSON
from certify.results.inner import gram_values
from certify.search.basis import extend, null_vector
from certify.search.precision import DOUBLES, scatter
from certify.search.witnesses import signal_step

ROUNDS = 60  # of reweighting
WORK = 2**21  # entries in one round, over all its starts
DIGITS = (1, 2, 4, 8, 12)  # to which coefficients are rounded, until they serve


def step_of(d: ComplexDictionary, parts: Objects) -> JSON:
    """The "atoms" and "coefficients" of a sum, from its coefficients on all the real atoms."""
    real = signal_step(d.real, d.real.atoms, parts)
    texts = dict(zip(real["atoms"], real["coefficients"], strict=True))
    atoms = sorted({j // 2 for j in texts})
    return {"atoms": atoms, "coefficients": [[texts.get(2 * j, "0"), texts.get(2 * j + 1, "0")] for j in atoms]}


def dependence(d: ComplexDictionary, atoms: Rows) -> JSON | None:
    """A null vector on a minimal dependent subset of these atoms, if there is one."""
    parts = null_vector(d.real, doubled(atoms))
    return None if parts is None else step_of(d, parts)


def basis_of(d: ComplexDictionary, atoms: Rows) -> Rows:
    """Some of these atoms that are a basis of their span."""
    if d.rank(atoms) == len(atoms):
        return atoms
    pivots = np.array(linalg.echelon(d.real.matrix[doubled(atoms)].T)[1], np.intp)
    found: Rows = atoms[pivots[::2] // 2]
    return found


def rounded(d: ComplexDictionary, atoms: Rows, z: Array, digits: int) -> Objects:
    """Coefficients on all the real atoms as written, near a multiple of z on these normalised atoms."""
    c = z * DOUBLES.of(d.scales)[atoms]
    c = c / c[np.abs(z).argmax()] * 10.0**digits
    parts = np.full(2 * d.count, fmpq(0))
    parts[doubled(atoms)] = [fmpq(round(x)) for x in np.column_stack([c.real, c.imag]).ravel().tolist()]
    return parts


def null_vectors_near(d: ComplexDictionary, z: Array) -> Iterator[JSON]:
    """Exact null vectors, ever nearer to a multiple of z. The coefficients off a basis are rounded."""
    atoms = np.flatnonzero(np.abs(z) > 1e-5 * np.abs(z).max())
    basis = extend(d.real, doubled(atoms))
    free = np.setdiff1d(doubled(atoms), basis)
    if len(free):
        x = linalg.solve(*(d.real.products(EXACT, basis, columns) for columns in (basis, free)))
        for digits in DIGITS:
            parts = rounded(d, atoms, z[atoms], digits)
            parts[basis] = -linalg.product(x, parts[free, None])[:, 0]
            yield step_of(d, parts)


class Heavy:
    """Null vectors with much of their ℓ1 norm on a few atoms, by reweighted least squares in doubles."""

    def __init__(self, d: ComplexDictionary) -> None:
        rank, gram = d.rank(d.atoms), gram_values(d, d.atoms, d.atoms, DOUBLES.of)
        self.rows = np.linalg.eigh(gram)[1][:, -rank:].conj().T  # null vectors are orthogonal to these
        self.starts = int(np.clip(WORK // (d.count * rank**2), 2, 48))

    def _step(self, pull: Array, weights: Array) -> Array:
        """For each start, the null vector of least weighted norm among those with one product with `pull`."""
        weighted = self.rows * weights[:, None]
        y = np.linalg.solve(weighted @ self.rows.conj().T, weighted @ pull[:, :, None])
        z = weights * (pull - (self.rows.conj().T @ y)[:, :, 0])
        return z / np.abs(z).sum(1, keepdims=True)

    def best(self, size: int, among: Rows) -> tuple[Array, Rows]:
        """The best null vector found, of ℓ1 norm 1, and the `size` of these atoms on which it is heaviest."""
        count, each = self.rows.shape[1], np.arange(self.starts)[:, None]
        z = np.exp(2j * np.pi * scatter(self.starts, count)) * scatter(count, self.starts).T ** 8
        weights = np.ones(z.shape)
        for k in range(ROUNDS):
            tick()
            heavy, pull = among[np.argsort(-np.abs(z[:, among]))[:, :size]], np.zeros_like(z)
            pull[each, heavy] = np.exp(1j * np.angle(z[each, heavy]))
            z = self._step(pull, weights)
            weights = np.abs(z) + max(0.7**k / count, 1e-9)
        first = np.nan_to_num(np.abs(z[each, heavy]).sum(1)).argmax()
        return z[first], np.sort(heavy[first])
