"""Python objects as tables: arrays, nested lists, and the matrices of other libraries."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Rational
from typing import Any, Self

import numpy as np
from flint import fmpq, fmpz

from certify.exact.errors import InputError
from certify.read.cells import tidy
from certify.read.layout import Layout
from certify.read.limits import check_shape, check_unpacked, in_time
from certify.read.stacks import unfolded
from certify.read.table import Cell, ComplexFloat, Table, array_table, quote

_WHOLE = Layout()


class _Uncut(Table):
    """Rows of an array of numbers. They become cells only when the columns are chosen."""

    def with_columns(self, kept: Sequence[int]) -> Self:
        columns = np.array(kept)
        cells = _cells(np.array([np.asarray(row)[columns] for row in self.cells]), self.name)
        return replace(self, cells=cells, columns=[self.columns[j] for j in kept])


def _library(value: object) -> set[str]:
    """The packages that define the value's class and its bases, found without importing any of them."""
    return {base.__module__.partition(".")[0] for base in type(value).__mro__}


def _is_row(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return not isinstance(value, str | bytes) and (
        isinstance(value, Sequence) or (hasattr(value, "tolist") and not isinstance(value, np.generic))
    )


def object_table(value: Any, name: str, layout: Layout = _WHOLE) -> Table:
    """The table of a matrix. A flat sequence is one column."""
    library = _library(value)
    if "pandas" in library and hasattr(value, "columns"):
        return _data_frame(value, name, layout)
    if "scipy" in library and hasattr(value, "toarray"):
        value = _dense(value, name, layout)
    elif library & {"sympy", "flint", "mpmath"} and hasattr(value, "tolist"):
        check_shape((value.nrows(), value.ncols()) if "flint" in library else getattr(value, "shape", ()), name)
        value = value.tolist()
    elif hasattr(value, "__array__") and not isinstance(value, np.ndarray):
        value = np.asarray(value)
    if isinstance(value, np.ndarray):
        return _array(value, name, layout)
    if not isinstance(value, Sequence) or isinstance(value, str | bytes):
        raise InputError(f"{name}: expected a matrix (an array, nested lists or a path), not {type(value).__name__}.")
    check_shape((len(value),), name)
    if not any(map(_is_row, value)):
        return _nested([[item] for item in value], name)
    rows = [_row(row) for row in value]
    check_shape((len(rows), max(map(len, rows))), name, layout.selects)
    return _nested(rows, name)


def _dense(sparse: Any, name: str, layout: Layout) -> Any:
    if layout.selects:
        check_unpacked(math.prod(map(int, sparse.shape)) * sparse.dtype.itemsize, name)
    else:
        check_shape(sparse.shape, name)
    # SciPy would follow a damaged file's indices out of bounds. Its own check passes any pointers that end in 0.
    if hasattr(sparse, "check_format"):
        sparse.check_format()
        if (np.diff(sparse.indptr) < 0).any():
            raise InputError(f"{name} is a sparse matrix whose pointers decrease. It may be damaged: save it again.")
    return sparse.toarray()


def _row(row: Any) -> Sequence[Any]:
    """A row may itself be a vector of another library, with one column or one row."""
    if isinstance(row, Sequence) and not isinstance(row, str | bytes):
        return row
    if not _is_row(row):
        return [row]
    array = row
    if not isinstance(row, np.ma.MaskedArray):  # `asarray` would drop the mask
        array = np.asarray(row if isinstance(row, np.ndarray) or "pandas" in _library(row) else row.tolist())
    return list(array.ravel() if array.size == max(array.shape) else array)


def _array(array: np.ndarray, name: str, layout: Layout) -> Table:
    uncut = layout.selects and array.size > 0 and array.dtype.kind in "iufc" and not (layout.header or layout.index)
    if uncut:
        check_shape((max(array.shape, default=1),), name)
    else:
        check_shape(array.shape, name, layout.selects)
    if np.ma.is_masked(array):
        raise InputError(f"{name} has masked entries. Fill them in or leave those atoms out.")
    array = np.asarray(array)
    if array.dtype.names:
        raise InputError(f"{name} is an array of records. Convert it with numpy.lib.recfunctions first.")
    if array.ndim > 2 and array.size:
        if layout.rows:
            raise InputError(f"{name} has {array.ndim} dimensions, so --stack tells its atoms. Drop --rows.")
        matrix, note, labels = unfolded(array, name, layout.stack)
        return replace(_array(matrix, name, layout).noting(note), labels=labels, unfolded=True)
    if array.dtype == object and array.ndim == 1:
        return object_table(list(array), name, layout)
    matrix = array if array.ndim == 2 else array.reshape(-1, 1)
    if matrix.dtype.kind == "c" and not matrix.imag.any():
        return _array(matrix.real, name, layout).noting("imaginary parts are all zero")
    return _Uncut(**vars(array_table(name, list(matrix)))) if uncut else array_table(name, _cells(matrix, name))


def _cells(matrix: np.ndarray, name: str) -> list[list[Cell]]:
    if matrix.dtype.name == "float64":
        return list(matrix.tolist())
    if matrix.dtype.kind == "f":
        return [list(row) for row in matrix]
    if matrix.dtype.kind in "iu":
        return [list(map(str, row)) for row in in_time(matrix.tolist(), 16)]
    return [[to_cell(item, name) for item in row] for row in in_time(matrix, 16)]


def _data_frame(frame: Any, name: str, layout: Layout) -> Table:
    check_shape(frame.shape, name, layout.selects)
    # Column by column, since a frame as a whole would turn float32 and large integers into doubles.
    columns = [frame.iloc[:, j].to_numpy() for j in range(frame.shape[1])]
    table = _nested(list(zip(*columns, strict=True)), name)

    def names(axis: Any) -> list[str] | None:
        return None if list(axis) == list(range(len(axis))) else [str(label) for label in axis]

    return replace(table, header=names(frame.columns), row_names=names(frame.index), framed=True)


def _nested(rows: Sequence[Sequence[Any]], name: str) -> Table:
    return array_table(name, [[to_cell(item, name) for item in row] for row in in_time(rows, 16)])


def to_cell(item: Any, name: str) -> Cell:
    """Floats stay floats, and all else becomes text, which is refused later if it has to be a number."""
    if isinstance(item, str):
        return tidy(str(item))
    if isinstance(item, float):
        return float(item)
    if isinstance(item, np.floating):
        return item
    if isinstance(item, bool | np.bool_ | Decimal | fmpz | fmpq | np.datetime64 | np.timedelta64):
        return str(item)
    if isinstance(item, Rational):
        return str(fmpq(int(item.numerator), int(item.denominator)))
    if isinstance(item, complex | np.complexfloating):
        return to_cell(item.real, name) if item.imag == 0 else ComplexFloat.of(item)
    if isinstance(item, bytes):
        return tidy(item.decode("utf-8", "backslashreplace"))
    if isinstance(item, np.ndarray) and item.ndim == 0:
        return "NA" if np.ma.is_masked(item) else to_cell(item[()], name)
    if _is_row(item) or isinstance(item, dict):
        raise InputError(f"{name} nests lists more than two deep; expected a matrix, as a list of rows of numbers.")
    library = _library(item)
    if "sympy" in library:
        return _sympy_cell(item)
    if "flint" in library:
        raise InputError(f"{name}: {quote(item)} is a {type(item).__name__}. Give an fmpz_mat or an fmpq_mat.")
    if "mpmath" in library and hasattr(item, "_mpc_") and item == complex(item):
        return to_cell(complex(item), name)
    return _mpmath_cell(item) if "mpmath" in library and hasattr(item, "_mpf_") else str(item)


def _mpmath_cell(item: Any) -> Cell:
    from mpmath.libmp import repr_dps, to_str

    if item == float(item):
        return float(item)
    # `str` rounds to the present precision, which may be less than the one that the number was made with.
    bits = item._mpf_[3]
    return str(to_str(item._mpf_, repr_dps(bits)) if bits > item.context.prec else item)


def _sympy_cell(item: Any) -> Cell:
    import sympy

    if isinstance(item, sympy.Float) and item._prec <= 53 and (item.is_zero or 1e-307 < abs(item) < 1e308):
        return float(item)
    if isinstance(item, sympy.Expr):
        real, imaginary = (item.coeff(sympy.I, power) for power in (0, 1))
        floats = all(x == 0 or (isinstance(x, sympy.Float) and x._prec <= 53) for x in (real, imaginary))
        if floats and imaginary != 0 and item == real + imaginary * sympy.I:
            return ComplexFloat.of(complex(item))
        item = item.subs(sympy.GoldenRatio, (1 + sympy.sqrt(5)) / 2)
    return str(item)
