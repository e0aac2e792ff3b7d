"""What a number means, and how precisely it is known."""

import io
from fractions import Fraction

import numpy as np
import pytest

from certify.read import load

DOUBLE, SINGLE = 2.0**-52, 2.0**-23
X = np.random.default_rng(0).normal(size=(4, 6))


def printed(array, fmt):
    text = io.StringIO()
    np.savetxt(text, array, fmt=fmt)
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "1,1/3\n-7,sqrt(2)",
        "0.125,1e-3\n1250.5,1.5e10",
        "0.500000000,1.000000000\n-0.000000000,2.500000000e-01",
        "1,1." + "0" * 39 + "1\n0,0.4" + "9" * 30,
    ],
)
def test_exact_data(content, read):
    source = read(content)
    assert (source.exactness, source.precision, source.epsilon, source.last_digit) == ("exact", None, 0, 0)


@pytest.mark.parametrize(
    ("content", "words", "last_digit", "largest"),
    [
        ("1,0.7071\n0,0.5", "decimals to 4 places", 1e-4, 1),
        ("1000,0.0001\n0,1", "decimals to 4 places", 1e-4, 1000),
        ("sqrt(2),0.0001", "decimals to 4 places", 1e-4, 1),
        ("5/2,0.0001", "decimals to 4 places", 1e-4, 2.5),
        ("1.000000000,0.309016994", "decimals to 9 places", 1e-9, 1),
        ("123.456789,0.000012", "decimals to 6 places", 1e-6, 123.456789),
        ("123.457,1.23457e-05", "decimals to 6 significant digits", 1e-3, 123.457),
        ("123.45,0.707107", "decimals to 6 significant digits", 1e-3, 123.45),
        ("1.235e+02,7.071e-01", "decimals to 4 significant digits", 0.1, 123.5),
        ("1,0.707106781186547524400844362105", "decimals to 30 places", 1e-30, 1),
    ],
)
def test_the_last_written_digit(content, words, last_digit, largest, read):
    source = read(content)
    assert (source.exactness, source.last_digit) == (words, last_digit)
    assert source.precision == pytest.approx(last_digit / 2 / largest, rel=1e-9, abs=0)


@pytest.mark.parametrize("fmt", ["%.18e", "%.17g", "%s", "%.25f"])
def test_printed_floats_keep_their_type(fmt, read):
    doubles, singles = read(printed(X, fmt)), read(printed(X.astype(np.float32), fmt))
    assert (doubles.exactness, doubles.epsilon, doubles.precision) == ("doubles", DOUBLE, 6 * DOUBLE)
    assert (singles.exactness, singles.epsilon, singles.precision) == ("float32", SINGLE, 6 * SINGLE)
    assert doubles.atoms[0][0] == printed(X, fmt).split()[0]


@pytest.mark.parametrize("fmt", ["%g", "%.4f", "%.9f", "%.3e", "%.7e", "%.15g", "%.18e"])
@pytest.mark.parametrize("scale", [1e-3, 1, 20])
def test_the_precision_bounds_the_error_of_printing(fmt, scale, read, matrix):
    source = read(printed(X * scale, fmt))
    error = np.abs(np.array(matrix(source), float) - X * scale).max() / np.abs(X * scale).max()
    assert error <= source.precision * 1.01 and source.precision < max(20 * error, 10 * DOUBLE)


def test_noise_beside_whole_numbers_is_below_the_precision(read):
    assert read("1,6.12323e-17\n0,1").precision == 2 * DOUBLE


@pytest.mark.parametrize(
    ("array", "words", "epsilon"),
    [
        (X, "doubles", DOUBLE),
        (X.astype(np.longdouble), "doubles", DOUBLE),
        (X.astype(np.float32), "float32", SINGLE),
        (X.astype(np.float32).astype(float), "float32", SINGLE),
        (X.astype(np.float16), "float16", 2.0**-10),
    ],
)
def test_other_floats_mean_their_binary_value(array, words, epsilon, matrix):
    source = load(array)
    assert matrix(source) == [[Fraction(float(x)) for x in row] for row in array]
    assert (source.exactness, source.precision) == (words, 6 * epsilon)


def test_floats_are_decimals_only_if_all_are_short():
    assert load([[0.2, 0.9]]).atoms == load(np.float32([[0.2, 0.9]]).astype(float)).atoms == [["0.2"], ["0.9"]]
    assert load([[0.2, 1 / 3]]).atoms[0] == [str(Fraction(0.2))]
    assert load([[1e-10, 1e23, -0.0, 1 / 1024]]).atoms == [["1e-10"], ["1e+23"], ["0"], ["0.0009765625"]]


def test_a_short_double_is_not_taken_for_a_widened_float32():
    assert load([[12345.599609375, 30000001024.0]]).atoms == [["12345.599609375"], ["30000001024"]]
    assert load(np.float32([[12345.6, 3e10]])).atoms == [["12345.6"], ["3e+10"]]
    assert load(np.float32([[0.7]]).astype(float)).atoms == [["0.7"]]  # as a double, 0.699999988079071


def test_rounded_floats_have_the_precision_of_their_decimals(read):
    assert load(X.round(5)).precision == pytest.approx(read(printed(X, "%.5f")).precision)
    assert load(X.round(5)).exactness == "decimals to 5 places"


def test_extreme_exponents_pass_through_to_the_parser(read):
    assert read("1e999999999,1e-999999999999,1.5e-400").atoms == [["1e999999999"], ["1e-999999999999"], ["1.5e-400"]]
