"""Exact linear algebra on NumPy arrays of objects. FLINT does the work where every entry is rational."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from certify.exact.clock import afford, tick
from certify.exact.field import Varying
from certify.exact.limits import LONG_BITS

Objects: TypeAlias = NDArray[Any]


def _rational(*matrices: Objects) -> bool:
    return all(set(map(type, matrix.flat)) <= {fmpq, int} for matrix in matrices)


def _long_bits(*matrices: Objects) -> int:
    """The total length of the long entries: the work that the size of the input does not show."""
    return sum(n for matrix in matrices for x in matrix.flat if type(x) is fmpq and (n := x.height_bits()) > LONG_BITS)


def _for_elimination(matrix: Objects, products: int, *right: Objects) -> Any:
    """An fmpq_mat, if there is time for so many products of its minors."""
    if bits := _long_bits(matrix) + sum(_long_bits(b) / b.shape[1] for b in right if b.size):
        afford(products, bits / max(matrix.shape))
    return to_flint(fmpq_mat, matrix)


def to_flint(kind: Any, matrix: Objects) -> Any:
    """A matrix as an fmpq_mat or arb_mat."""
    return kind(*matrix.shape, matrix.ravel().tolist())


def from_flint(matrix: Any) -> Objects:
    """The reverse of `to_flint`."""
    return np.fromiter(matrix.entries(), object).reshape(matrix.nrows(), matrix.ncols())


def product(a: Objects, b: Objects) -> Objects:
    """The product of two matrices, either of which may be a batch.

    Exact arithmetic can raise, as when time runs out. NumPy's `@` and `dot` on objects then free memory twice or carry
    on regardless, so they must never be given exact numbers.
    """
    if a.ndim == b.ndim == 2 and _rational(a, b):
        if bits := _long_bits(a, b):
            afford(len(a) * b.shape[1] * (len(b) + 100), 2 * bits / (a.size + b.size))
        return from_flint(to_flint(fmpq_mat, a) * to_flint(fmpq_mat, b))
    result = np.full((*np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1]), fmpq(0))
    for i in range(a.shape[-2]):
        tick()
        result[..., i, :] += (a[..., i, :, None] * b).sum(-2)
    return result


def echelon(matrix: Objects) -> tuple[Objects, list[int]]:
    """The reduced row echelon form, and its pivots: the columns that are independent of those before them."""
    if _rational(matrix):
        reduced, rank = _for_elimination(matrix, 12 * matrix.size).rref()
        rows = from_flint(reduced)
        return rows, [int(np.flatnonzero(row)[0]) for row in rows[:rank]]
    if found := next((x.echelon(matrix) for x in matrix.flat if isinstance(x, Varying)), None):
        return found  # type: ignore[no-any-return]
    rows = matrix.copy()
    pivots: list[int] = []
    for column in range(rows.shape[1]):
        top = len(pivots)
        below = [i for i in range(top, len(rows)) if rows[i, column]]
        if below:
            rows[[top, below[0]]] = rows[[below[0], top]]
            rows[top] = rows[top] * (fmpq(1) / rows[top, column])
            for i in [*range(top), *below[1:]]:
                tick()
                rows[i, column:] = rows[i, column:] - rows[top, column:] * rows[i, column]
            pivots.append(column)
    return rows, pivots


def rank(matrix: Objects) -> int:
    """The number of independent rows."""
    return int(_for_elimination(matrix, 12 * matrix.size).rank()) if _rational(matrix) else len(echelon(matrix)[1])


def solve(a: Objects, b: Objects) -> Objects:
    """The matrix x with a·x = b, or raise ZeroDivisionError if the square matrix a is singular."""
    if _rational(a, b):
        return from_flint(_for_elimination(a, 100 * b.size, b).solve(to_flint(fmpq_mat, b)))
    rows, pivots = echelon(np.hstack([a, b]))
    if pivots != list(range(len(a))):
        raise ZeroDivisionError("singular matrix")
    return rows[:, len(a) :]
