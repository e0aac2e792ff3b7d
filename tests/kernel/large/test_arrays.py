"""Rational matrices and parts: what they hold, when they are equal, and what they refuse."""

import numpy as np
import pytest

from certify.exact.errors import InputError, Rejected
from certify.kernel.large import parts
from certify.kernel.large.arrays import Binary, Written, common, read_matrix
from certify.kernel.large.parts import Part, Parts, read_parts
from certify.kernel.node import Node

TEXTS = [["6", "0", "-4"], ["1/2", "3/4", "0"]]
ARRAY = np.array([[6, 0, -4], [0.5, 0.75, 0]])


@pytest.mark.parametrize("matrix", [Binary(ARRAY), Written(TEXTS)], ids=["binary", "written"])
def test_a_row_is_in_lowest_terms(matrix):
    assert matrix.exact.integers.tolist() == [[6, 0, -4], [2, 3, 0]] and matrix.exact.denominators.tolist() == [1, 4]
    assert (matrix[1], matrix[:]) == (TEXTS[1], TEXTS)


def test_a_matrix_equals_only_the_same_rows():
    matrix = Binary(ARRAY)
    for same in (Binary(ARRAY), Binary(ARRAY.astype(np.float32)), Written(TEXTS), TEXTS):
        assert matrix == same
    for other in (Binary(ARRAY * [[1], [2]]), Binary(ARRAY[:1]), TEXTS[:1], TEXTS * 2, None):
        assert matrix != other


def test_a_part_without_weights_keeps_its_texts():
    assert list(Parts([Part(np.array([1, 0]), Written([["0.50"], ["1e1"]]))])) == [["1e1"], ["0.50"]]


@pytest.mark.parametrize(
    "array",
    [np.array([[2**53 + 1]]), np.ones(2), np.ones((2, 2, 2)), np.ones((0, 2)), np.array([[1, np.inf]])],
    ids=["too long for a double", "a vector", "three axes", "empty", "infinite"],
)
def test_an_array_that_is_no_matrix_of_doubles(array):
    with pytest.raises(InputError, match="a matrix of finite numbers"):
        Binary(array)


@pytest.mark.parametrize("rows", [[], [[]], [["1", "2"], ["3"]], [["1"], ["2", "3"]]])
def test_rows_that_are_no_matrix(rows):
    with pytest.raises(InputError, match="the same number of entries"):
        Written(rows)


def test_the_limits_on_bits():
    assert common([2**4095, 2]) == 2**4095 and Written([[str(2**999)]]).floats.mid == 2.0**999
    with pytest.raises(InputError, match="4,096 bits"):
        common([2**4095, 3])
    with pytest.raises(InputError, match="1,000 bits"):
        Written([[str(2**1000)]])


@pytest.mark.parametrize(
    ("change", "why"), [({"width": 0}, "from 1"), ({"base64": "B!w=="}, "Base64"), ({"stray": 0}, "unknown key")]
)
def test_a_malformed_stored_matrix(change, why):
    stored = {"type": "int8", "width": 1, "base64": "Bw=="}
    assert read_matrix(Node(stored, "rows")) == [["7"]]
    with pytest.raises(Rejected, match=why):
        read_matrix(Node(stored | change, "rows"))


@pytest.mark.parametrize(
    ("stored", "why"),
    [
        ([], "each atom once"),
        ([{"atoms": [0], "rows": TEXTS[:1]}] * 2, "each atom once"),
        ([{"atoms": [0], "rows": TEXTS}], "a row for each atom"),
        ([{"atoms": [0], "rows": TEXTS, "weights": [["1", "2", "3"]]}], "a weight for each"),
    ],
)
def test_parts_that_do_not_fit_together(stored, why):
    with pytest.raises(InputError, match=why):
        read_parts(Node(stored, "parts"))


def test_the_limit_on_entries(monkeypatch):
    whole = [Part(np.arange(2), Binary(ARRAY))]
    monkeypatch.setattr(parts, "MOST_ENTRIES", 6)
    assert Parts(whole).shape == (2, 3)
    monkeypatch.setattr(parts, "MOST_ENTRIES", 5)
    with pytest.raises(InputError, match="limit of 5 entries"):
        Parts(whole)
