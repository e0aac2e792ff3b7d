"""The section `radius`: one forgery for each thing that it rests on."""

import copy
from fractions import Fraction
from functools import cache

import pytest

import certify
from certify.exact.errors import Rejected
from certify.kernel.certificate import replay
from tests.support import reread

EXAMPLE = [[5, 0, 0], [0, 5, 0], [4, 0, 3]]
PLANE = [[9, 0, 0], [0, 9, 0], [6, 6, 0], [1, 2, 9]]


@cache
def _honest():
    return reread(certify.check(EXAMPLE, [0, 1], rows=True, radius=True))


@pytest.fixture
def document():
    return copy.deepcopy(_honest())


def rejected(document, reason):
    with pytest.raises(Rejected, match=reason):
        replay(document)


def claiming(result, name, **claim):
    return reread(result) | {"radius": {name: {"lower": "0", "upper": "Infinity", "evidence": []} | claim}}


def flip_of(result, distance):
    document = reread(result)
    return {"distance": distance, "dictionary": document["dictionary"], "evidence": document["evidence"]}


def test_weaker_bounds_are_true_too(document):
    document["radius"]["prc"] |= {"lower": "1/1000", "upper": "7"}
    document["radius"]["drc"] |= {"lower": "0", "upper": "Infinity", "evidence": []}
    assert certify.verify(document).to_json()["radius"]["prc"] == {"lower": "0.001", "upper": "7"}


@pytest.mark.parametrize("name", ["theorem14", "prc", "drc", "omp", "bp"])
def test_a_lower_bound_that_holds_a_flip(document, name):
    document["radius"][name]["lower"] = document["radius"][name]["upper"]
    rejected(document, "within this tolerance")


def test_a_lower_bound_without_the_evidence_that_it_needs(document):
    document["radius"]["bp"]["evidence"] = []
    rejected(document, "does not prove that bp holds within")


def test_an_upper_bound_below_its_flip(document):
    claim = document["radius"]["prc"]
    claim["upper"] = str(Fraction(claim["flip"]["distance"]) - Fraction(1, 10**9))
    rejected(document, "no dictionary this near")


def test_an_upper_bound_without_a_flip(document):
    del document["radius"]["prc"]["flip"]
    rejected(document, "no dictionary this near")


@pytest.mark.parametrize("atom", range(3))
def test_a_flip_that_is_near_only_after_scaling(document, atom):
    atoms = document["radius"]["prc"]["flip"]["dictionary"]["atoms"]
    atoms[atom] = [str(2 * Fraction(entry)) for entry in atoms[atom]]
    rejected(document, "not proved to lie this close")


def test_a_flip_with_the_same_verdict(document):
    document["radius"]["prc"]["flip"] = flip_of(certify.check(EXAMPLE, [0, 1], rows=True), "0.01")
    rejected(document, "does not prove that prc holds")


def test_a_flip_without_evidence(document):
    document["radius"]["drc"]["flip"]["evidence"] = []
    rejected(document, "does not prove that drc fails")


@pytest.mark.parametrize(
    ("atoms", "options"),
    [
        ([[5, 0, 0], [0, 5, 0], [4, 0, 3]], {"normalize": False}),
        ([[5, 0, 4], [0, 5, 0], [4, 0, 5]], {"gram": True}),
        ([[5, 0, 0, 0], [0, 5, 0, 0], [0, 0, 3, 0]], {}),
        ([[5, 0, 0], [0, 5, 0], [4, 0, 3], [5, 0, 0]], {}),
    ],
    ids=["not normalised", "a Gram matrix", "a larger space", "another atom"],
)
def test_a_flip_of_another_form(document, atoms, options):
    document["radius"]["drc"]["flip"] = flip_of(certify.check(atoms, [0, 1], rows=True, **options), "9")
    rejected(document, "differ in their form")


def test_a_flip_whose_inliers_have_another_rank():
    lifted = certify.check([*PLANE[:2], [6, 6, "1/100"], PLANE[3]], [0, 1, 2], rows=True)
    flat = certify.check(PLANE, [0, 1, 2], rows=True)
    assert (flat.omp, lifted.omp) == ("holds", "fails")
    rejected(claiming(flat, "omp", upper="0.02", flip=flip_of(lifted, "0.02")), "another rank")


def test_a_flip_whose_inliers_have_a_lower_rank():
    lifted = certify.check([*PLANE[:2], [6, 6, "1/100"], PLANE[3]], [0, 1, 2], rows=True)
    flat = certify.check(PLANE, [0, 1, 2], rows=True)
    rejected(claiming(lifted, "omp", upper="0.02", flip=flip_of(flat, "0.02")), "another rank")


