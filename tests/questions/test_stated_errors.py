"""An error that the user states, or that the digits imply, survives every other option."""

import re

import numpy as np
import pytest

import certify
from certify import InputError
from tests.support import assert_verifies, reread

CORNER = "1,0,1; 0,1,1; 0,0,1"
WIDE = "1,0,0.9±0.2; 0,1,0; 0,0,1"  # at these lengths OMP holds at 0.9, and fails at 1.1
AT_LENGTH = {"inliers": [0, 1], "normalize": False, "only": "omp"}
PLANE_TO_TWO_PLACES = [
    "-0.53 -0.52 -0.27 -0.02 0.46 0.39",
    "0.46 0.55 -0.29 0.64 -0.71 -0.76",
    "-0.60 -0.51 -0.74 0.48 0.26 0.10",
    "-0.03 -0.12 0.45 -0.55 0.31 0.40",
    "-0.29 -0.26 -0.30 0.16 0.17 0.10",
    "-0.26 -0.28 -0.02 -0.15 0.30 0.29",
]


@pytest.mark.parametrize(
    ("atoms", "options"),
    [
        ("1,0,0.9±0.2; 0,1,0; 0,0,1", {"inliers": [0, 1]}),
        ("2 * [1 0 0.9±0.2; 0 1 0; 0 0 1]", {"inliers": [0, 1]}),
        ("1,0; 0,1; 0,0", {"outliers": [["0.9±0.2"], [0], [1]], "rows": False}),
        ("1,1,0,0.9±0.2; 0,0,1,0; 0,0,0,1", {"inliers": [0, 1], "distinct": True}),
    ],
)
def test_a_narrower_tolerance_does_not_replace_a_stated_error(atoms, options):
    """The PRC holds at 0.9 and is not met at 1.1."""
    assert certify.check(atoms, tolerance="0.001", **options).verdicts["prc"] == "undecided"
    assert certify.check(atoms, as_written=True, **options).verdicts["prc"] == "holds"


def test_nor_does_it_for_a_complex_entry():
    """The coherence condition for two atoms is that the entry is below 1/sqrt(8) = 0.353... in size."""
    asked = {"level": 2, "only": "theorem14", "tolerance": "0.001"}
    assert certify.sparsity("1,0,0.3i; 0,1,0; 0,0,1", **asked).verdicts["theorem14"] == "holds"
    assert certify.sparsity("1,0,0.3i±0.1; 0,1,0; 0,0,1", **asked).verdicts["theorem14"] == "undecided"


def test_nor_does_it_for_the_referee():
    narrow = reread(certify.check("1,0,0.9; 0,1,0; 0,0,1", [0, 1], tolerance="0.001"))
    asked = {"tolerance": "0.001", "require": "prc"}
    assert certify.verify(narrow, "1,0,0.9; 0,1,0; 0,0,1", [0, 1], **asked).required
    assert "does not prove" in certify.verify(narrow, "1,0,0.9±0.2; 0,1,0; 0,0,1", [0, 1], **asked).reason


@pytest.mark.parametrize(
    ("atoms", "options"),
    [
        ("1,0,0.9,0.9±0.2; 0,1,0,0; 0,0,1,1", {"normalize": False}),
        ("1,0,0.9,0.9±0.2; 0,1,0,0; 0,0,1,1", {"normalize": False, "tolerance": "0.001"}),
        ("1,0,2.246,0.002; 0,1,1.123,0.001; 0,0,3.369,0.003", {}),  # it fails at (0.0025, 0.0015, 0.0025)
        ("1,0,2000,2; 0,1,1000,1; 0,0,3000,3", {"tolerance": "0.5"}),
        ("1,0,2,2i±0.5; 0,1,1,1i; 0,0,3,3i", {}),
    ],
)
def test_merging_repeats_loses_no_tolerance(atoms, options):
    apart, merged = (certify.check(atoms, [0, 1], only="omp", distinct=each, **options) for each in (False, True))
    assert merged.verdicts["omp"] == apart.verdicts["omp"] == "undecided"


