"""What each step about complex atoms proves by itself, with no other evidence to hide a false bound."""

import json

import numpy as np
import pytest

from certify import check, sparsity
from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from tests.campaign.originals import stated
from tests.campaign.truth import false_claims
from tests.kernel.complex.support import ATOMS, BASIS, CHECK, NULL, SIGNAL, SPAN, SPARSITY, document
from tests.kernel.support import ends


def derived(certificate):
    """All that the kernel derives, once the oracle has passed it."""
    claims = stated(replay(certificate)[0])
    assert false_claims(certificate | {"claims": claims}) == []
    return claims


def test_a_null_vector_gives_the_ratio_of_its_two_parts():
    lower = derived(document(CHECK, BASIS, NULL))["values"]["bp_ratio"]["lower"]
    assert float(lower) == pytest.approx((2**0.5 + 2) / (7**0.5 + 1))


def test_a_signal_gives_the_ratio_of_the_moduli_of_its_products():
    lower = derived(document(CHECK, SIGNAL))["values"]["omp_ratio"]["lower"]
    assert float(lower) == pytest.approx(abs((1 - 1j) * (3 + 6j) + 2 * 6j) / 7**0.5 / abs(3 + 6j))


def test_a_basis_gives_the_ratio_exactly_only_if_it_holds_every_inlier():
    cost, atoms = (2**0.5 + 2) / 7**0.5, [*ATOMS, ["10", "01", "00"]]
    for inliers, lower in (([0, 1], cost), ([0, 1, 4], 0)):
        proof = replay(document(CHECK, BASIS, atoms=atoms[: len(inliers) + 2], question={"inliers": inliers}))[0]
        assert ends(proof.value("omp_ratio")) == (lower, cost)


def test_with_no_outlier_the_ratio_is_zero_for_every_member():
    for parts in ({}, {"tolerance": {"entries": "1/100", "evidence": []}}):
        assert derived(document(CHECK, BASIS, atoms=ATOMS[:2], **parts))["values"]["omp_ratio"]["upper"] == "0"


@pytest.mark.parametrize(
    ("certificate", "message"),
    [
        (document(CHECK, BASIS, NULL | {"coefficients": [["1", "0"], *NULL["coefficients"][1:]]}), "a null vector"),
        (
            document(
                CHECK,
                BASIS,
                NULL | {"atoms": [3, 4], "coefficients": [["1", "0"], ["-1", "0"]]},
                atoms=[*ATOMS, ATOMS[3]],
            ),
            "uses one",
        ),
        (document(SPARSITY, NULL | {"atoms": [], "coefficients": []}), "at least one"),
        (document(SPARSITY, SPAN, SPAN), "already fixed"),
        (document(CHECK, atoms=[*ATOMS, ["00"] * 3]), "atom 4 is zero"),
        (document(CHECK, atoms=[["x0"], ["10"]]), "atom 0, entry 0"),
        (document(CHECK, atoms=[["10"], ["x0"]]), "atom 1, entry 0"),
        (document(CHECK, command="geometry"), "not answered for complex atoms"),
        (document(CHECK, BASIS | {"more": 1}), "more"),
        (document(CHECK, SIGNAL | {"more": 1}), "more"),
        (document(CHECK, BASIS, NULL | {"more": 1}), "more"),
        (document(SPARSITY, NULL | {"more": 1}), "more"),
        (document(SPARSITY, SPAN | {"more": 1}), "more"),
        (document(CHECK, dictionary=document(CHECK)["dictionary"] | {"more": 1}), "more"),
    ],
)
def test_a_false_or_malformed_part_is_rejected(certificate, message):
    with pytest.raises(Rejected, match=message):
        replay(certificate)


def test_dependent_inliers_get_no_ratio_under_a_tolerance():
    atoms, section = [*ATOMS, ["10", "01", "00"]], {"entries": "1/1000", "evidence": []}
    claims = derived(document(CHECK, BASIS, atoms=atoms, question={"inliers": [0, 1, 4]}, tolerance=section))
    assert claims["values"]["omp_ratio"]["lower"] == "0"


@pytest.mark.parametrize("ask", [lambda a, **given: check(a, [0, 1], **given), sparsity], ids=["check", "sparsity"])
@pytest.mark.parametrize("tolerance", ["0.001", "0.3"])
def test_a_tolerance_around_a_near_tie_claims_nothing_false(ask, tolerance):
    result = ask([[9, 0, 0, 5], [0, 9, 0, 5j], [0, 0, 9, 7]], tolerance=tolerance)
    assert false_claims(json.loads(json.dumps(result.certificate()))) == []


@pytest.mark.parametrize("seed", range(3))
def test_the_constants_of_a_gram_matrix_are_the_oracles(seed):
    choose = np.random.default_rng(seed)
    a = choose.integers(-4, 5, (4, 5)) + 1j * choose.integers(-4, 5, (4, 5))
    result = sparsity(a.conj().T @ a, gram=True, level=3, only="erc,ric")
    claims = derived(json.loads(json.dumps(result.certificate())))
    assert all(
        float(claims["values"][name]["lower"]) == pytest.approx(float(result.values[name])) for name in ("erc", "ric")
    )


def test_entries_that_are_sums_or_negative_keep_their_value_in_the_real_atoms():
    atoms = [[["1", "1+sqrt(2)"], ["1", "-2"]], [["2", "-1+sqrt(2)"], ["0", "+3"]]]
    claims = derived(document(CHECK, {"rule": "coherence"}, atoms=atoms))
    assert float(claims["values"]["coherence"]["lower"]) > 0
