"""What a number means, and how precisely it is known."""

import io
from fractions import Fraction

import numpy as np
import pytest

from certify import InputError
from certify.questions.options import Options
from certify.questions.problem import read_partition, read_problem
from certify.questions.signals import read_signal
from certify.read import load

DOUBLE, SINGLE = 2.0**-52, 2.0**-23
X = np.random.default_rng(0).normal(size=(4, 6))


def printed(array, fmt):
    text = io.StringIO()
    np.savetxt(text, array, fmt=fmt)
    return text.getvalue()


def tolerances(source):
    return [float(each) for each in source.tolerances]


@pytest.mark.parametrize(
    "content",
    [
        "1,1/3\n-7,sqrt(2)",
        "0.2,0.9\n0.6,12.34",
        "0.125,1e-3\n1250.5,1.5e10",
        "0.0625,100.375\n0.984375,0.0009765625",
        "0.0001,0\n0.0001,1e-20",
        "1.25e-7,0.00025\n1,1",
        "0.500000000,1.000000000\n-0.000000000,2.500000000e-01",
        "1,1." + "0" * 39 + "1\n0,0.4" + "9" * 30,
        "1,0.707±0\n0,1",
    ],
)
def test_exact_data(content, read):
    source = read(content)
    assert (source.exactness, source.precision, source.tolerances) == ("exact", None, ())


@pytest.mark.parametrize(
    ("content", "words", "wanted"),
    [
        ("1,0.707\n0,0.5", "decimals to 3 places", [5e-4, 5e-4]),
        ("1,0.775\n0,0.5", "decimals to 3 places", [5e-4, 5e-4]),
        ("1.0000,0.8660\n0,0.5000", "decimals to 4 places", [5e-5, 5e-5]),
        ("sqrt(2),0.7071\n1,0", "decimals to 4 places", [0, 5e-5]),
        ("5/2,0.7071,0\n1,0,0.0002", "decimals to 4 places", [0, 5e-5, 5e-5]),
        ("1.000000000,0.309016994", "decimals to 9 places", [5e-10, 5e-10]),
        ("123.456789,0.000012", "decimals to 6 places", [5e-7, 5e-7]),
        ("123.457,1.23457e-05", "decimals to 6 significant digits", [5e-4, 5e-11]),
        ("123.45,0.707107", "decimals to 6 significant digits", [5e-4, 5e-7]),
        ("1.235e+02,7.071e-01", "decimals to 4 significant digits", [0.05, 5e-5]),
        ("0.707,1e-20\n0.707,1e-20", "decimals to 3 places", [5e-4, 5e-23]),
        ("0.707,0.5\n0.707,0.8660254", "decimals to 7 places", [5e-4, 5e-8]),
        ("1,0.707106781186547524400844362105", "decimals to 30 places", [5e-31, 5e-31]),
    ],
)
def test_the_tolerance_is_half_a_unit_of_the_last_written_digit(content, words, wanted, read):
    source = read(content)
    assert (source.exactness, tolerances(source)) == (words, wanted)


@pytest.mark.parametrize("fmt", ["%.18e", "%.17g", "%s", "%.25f"])
def test_printed_floats_keep_their_type(fmt, read):
    doubles, singles = read(printed(X, fmt)), read(printed(X.astype(np.float32), fmt))
    assert (doubles.exactness, singles.exactness) == ("doubles", "float32")
    assert (doubles.tolerances, singles.tolerances) == (load(X).tolerances, load(X.astype(np.float32)).tolerances)
    assert doubles.atoms[0][0] == printed(X, fmt).split()[0]
    assert read(printed(X.astype(np.float16).astype(float), fmt)).exactness == "float16"


@pytest.mark.parametrize("fmt", ["%g", "%.3g", "%.6f", "%.9f", "%.3e", "%.7e", "%.15g", "%.18e"])
@pytest.mark.parametrize("scale", [1e-3, 1, 20, np.logspace(-3, 2, 6)])
def test_the_tolerance_bounds_the_error_of_printing(fmt, scale, read, matrix):
    source = read(printed(X * scale, fmt))
    errors = np.abs(np.array(matrix(source), float) - X * scale).max(0)
    assert (errors <= tolerances(source)).all()
    assert (tolerances(source) < np.maximum(100 * errors, 40 * DOUBLE * np.abs(X * scale).max(0))).all()


def test_noise_beside_whole_numbers_is_below_the_tolerance(read):
    assert tolerances(read("1,6.12323e-17\n0,1")) == [7.2e-15, 7.2e-15]