@pytest.mark.parametrize("step", [1, -1])
def test_a_flip_may_lie_at_exactly_its_distance_on_either_side(step):
    centre, flipped = (certify.check([[2, 0], [2 + x, 1]], [0], rows=True, normalize=False) for x in (-step, step))
    replay(claiming(centre, "omp", upper="2", flip=flip_of(flipped, "2")))
    rejected(claiming(centre, "omp", upper="2", flip=flip_of(flipped, "1.999")), "not proved to lie this close")


def test_a_flip_that_is_very_near_is_measured_as_finely():
    options = {"rows": True, "normalize": False, "as_written": True}
    centre, flipped = (certify.check([["1/3"], [x]], [0], **options) for x in ("1/3", "1/3 - 1e-70"))
    document = claiming(centre, "omp", upper="2e-70", flip=flip_of(flipped, "2e-70"))
    assert certify.verify(document).valid


def test_a_flip_whose_last_class_has_another_rank():
    lines = [[9, 0, 0], [8, 0, 0], [0, 9, 0], [0, 8, 0]]
    split = certify.cluster([*lines[:3], [0, 8, "1/100"]], list("aabb"), rows=True)
    whole = certify.cluster(lines, list("aabb"), rows=True)
    assert (whole.ssc_bp, split.ssc_bp) == ("holds", "fails")
    rejected(claiming(whole, "ssc_bp", upper="0.02", flip=flip_of(split, "0.02")), "another rank")


def test_a_radius_of_a_verdict_that_is_not_claimed(document):
    document["claims"]["verdicts"]["prc"] = "undecided"
    rejected(document, "expected one of holds, fails")


def test_a_radius_of_a_signal():
    rejected(claiming(certify.pursue(EXAMPLE, "a0", [0, 1], rows=True), "omp"), "no radius for pursue")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"lower": "-1"}, "at least 0"),
        ({"upper": "-1"}, "at least 0"),
        ({"lower": "Infinity"}, "lower"),
        ({"lower": "0", "evidence": [{"rule": "anything"}]}, "takes no evidence"),
        ({"exact": "1"}, "unknown key"),
        ({"upper": "unbounded"}, "upper"),
        ({"flip": {"exact": "1"}}, "unknown key 'exact'"),
    ],
)
def test_malformed_bounds(document, change, reason):
    document["radius"]["prc"] |= change
    rejected(document, reason)


THIRDS = [[1, 0, 0], [0, 1, 0], [1, 0, "sqrt(8)"]]
SIMPLEX = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
MEETING = [[1, 0, 0], [0, 1, 0], [1, 1, "sqrt(2)"], [1, 1, "-sqrt(2)"]]


@pytest.mark.parametrize(
    ("atoms", "options", "name", "breaks"),
    [
        (MEETING, {}, "prc", True),
        (MEETING, {}, "drc", True),
        (MEETING, {}, "omp", True),
        (MEETING, {}, "bp", True),
        ([[1, 0, 0], [0, 1, 0], [1, 0, 0]], {}, "omp", True),
        ([[1, 0, 0], [0, 1, 0], [1, 0, 0]], {}, "bp", False),
        ([[1, 0], [0, 1], [1, 0]], {}, "omp", False),
        ([[1, 0], [0, 1], [1, 0]], {"normalize": False}, "omp", True),
        ([[1, 0], [0, 1], [1, 0]], {"normalize": False}, "bp", True),
        ([[1, 0, 1], [0, 1, 0], [1, 0, 1]], {"gram": True}, "bp", True),
        (THIRDS, {}, "theorem14", True),
        (SIMPLEX, {}, "theorem14", False),
        ([[3 if i == j else -1 for j in range(4)] for i in range(4)], {"gram": True}, "theorem14", True),
    ],
)
def test_a_tie_has_the_radius_0_only_by_a_lemma(atoms, options, name, breaks):
    result = certify.check(atoms, [0, 1], rows=True, **options)
    assert result.verdicts[name].tie
    assert certify.verify(claiming(result, name, upper="0")).valid is breaks


@pytest.mark.parametrize("name", ["theorem14", "prc", "drc"])
def test_what_is_no_tie_has_no_radius_0(document, name):
    document["radius"][name] = {"lower": "0", "upper": "0", "evidence": []}
    rejected(document, "no dictionary this near")


def test_a_tie_of_the_centre_is_none_of_the_data():
    document = claiming(certify.check(MEETING, [0, 1], rows=True), "omp", upper="0")
    read = {"atoms": [["1", "0", "0"], ["0", "1", "0"], ["1", "1", "1"], ["1", "1", "-1"]], "normalize": True}
    rejected(document | {"rounding": {"method": "rank", "distance": "1", "read": read}}, "no dictionary this near")


def test_a_tie_of_classes_has_no_lemma():
    result = certify.cluster([[1, 0], [2, 0], [3, 0], [4, 0]], list("aabb"), rows=True, normalize=True)
    assert result.theorem15.tie
    rejected(claiming(result, "theorem15", upper="0"), "no dictionary this near")
