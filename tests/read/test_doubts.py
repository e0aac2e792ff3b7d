"""Every question is answered here with the options that its own message names, and each answer gives its matrix."""

import re
import shlex

import numpy as np
import pytest

from certify.exact.errors import InputError
from certify.read import Layout, load

UNIT_ROWS = "1 0\n0 1\n0.6 -0.8\n"
BY_ROWS = [["1", "0"], ["0", "1"], ["1", "-1"]]
BY_COLUMNS = [["1", "0", "1"], ["0", "1", "-1"]]
WEIGHTED = "1 0 0.25\n0 1 0.25\n0.7071 0.7071 0.3\n0.7071 -0.7071 0.2\n"
DIRECTIONS = [["1", "0"], ["0", "1"], ["0.7071", "0.7071"], ["0.7071", "-0.7071"]]
WRAPPED = str(np.arange(1, 13) / 13)
NUMBERS = WRAPPED.strip("[]").split()


def keywords(advice):
    """The fields of a layout that these command-line words set."""
    fields = {}
    for option, value in re.findall(r"--(\S+)(?: (?!--)(\S+))?", " ".join(shlex.split(advice))):
        name = option.removeprefix("no-").replace("-", "_")
        fields[name] = (int(value) if name == "skip" else value) if value else not option.startswith("no-")
    return fields


@pytest.mark.parametrize(
    ("content", "steps", "atoms"),
    [
        (UNIT_ROWS, ["--rows"], [["1", "0"], ["0", "1"], ["0.6", "-0.8"]]),
        (UNIT_ROWS, ["--no-rows"], [["1", "0", "0.6"], ["0", "1", "-0.8"]]),
        ("1,0\n0,1\n1/√2,-0.71\n", ["--rows"], [["1", "0"], ["0", "1"], ["1/sqrt(2)", "-0.71"]]),
        ("[5 0; 0 5; 3 4]/5", ["--rows"], [["1/5*(5)", "0"], ["0", "1/5*(5)"], ["1/5*(3)", "1/5*(4)"]]),
        ("1 0\n-1 0\n0 1\n0 -1\n", ["--rows"], [["1", "0"], ["-1", "0"], ["0", "1"], ["0", "-1"]]),
        (WEIGHTED, ["--rows --columns 0-1"], DIRECTIONS),
        (WEIGHTED, ["--rows --columns 0-2"], [line.split() for line in WEIGHTED.splitlines()]),
        ("# set\nformat unit\n4 45.0\n" + WEIGHTED, ["--skip 3", "--rows --columns 0-1"], DIRECTIONS),
        ("1\n0\n0.6\n0.8\n", ["--shape 2x2"], [["1", "0"], ["0.6", "0.8"]]),
        ("1\n0\n0.6\n0.8\n0\n0\n0\n0\n", ["--shape 2x2"], [["1", "0"], ["0.6", "0.8"]]),
        ("3\n1\n4\n1\n", ["--shape 4x1"], [["3", "1", "4", "1"]]),
        ("3 1 4 1\n", ["--shape 1x4"], [["3"], ["1"], ["4"], ["1"]]),
        ("array([1., 0.,\n  .6, .8])", ["--shape 2x2"], [["1.", "0."], [".6", ".8"]]),
        (WRAPPED, ["--no-rows"], [[NUMBERS[j], NUMBERS[j + 6]] for j in range(6)]),
        ("   x y  z w\n0    5    3\n1    4    1", ["--index"], [["5", "4"], ["3", "1"]]),
        ("101\n011\n", ["--delimiter none"], [["1", "0"], ["0", "1"], ["1", "1"]]),
        ("101\n011\n", ["--shape 2x1"], [["101", "011"]]),
        ("Code\n11\n10\n", ["--delimiter none"], [["1", "1"], ["1", "0"]]),
        ("10 11\n01 10\n", ["--delimiter none"], [["1", "0"], ["0", "1"], ["1", "1"], ["1", "0"]]),
        ("10 11\n01 10\n", ["--delimiter blank"], [["10", "01"], ["11", "10"]]),
        ("0+-\n---\n+0+\n", ["--delimiter none"], [["0", "-1", "1"], ["1", "-1", "0"], ["-1", "-1", "1"]]),
        ("2 3\n1 0\n0 1\n1 -1\n", ["--skip 1 --rows"], BY_ROWS),
        ("# c\n3,2\n1,0\n0,1\n1,-1\n", ["--skip 2 --no-rows"], BY_COLUMNS),
        ("2 3\n1 0\n0 1\n1 -1\n", ["--no-header"], [["2", "1", "0", "1"], ["3", "0", "1", "-1"]]),
        ("2 3\n1 0 1\n0 1 -1\n", ["--skip 1 --no-rows"], BY_ROWS),
        ("2 rbox 3 D2\n3\n1 0\n0 1\n1 -1\n", ["--skip 2 --rows"], BY_ROWS),
        ("3\n1 0\n0 1\n1 -1\n", ["--skip 1 --rows"], BY_ROWS),
        ("2 2 2\n1 1 5\n2 2 7\n", ["--no-header"], [["2", "1", "2"], ["2", "1", "2"], ["2", "5", "7"]]),
        ("[(1, 0), (0, 1), (1, -1)]", ["--rows"], BY_ROWS),
        ("((1, 0), (0, 1), (1, -1))", ["--no-rows"], BY_COLUMNS),
        ("(1, 0)\n(0, 1)\n(1, -1)\n", ["--rows"], BY_ROWS),
        ("| 1 | 0 | 1 |\n|---|---|---|\n| 0 | 1 | -1 |\n", ["--no-header"], BY_ROWS),
        ("| 5 | 6 | 9 |\n|---|---|---|\n| 1 | 0 | 1 |\n| 0 | 1 | -1 |\n", ["--header"], BY_ROWS),
        ("[1,0 1; 0,1 -1]", ["--decimal point"], BY_ROWS),
        ("[1,0 1; 0,1 -1]", ["--decimal comma"], [["1.0", "0.1"], ["1", "-1"]]),
        ("   5  6   9\n0  1  0   1\n1  0  1  -1\n", ["--header --index"], BY_ROWS),
        ("0,1,2\n1.0,0.0,0.5\n", ["--header"], [["1.0"], ["0.0"], ["0.5"]]),
        ("0,1.0,0.5\n1,0.0,0.5\n", ["--index"], [["1.0", "0.0"], ["0.5", "0.5"]]),
        ("a b\n1 5 6\n2 7 8\n", ["--no-index"], [["1", "2"], ["5", "7"], ["6", "8"]]),
        ("0,7071\n-0,7071\n", ["--decimal comma"], [["0.7071", "-0.7071"]]),
        ("1,05\n2,07\n", ["--delimiter comma"], [["1", "2"], ["05", "07"]]),
    ],
)
def test_following_the_advice_gives_the_matrix(content, steps, atoms, read):
    options = {}
    for advice in steps:
        with pytest.raises(InputError) as asked:
            read(content, **options)
        assert advice in str(asked.value)
        options |= keywords(advice)
    assert read(content, **options).atoms == atoms


