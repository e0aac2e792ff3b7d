"""Matrix Market files."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from certify.exact.errors import InputError
from certify.read import load

A = np.array([[1, 0, 0.2], [0, -1.5, 0.9]])
MARKET = "%%MatrixMarket matrix coordinate "


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    "array",
    [A, A.T @ A // 1, np.array([[0, 2], [-2, 0]]), A.astype(complex)],
    ids=["real", "symmetric", "skew", "complex"],
)
def test_matrix_market(array, sparse, tmp_path, matrix):
    scipy.io.mmwrite(tmp_path / "a.mtx", scipy.sparse.coo_array(array) if sparse else array, comment="made today")
    assert matrix(load(tmp_path / "a.mtx")) == matrix(load(array))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MARKET + "real general\n2 2 2\n1 1 1\n", "announces 2"),
        (MARKET + "real general\n2 2 1\n0 1 1\n", "row from 1 to 2"),
        (MARKET + "real general\n2 2 2\n1 1 1\n1 1 2\n", "twice"),
        (MARKET + "real general\n1000000 1000000 1\n1 1 1\n", "limit"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals_name_their_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)
