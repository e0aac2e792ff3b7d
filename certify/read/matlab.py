"""The variables of MATLAB's files (versions 4 to 7.3) and of plain HDF5 files."""

import io
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import numpy as np

from certify.exact.clock import tick
from certify.exact.errors import InputError, OutOfTime
from certify.read.limits import MAX_UNPACKED_BYTES, check_shape, check_unpacked
from certify.read.objects import object_table
from certify.read.table import Table
from certify.read.variables import Variable, choose, library_errors
from certify.runtime.confined import confined

_HDF5 = b"\x89HDF\r\n\x1a\n"
_COMPRESSED = 15
SECONDS = 15  # for reading a file, and one more for each megabyte of it
GIGABYTES = 3


def mat_table(name: str, data: bytes, wanted: str | None, vector: bool) -> Table | None:
    """The chosen array of a MAT or HDF5 file; None for any other file."""
    if _HDF5 in (data[:8], data[512:520]):
        return _in_a_process(partial(_chosen_of_hdf5, wanted, vector), name, data, "a MAT or HDF5 file")
    if data.startswith(b"MATLAB") and b"MAT-file" in data[:30]:
        with library_errors(name, "a MAT file"):
            _check_unpacked_size(name, data)
    elif not (name.endswith(".mat") and b"\0\0" in data[:4]):  # Version 4 has no signature, only small integers.
        return None
    return _in_a_process(partial(_chosen_of_mat, wanted, vector), name, data, "a MAT file")


def _in_a_process(reader: Callable[[str, bytes], Table], name: str, data: bytes, kind: str) -> Table:
    """SciPy's reader and the HDF5 library can crash, hang or corrupt memory on a damaged file."""
    allowed = SECONDS + len(data) // 10**6
    with library_errors(name, kind):
        try:
            table: Table = confined(data, [(partial(reader, name), allowed)], GIGABYTES, alone=True)
        except OutOfTime:
            tick()
            raise TimeoutError(f"its reader did not end in {allowed} s") from None
    return table


def _chosen_of_mat(wanted: str | None, vector: bool, name: str, data: bytes) -> Table:
    return choose(name, _mat_variables(name, data), wanted, vector)


def _chosen_of_hdf5(wanted: str | None, vector: bool, name: str, data: bytes) -> Table:
    with _hdf5_variables(name, data) as variables:
        return choose(name, variables, wanted, vector)


def _mat_variables(name: str, data: bytes) -> dict[str, Variable]:
    """Every array of a MAT file up to version 7, under the name that MATLAB would use: D, res.D, C{2}."""
    from scipy.io import loadmat

    with warnings.catch_warnings():
        warnings.filterwarnings("error", "We do not support byte ordering")  # VAX and Cray floats, read as IEEE's
        contents = loadmat(io.BytesIO(data))
    return {
        path: Variable(value.shape, partial(object_table, value, name), value.dtype.kind in "iufc")
        for key, top in contents.items()
        if not key.startswith("__")
        for path, value in _leaves(key, top)
    }


def _check_unpacked_size(name: str, data: bytes) -> None:
    """SciPy unpacks whatever it is given, so measure the compressed elements first."""
    order: Literal["little", "big"] = "little" if data[126:128] == b"IM" else "big"
    position, total = 128, 0
    while position + 8 <= len(data):
        kind, size = (int.from_bytes(data[k : k + 4], order) for k in (position, position + 4))
        position += 8 + size
        if kind == _COMPRESSED:
            total += len(zlib.decompressobj().decompress(data[position - size : position], MAX_UNPACKED_BYTES + 1))
            check_unpacked(total, name)


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(value, "toarray"):
        yield path, value
    elif type(value) is not np.ndarray:
        return  # A MATLAB object, such as a table or a function handle.
    elif value.dtype.names:
        for k, record in enumerate(value.ravel("F"), 1):
            for field in value.dtype.names:
                yield from _leaves(f"{path}{f'({k})' * (value.size > 1)}.{field}", record[field])
    elif value.dtype != object:
        yield path, value
    elif all(isinstance(item, np.ndarray) and item.size == 1 and item.dtype.kind in "Uiuf" for item in value.flat):
        yield path, np.array([item.flat[0] for item in value.flat], object).reshape(value.shape)
    else:
        for k, item in enumerate(value.ravel("F"), 1):
            yield from _leaves(f"{path}{{{k}}}", item)


@contextmanager
def _hdf5_variables(name: str, data: bytes) -> Iterator[dict[str, Variable]]:
    """Every array of a MAT file of version 7.3. MATLAB stores them transposed; other HDF5 files do not."""
    import h5py

    order = -1 if data.startswith(b"MATLAB") else 1
    variables: dict[str, Variable] = {}

    def visit(path: str, node: Any) -> None:
        if path.startswith("#") or {"MATLAB_object_decode", "MATLAB_empty"} & set(node.attrs):
            return
        path = path.replace("/", ".")
        if "MATLAB_sparse" in node.attrs:
            shape = (int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1)
            variables[path] = Variable(shape, lambda: _hdf5_sparse(name, node, shape))
        elif not isinstance(node, h5py.Dataset) or path.rpartition(".")[0] in variables or _is_text(node):
            return
        elif h5py.check_ref_dtype(node.dtype) is None:
            variables[path] = Variable(node.shape[::order], lambda: _hdf5_dense(name, node, order))
        elif (items := [file[reference] for reference in _values(name, node).flat]) and all(map(_is_text, items)):
            words = ["".join(map(chr, _values(name, item).flat)) for item in items]
            texts = np.array(words).reshape(node.shape).T
            variables[path] = Variable(texts.shape, partial(object_table, texts, name), numeric=False)
        else:
            for k, item in enumerate(items, 1):
                visit(f"{path}{{{k}}}", item)

    with h5py.File(io.BytesIO(data), "r") as file:
        file.visititems(visit)
        yield variables


def _is_text(node: Any) -> bool:
    return node.attrs.get("MATLAB_class") in (b"char", "char")


def _values(name: str, dataset: Any) -> np.ndarray:
    check_shape(dataset.shape, name)
    check_unpacked(dataset.nbytes, name)
    if dataset.external or dataset.is_virtual:
        raise InputError(f"{name} keeps its numbers in other files, which are not opened. Save them inside it.")
    values = np.asarray(dataset[()])
    return values["real"] + 1j * values["imag"] if values.dtype.names == ("real", "imag") else values


def _hdf5_dense(name: str, dataset: Any, order: int) -> Table:
    values = _values(name, dataset)
    return object_table(values.T if order < 0 else values, name)


def _hdf5_sparse(name: str, group: Any, shape: tuple[int, int]) -> Table:
    from scipy.sparse import csc_array

    check_shape(shape, name)
    parts = (_values(name, group[key]).ravel() for key in ("data", "ir", "jc"))
    return object_table(csc_array(tuple(parts) if "data" in group else shape, shape=shape), name)
