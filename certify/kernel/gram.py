"""The check that a matrix is the Gram matrix of some atoms."""

import numpy as np

from certify.exact import linalg
from certify.exact.errors import InputError
from certify.exact.linalg import Objects
from certify.exact.semidefinite import semidefinite


def gram_rank(matrix: Objects) -> int:
    """The dimension that the atoms span. Raise InputError if no atoms have these inner products.

    Lemma: a symmetric matrix is semidefinite exactly when its principal part on a basis of rows is.
    """
    rows, columns = matrix.shape
    if rows != columns:
        raise InputError(f"a Gram matrix is square, but this one is {columns}x{rows}. Drop --gram.")
    if len(unequal := np.argwhere(matrix != matrix.T)):
        i, j = unequal[0]
        raise InputError(f"a Gram matrix is symmetric, but entries ({i}, {j}) and ({j}, {i}) differ. Make them equal.")
    basis = linalg.echelon(matrix)[1]
    if not semidefinite(lambda t: t.lift(matrix[np.ix_(basis, basis)])):
        raise InputError(
            "this is not a Gram matrix: it is not positive semidefinite. "
            "Give its entries exactly, or drop --gram if the columns are the atoms."
        )
    return len(basis)
