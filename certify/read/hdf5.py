"""The arrays of HDF5 files. MATLAB's version 7.3 is HDF5 with its arrays transposed and its classes as attributes."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from certify.exact.errors import InputError
from certify.read.benchmarks import Stored, chosen_array
from certify.read.layout import Layout
from certify.read.limits import check_shape, check_unpacked
from certify.read.table import Table
from certify.read.variables import library

Named = Iterator[tuple[str, Stored]]


def hdf5_table(name: str, layout: Layout, vector: bool, data: bytes) -> Table:
    with library("h5py").File(io.BytesIO(data), "r") as file:
        arrays = dict(_Walk(name, file, data.startswith(b"MATLAB")).arrays("", file))
        return chosen_array(name, arrays, layout, vector)


def _class(node: Any) -> str:
    stated = node.attrs.get("MATLAB_class", "")
    return stated.decode() if isinstance(stated, bytes) else str(stated)


class _Walk:
    """Finds every array, under the name that MATLAB would use: D, res.D, res(2).D, C{2}."""

    def __init__(self, name: str, file: Any, transposed: bool) -> None:
        self.name, self.file, self.transposed, self.h5py = name, file, transposed, library("h5py")

    def arrays(self, path: str, node: Any, above: tuple[Any, ...] = ()) -> Named:
        if node in above or {"MATLAB_object_decode", "MATLAB_empty"} & set(node.attrs):
            return
        if "MATLAB_sparse" in node.attrs:
            shape = (int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1)
            yield path, Stored(shape, partial(self._sparse, node, shape))
        elif isinstance(node, self.h5py.Group):
            yield from self._fields(path, node, (*above, node))
        elif self._refers(node):
            yield from self._cells(path, node, (*above, node))
        elif _class(node) == "char":
            yield path, Stored(node.shape[-1:], lambda: np.array(self._lines(node)), numeric=False)
        elif isinstance(node, self.h5py.Dataset) and node.shape is not None:
            yield path, Stored(node.shape[::-1] if self.transposed else node.shape, partial(self._dense, node))

    def _fields(self, path: str, group: Any, above: tuple[Any, ...]) -> Named:
        """In an array of structs each field is an array of references that, unlike a cell, has no class."""
        for key in group:
            if key.startswith("#") or not isinstance(group.get(key, getlink=True), self.h5py.HardLink):
                continue
            node = group[key]
            if _class(group) == "struct" and self._refers(node) and not _class(node):
                for k, item in enumerate(self._items(node), 1):
                    yield from self.arrays(f"{path}({k}).{key}" if node.size > 1 else f"{path}.{key}", item, above)
            else:
                yield from self.arrays(f"{path}.{key}" if path else key, node, above)

    def _cells(self, path: str, node: Any, above: tuple[Any, ...]) -> Named:
        """A cell of single words and numbers is one array, as labels often are."""
        items = self._items(node)
        if items and all(map(self._is_single, items)):

            def values() -> np.ndarray:
                cells = [self._lines(x)[0] if _class(x) == "char" else self._values(x).flat[0] for x in items]
                return np.array(cells, object).reshape(node.shape).T

            yield path, Stored(node.shape[::-1], values, numeric=False)
        else:
            for k, item in enumerate(items, 1):
                yield from self.arrays(f"{path}{{{k}}}", item, above)

    def _refers(self, node: Any) -> bool:
        return isinstance(node, self.h5py.Dataset) and self.h5py.check_ref_dtype(node.dtype) is not None

    def _is_single(self, node: Any) -> bool:
        if not isinstance(node, self.h5py.Dataset) or node.dtype.kind not in "iuf" or "MATLAB_empty" in node.attrs:
            return False
        return bool(node.size == 1 or (_class(node) == "char" and node.size == node.shape[0]))

    def _items(self, references: Any) -> list[Any]:
        check_shape(references.shape, self.name)
        return [self.file[reference] for reference in self._values(references).flat]

    def _lines(self, chars: Any) -> list[str]:
        check_shape(chars.shape, self.name)
        return [row.astype("<u2").tobytes().decode("utf-16-le") for row in np.atleast_2d(self._values(chars).T)]

    def _values(self, dataset: Any) -> np.ndarray:
        check_unpacked(dataset.nbytes, self.name)
        if dataset.external or dataset.is_virtual:
            raise InputError(f"{self.name} keeps its numbers in other files, which are not opened. Save them in it.")
        values = np.asarray(dataset[()])
        return values["real"] + 1j * values["imag"] if values.dtype.names == ("real", "imag") else values

    def _dense(self, dataset: Any) -> np.ndarray:
        return self._values(dataset).T if self.transposed else self._values(dataset)

    def _sparse(self, group: Any, shape: tuple[int, int]) -> Any:
        check_shape((max(shape),), self.name)
        parts = (self._values(group[key]).ravel() for key in ("data", "ir", "jc"))
        return library("scipy.sparse").csc_array(tuple(parts) if "data" in group else shape, shape=shape)
