"""What is carried over to the members of a tolerance around complex atoms."""

from math import inf, sqrt

import numpy as np
import pytest

from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from certify.kernel.tolerance import sparsity_sweeps
from tests.kernel.complex.support import ATOMS, BASIS, CHECK, SPAN, SPARSITY, document
from tests.kernel.support import OPEN, STRICTLY
from tests.kernel.tolerance.support import close, ends

# Atom 2 is 1 + i times the sum of the first two. Once it is normalised, they give it at the cost √2.
PLANE = [["10", "00"], ["00", "10"], ["11", "11"]]
FAILING = {
    "rule": "support",
    "atoms": [0, 1],
    "evidence": [BASIS, {"rule": "null-vector", "atoms": [0, 1, 2], "coefficients": [["1", "1"]] * 2 + [["-1", "0"]]}],
}
ITS_SPAN = SPAN | {"basis": [0, 1, 2, 3]}


def within(tolerance, *parts, **more):
    return replay(document(*parts, tolerance={"entries": tolerance, "evidence": []}, **more))[0]


def turn(move):
    """ε for an atom of length 1."""
    return move / sqrt(1 - move**2)


def test_the_coherence_moves_by_twice_epsilon():
    found = within("1/100", CHECK, {"rule": "coherence"}, atoms=PLANE).value("coherence")
    assert ends(found) == close(sqrt(1 / 2) - 2 * turn(0.02), sqrt(1 / 2) + 2 * turn(0.02))


def test_the_ratio_of_one_inlier_and_one_outlier_is_their_blurred_product():
    found = within("1e-6", CHECK, BASIS | {"atoms": [0]}, atoms=PLANE[::2], question={"inliers": [0]})
    lower, upper = ends(found.value("omp_ratio"))
    assert min(sqrt(1 / 2) - lower, upper - sqrt(1 / 2)) >= 3e-6 and upper - lower < 1e-4


def test_with_no_outlier_the_ratio_is_zero_however_far_the_atoms_move():
    assert ends(within("9", CHECK, BASIS, atoms=ATOMS[:2]).value("omp_ratio")) == (0, 0)


def test_the_ratio_waits_for_the_basis():
    assert ends(within("1e-6", CHECK).value("omp_ratio")) == (0, inf)


@pytest.mark.parametrize(
    ("tolerance", "span", "omp", "bp"),
    [("1e-3", [ITS_SPAN], STRICTLY, STRICTLY), ("1e-3", [], STRICTLY, OPEN), ("1/4", [ITS_SPAN], OPEN, OPEN)],
)
def test_a_failing_support_is_kept_while_its_widened_sides_stay_apart(tolerance, span, omp, bp):
    proof = within(tolerance, SPARSITY, FAILING, *span, atoms=PLANE)
    assert {known.name: known.standing for known in proof.known} == {
        name: standing for name, standing in (("omp", omp), ("bp", bp)) if standing != OPEN
    }


def test_bp_fails_as_far_as_the_share_can_drift():
    """Lemma F3, where σ is 1, and six real atoms stand for the three."""
    share = sqrt(2) / (1 + sqrt(2))
    back = (share - 1 / 2) / (sqrt(2) + sqrt(6) / 2)
    gap = back / (1 + back * sqrt(6))
    for factor, kept in ((1 - 1e-5, True), (1 + 1e-5, False)):
        proof = within(f"{factor * gap / sqrt(1 + gap**2) / 2:.12f}", SPARSITY, FAILING, ITS_SPAN, atoms=PLANE)
        assert any(known.name == "bp" for known in proof.known) is kept


def test_a_support_that_is_not_proved_independent_shows_nothing():
    evidence = [{"rule": "omp-signal", "atoms": [0, 1], "coefficients": [["1", "0"]] * 2}]
    assert within("1e-9", SPARSITY, FAILING | {"evidence": evidence}, atoms=PLANE).known == []


def test_only_omp_can_be_swept():
    with pytest.raises(Rejected, match="one of omp"):
        within("1e-9", SPARSITY).accept({"rule": "sweep", "condition": "prc", "size": 1, "ties": False})


@pytest.mark.parametrize(("factor", "passed_on"), [(1 - 1e-4, []), (1 + 1e-4, [[2]])])
def test_the_screen_allows_for_the_errors_of_both_real_atoms(factor, passed_on, monkeypatch):
    """The images of the last atom and of i times it combine into a number of the modulus 1/10."""
    y, errors = np.array([[1], [0], [0], [1], [0.06], [0.08]]), np.array([0, 0, 0, 0, 0.01, 0.04]) * factor
    monkeypatch.setattr(sparsity_sweeps, "images", lambda *_: (y, errors))
    proof, seen = within("1e-9", SPARSITY, ITS_SPAN, atoms=PLANE), []
    monkeypatch.setattr(
        sparsity_sweeps, "fragile", lambda _, sets: seen.extend((sets[:, ::2] // 2).tolist()) or sets[:0]
    )
    proof.accept({"rule": "independent", "size": 1})
    assert seen == passed_on
