"""NumPy's .npy and .npz files, and SciPy's sparse .npz. Nothing is unpickled."""

import io
import math
import zipfile
from functools import partial
from typing import IO

import numpy as np

from certify.exact.errors import InputError
from certify.read.benchmarks import Stored, chosen_array
from certify.read.layout import Layout
from certify.read.limits import check_unpacked
from certify.read.objects import object_table
from certify.read.table import Table
from certify.read.variables import library, library_errors


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    old = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(file)
    return shape, dtype


def _values(name: str, data: bytes) -> np.ndarray:
    with library_errors(name, "a .npy file"):
        shape, dtype = _header(io.BytesIO(data))
        if dtype.hasobject:
            raise InputError(
                f"{name} holds pickled Python objects, which are never loaded since they can run code. "
                "Save the array with .astype(float), or with .astype(str) for exact entries."
            )
        check_unpacked(math.prod(shape) * dtype.itemsize, name)
        array: np.ndarray = np.load(file := io.BytesIO(data), allow_pickle=False)
    if file.read(1):
        raise InputError(f"{name} goes on after its array, so it holds several or is damaged. Save one by itself.")
    return array


def npy_table(name: str, data: bytes, layout: Layout) -> Table:
    return object_table(_values(name, data), name, layout)


def npz_table(name: str, data: bytes, layout: Layout, vector: bool) -> Table:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist()):
        matrix = library("scipy.sparse").load_npz(io.BytesIO(data))
        return chosen_array(name, {"sparse": Stored(matrix.shape, lambda: matrix)}, layout, vector)

    def values(member: str) -> np.ndarray:
        return _values(name, archive.read(member))

    arrays = {}
    for member in archive.namelist():
        with archive.open(member) as file:
            shape, dtype = _header(file)
        arrays[member.removesuffix(".npy")] = Stored(shape, partial(values, member), dtype.kind != "b")
    return chosen_array(name, arrays, layout, vector)