def test_a_vector_that_numpy_broke_into_lines_is_a_flat_list(read):
    assert read(WRAPPED, shape="6x2").atoms == [NUMBERS[:6], NUMBERS[6:]]


def test_a_sparse_list_is_read_once_it_has_the_line_that_the_message_gives(read):
    content = "2 3 3\n1 1 5\n2 2 7\n1 3 1\n"
    with pytest.raises(InputError) as asked:
        read(content)
    banner = str(asked.value).split("`")[1]
    assert read(f"{banner}\n{content}").atoms == [["5", "0"], ["0", "7"], ["1", "0"]]


@pytest.mark.parametrize("content", ["1\n0\n0\n1\n", "1 0 0 1\n", WEIGHTED, "2 3\n1 0\n0 1\n1 -1\n", "101\n011\n"])
def test_rows_alone_does_not_settle_another_doubt(content, read):
    with pytest.raises(InputError):
        read(content, rows=True)


@pytest.mark.parametrize(
    ("content", "options", "count"),
    [
        ("1,0\n0,1\n0,1\n", {}, 2),
        ("0.6 0.8\n0.8 -0.6\n", {}, 2),
        ("1 2\n3 4\n5 6\n", {}, 2),
        ("[2 3; 1 0; 0 1; 1 -1]", {}, 2),
        ("10 11\n11 10\n", {}, 2),
        ("1\n2\n3\n", {}, 1),
        ("1 5\n3 6\n2 7\n4 8\n", {"columns": "1"}, 1),
        ("1 0 1\n0 1 1\n3/5 4/5 1\n-1 0 1\n", {"rows": True}, 4),
    ],
)
def test_no_question_without_a_reason(content, options, count, read):
    assert len(read(content, **options).atoms) == count


def test_a_saved_array_is_asked_about_and_one_in_memory_is_not(tmp_path):
    array = np.array([[1, 0], [0, 1], [0.6, 0.8]])
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match="--no-rows"):
        load(tmp_path / "a.npy")
    assert load(array).atoms == load(tmp_path / "a.npy", Layout(rows=False)).atoms
    assert "--rows" in load(array).notes[-1]
    assert load([1, 2, 3, 4]).atoms == [["1", "2", "3", "4"]]
