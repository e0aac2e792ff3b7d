"""Labels, signals and lists of indices."""

import itertools

import numpy as np
import pandas as pd
import pytest
import sympy

from certify.exact.errors import InputError
from certify.read import Source, indices, load_labels
from certify.read.vectors import vector_entries

FOUR = Source([["1", "0", "0"]] * 4)


def load_vector(spec):
    return [text for row in vector_entries(spec).texts for text in row]


@pytest.mark.parametrize(
    "content",
    [
        "1\n1\n2\n2\n",
        "1,1,2,2",
        "1,1,2,2,\n",
        "1 1 2 2",
        "1.0\n1\n2.00\n2e0\n",
        "1.000000000000000000e+00\n1.000000000000000000e+00\n2.000000000000000000e+00\n2.000000000000000000e+00\n",
        "[1, 1, 2.0, 2]",
        "[1 1 2 2]",
        "y\n1\n1\n2\n2\n",
        "Truth for the demo\n\nlabel\n1\n1\n2\n2\n",
        "label,1,1,2,2",
        "a,b,c,d\n1,1,2,2\n",
        ",0\n0,1\n1,1\n2,2\n3,2\n",
        '"","x"\n"1",1\n"2",1\n"3",2\n"4",2\n',
        '"x"\n"1" 1\n"2" 1\n"3" 2\n"4" 2\n',
        "p,1\nq,1\nr,2\ns,2\n",
        "x,y,class\n5,6,1\n7,8,1\n5,0,2\n1,1,2\n",
    ],
)
def test_label_files(content, saved):
    assert load_labels(saved(content), FOUR) == ["1", "1", "2", "2"]


@pytest.mark.parametrize("top", ["", "kind\n", "0\n"])
def test_labels_that_are_words(top, saved):
    assert load_labels(saved(top + "red fox\nred fox\nowl\nowl\n"), FOUR) == ["red fox", "red fox", "owl", "owl"]


@pytest.mark.parametrize(
    "spec", [[0, 0, 1, 1], np.array([[0.0], [-0.0], [1.0], [1.0]]), pd.Series([0, 0, 1, 1]), "0,0,1,1"], ids=type
)
def test_label_sequences(spec):
    assert load_labels(spec, FOUR) == ["0", "0", "1", "1"]


def test_a_column_of_a_label_file_can_be_named(saved):
    path = saved("a,b,c\n1,5,x\n1,6,y\n2,5,x\n2,6,y\n")
    assert load_labels(f"{path}:b", FOUR) == load_labels(f"{path}:1", FOUR) == ["5", "6", "5", "6"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\n1\n2\n", "3 labels.*--rows"),
        ("1\n2\n", "2 labels.*4 atoms"),
        ("label\n1\n1\n2\n", "3 labels"),
        ("0\n1\n1\n2\n2\n", "5 labels.*header"),
        ("1\nnan\n2\n2\n", "line 2.*missing"),
        ("1,,2,2", "missing"),
        ("1,1\n1,2\n2,1\n2,2\n", "one row or one column"),
    ],
)
def test_bad_labels(content, message, saved):
    with pytest.raises(InputError, match=message):
        load_labels(saved(content), FOUR)


@pytest.mark.parametrize(
    ("content", "key", "rows"),
    [
        ("x,y,class\n1,2,a\n3,4,b\n", "class", True),
        ("1,2,a\n3,4,b\n", 2, True),
        ("1,2,a\n3,4,b\n", "-1", True),
        ("a,1,2\nb,3,4\n", 0, True),
        ("a,b\n1,3\n2,4\n", 0, False),
        ("1,3\n2,4\na,b\n", "2", False),
        ("class,a,b\nx,1,3\ny,2,4\n", "class", False),
        ("x,1,3\ny,2,4\nclass,a,b\n", "class", False),
    ],
)
def test_labels_inside_the_table(content, key, rows, read):
    source = read(content, key, rows=rows)
    assert (source.atoms, source.labels) == ([["1", "2"], ["3", "4"]], ("a", "b"))


