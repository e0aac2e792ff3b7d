"""Workbooks, NumPy, MATLAB, JSON, Matrix Market and cdd files, each written by its usual library if it has one."""

import datetime
import gzip
import json
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from certify.exact.errors import InputError
from certify.read import Layout, Source, files, limits, load, load_labels, matlab

A = np.array([[1, 0, 0.2], [0, -1.5, 0.9]])
ATOMS = [["1", "0"], ["0", "-1.5"], ["0.2", "0.9"]]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def mat73(path, fill):
    with h5py.File(path, "w", userblock_size=512) as file:
        fill(file)
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def sparse73(file):
    group, sparse = file.create_group("S"), scipy.sparse.csc_array(A)
    group.attrs["MATLAB_sparse"] = 2
    group.update(data=sparse.data, ir=sparse.indices.astype("u8"), jc=sparse.indptr.astype("u8"))


def cell73(file):
    file["#refs#/a"] = A.T
    file["C"] = np.array([[file["#refs#/a"].ref]], h5py.ref_dtype)


def plain_hdf5(path):
    with h5py.File(path, "w") as file:
        file["group/D"] = A


WRITERS = {
    "a.npy": lambda p: np.save(p, A),
    "fortran.npy": lambda p: np.save(p, np.asfortranarray(A).astype(">f8")),
    "single.npy": lambda p: np.save(p, A.astype(np.float32)),
    "complex.npy": lambda p: np.save(p, A.astype(complex)),
    "a.npz": lambda p: np.savez_compressed(p, D=A, labels=[1, 1, 2], seed=3),
    "sparse.npz": lambda p: scipy.sparse.save_npz(p, scipy.sparse.csr_array(A)),
    "savetxt.txt": lambda p: np.savetxt(p, A, header="made today"),
    "double.txt": lambda p: np.savetxt(p, A, fmt="%24.16e"),
    "v4.mat": lambda p: scipy.io.savemat(p, {"D": A}, format="4"),
    "v5.mat": lambda p: scipy.io.savemat(p, {"D": A, "n": 3, "who": "me"}, do_compression=True),
    "struct.mat": lambda p: scipy.io.savemat(p, {"res": {"inner": {"D": A}, "mu": [1, 2]}}),
    "sparse.mat": lambda p: scipy.io.savemat(p, {"D": scipy.sparse.csc_array(A)}),
    "v73.mat": lambda p: mat73(p, lambda file: file.update({"res/D": A.T})),
    "sparse73.mat": lambda p: mat73(p, sparse73),
    "cell73.mat": lambda p: mat73(p, cell73),
    "a.h5": plain_hdf5,
    "octave.txt": lambda p: p.write_text(
        "# Created by Octave\n# name: n\n# type: scalar\n3\n\n# name: A\n# type: matrix\n# rows: 2\n# columns: 3\n"
        " 1 0 0.20000000000000001\n 0 -1.5 0.90000000000000002\n"
    ),
    "a.xlsx": lambda p: workbook(p, Notes=[["made today"]], Data=A.tolist(), Empty=[]),
    "titled.xlsx": lambda p: workbook(
        p, S=[["Title"], [], [None, "a", "b", "c"], [None, 1, "0", 0.2], [], [None, 0, -1.5, 0.9]]
    ),
    "pandas.xlsx": lambda p: pd.DataFrame(A).to_excel(p),
}


@pytest.mark.parametrize("name", WRITERS)
def test_typed_decimals_survive_every_format(name, tmp_path):
    WRITERS[name](tmp_path / name)
    source = load(tmp_path / name)
    assert (source.atoms, source.precision) == (ATOMS, None)


def test_two_matrices_need_a_name(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"B": A.T, "res": {"D": A}})
    mat73(tmp_path / "b.mat", lambda file: file.update({"B": A, "res/D": A.T}))
    np.savez(tmp_path / "a.npz", **{"B": A.T, "res.D": A})
    (tmp_path / "a.json").write_text(json.dumps({"B": A.T.tolist(), "res": {"D": [[1, 0, 0.2], [0, -1.5, 0.9]]}}))
    workbook(tmp_path / "a.xlsx", **{"B": A.T.tolist(), "res.D": A.tolist()})
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=r"'B'.*'res.D'.*--variable"):
            load(path)
        with pytest.raises(InputError, match=r"called 'X'.*'res.D'"):
            load(path, Layout(variable="X"))
        assert load(path, Layout(variable="res.D")).atoms == ATOMS


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=1/3", "formula"), (datetime.date(2024, 1, 2), "date"), (True, "truth"), (None, "blank"), ("#REF!", "error")],
)
def test_cells_of_a_workbook_that_are_not_numbers(cell, message, tmp_path):
    workbook(tmp_path / "a.xlsx", S=[[1, 2, 3], [4, cell, 5]])
    with pytest.raises(InputError, match=f"row 2, column B.*{message}"):
        load(tmp_path / "a.xlsx")


def test_pickled_arrays_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", A.astype(object))
    np.savez(tmp_path / "a.npz", D=A.astype(object))
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="pickled"):
            load(path)


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "v5.mat", "v73.mat", "a.xlsx"])
def test_a_file_cut_short_is_refused(name, tmp_path, read):
    WRITERS[name](tmp_path / name)
    with pytest.raises(InputError, match="damaged"):
        read((tmp_path / name).read_bytes()[:-20])


def test_limits(tmp_path, monkeypatch, read):
    with pytest.raises(InputError, match="limit"):
        load(scipy.sparse.coo_array((10**6, 10**6)))
    with pytest.raises(InputError, match="limit"):
        read("1," * limits.MAX_ENTRIES + "1")

    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5000)
    for module in (limits, matlab):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 5000)
    zeros = np.zeros((50, 50))
    scipy.io.savemat(tmp_path / "a.mat", {"res": {"D": zeros}}, do_compression=True)
    np.savez_compressed(tmp_path / "a.npz", zeros)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"0\n" * 5000))
    for name in ("a.mat", "a.npz", "a.gz", "atoms.csv"):
        with pytest.raises(InputError, match="limit"):
            load(tmp_path / name)


def test_other_archives_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "1,2")
    with pytest.raises(InputError, match="zip archive"):
        load(tmp_path / "a.zip")


def test_labels_beside_the_matrix(tmp_path):
    words = np.array(["a", "a", "bb"], object)
    scipy.io.savemat(tmp_path / "a.mat", {"D": A, "s": [[1.0], [1.0], [2.0]], "w": words})
    np.savez(tmp_path / "a.npz", D=A, s=[1, 1, 2], w=words.astype(str))
    (tmp_path / "a.json").write_text(json.dumps({"s": [1, 1, 2], "w": list(words)}))
    workbook(tmp_path / "a.xlsx", s=[["label"], [1], [1], [2]], w=[list(words)])

    def fill(file):
        file["s"] = [[1.0, 1.0, 2.0]]
        for k, word in enumerate(words):
            file.create_dataset(f"#refs#/{k}", data=[[ord(c)] for c in word]).attrs["MATLAB_class"] = np.bytes_("char")
        file["w"] = np.array([[file[f"#refs#/{k}"].ref for k in range(3)]], h5py.ref_dtype)

    mat73(tmp_path / "b.mat", fill)
    for path in tmp_path.iterdir():
        assert load_labels(f"{path}:s", Source(ATOMS)) == ["1", "1", "2"]
        assert load_labels(f"{path}:w", Source(ATOMS)) == ["a", "a", "bb"]
    with pytest.raises(InputError, match="FILE:NAME"):
        load_labels(tmp_path / "a.mat", Source(ATOMS))