@pytest.mark.parametrize("entry", ["0.9+0.1i+-0.2", "0.9j+-0.2", "0.9*I +/- 0.2", "0.9im+-0.2"])
def test_a_complex_entry_may_state_its_error_in_any_way(entry):
    assert certify.check(f"1,0,{entry}; 0,1,0; 0,0,1", **AT_LENGTH).verdicts["omp"] == "undecided"


@pytest.mark.parametrize("entry", ["(0.9+-0.2)", "2*(0.9+-0.2)", "(9+-2)*1e-1", "(0.9+-0.2)*I"])
def test_an_error_inside_brackets_is_not_taken_for_a_difference(entry):
    with pytest.raises(InputError, match="may mark an error"):
        certify.check([[1, 0, entry], [0, 1, 0], [0, 0, 1]], **AT_LENGTH)


@pytest.mark.parametrize(
    "atoms",
    [
        "1,0,3/2 + -1; 0,1,0; 0,0,1",
        "[1 0 1.5 + -1; 0 1 0; 0 0 1]",
        "[1 0 1.5 + −1; 0 1 0; 0 0 1]",
        r"\begin{pmatrix} 1 & 0 & \frac{3}{2} + -1 \\ 0 & 1 & 0 \\ 0 & 0 & 1 \end{pmatrix}",
    ],
)
def test_nor_is_a_spaced_sum_taken_for_an_error(atoms):
    assert certify.check(atoms, [0, 1], normalize=False).omp_ratio.exact == "1/2"


@pytest.mark.parametrize("gram", ["100,5±2; 5,1", "100,5; 5±2,1", "100,5i±2; -5i,1", "100,5i; -5i±2,1"])
def test_an_error_in_a_gram_matrix_is_also_that_of_its_mirror_image(gram):
    coherence = certify.sparsity(gram, gram=True, only="coherence").coherence
    assert float(coherence.lower) <= 0.3 and float(coherence.upper) >= 0.7


def test_recognition_does_not_doubt_a_stated_error():
    gram = "1,{0}; {0},1"
    asked = {"gram": True, "recognize": True, "only": "coherence"}
    assert certify.sparsity(gram.format("0.50000002±0.0000001"), **asked).coherence.exact == "1/2"
    with pytest.raises(InputError, match="found no exact dictionary"):
        certify.sparsity(gram.format("0.50000002±0.000000001"), **asked)
    with pytest.raises(InputError, match="outside their errors"):
        certify.sparsity("1,0.5002±0.000000001,0; 0.5002,1,0±0.0001; 0,0,1", **asked)


@pytest.mark.parametrize(
    ("signal", "options"),
    [("0±0.5,0±0.5,0±0.5", {}), ("0,0,0", {"tolerance": "0.1", "lambda_": "0.01"}), ("0,0,0", {"tolerance": "0.1"})],
)
def test_a_zero_signal_keeps_its_tolerance(signal, options):
    """Both pursuits take the outlier for (0.1, 0.1, 0.1)."""
    result = certify.pursue(CORNER, signal, inliers=[0, 1], **options)
    assert "holds" not in result.verdicts.values() and "fails" not in result.verdicts.values()
    assert_verifies(result)


@pytest.mark.parametrize("signal", ["(1±0.9,0.2,0) = a0+0.2*a1", "(1+-0.5)*a0"])
def test_a_sum_has_no_errors(signal):
    with pytest.raises(InputError, match="error"):
        certify.pursue(CORNER, signal, inliers=[0, 1])


@pytest.mark.parametrize(
    ("certified", "given"),
    [
        ({"signal": "1,0.2,0"}, {"signal": "1±0.9,0.2±0.9,0±0.9"}),
        ({"signal": "a0+0.2*a1", "tolerance": "0.001"}, {"signal": "1,0.2,0", "tolerance": "0.001"}),
        ({"signal": "1,0.2,0", "steps": 2}, {"signal": "1±0.9,0.2±0.9,0±0.9", "steps": 2}),
    ],
)
def test_a_certificate_about_one_signal_does_not_cover_those_near_it(certified, given):
    certificate = reread(certify.pursue(CORNER, inliers=[0, 1], **certified))
    assert certify.verify(certificate, inliers=[0, 1], require="omp", **certified).required
    assert "about one signal" in certify.verify(certificate, inliers=[0, 1], require="omp", **given).reason


