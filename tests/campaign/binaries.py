"""Valid files of each binary format, and ways to damage them."""

import io
import re
import zipfile
from functools import cache

import h5py
import numpy as np
import openpyxl
import scipy.io
import scipy.sparse

MATRIX = np.array([[1, 0, 0.2], [0, -1.5, 0.9]])
ATOMS = [["1", "0"], ["0", "-1.5"], ["0.2", "0.9"]]
SPARSE = scipy.sparse.csc_array(MATRIX)


def _workbook(file):
    book = openpyxl.Workbook()
    for row in [["a", "b", "c"], *MATRIX.tolist()]:
        book.active.append(row)
    book.save(file)


def _version_7_3(file, sparse):
    with h5py.File(file, "w", userblock_size=512) as hdf5:
        if sparse:
            hdf5.create_group("S").attrs["MATLAB_sparse"] = len(MATRIX)
            hdf5["S"].update(data=SPARSE.data, ir=SPARSE.indices.astype("u8"), jc=SPARSE.indptr.astype("u8"))
        else:
            dense = hdf5.create_dataset("#refs#/a", data=MATRIX.T, compression="gzip")
            dense.attrs["MATLAB_class"] = "double"
            hdf5["C"] = np.array([[dense.ref]], h5py.ref_dtype)
    file.seek(0)
    file.write(b"MATLAB 7.3 MAT-file")


WRITERS = {
    "dense.npy": lambda file: np.save(file, MATRIX),
    "dense.npz": lambda file: np.savez(file, D=MATRIX, labels=[1, 1, 2]),
    "sparse.npz": lambda file: scipy.sparse.save_npz(file, SPARSE),
    "sheet.xlsx": _workbook,
    "v4.mat": lambda file: scipy.io.savemat(file, {"D": MATRIX}, format="4"),
    "v5.mat": lambda file: scipy.io.savemat(file, {"res": {"D": MATRIX, "names": np.array(["a", "bb"], object)}}),
    "v5 sparse.mat": lambda file: scipy.io.savemat(file, {"D": SPARSE}),
    "v7.mat": lambda file: scipy.io.savemat(file, {"D": MATRIX}, do_compression=True),
    "v7.3.mat": lambda file: _version_7_3(file, sparse=False),
    "v7.3 sparse.mat": lambda file: _version_7_3(file, sparse=True),
}
CHECKSUMMED = ("dense.npz", "sparse.npz", "sheet.xlsx", "v7.mat")


def repacked(data, change):
    """A zip archive with change(name, content) for each member, and with right checksums and no dates."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), change(name, old.read(name)), old.getinfo(name).compress_type)
    return file.getvalue()


@cache
def valid(name):
    """The file's bytes, without the time of writing, so that a trial can be repeated."""
    WRITERS[name](file := io.BytesIO())
    data = file.getvalue()
    if data.startswith(b"PK"):
        return repacked(data, lambda _, content: re.sub(rb"\d{4}-[\d-]{5}T[\d:]{8}", b"2000-01-01T00:00:00", content))
    return b"MATLAB 5.0 MAT-file".ljust(116) + data[116:] if data.startswith(b"MATLAB 5") else data


def damaged(rng, data):
    """Cut short, with a stretch lost, or with a few bytes changed. Padding is long, so changes keep near content."""
    content = [k for k, byte in enumerate(data) if byte not in b"\0 "]
    way, place = rng.randrange(6), rng.choice(content)
    if way < 2:
        return data[:place] + data[place + rng.choice([1, 8, 64]) :] * way
    changed = bytearray(data)
    for place in rng.choices(content, k=rng.choice([1, 1, 2, 4])):
        changed[min(place + rng.randrange(4), len(data) - 1)] = rng.choice([0, 1, 255, ord("9"), rng.randrange(256)])
    return bytes(changed)


def damaged_within(rng, data):
    """A sound zip archive of which one member is damaged."""
    member = rng.choice(zipfile.ZipFile(io.BytesIO(data)).namelist())
    return repacked(data, lambda name, content: damaged(rng, content) if name == member else content)
