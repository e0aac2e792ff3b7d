"""Files on which a library would crash, hang or give other numbers without a word."""

import io
import struct

import numpy as np
import openpyxl
import pytest
import scipy.sparse

from certify.exact.clock import time_limit
from certify.exact.errors import InputError, OutOfTime
from certify.read import load, matlab
from tests.campaign import binaries


def changed(data, place, new):
    return data[:place] + new + data[place + len(new) :]


@pytest.mark.parametrize("name", binaries.WRITERS)
def test_the_files_that_the_campaign_damages_are_valid(name, saved):
    assert load(saved(binaries.valid(name), name)).atoms == binaries.ATOMS


def test_an_unknown_type_of_element_does_not_crash_the_caller(read):
    data = binaries.valid("v5.mat")
    with pytest.raises(InputError, match="damaged"):
        read(changed(data, data.index(struct.pack("=II", 9, 48)), struct.pack("=I", 0)))


def test_a_reader_that_hangs_is_ended(read, monkeypatch):
    data = binaries.valid("v7.3.mat")
    endless = changed(data, data.index(b"GCOL") + 16, bytes(16))  # a heap object of no size is never passed
    with pytest.raises(OutOfTime), time_limit(0.2):
        read(endless)
    monkeypatch.setattr(matlab, "SECONDS", 1)
    with pytest.raises(InputError, match="damaged"):
        read(endless)


def test_the_floats_of_a_vax_are_not_read_as_ieee(saved):
    with pytest.raises(InputError, match="byte ordering"):
        load(saved(changed(binaries.valid("v4.mat"), 0, struct.pack("=i", 2000)), "vax.mat"))


def test_sparse_pointers_that_end_in_zero_are_checked(read):
    empty = scipy.sparse.csr_array((2, 2))
    np.savez(file := io.BytesIO(), format="csr", shape=(2, 2), data=empty.data, indices=empty.indices, indptr=[0, 9, 0])
    with pytest.raises(InputError, match="damaged"):
        read(file.getvalue())


def test_a_second_array_in_one_npy_file_is_not_passed_over(read):
    with pytest.raises(InputError, match="several"):
        read(2 * binaries.valid("dense.npy"))


@pytest.mark.parametrize(("value", "pending", "entry"), [(b"0", True, None), (b"0", False, "0"), (b"0.5", True, "0.5")])
def test_the_zero_that_stands_in_for_a_formula_is_not_its_value(value, pending, entry, read):
    book = openpyxl.Workbook()
    book.active.append([1, 0, "=A1/2"])
    book.save(file := io.BytesIO())

    def calculated(_, content):
        content = content if pending else content.replace(b'fullCalcOnLoad="1"', b"")
        return content.replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>").replace(b"<v></", b"<v>%b</" % value)

    data = binaries.repacked(file.getvalue(), calculated)
    if entry:
        assert read(data).atoms == [["1"], ["0"], [entry]]
    else:
        with pytest.raises(InputError, match=r"column C.*formula without a value"):
            read(data)
