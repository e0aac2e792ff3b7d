"""`verify` says "valid" only of the referee's own family, range and question."""

import hashlib
import json
from functools import cache

import pytest

import certify
from tests.campaign.trials import verified_here
from tests.kernel.family.support import TILT, ask
from tests.support import ROOT, reread

OWN = {"against": TILT, "rows": True, "inliers": [0, 1], "from_": 0, "to": "pi/2", "require": "t > 0 implies omp"}
SINGLE = [[1, 0, 0], [0, 1, 0], [3, 0, 4]]


@cache
def certificate():
    return reread(ask(TILT, [0, 1], 0, "pi/2", verdicts_only=True))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"parameter": "t", "to": "acos(0)"},
        {"against": None, "rows": None},
        {"against": [*TILT[:2], ["1-2*sin(t/2)**2", 0, "sqrt(1-cos(t)**2)"]]},
    ],
)
def test_the_referees_own_problem(changes):
    checked = verified_here(certificate(), **OWN | changes)
    assert (checked.valid, checked.required) == (True, "holds")


def test_a_file_with_a_symbol_is_a_family_without_more_ado():
    checked = certify.verify(certificate(), ROOT / "examples" / "tilt.csv")
    assert "The family is that of" in repr(checked) and repr(checked.prc) == "holds if and only if t > pi/4"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"inliers": [0, 2]}, "other inliers"),
        ({"inliers": None}, "chosen its own"),
        ({"inliers": None, "level": 2}, "level given"),
        ({"from_": None}, "chosen its own"),
        ({"to": None}, "chosen its own"),
        ({"to": "pi"}, "another range"),
        ({"to": "1.5707963267948966"}, "another range"),
        ({"from_": "-1e-50"}, "another range"),
        ({"against": None, "parameter": "s"}, "parameter"),
        ({"against": [*TILT[:2], ["cos(s)", 0, "sin(s)"]]}, "parameter"),
        ({"normalize": False}, "without --no-normalize"),
        ({"against": [*TILT, [1, 1, 1]]}, "another size"),
        ({"against": [*TILT[:2], ["cos(t)", "1e-60*sin(t)", "sin(t)"]]}, "atom 2 differs"),
        ({"against": [*TILT[:2], ["cos(t)", 0, "tan(t)*cos(t)"]]}, "has none"),
        ({"against": [*TILT[:2], ["t", 0, "1"]]}, "same parameter"),
    ],
)
def test_another_problem(changes, reason):
    checked = verified_here(certificate(), **OWN | changes)
    assert checked.valid is False and reason in checked.reason


@pytest.mark.parametrize(
    "options",
    [
        {"require": "omp"},
        {"require": "omp", "inliers": [0, 1]},
        {"against": SINGLE, "rows": True},
        {"tolerance": "0.1"},
    ],
)
def test_a_family_is_no_answer_about_one_dictionary(options):
    everywhere = reread(ask(TILT, [0, 1], 1, 1, only="omp"))
    assert verified_here(everywhere, **options).valid is False


@pytest.mark.parametrize("options", [OWN, {"parameter": "t", "require": "omp"}, {"against": TILT, "rows": True}])
def test_one_dictionary_is_no_answer_about_a_family(options):
    checked = verified_here(reread(certify.check(SINGLE, [0, 1], rows=True)), **options)
    assert checked.valid is False and "yours is a family" in checked.reason


def test_a_requirement_is_undecided_over_a_gap():
    steps = [step for step in certificate()["evidence"] if step.get("point", {}).get("u") != "1"]
    claims = {"parameter": "t", "verdicts": {}, "values": {}}
    checked = verified_here(certificate() | {"evidence": steps, "claims": claims}, **OWN)
    assert (checked.valid, checked.required) == (True, "undecided")


@pytest.mark.parametrize(
    ("name", "digest", "statement"),
    [
        ("number", "ffd5233e", "(t == -1 or defined) and (-1 < t < 0 implies prc) and (t > 1.97 implies not bp)"),
        ("angle-level", "52a1f7fc", "t < pi implies theorem14 and coherence == abs(cos(t))"),
    ],
)
def test_stored_certificates_verify_in_every_later_version(name, digest, statement):
    """Never regenerate or edit them."""
    path = ROOT / "tests" / "certificates" / "family" / f"{name}.json"
    stored = json.loads(path.read_bytes())
    question = {key.replace("from", "from_"): part for key, part in stored["question"].items()}
    checked = verified_here(path, require=statement, **question)
    assert hashlib.sha256(path.read_bytes()).hexdigest().startswith(digest)
    assert (checked.valid, checked.required, checked.claims) == (True, "holds", stored["claims"])


@pytest.mark.parametrize("normalize", [True, False])
def test_no_normalize_is_confirmed_without_a_file(normalize):
    result = ask([[1, 0], ["t", 1]], [0], 2, 3, only="omp", normalize=normalize)
    checked = certify.verify(result, inliers=[0], from_=2, to=3, normalize=False, require="omp")
    assert checked.valid is not normalize
    assert "--no-normalize" in checked.reason if normalize else checked.required == "fails"


def test_a_certificate_that_is_not_normalised_is_not_about_normalised_atoms():
    result = ask(TILT, [0, 1], 0, "pi/2", only="omp", normalize=False)
    assert "normalised in only one" in verified_here(reread(result), **OWN).reason
