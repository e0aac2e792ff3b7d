"""Two disjoint covers and independent subspaces, which settle every point of a class at once."""

import numpy as np
import pytest

import certify
from certify.exact.errors import Rejected
from certify.exact.tiers import ARBS
from certify.kernel.cluster.proof import Cluster
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.tolerance.independent import spans_as_many
from certify.kernel.tolerance.members import Members
from certify.search.cluster_bounds import offer_halves
from certify.search.enumeration import Enumeration


def first_class(points, labels, basis):
    proof = Cluster(Dictionary([list(map(str, p)) for p in points]), Node({"labels": list(labels)}, "question"))
    proof.classes["a"].accept({"rule": "basis", "atoms": basis})
    return proof, proof.classes["a"]


def plane():
    return first_class([[1, 0, 0], [0, 1, 0], [1, 1, 0], [1, -2, 0], [1, 1, 1]], "aaaab", [0, 1])[1]


def test_the_worse_half_gives_the_bound():
    part = plane()
    part.accept({"rule": "halves", "covers": ["00020003", "04060407"]})
    worse = certify.geometry([[1, 1], [1, -2]]).inradius
    assert float(worse) < 0.7
    assert float(part.measured("inradius").lower.at(ARBS)) == pytest.approx(float(worse))


@pytest.mark.parametrize(
    "covers",
    [["00020003", "00060007"], ["00020003", "0406"], ["00020003", "04080409"], ["00020003"], ["00020003", ""]],
    ids=["a shared point", "no cover", "another class", "one half", "an empty half"],
)
def test_forged_halves_are_rejected(covers):
    with pytest.raises(Rejected):
        plane().accept({"rule": "halves", "covers": covers})


@pytest.mark.parametrize("seed", range(4))
def test_halves_never_exceed_the_least_inradius(seed):
    points = np.random.default_rng(seed).integers(-99, 100, (14, 2))
    part = first_class(points.tolist(), "a" * 14, [0, 1])[1]
    offer_halves(part, Enumeration(part, "walk"))
    exact = certify.cluster(points.T, ["a"] * 14, only="inradius").proof.classes["a"].measured("inradius")
    assert part.evidence[-1]["rule"] == "halves"
    assert part.measured("inradius").lower.compare(exact.lower) <= 0


def test_a_disjoint_class_needs_no_linear_program_but_must_be_spanned():
    proof, part = first_class([[1, 0, 0], [0, 1, 0], [1, 1, 0], [9, 9, 1]], "aaab", [0, 1])
    assert proof.by_class("ssc_bp")["a"].verdict == "undecided"
    part.accept({"rule": "disjoint"})
    assert [proof.by_class(name)["a"].verdict for name in ("ssc_bp", "ssc_omp")] == ["holds", "undecided"]
    proof, part = first_class([[1, 0, 0], [0, 1, 0], [9, 9, 1]], "aab", [0, 1])
    part.accept({"rule": "disjoint"})
    assert proof.by_class("ssc_bp")["a"].verdict == "fails"


@pytest.mark.parametrize("seed", range(6))
def test_the_rank_is_kept_exactly_up_to_the_least_singular_value(seed):
    points = np.random.default_rng(seed).integers(-9, 10, (7, 3))
    d = Dictionary([list(map(str, p)) for p in points], normalize=False)
    limit = np.linalg.svd(points)[1][-1] / np.sqrt(points.size)
    for share, kept in ((0.99, True), (1.01, False)):
        members = Members(d, d, Node({"entries": f"{share * limit:.6f}"}, "tolerance"))
        assert spans_as_many(members, np.arange(3)) is kept
    assert not spans_as_many(Members(d, d, Node({"entries": "0"}, "tolerance")), np.array([0, 1, 1]))


def test_independence_is_withheld_once_the_lines_can_meet():
    points, labels = [[100, 200, 100, 200], [0, 0, 10, 20]], list("aabb")
    assert certify.cluster(points, labels, tolerance=1).ssc_bp == "holds"
    assert certify.cluster(points, labels, tolerance=10).ssc_bp == "undecided"
