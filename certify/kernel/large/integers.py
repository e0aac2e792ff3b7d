"""Products and ranks of NumPy arrays of Python's integers, by FLINT."""

from __future__ import annotations

import numpy as np
from flint import fmpz_mat, nmod_mat

from certify.exact.clock import afford
from certify.exact.linalg import Objects, to_flint

PRIME = 2**61 - 1


def bits(matrix: Objects) -> int:
    """A guess at the length of the entries, for the time limit."""
    return max(64, *(x.bit_length() for x in matrix.flat[:: 1 + matrix.size // 16]))


def product(a: Objects, b: fmpz_mat) -> Objects:
    """a·b, as FLINT's integers."""
    afford(a.size * b.ncols(), bits(a) if a.size else 0)
    return np.fromiter((to_flint(fmpz_mat, a) * b).entries(), object).reshape(len(a), b.ncols())


def times(a: Objects, b: Objects) -> Objects:
    """a·b, as Python's integers."""
    return np.asarray(np.frompyfunc(int, 1, 1)(product(a, to_flint(fmpz_mat, b))))


def rank(matrix: Objects, most: int) -> int:
    """The rank, which is known to be at most `most`.

    Lemma: neither dropping columns nor reducing modulo a prime raises a rank, and A·Aᵀ has the rank of A.
    """
    matrix = matrix[:, matrix.astype(bool).any(0)]
    if (most := min(most, *matrix.shape)) == 0:
        return 0
    some = matrix[:, :: 1 + matrix.shape[1] // (4 * most + 16)]
    afford(some.size * most, 64)
    if nmod_mat(to_flint(fmpz_mat, some), PRIME).rank() == most:
        return most
    afford(matrix.size * most, bits(matrix))
    exact = to_flint(fmpz_mat, matrix)
    return int((exact * exact.transpose() if matrix.shape[1] > 8 * len(matrix) else exact).rank())
