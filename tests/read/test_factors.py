"""A factor beside a matrix."""

import pytest

from certify.read.vectors import vector_entries


def test_a_common_factor_keeps_the_precision_of_the_digits_shown(read, matrix):
    source = read("1.0e+03 *\n1.2345 0.0010\n0.7071 -1.0000\n")
    assert [10 * x for row in matrix(source) for x in row] == [12345, 10, 7071, -10000]
    assert list(map(float, source.tolerances)) == [0.05, 0.05]


def test_a_rounded_factor_makes_rounded_entries(read):
    source = read("0.7071 * [1 2; 1 0]")
    assert source.atoms == [["0.7071", "0.7071"], ["1.4142", "0"]]
    assert list(map(float, source.tolerances)) == [0.00005, 0.0001]


@pytest.mark.parametrize("typed", ["[3, 4] * 0.2", "0.2*[3; 4]", r"0.2\begin{pmatrix}3\\4\end{pmatrix}"])
def test_a_signal_takes_a_factor(typed, saved):
    for given in (typed, saved(typed)):
        assert [text for row in vector_entries(given).texts for text in row] == ["0.6", "0.8"]
