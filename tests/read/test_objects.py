"""Matrices in memory."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy

from certify.exact.errors import InputError
from certify.read import Layout, load

ROWS = [[1, 0, 2], [0, -1, 3]]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda rows: tuple(map(tuple, rows)),
        lambda rows: [np.array(row) for row in rows],
        lambda rows: [sympy.Matrix(row) for row in rows],
        *(lambda rows, kind=kind: np.array(rows, kind) for kind in ("i1", "f2", "f4", "f8", "g", "c16", "O", "U", "S")),
        lambda rows: np.array(rows).view(np.matrix),
        sympy.Matrix,
        sympy.SparseMatrix,
        flint.fmpz_mat,
        flint.fmpq_mat,
        scipy.sparse.csr_matrix,
        scipy.sparse.dok_array,
        pd.DataFrame,
        load,
    ],
)
def test_every_kind_of_matrix(convert):
    source = load(convert(ROWS))
    assert (source.atoms, source.exactness) == ([["1", "0"], ["0", "-1"], ["2", "3"]], "exact")


def test_every_kind_of_entry():
    entries = {
        "1/3": Fraction(1, 3),
        "0.10": Decimal("0.10"),
        "0.2": 0.2,
        "9223372036854775807": np.int64(2**63 - 1),
        "-2/7": flint.fmpq(-2, 7),
        "2/5": sympy.Rational(2, 5),
        "0.3": sympy.Float(0.3),
        "sqrt(2)/2": 1 / sympy.sqrt(2),
        "1/2 + sqrt(5)/2": sympy.GoldenRatio,
        "cos(pi/7)": " cos(pi/7) ",
        "1" + "0" * 5000: 10**5000,
    }
    assert load([list(entries.values())], Layout(rows=True)).atoms == [list(entries)]


def test_long_floats_keep_what_a_double_would_lose():
    with mpmath.workdps(50):
        near_one = 1 + mpmath.mpf(2) ** -100
    (text,), (tiny,) = load([[near_one, sympy.Float("1e-400")]]).atoms
    assert (round((Fraction(text) - 1) * 2**100), Fraction(tiny)) == (1, Fraction(1, 10**400))


def test_masked_rows_are_refused():
    row = np.ma.array([1, 2], mask=[False, True])
    for rows in ([row, row], [list(row), list(row)]):
        with pytest.raises(InputError, match=r"column 1.*missing"):
            load(rows)


def test_a_data_frame_keeps_its_columns_types():
    frame = pd.DataFrame({"a": np.float32([0.2, 1]), "b": [2**60 + 1, 0], "kind": ["x", "y"]}, index=["p", "q"])
    source = load(frame, Layout(rows=True), "kind")
    assert source.atoms == [["0.2", str(2**60 + 1)], ["1", "0"]]
    assert source.labels == ("x", "y")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([], "empty"),
        ([[]], "empty"),
        (np.zeros((0, 3)), "empty"),
        (3, "expected a matrix"),
        ({"a": 1}, "expected a matrix"),
        ([[1, 2], [3]], "row 1 has 1 entry"),
        ([[1, 2], []], "row 1 has 0 entries"),
        ([[1, 2], [3, np.nan]], "row 1, column 1.*missing"),
        ([[1, None]], "missing"),
        (np.float32([[1, np.inf]]), "infinite"),
        (sympy.Matrix([[sympy.pi]]), "not algebraic"),
        (sympy.Matrix([[sympy.Symbol("x")]]), "not a number"),
        (np.eye(2, dtype=bool), "truth value"),
        (np.array([["2024-01-02"]], "M8[D]"), "date"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        ([[[1, 2]], [[3, 4]]], "two deep"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (flint.nmod_mat([[1]], 7), "fmpq_mat"),
        (flint.arb_mat([[1]]), "fmpq_mat"),
    ],
)
def test_refusals_name_their_cause(value, message):
    with pytest.raises(InputError, match=message):
        load(value)


def test_heavy_libraries_are_not_imported(saved):
    script = (
        "import sys, numpy; from certify.read import load; load(sys.argv[1]); load(numpy.eye(2)); load([[1, 0.5]]);"
        "print({'sympy', 'scipy', 'pandas', 'h5py', 'openpyxl', 'mpmath'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, saved("1,2\n")], text=True).strip() == "set()"