def test_a_label_column_needs_atoms_in_rows(read):
    with pytest.raises(InputError, match="--rows"):
        read("x,y,class\n1,2,1\n3,4,2\n", "class")
    with pytest.raises(InputError, match="no column called 'kind'"):
        read("x,y,class\n1,2,1\n3,4,2\n", "kind", rows=True)


@pytest.mark.parametrize(
    "spec",
    [
        "1,-1/2,sqrt(2)",
        " (1, −1/2, sqrt(2)) ",
        "[1 -1/2 sqrt(2)]",
        "[1; -1/2; sqrt(2)]",
        "1\n-1/2\nsqrt(2)\n",
        "['1', '-1/2', 'sqrt(2)']",
        "Matrix([[1], [-1/2], [sqrt(2)]])",
        [1, "-1/2", sympy.sqrt(2)],
        sympy.Matrix([1, sympy.Rational(-1, 2), sympy.sqrt(2)]),
    ],
    ids=repr,
)
def test_signals(spec):
    assert load_vector(spec) == ["1", "-1/2", "sqrt(2)"]


def test_signals_keep_their_own_brackets_and_digits(saved):
    assert load_vector("(1+sqrt(5))/2, (1 - sqrt(2))") == ["(1+sqrt(5))/2", "(1 - sqrt(2))"]
    assert load_vector("[1 2 3]';") == ["1", "2", "3"]
    assert load_vector("1 + sqrt(2)") == ["1 + sqrt(2)"]
    assert load_vector(np.array([1e-10, 0.2])) == ["1e-10", "0.2"]
    for content in ("0\n1\n2\n3\n4\n5\n", "x\n0\n1\n2\n3\n4\n5\n", "0,1,2,3,4,5"):
        assert load_vector(str(saved(content))) == list("012345")
    assert load_vector(saved(",0\n0,0.5\n1,2\n")) == ["0.5", "2"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [("", "empty"), ("1,,2", "blank"), ("1,x", "not a number"), ("absent.csv", "cannot read"), (np.eye(2), "one row")],
)
def test_bad_signals(spec, message):
    with pytest.raises(InputError, match=message):
        load_vector(spec)


@pytest.mark.parametrize(
    "spec",
    ["0-2,5", " 0 - 2, 5 ", "[0 1 2 5]", "0–2;5", (0, 1, 2, 5), {5, 2, 1, 0}, np.array([0, 1, 2, 5]),
     np.array([1, 1, 1, 0, 0, 1], bool), pd.Series([True, True, True, False, False, True])],
    ids=repr,
)  # fmt: skip
def test_indices(spec):
    assert indices(spec, 6, "--inliers") == [0, 1, 2, 5]


def test_indices_keep_their_order():
    assert indices("1,0", 2, "--columns") == indices(range(1, -1, -1), 2, "--columns") == [1, 0]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("1-4", "counting from 0"),
        ("0-99999999999999", "out of range"),
        (range(10**30), "out of range"),
        (itertools.count(), "out of range"),
        ("-1", "negative"),
        ([-1], "negative"),
        ("0-2,1", "twice"),
        ("2-1", "backwards"),
        ("0:2", "0-2,5"),
        ("", "nothing"),
        ([0.0], "not an integer"),
        ([True, False], "mask has 2"),
        ([1, 1, 0, 0], "mask or indices"),
        ("1,1,0,0", "mask or indices"),
    ],
    ids=str,
)
def test_bad_indices(spec, message):
    with pytest.raises(InputError, match=f"--inliers.*{message}"):
        indices(spec, 4, "--inliers")


def test_ragged_labels_and_signals_are_refused(saved):
    with pytest.raises(InputError, match="missing"):
        load_labels([["a"], ["a"], [], ["b"]], FOUR)
    with pytest.raises(InputError, match="one row or column"):
        load_vector(saved("a,1\nb,2,3\nc\n"))
