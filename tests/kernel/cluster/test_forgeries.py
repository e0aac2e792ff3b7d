"""Every rule of `cluster` against evidence that does not prove what it is offered for."""

from copy import deepcopy

import pytest

import certify
from tests.support import cases, reread

EDGES = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]]
CELL = 6  # hexadecimal digits


@pytest.fixture(scope="module")
def honest():
    atoms = [[*atom, 0] for atom in EDGES] + [[1, 0, 0, 9], [2, 0, 0, 18]]
    return reread(certify.cluster(atoms, ["a"] * 6 + ["b"] * 2, rows=True))


@pytest.fixture
def certificate(honest):
    return deepcopy(honest)


def steps(certificate, rule):
    return [step for group in certificate["evidence"] for step in group["evidence"] if step["rule"] == rule]


def rejected(certificate):
    checked = certify.verify(certificate)
    assert checked.valid is False
    return checked.reason


def test_the_honest_one_is_valid(certificate):
    assert certify.verify(certificate).valid


@pytest.mark.parametrize("rule", ["class", "pursuit"])
def test_an_omitted_class_or_point(certificate, rule):
    certificate["claims"] = {
        key: certificate["claims"][key] for key in ("verdicts", "ties", "ties_undecided", "points")
    }
    certificate["evidence"].remove([group for group in certificate["evidence"] if group["rule"] == rule][-1])
    assert "claims" in rejected(certificate)


@pytest.mark.parametrize("key", ["subspaces", "points"])
def test_an_omitted_claim(certificate, key):
    certificate["claims"][key].pop()
    assert "items" in rejected(certificate)


def test_an_omitted_direction(certificate):
    own = certificate["evidence"][0]["evidence"]
    directions = steps(certificate, "direction")
    own[own.index(directions[0])] = directions[1]
    assert "direction_coherence" in rejected(certificate) or "dual_directions" in rejected(certificate)


def test_an_omitted_leave_one_out_polar():
    case = next(case for case in cases("cluster") if case["name"] == "holding-none")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("certify.search.leave_one_out.proposals", lambda plan: [])
        certificate = reread(certify.cluster(case["atoms"], case["labels"], rows=True, only="inradius"))
    certificate["claims"].pop("points")
    assert certify.verify(certificate).valid
    certificate["evidence"].remove(next(group for group in certificate["evidence"] if group["rule"] == "without"))
    assert "does not prove" in rejected(certificate)


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (lambda patches: patches[:-1], "expected 6 items"),
        (lambda patches: ["", *patches[1:]], "not shared"),
        (lambda patches: [patches[0][CELL:], *patches[1:]], "not shared"),
        (lambda patches: [patches[0] + patches[0][:CELL], *patches[1:]], "not shared"),
        (lambda patches: [patches[3], *patches[1:]], "not allowed|not shared"),
    ],
)
def test_forged_patches(certificate, forge, complaint):
    step = steps(certificate, "leave-one-out")[0]
    step["patches"] = forge(step["patches"])
    assert any(part in rejected(certificate) for part in complaint.split("|"))


def test_a_patch_that_skips_an_atom():
    """Atom 2 is in no cell of the whole class, but must be in the patch of atom 1, which hides it."""
    certificate = reread(certify.cluster([[4, 0], [4, 4], [3, 3], [0, 4]], [0] * 4, rows=True, normalize=False))
    steps(certificate, "leave-one-out")[0]["patches"][1] = "0006"
    assert "not feasible" in rejected(certificate)


def test_a_false_repeat(certificate):
    steps(certificate, "leave-one-out")[0]["repeats"] = [[0, 1]]
    assert "does not repeat" in rejected(certificate)


@pytest.mark.parametrize(
    ("hints", "complaint"),
    [
        ({"support": [0, 1], "active": [2], "signs": [-1]}, "multiplier of atom 2"),  # a vertex, but not the shortest
        ({"support": [0, 1], "active": [2], "signs": [1]}, "not feasible"),
        ({"support": [0, 1], "active": [0], "signs": [1]}, "dependent"),
        ({"support": [0, 1], "active": [2], "signs": [0]}, "1 or -1"),
        ({"support": [2, 4, 5], "active": [], "signs": []}, "not feasible"),  # no minimiser
        ({"support": [0], "active": [], "signs": []}, "give the signal"),
        ({"support": [3], "active": [], "signs": []}, "not allowed"),  # the point itself
        ({"point": 6}, "not allowed"),
    ],
)
def test_forged_directions(certificate, hints, complaint):
    steps(certificate, "direction")[3].update(hints)
    assert complaint in rejected(certificate)


def test_a_point_cannot_represent_itself(certificate):
    steps(certificate, "bp")[0].update(support=[0], extra=[], coefficients=[], pins=[], levels=[])
    assert "not allowed" in rejected(certificate)


def test_weights_bound_the_least_inradius_only_as_far_as_they_should(certificate):
    basis = steps(certificate, "basis")[0]

    def claim(weights, lower):
        evidence = [basis, {"rule": "weights", "weights": weights}]
        certificate["evidence"] = [{"rule": "class", "label": "a", "evidence": evidence}]
        value = {"lower": lower, "upper": "1", "exact": None}
        certificate["claims"] = {"subspaces": [{"values": {"inradius": value}}, {}]}
        return certify.verify(certificate).valid

    assert claim(["2/3"] * 6, "0.33") and not claim(["2/3"] * 6, "0.34")  # 1/3, with h = 5/9
    assert not claim(["1"] * 3 + ["0"] * 3, "0.001")  # enough for the whole class, but not without atom 0
    assert not claim(["1/2"] * 6, "0")


def test_the_hypothesis_cannot_be_passed_over():
    certificate = reread(certify.cluster([[1, 0], [0, 1]], [0, 0], rows=True))
    for group in (
        {"rule": "without", "point": 0, "evidence": [{"rule": "basis", "atoms": [1]}]},
        {"rule": "class", "label": "0", "evidence": [{"rule": "leave-one-out"}]},
        {"rule": "class", "label": "0", "evidence": [{"rule": "direction"}]},
    ):
        assert "outside the span" in rejected(certificate | {"evidence": [*certificate["evidence"], group]})


@pytest.mark.parametrize(
    "changes",
    [{"label": "b"}, {"rank": 2}, {"isolated": [0]}, {"components": {"bp": [[0], [1, 2, 3, 4, 5]]}}],
)
def test_forged_claims_on_a_class(certificate, changes):
    certificate["claims"]["subspaces"][0] |= changes
    assert "claims.subspaces[0]" in rejected(certificate)


def test_other_labels(certificate):
    certificate["question"]["labels"][5] = "b"
    assert "not allowed" in rejected(certificate) or "items" in rejected(certificate)