@pytest.mark.parametrize(
    ("array", "words", "allowance"),
    [
        (X, "doubles", 32 * DOUBLE),
        (X * np.logspace(-200, 200, 6), "doubles", 32 * DOUBLE),
        (X.astype(np.longdouble), "doubles", 32 * DOUBLE),
        (X.astype(np.float32), "float32", 4 * SINGLE),
        (X.astype(np.float32).astype(float), "float32", 4 * SINGLE),
        (X.astype(np.float16), "float16", 2.0**-10),
        (X.astype(np.float16).astype(np.float32), "float16", 2.0**-10),
        (X.astype(np.float16).astype(float), "float16", 2.0**-10),
    ],
)
def test_other_floats_mean_their_binary_value(array, words, allowance, matrix):
    source = load(array)
    assert matrix(source) == [[Fraction(float(x)) for x in row] for row in array]
    assert source.exactness == words
    ratios = tolerances(source) / np.abs(array.astype(float)).max(0) / allowance
    assert 1 <= ratios.min() <= ratios.max() < 1.25


@pytest.mark.parametrize("delimiter", [",", " ", "\t", "; "])
@pytest.mark.parametrize("entry", ["0.707±0.001", "0.707+-0.001", "0.707 +/- 0.001", "0.707 ± 1e-3", "0.707 +- .001"])
def test_an_entry_may_state_its_error(entry, delimiter, read):
    rows = [[entry, "1", "0"], ["0", "0", "1"]]
    for source in (load(rows), read("\n".join(map(delimiter.join, rows)))):
        assert source.atoms == [["0.707", "0"], ["1", "0"], ["0", "1"]]
        assert (source.exactness, source.tolerances) == ("with stated errors", ("0.001", "0", "0"))


def test_a_stated_error_replaces_only_its_own_entrys_last_digit():
    rows = [["0.707±0.00001", "0.707±0.00001", "45+-2"], ["0.707", "0.5±0.00002", "0.707"]]
    assert tolerances(load(rows)) == [5e-4, 2e-5, 2]


def test_a_sum_with_a_negative_term_states_no_error():
    source = load([["1+-sqrt(2)", "1+-2/3", "1 + -0.5", "1+-0.5*sqrt(2)"]])
    assert (source.exactness, source.atoms[2]) == ("exact", ["1 + -0.5"])


@pytest.mark.parametrize("entry", ["0.7±", "0.7±-0.1", "0.7±5%", "0.7±0.1±0.1", "0.7+/-sqrt(2)"])
def test_an_error_is_a_plain_number(entry):
    with pytest.raises(InputError, match="no plain error"):
        load([["1", entry], ["0", "1"]])


def test_each_atom_keeps_its_tolerance_when_files_are_joined_or_atoms_merged():
    joined, _ = read_partition([[1, 0], [0, 1]], Options(), outliers=[[0.707], [0.707]])
    assert joined.source.tolerances == ("0", "0", "0.0005")
    merged = read_problem([["1±0.1", "2", "0"], ["0", "0", "1±0.3"]], Options(distinct=True))
    assert merged.source.tolerances == ("0.1", "0.3")


@pytest.mark.parametrize(
    ("signal", "wanted"),
    [
        ("0.707, 0.707", ("0.0005",)),
        ("1 ± 0.01, 0", ("0.01",)),
        ([1, 2**0.5], ("1.1e-14",)),
        ("0.2, 0.9, 0.6", None),
        ([1e-10, 0.125], None),
    ],
)
def test_a_signal_is_judged_as_an_atom_is(signal, wanted):
    precision = read_signal(signal)[1]
    assert (precision and precision.tolerances) == wanted


@pytest.mark.parametrize("scale", [1e-4, 1e-20, 2.0**-23, 2.0**-60])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_small_numbers_are_not_noise(scale, kind):
    for scales in (scale, [1, 1, scale]):
        assert load((np.array([[1, 0, 1], [0, 1, 1]]) * scales).astype(kind)).exactness == "exact"


def test_a_wider_float_is_not_shortened_as_a_float16():
    assert load(np.float32([[20496, 0.5]])).atoms == [["20496"], ["0.5"]]


def test_floats_are_decimals_only_if_all_are_short():
    assert load([[0.2, 0.9]]).atoms == load(np.float32([[0.2, 0.9]]).astype(float)).atoms == [["0.2"], ["0.9"]]
    assert load([[0.2, 1 / 3]]).atoms[0] == [str(Fraction(0.2))]
    assert load([[1e-10, 1e23, -0.0, 1 / 1024]]).atoms == [["1e-10"], ["1e+23"], ["0"], ["0.0009765625"]]


def test_a_short_double_is_not_taken_for_a_widened_float32():
    assert load([[12345.599609375, 30000001024.0]]).atoms == [["12345.599609375"], ["30000001024"]]
    assert load(np.float32([[12345.6, 3e10]])).atoms == [["12345.6"], ["3e+10"]]
    assert load(np.float32([[0.7]]).astype(float)).atoms == [["0.7"]]  # as a double, 0.699999988079071


def test_rounded_floats_have_the_precision_of_their_decimals(read):
    assert load(X.round(5)).tolerances == read(printed(X, "%.5f")).tolerances == ("0.000005",) * 6
    assert load(X.round(5)).exactness == "decimals to 5 places"


def test_extreme_exponents_pass_through_to_the_parser(read):
    assert read("1e999999999,1e-999999999999,1.5e-400").atoms == [["1e999999999"], ["1e-999999999999"], ["1.5e-400"]]
