"""MATLAB's names, its oldest format, and readers whose libraries do not load."""

import io
import pathlib
import struct

import h5py
import numpy as np
import pytest
import scipy.io

from certify.exact.errors import InputError
from certify.read import Layout, Source, load, load_labels
from certify.read.hdf5 import hdf5_table

A = np.array([[1.0, 0, 2], [0, 1, 3]])
ATOMS = [["1", "0"], ["0", "1"], ["2", "3"]]


def put(group, key, value):
    """Store a value as version 7.3 does. A list is a cell, and a tuple of dicts is an array of structs."""

    def references(items):
        store = group.file.require_group("#refs#")
        return np.array([[put(store, str(len(store)), item).ref] for item in items], h5py.ref_dtype)

    if isinstance(value, dict | tuple):
        node, kind = group.create_group(key), "struct"
        for field in value if isinstance(value, dict) else value[0]:
            if isinstance(value, dict):
                put(node, field, value[field])
            else:
                node[field] = references([record[field] for record in value])
    elif isinstance(value, list):
        node, kind = group.create_dataset(key, (len(value), 1), h5py.ref_dtype), "cell"
        node[...] = references(value)
    elif isinstance(value, str):
        node, kind = group.create_dataset(key, data=np.frombuffer(value.encode("utf-16-le"), "<u2")[:, None]), "char"
    else:
        node, kind = group.create_dataset(key, data=np.atleast_2d(value).T), "double"
    node.attrs["MATLAB_class"] = np.bytes_(kind)
    return node


def version_73(**variables):
    with h5py.File(file := io.BytesIO(), "w", userblock_size=512) as root:
        for key, value in variables.items():
            put(root, key, value)
    return b"MATLAB 7.3 MAT-file".ljust(512) + file.getvalue()[512:]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("v(2).D", ({"D": 2 * A}, {"D": A})),
        ("v{1}.D", [{"D": A}]),
        ("v.C{2}{1}", {"C": ["title", [A, 2 * A]]}),
        ("v(1).inner(2).D", ({"inner": ({"D": 2 * A}, {"D": A})}, {"inner": 3.0})),
        ("v(1).D", {"D": A, "E": 2 * A}),
    ],
)
def test_version_73_has_the_names_of_matlab(name, value):
    assert hdf5_table("a.mat", Layout(variable=name), False, version_73(v=value)).cells == A.tolist()


def test_a_cell_of_words_and_numbers_holds_labels(saved):
    path = saved(version_73(D=A, w=["été", 2.0, "été"]))
    assert load_labels(path, Source(ATOMS)) == ["été", "2", "été"]


def test_a_group_that_holds_itself_is_read_once():
    with h5py.File(file := io.BytesIO(), "w") as root:
        root["g/D"] = A
        root["g/again"] = root["g"]
    assert hdf5_table("a.h5", Layout(), False, file.getvalue()).cells == A.tolist()


@pytest.mark.parametrize("order", "<>")
def test_version_4_is_told_by_content(order, saved):
    header = struct.pack(order + "5i", 1000 if order == ">" else 0, 2, 3, 0, 2)
    assert load(saved(header + b"A\0" + A.astype(order + "f8").tobytes("F"), "atoms.dat")).atoms == ATOMS


def test_text_in_utf_16_is_not_taken_for_version_4(saved):
    assert load(saved("1,0,2\n0,1,3\n".encode("utf-16"), "atoms.mat")).atoms == ATOMS


def test_a_sparse_logical_saved_by_matlab():
    path = pathlib.Path(scipy.io.matlab.__file__).parent / "tests/data/logical_sparse.mat"
    if not path.exists():
        pytest.skip("this SciPy is installed without its test data")
    assert ["".join(atom) for atom in load(path).atoms] == ["10000", "10000", "11100", "00000"]


@pytest.mark.parametrize(
    "failure", ["raise ImportError('gone')", "raise ValueError('size changed')", "import os; os._exit(3)"]
)
def test_a_library_that_does_not_load_is_not_the_fault_of_the_file(failure, saved, tmp_path, monkeypatch):
    path = saved(version_73(D=A))
    (tmp_path / "h5py.py").write_text(failure)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"h5py.*in the installation, not in the file") as caught:
        load(path)
    assert "damaged" not in str(caught.value)
