"""`check` and `geometry` use symmetry where it pays, and answer as the walk does."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.search import double_description
from certify.search.symmetry import plan
from tests import oracle
from tests.support import assert_verifies
from tests.symmetric import disguised, named, roots_of_b


def rounded(point):
    return [round(float(oracle.number(x)), 9) for x in point.coordinates]


def rules(result):
    return [step["rule"] for step in result.certificate()["evidence"]]


@pytest.mark.parametrize(
    ("name", "count", "inradius"),
    [
        ("E8", 19440, "sqrt(2)/2"),
        ("cube 8", 16, "sqrt(2)/4"),
        ("D 12", 2**12 + 24, "sqrt(6)/6"),
        ("A 9", 2**10 - 2, "sqrt(5)/5"),
        ("spikes-hadamard 16", 896, "1/4"),
    ],
)
def test_classical_dictionaries_in_disguise(name, count, inradius):
    result = certify.geometry(disguised(named(name), 1)[0], rows=True)
    assert (result.method, result.dual_points, result.inradius.exact) == ("symmetry", count, inradius)
    assert_verifies(result)


@pytest.mark.parametrize(
    "given",
    [
        {"dictionary": disguised(roots_of_b(5), 2, ("1", "sqrt(3)"))[0], "rows": True},
        {"dictionary": disguised(roots_of_b(5), 3, ("1",))[0], "rows": True, "normalize": False},
        {"dictionary": named("D 5") + disguised(named("D 5"), 4)[0][:9], "rows": True},
        {"dictionary": certify.catalog("paley 13")},
    ],
    ids=["irrational lengths", "not normalised", "repeats", "a Gram matrix"],
)
def test_the_walk_gives_the_same_claims_and_lists_the_same_points(given):
    quick, walked = certify.geometry(**given), certify.geometry(**given, engine="walk")
    assert (quick.method, quick.claims) == ("symmetry", walked.claims)
    if "rows" in given:
        listed = [sorted(map(rounded, result.points())) for result in (quick, walked)]
        assert listed[0] == listed[1] and len(listed[0]) == quick.dual_points


def d5_under(outliers):
    return [[*atom, 0] for atom in named("D 5")] + outliers, range(20)


SHARED = [atom for atom in named("D 6") if atom[5] != "0"]
GENERIC = [[3, 4, 3, -4, 5, 1], [4, 3, 4, -5, 3, -1], [0, 2, 2, -1, 1, -6]]


@pytest.mark.parametrize(("outliers", "whole"), [(SHARED, True), (GENERIC, False)], ids=["shared", "generic"])
def test_check_gives_the_walks_verdicts_values_and_signals(outliers, whole):
    quick, walked = (certify.check(*d5_under(outliers), rows=True, engine=engine) for engine in ("auto", "walk"))
    assert [step["outliers"] for step in quick.certificate()["evidence"] if step["rule"] == "orbits"] == [whole]
    assert quick.claims == walked.claims
    assert quick.bp == "fails" and "BP goes wrong on the signal" in " ".join(repr(quick).split())
    assert_verifies(quick)


def test_points_that_are_counted_but_not_listed(monkeypatch):
    monkeypatch.setattr(plan, "MOST_IMAGES", 10)
    result = certify.geometry("E7", list=True)
    assert (result.dual_points, result.decided) == (632, False)
    assert "too many to list" in repr(result)
    shared = certify.check(*d5_under(SHARED), rows=True)
    assert "images" not in rules(shared)
    assert shared.claims == certify.check(*d5_under(SHARED), rows=True, engine="walk").claims
    generic = certify.check(*d5_under(GENERIC), rows=True)
    assert generic.dual_points == 42 and generic.omp_ratio.exact and "bounds only" in " ".join(generic.notes)
    assert_verifies(generic)


@pytest.mark.parametrize("tolerance", ["1e-9", "1e-3"])
def test_a_tolerance_is_as_strong_as_with_the_walk(tolerance):
    atoms = [[*atom, 0] for atom in named("600-cell")] + [[1, 2, 0, 1, 9], [0, 1, -1, 3, 7]]
    quick, walked = (
        certify.check(atoms, range(60), rows=True, tolerance=tolerance, engine=engine) for engine in ("auto", "walk")
    )
    assert (quick.method, quick.dual_points) == ("symmetry", walked.dual_points)
    assert quick.claims["verdicts"] == walked.claims["verdicts"]
    for name, value in walked.claims["values"].items():
        for end in ("lower", "upper"):
            assert float(quick.claims["values"][name][end]) == pytest.approx(float(value[end]), rel=1e-9)
    assert_verifies(quick)


@pytest.mark.parametrize("name", ["random 6 20", "random 5 60", "random 7 24 1"])
def test_a_dictionary_without_symmetry_is_walked(name):
    result = certify.geometry(name)
    assert (result.method, list(result.notes)) == ("the walk", [])


def rotated(name, kind):
    atoms = np.array([[float(Fraction(x)) for x in atom] for atom in named(name)]).T
    return (np.linalg.qr(np.random.default_rng(5).normal(size=(len(atoms),) * 2))[0] @ atoms).astype(kind)


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize(("name", "walked"), [("E8", False), ("D 5", True)])
def test_a_rotated_root_system_is_pointed_to_recognize(name, walked, kind):
    result = certify.geometry(rotated(name, kind))
    assert "look symmetric" in result.notes[0] and "--recognize" in result.notes[0]
    assert ("cover" in rules(result)) is walked
    assert certify.geometry(rotated(name, kind), recognize=True).method == "symmetry"


@pytest.mark.skipif(not double_description.installed(), reason="pycddlib is not installed")
@pytest.mark.parametrize("name", ["lines 3", "lines 7", "icosahedron", "dodecahedron", "cube 3", "D 3", "random 3 9"])
def test_nothing_but_the_method_depends_on_pycddlib(name, monkeypatch):
    with_it = certify.geometry(name, list=True)
    monkeypatch.setattr(double_description, "installed", lambda: False)
    without = certify.geometry(name, list=True)
    assert (with_it.method, without.method) == ("pycddlib", "the walk")
    assert with_it.certificate() == without.certificate()
    assert repr(with_it).replace("pycddlib", "the walk") == repr(without)


@pytest.mark.parametrize(("name", "omp", "spark"), [("paley 29", 3, 16), ("spikes-hadamard 32", 5, 12)])
def test_every_level_of_a_symmetric_dictionary_is_decided(name, omp, spark):
    result = certify.sparsity(name)
    assert (result.decided, result.claims["levels"]["omp"], result.claims["spark"]) == (True, omp, spark)
    assert "orbit-independent" in rules(result)
    assert_verifies(result)


def test_independent_inliers_beyond_lemma_2():
    """With every cosine 1/7, Q = 7/6·(I − J/42). The longest dual points have as many signs of each kind."""
    gram = [["1" if i == j else "1/7" for j in range(37)] for i in range(37)]
    result = certify.check(gram, range(36), gram=True)
    assert (result.method, result.dual_points, result.inradius.exact) == ("symmetry", 2**36, "sqrt(42)/42")
    assert result.dual_coherence.exact and not result.notes
    assert "68,719,476,736 dual points" in repr(result)
    assert_verifies(result)


@pytest.mark.parametrize("options", [{"explain": True}, {"latex": True}, {"plot": "picture.svg"}], ids=str)
def test_working_and_pictures_speak_of_all_the_points(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = repr(certify.check(*d5_under(SHARED), rows=True, **options))
    assert "42" in shown and all((tmp_path / name).exists() for name in options.values() if name is not True)


def test_a_result_can_be_pickled_and_still_list_its_points():
    result = pickle.loads(pickle.dumps(certify.check(*d5_under(SHARED), rows=True)))
    assert len(list(result.points())) == result.dual_points == 42
