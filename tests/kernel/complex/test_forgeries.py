"""False claims about complex dictionaries, and steps that hold only for real ones."""

from copy import deepcopy

import pytest

from certify import check, sparsity
from certify.exact.errors import Rejected
from certify.kernel.certificate import replay

DEPENDENT = [[1, "I", 1], ["I", -1, 0]]  # atom 1 is i times atom 0
FOURIER = "fourier 7 1 2 4"


def forged(result, *evidence, **parts):
    return result.certificate() | {"claims": {}, "evidence": list(evidence)} | parts


def vector(atoms, *coefficients):
    return {"atoms": atoms, "coefficients": [list(pair) for pair in coefficients]}


@pytest.mark.parametrize(
    ("dictionary", "step", "message"),
    [
        (DEPENDENT, {"rule": "independent", "size": 2}, "dependent"),
        (DEPENDENT, {"rule": "null-vector", **vector([0, 1], "10", "00")}, "zero"),
        (DEPENDENT, {"rule": "null-vector", **vector([0, 1], "01", "10")}, "not a null vector"),
        (DEPENDENT, {"rule": "null-vector", "atoms": [0, 1], "coefficients": ["1", "1"]}, "a list"),
        (FOURIER, {"rule": "sweep", "condition": "omp", "size": 2, "ties": True}, "not proved"),
        (FOURIER, {"rule": "sweep", "condition": "prc", "size": 1, "ties": False}, "one of omp"),
        (FOURIER, {"rule": "independent", "size": 4}, "from 1 to 3"),
        (FOURIER, {"rule": "nsc"}, "one of"),
        (FOURIER, {"rule": "bp-sweep"}, "one of"),
        (FOURIER, {"rule": "support", "atoms": [0], "evidence": [{"rule": "lemma2"}]}, "one of"),
    ],
)
def test_false_steps_of_sparsity(dictionary, step, message):
    with pytest.raises(Rejected, match=message):
        replay(forged(sparsity(dictionary, only="coherence"), step))


def test_the_true_null_vector_is_accepted():
    step = {"rule": "null-vector", **vector([0, 1], "10", "01")}
    assert replay(forged(sparsity(DEPENDENT, only="coherence"), step))[0].spark_bounds() == (2, 2)


@pytest.mark.parametrize("rule", ["erc", "ric"])
def test_a_bound_that_is_too_low_does_not_lower_a_constant(rule):
    result = sparsity([[1, 0, 0, 1, 2], [0, 1, 0, "I", 1], [0, 0, 1, 1, "3*I"]], level=3)
    step = {"rule": "erc", "size": 3, "supports": []}
    if rule == "ric":
        step = {"rule": "ric", "side": "ric_upper", "support": [0, 1, 2]}
    name = step.get("side", "erc")
    proof, _ = replay(forged(result, step | {"bound": "1/100"}))
    assert proof.constant(name, 3).exact.compare(result.proof.constant(name, 3).lower * 999 / 1000) > 0


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"rule": "basis", "atoms": [0, 1]}], "no basis"),
        ([{"rule": "basis", "atoms": []}], "no basis"),
        ([{"rule": "basis", "atoms": [0]}, {"rule": "null-vector", **vector([0, 1], "10", "01")}], "independent"),
        ([{"rule": "omp-signal", **vector([0, 1], "10", "01")}], "signal is zero"),
        ([{"rule": "omp-signal", **vector([2], "10")}], "not allowed"),
        ([{"rule": "cover"}], "one of"),
    ],
)
def test_false_steps_of_check(steps, message):
    with pytest.raises(Rejected, match=message):
        replay(forged(check(DEPENDENT, [0, 1]), *steps))


@pytest.mark.parametrize(
    "parts",
    [
        {"command": "geometry"},
        {"radius": {}},
        {"command": "pursue", "question": {"signal": {"coordinates": ["1", "0"]}}},
        {"command": "cluster", "question": {"labels": ["a", "a", "b"]}},
        {"question": {"inliers": [0], "noise": "1/10"}},
        {"rounding": {"method": "rank", "distance": "9", "read": {"atoms": [["1", "0"]] * 3, "normalize": True}}},
        {"claims": {"verdicts": {"prc": "fails"}, "ties": [], "ties_undecided": []}},
        {"claims": {"values": {"inradius": {"lower": "0", "upper": "1", "exact": None}}}},
    ],
)
def test_other_questions_are_rejected(parts):
    with pytest.raises(Rejected):
        replay(forged(check(DEPENDENT, [0]), **parts))


def test_the_flag_cannot_be_dropped_or_denied():
    certificate = sparsity(DEPENDENT).certificate()
    dropped, denied = deepcopy(certificate), deepcopy(certificate)
    del dropped["dictionary"]["complex"]
    denied["dictionary"]["complex"] = False
    for each in (dropped, denied):
        with pytest.raises(Rejected):
            replay(each)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_no_size_proves_dependent_members_independent(size):
    span = {"rule": "span", "basis": [0, 1, 4, 5]}
    section = {"entries": "1/1000", "evidence": [{"rule": "independent", "size": size}]}
    with pytest.raises(Rejected):
        replay(forged(sparsity(DEPENDENT, only="coherence"), span, tolerance=section))
