"""NumPy's .npy and .npz files, and SciPy's sparse .npz. Nothing is unpickled."""

import io
import zipfile
from functools import partial
from typing import IO

import numpy as np

from certify.exact.errors import InputError
from certify.read.limits import check_shape
from certify.read.objects import object_table
from certify.read.table import Table
from certify.read.variables import Variable, library_errors


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    old = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(file)
    return shape, dtype


def npy_table(name: str, data: bytes) -> Table:
    with library_errors(name, "a .npy file"):
        shape, dtype = _header(io.BytesIO(data))
        if dtype.hasobject:
            raise InputError(
                f"{name} holds pickled Python objects, which are never loaded since they can run code. "
                "Save the array with .astype(float), or with .astype(str) for exact entries."
            )
        check_shape(shape, name)
        array = np.load(file := io.BytesIO(data), allow_pickle=False)
    if file.read(1):
        raise InputError(f"{name} goes on after its array, so it holds several or is damaged. Save one by itself.")
    return object_table(array, name)


def npz_variables(name: str, data: bytes) -> dict[str, Variable]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist()):
        from scipy.sparse import load_npz

        matrix = load_npz(io.BytesIO(data))
        return {"sparse": Variable(matrix.shape, partial(object_table, matrix, name))}

    def table(member: str) -> Table:
        return npy_table(name, archive.read(member))

    variables = {}
    for member in archive.namelist():
        with archive.open(member) as file:
            shape, dtype = _header(file)
        variables[member.removesuffix(".npy")] = Variable(shape, partial(table, member), dtype.kind != "b")
    return variables
