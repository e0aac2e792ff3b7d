"""Products and elimination where the entries are not all rational."""

import numpy as np
import pytest
from flint import fmpq

from certify.exact import linalg
from tests.exact.support import read


def matrix(text):
    """Rows between semicolons, in which r is √2."""
    rows = [row.replace("r", "sqrt(2)").split() for row in text.split(";")]
    return np.array(read("sqrt(2)", *(x for row in rows for x in row))[1:], object).reshape(len(rows), -1)


def test_a_product_of_rational_and_irrational_matrices_or_batches():
    a, b = matrix("1 2; 0 3; 1 0"), matrix("r; 1")
    expected = matrix("r+2; 3; r")
    assert np.array_equal(linalg.product(a, b), expected)
    assert np.array_equal(linalg.product(np.array([a, 2 * a]), b), [expected, 2 * expected])


def test_the_echelon_form_skips_dependent_columns():
    a = matrix("0 0 0 r 2; 0 r 2 1 0; 0 2 2*r 2*r 2")
    rows, pivots = linalg.echelon(a)
    assert pivots == [1, 3] and linalg.rank(a) == 2
    assert np.array_equal(rows, matrix("0 1 r 0 -1; 0 0 0 1 r; 0 0 0 0 0"))


def test_a_rank_counts_the_independent_rows_of_mixed_integers_and_fractions():
    assert linalg.rank(np.array([[1, fmpq(1, 2)], [2, 1]], object)) == 1


@pytest.mark.parametrize("a", ["1 2; 3 4", "0 r; 3 1"])
def test_a_solution_gives_the_right_side_back(a):
    b = matrix("r 0; 1 5")
    assert np.array_equal(linalg.product(matrix(a), linalg.solve(matrix(a), b)), b)


@pytest.mark.parametrize("b", ["1; r", "1; 0"], ids=["with many solutions", "with none"])
def test_a_singular_system_is_not_solved(b):
    with pytest.raises(ZeroDivisionError):
        linalg.solve(matrix("1 r; r 2"), matrix(b))