@pytest.mark.parametrize(("atoms", "signal"), [(WIDE, "1,0,0"), ("1,0,0.9; 0,1,0; 0,0,1", "1±0.2,0±0.2,0±0.2")])
def test_a_question_about_noise_keeps_stated_errors(atoms, signal):
    asked = {"signal": signal, "inliers": [0, 1], "normalize": False, "steps": 1}
    literal = certify.pursue(atoms, as_written=True, **asked)
    assert (literal.verdicts["omp"], certify.pursue(atoms, **asked).verdicts["omp"]) == ("holds", "undecided")
    assert "does not prove omp" in certify.verify(reread(literal), atoms, require="omp", **asked).reason


@pytest.mark.parametrize(
    ("factor", "outlier"),
    [("3*", "1"), ("1/3*", "1"), ("1/sqrt(2)*", "1"), ("100*", "1"), ("", "1/3"), ("", "0.123456"), ("", "1±0.01")],
)
def test_neither_a_factor_nor_the_outliers_hide_that_two_places_are_rounded(factor, outlier):
    inliers, outliers = f"{factor}[{'; '.join(PLANE_TO_TWO_PLACES)}]", [[outlier], [1], [0], [0], [1], [0]]
    with pytest.raises(InputError, match=r"rank 2 at the data's precision \(decimals to 2 places"):
        certify.check(inliers, outliers=outliers, rows=False, only="omp")


def test_a_short_repeat_moves_by_the_whole_tolerance():
    """Moving (0.6, 0, 0.8) by 0.3 breaks the PRC, but its long copy hardly turns."""
    atoms = "100,0,60,0.6; 0,100,0,0; 0,0,80,0.8"
    assert certify.check(atoms, [0, 1], distinct=True, tolerance="0.3").verdicts["prc"] == "undecided"
    assert certify.check(atoms, [0, 1], columns="0-2", tolerance="0.3").verdicts["prc"] == "holds"


def test_a_sum_that_moves_with_the_atoms_does_not_stand_for_fixed_coordinates():
    asked = {"inliers": [0, 1], "lambda_": "0.001", "require": "omp"}
    certificate = reread(certify.pursue("1,0,2; 0,1,3; 0,0,6", "a0", tolerance="0.01", **asked))
    assert certify.pursue("1,0,2; 0,1,3; 1/100,0,6", "1,0,0", **asked).omp == "fails"
    assert certify.verify(certificate, signal="a0", **asked).required
    assert "moves with them" in certify.verify(certificate, signal="1,0,0", **asked).reason


@pytest.mark.parametrize("in_hundredths", [False, True])
def test_nor_do_many_exact_outliers(in_hundredths):
    rows = "; ".join(PLANE_TO_TWO_PLACES)
    inliers = f"0.01*[{re.sub(r'0[.]0?', '', rows)}]" if in_hundredths else f"[{rows}]"
    outliers = np.random.default_rng(0).choice([-1, 1], (6, 9))
    with pytest.raises(InputError, match="rank 2 at the data's precision"):
        certify.check(inliers, outliers=outliers, rows=False, only="omp")


def test_an_error_on_the_signal_does_not_make_a_rounded_dictionary_exact():
    asked = {"signal": "1±0.000001,0.008,0", "steps": 1, "inliers": [0, 1], "normalize": False}
    atoms = "1,0,{}; 0,1,0.123; 0,0,1"
    assert certify.pursue(atoms.format("0.999"), **asked).omp == "undecided"
    assert certify.pursue(atoms.format("0.9994"), as_written=True, **asked).omp == "fails"


@pytest.mark.parametrize("signal", ["1,0.2,0", "1,0.5,0", "1,1/3,0", "1±1e-80,0.2,0", "1,0.2" + "1357" * 20 + ",0"])
def test_a_signal_may_be_far_more_precise_than_the_outlier(signal):
    atoms = "1,0,0.9±0.02; 0,1,0; 0,0,1"
    result = certify.pursue(atoms, signal, [0, 1])
    assert result.omp == "holds"
    for against in (None, atoms):
        assert certify.verify(reread(result), against, [0, 1], signal=signal, require="omp").required
