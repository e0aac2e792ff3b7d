"""A certificate with a tolerance may not narrow its members, or word them, behind the referee's back."""

import numpy as np
import pytest

import certify
from tests.support import reread

PLANE = [[1, 0, 0], [0, 1, 0], [1, 2, 0], [0, 1, 5]]  # the first three span a plane
ROWS = {"rows": True}


def test_inliers_that_the_certificate_chose_do_not_narrow_the_referees_tolerance():
    """With atom 2 moved off the plane, OMP needs a third atom."""
    asked = {"signal": "9*a0 + a1 + a2", "tolerance": "0.001", "require": "selected == 2", **ROWS}
    certificate = reread(certify.pursue(PLANE, inliers=[0, 1, 2], **asked))
    moved = [*PLANE[:2], [1, 2, "1/1000"], PLANE[3]]
    assert len(certify.pursue(moved, asked["signal"], **ROWS).selected) == 3
    assert certify.verify(certificate, PLANE, [0, 1, 2], **asked).required
    assert "name it with --inliers" in certify.verify(certificate, PLANE, **asked).reason


def test_nor_do_they_when_an_exact_certificate_is_carried_over():
    plane = [[f"{x + 0.123 * (i < 2):.3f}" for i, x in enumerate(atom)] for atom in PLANE]
    asked = {"signal": "9*a0 + a1 + a2", "require": "selected == 2", **ROWS}
    certificate = reread(certify.pursue(plane, inliers=[0, 1, 2], as_written=True, **asked))
    assert "name it with --inliers" in certify.verify(certificate, plane, **asked).reason


def test_inliers_that_the_certificate_chose_do_not_decide_which_atoms_rank_moves():
    atoms, asked = [[10, 1], [10, -1], [0, 1]], {"rank": 1, "as_written": True, "require": "coherence == 1", **ROWS}
    certificate = reread(certify.check(atoms, [0, 1], **asked))
    assert certify.verify(certificate, atoms, [0, 1], **asked).required
    assert "name it with --inliers" in certify.verify(certificate, atoms, **asked).reason


def test_geometry_has_no_outliers_to_count_under_a_tolerance_either():
    result = certify.geometry(PLANE, [0, 1, 2], tolerance="0.001", **ROWS)
    with pytest.raises(certify.InputError, match="'outliers' is not a number here"):
        result.satisfies("outliers == 0")


def about_signals(coefficients, read, entries):
    """A valid certificate that OMP succeeds on the signals near `read` that lie in the span of some atoms."""
    certificate = reread(certify.pursue(PLANE, "a0", [0, 1, 2], **ROWS))
    certificate["question"]["signal"] = {"atoms": [0, 3], "coefficients": coefficients}
    certificate["claims"] = {"verdicts": {"omp": "holds"}, "ties": [], "ties_undecided": []}
    section = {"entries": "0", "signal": {"read": read, "entries": entries}}
    return certificate | {"evidence": [], "tolerance": section | {"evidence": [{"rule": "inliers", "basis": [0, 1]}]}}


def test_a_signal_that_is_near_but_outside_the_span_is_not_the_certificates():
    certificate, signal = about_signals(["1", "0"], ["0", "1", "5"], "6"), [0, 1, 5]
    assert certify.pursue(PLANE, signal, [0, 1, 2], **ROWS).omp == "fails"
    assert certify.verify(certificate).valid
    assert certify.verify(certificate, inliers=[0, 1, 2], signal=signal, require="omp").valid is False


def test_a_computed_signal_is_confirmed_without_the_file_too():
    atoms = np.random.default_rng(0).normal(size=(5, 8))
    signal = atoms[:, :2] @ [1.5, -0.7]
    certificate = reread(certify.pursue(atoms, signal, [0, 1]))
    assert certify.verify(certificate, signal=signal, require="in_span", inliers=[0, 1]).required


@pytest.mark.parametrize(
    ("coefficients", "words"), [(["1", "0"], "lies in the span of atom 0,"), (["0", "0"], "For the zero signal,")]
)
def test_an_atom_with_the_coefficient_0_is_not_said_to_span_the_signals(coefficients, words):
    assert words in " ".join(repr(certify.verify(about_signals(coefficients, ["0", "1", "5"], "6"))).split())


