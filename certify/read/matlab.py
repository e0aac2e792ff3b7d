"""MATLAB's files (versions 4 to 7.3) and plain HDF5 files, each read in a process of its own."""

import io
import struct
import warnings
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal

import numpy as np

from certify.exact.clock import tick
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.read.benchmarks import Stored, chosen_array
from certify.read.hdf5 import hdf5_table
from certify.read.layout import Layout
from certify.read.limits import MAX_UNPACKED_BYTES, check_unpacked
from certify.read.table import Table
from certify.read.variables import library, library_errors
from certify.runtime.confined import confined

_HDF5 = b"\x89HDF\r\n\x1a\n"
_COMPRESSED = 15
SECONDS = 15  # for reading a file, and one more for each megabyte of it
GIGABYTES = 3


def mat_table(name: str, data: bytes, layout: Layout, vector: bool) -> Table | None:
    """The chosen array of a MAT or HDF5 file; None for any other file."""
    if _HDF5 in (data[:8], data[512:520]):
        return _in_a_process(partial(hdf5_table, name, layout, vector), "h5py", name, data, "a MAT or HDF5 file")
    if data.startswith(b"MATLAB") and b"MAT-file" in data[:30]:
        with library_errors(name, "a MAT file"):
            _check_unpacked_size(name, data)
    elif not _is_version_4(data):
        return None
    return _in_a_process(partial(_table, name, layout, vector), "scipy.io", name, data, "a MAT file")


def _is_version_4(data: bytes) -> bool:
    """It has no signature. It opens with a type code, two sizes, a flag, and the length of a name that ends in 0."""
    for order in "<>" if len(data) > 20 else "":
        code, _, _, is_complex, length = struct.unpack_from(order + "5I", data)
        if code < 5000 and is_complex < 2 and length > 1 and data.find(b"\0", 20) == 19 + length:
            return True
    return False


def _in_a_process(reader: Callable[[bytes], Table], module: str, name: str, data: bytes, kind: str) -> Table:
    """SciPy's reader and the HDF5 library can crash, hang or corrupt memory on a damaged file."""
    allowed = SECONDS + len(data) // 10**6
    with library_errors(name, kind):
        try:
            table: Table = confined(data, [(reader, allowed)], GIGABYTES, alone=True)
        except OutOfTime:
            tick()
            raise TimeoutError(f"its reader did not end in {allowed} s") from None
        except Undecided:
            _check_installation(module)
            raise
    return table


def _loads(module: str) -> None:
    library(module)


def _check_installation(module: str) -> None:
    """A reader's crash is the file's fault only if the reader starts without the file."""
    try:
        confined(module, [(_loads, SECONDS)], GIGABYTES, alone=True)
    except OutOfTime:
        raise
    except Undecided:
        raise InputError(
            f"a process that imports {module}, which reads this kind of file, ends at once. The fault is in the "
            "installation, not in the file: install certify again, or save the matrix as CSV."
        ) from None


def _table(name: str, layout: Layout, vector: bool, data: bytes) -> Table:
    """The chosen array of a file up to version 7. Arrays have the names that MATLAB would use: D, res.D, C{2}."""
    loadmat = library("scipy.io").loadmat
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "We do not support byte ordering")  # VAX and Cray floats, read as IEEE's
        contents = loadmat(io.BytesIO(data))
    arrays = {
        path: Stored(value.shape, partial(_numbers, value), value.dtype.kind in "biufc")
        for key, top in contents.items()
        if not key.startswith("__")
        for path, value in _leaves(key, top)
    }
    return chosen_array(name, arrays, layout, vector)


def _numbers(array: Any) -> Any:
    """MATLAB's logicals are zeros and ones. SciPy gives the sparse ones as truth values."""
    if array.dtype == bool:
        array.data = array.data.astype(np.uint8)
    return array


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