def test_a_long_tolerance_is_not_printed_as_a_larger_one():
    result = certify.check(PLANE, [0, 1, 2], tolerance=f"0.5{'0' * 40}e-9", **ROWS)
    assert "entries are within 5e-10 of the data" in " ".join(repr(result).split())


def test_a_support_that_only_the_digits_decide_is_not_confirmed_for_rounded_data():
    """With no inliers there is no verdict to lose. The last atom is as cheap as the other two to within its digits."""
    atoms = [["1.000", "0.001"], ["0.001", "1.000"], ["0.5006", "0.5005"]]
    asked = {"signal": "a0 + a1", "normalize": False, **ROWS}
    certificate = reread(certify.pursue(atoms, as_written=True, **asked))
    checked = certify.verify(certificate, atoms, **asked)
    assert checked.valid is None
    assert "support for everything that your data stands for" in checked.reason
    assert certify.verify(certificate, atoms, as_written=True, **asked).valid


SPIKES = np.eye(3, dtype=int)
NEARLY_SPARSE = [
    {"signal": np.array([1.2345678912345678, 0.7654312345123457, 1e-17])},
    {"signal": [2, 1, "1/100"], "tolerance": "1/50"},
]


@pytest.mark.parametrize("file", [SPIKES, None])
@pytest.mark.parametrize("stop", [{"steps": 3}, {"lambda_": "1e-20"}])
@pytest.mark.parametrize("given", NEARLY_SPARSE)
def test_a_certificate_may_not_take_the_noise_out_of_a_signal(given, stop, file):
    """OMP goes on to the outlier for the signal as read. Asking about BP too makes the signal a sum of the inliers."""
    asked = {"inliers": [0, 1]} | given | stop
    assert certify.pursue(SPIKES, require="omp", **asked).required != "holds"
    certificate = reread(certify.pursue(SPIKES, only="omp,bp", **asked))
    assert certificate["claims"]["verdicts"]["omp"] == "holds"
    assert "add 'and in_span'" in certify.verify(certificate, file, require="omp", **asked).reason
    assert certify.pursue(SPIKES, require="omp and in_span", **asked).required
    assert certify.verify(certificate, file, require="omp and in_span", **asked).required
    assert certify.verify(certificate, file, **asked).valid


def test_a_noisy_signal_keeps_its_tolerance_without_the_file():
    asked = {"signal": [2, 1, "1/100"], "tolerance": "1/50", "inliers": [0, 1], "steps": 2}
    checked = certify.verify(reread(certify.pursue(SPIKES, **asked)), require="omp", **asked)
    assert checked.valid and checked.required


@pytest.mark.parametrize("with_file", [True, False])
def test_a_certificate_may_not_keep_the_rank_of_noisy_inliers(with_file):
    line, member = [[1, 2, 0], [0, 0, 1]], [[1, 2, 0], ["1/200", "-1/200", 1]]
    asked = {"signal": "a0 - 3*a1", "inliers": [0, 1], "steps": 2}
    assert certify.pursue(member, **asked).omp == "fails"
    certificate = reread(certify.pursue(line, only="omp,bp", tolerance="0.01", **asked))
    assert certificate["claims"]["verdicts"]["omp"] == "holds"
    asked["against"] = line if with_file else None
    assert "only for inliers of rank 1" in certify.verify(certificate, tolerance="0.01", require="omp", **asked).reason
    assert certify.verify(certificate, tolerance="0.01", require="omp and in_span", **asked).required
    assert certify.verify(certificate, require="omp", **asked).required


def test_independent_noisy_inliers_need_no_hypothesis_on_their_rank():
    asked = {"signal": "a0 - 3*a1", "inliers": [0, 1], "steps": 2, "tolerance": "0.01"}
    assert certify.verify(
        reread(certify.pursue(SPIKES, only="omp,bp", **asked)), SPIKES, require="omp", **asked
    ).required
