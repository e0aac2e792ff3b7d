"""Verdicts that the rounding decides are withheld, and no others."""

import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.questions.options import Options
from certify.questions.problem import read_problem
from certify.questions.rounding.partition import within_rounding
from certify.questions.rounding.settle import settle
from certify.questions.run import Run
from tests.rounding.support import FORMS, named, rotated, saved, union
from tests.support import assert_verifies, partitions, run

IN_PLANE = [[1, 0, 1], [0, 1, 1], [0, 0, 0]]
NEARLY_IN_PLANE = [[1, 0, 0.5**0.5], [0, 1, 0.5**0.5], [0, 0, 1e-17]]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_the_tie_of_the_7x28_frame_is_withheld(seed, form, tmp_path):
    result = certify.check(saved(rotated(named("etf", 7, 28), seed), form, tmp_path), [0, 1], only="theorem14")
    assert (result.theorem14, result.within_rounding, result.ties) == ("undecided", ["theorem14"], [])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(4))
def test_an_outlier_nearly_in_the_subspace_never_lets_bp_hold(seed, form, tmp_path):
    path = saved(rotated(IN_PLANE, seed), form, tmp_path)
    result = certify.check(path, [0, 1])
    literal = certify.check(path, [0, 1], as_written=True).bp  # some rotations leave the atoms exactly dependent
    assert (result.bp, result.within_rounding) == (("undecided", ["bp"]) if literal == "holds" else ("fails", []))
    assert result.omp == "fails"
    assert certify.check(path, [0, 1], recognize=True).bp == "fails"


def test_a_withheld_verdict_is_reported_everywhere(tmp_path):
    path = saved(np.array(NEARLY_IN_PLANE), "float64", tmp_path)
    done = run("check", path, "--inliers", "0,1", "-o", tmp_path / "c.json")
    assert done.returncode == 3
    for words in ("bp is within rounding", "near-dependence", "--as-written", "--recognize", "exactly as read"):
        assert words in " ".join(done.stdout.split())
    assert json.loads((tmp_path / "c.json").read_text("utf-8"))["claims"]["within_rounding"] == ["bp"]
    checked = certify.verify(tmp_path / "c.json", require="bp")
    assert (checked.valid, checked.required, checked.to_json()["within_rounding"]) == (True, "undecided", ["bp"])
    result = certify.check(path, [0, 1])
    assert [result.satisfies(text) for text in ("bp", "not bp", "not omp")] == ["undecided", "undecided", "holds"]
    assert_verifies(result)


def test_nearly_repeated_inliers_do_not_make_drc_fail():
    atoms = np.array([[1, 0, 0], [0, 1, 0], [3, 0, 0], [4, 0, 3]], float).T
    atoms = np.column_stack([atoms[:, :3], [0, 7, 0], atoms[:, 3]])
    assert certify.check(atoms, "0-3").drc == "holds"
    literal = []
    for seed in range(8):
        turned = np.vstack([rotated(atoms[:2], seed), atoms[2:]])
        literal.append(certify.check(turned, "0-3", as_written=True).drc)
        assert certify.check(turned, "0-3").drc == ("holds" if literal[-1] == "holds" else "undecided")
    assert "fails" in literal


@pytest.mark.parametrize(("step", "verdict"), [(1e-9, "holds"), (-1e-9, "fails"), (1e-16, "undecided")])
def test_a_margin_counts_against_the_precision(step, verdict):
    atoms = rotated([[1, 0, 0.3], [0, 1, 0.7 - step], [0, 0, 0.5]], 0)
    assert certify.check(atoms, [0, 1], normalize=False).omp == verdict
    assert certify.check(atoms.astype("float32"), [0, 1], normalize=False).omp == "undecided"


def test_noise_that_rank_removes_withholds_nothing():
    """The user chose the nearby dictionary, so a margin below the noise is still a margin."""
    atoms = np.array([[1, 0, 1e-2], [0, 1, 1e-2], [0.5, 0.5, -1e-2], [0.3, 0.695, 0.5]]).T
    result = certify.check(rotated(atoms, 0), "0-2", rank=2, normalize=False)
    assert result.decided
    assert abs(float(result.omp_ratio) - 1) < float(result.certificate()["rounding"]["distance"])


@pytest.mark.parametrize("shape", [(9, 3, 3, 8), (30, 3, 3, 8), (5, 3, 3, 6), (6, 2, 4, 4)])
def test_a_union_of_subspaces_gets_the_same_verdicts_however_it_is_saved(shape, tmp_path, seed=0):
    atoms, inliers = union(seed, *shape), list(range(shape[3]))
    results = [certify.check(saved(atoms, form, tmp_path), inliers, rank=shape[1]) for form in FORMS]
    assert all(result.decided and result.verdicts == results[0].verdicts for result in results)


def test_bp_is_given_when_it_survives_the_near_dependence():
    found = set()
    for seed in range(6):
        atoms = union(seed, 4, 2, 3, 3)
        plain, embedded = (certify.check(x, "0-2", rank=2, verdicts_only=True) for x in (atoms, rotated(atoms, 1, 12)))
        assert embedded.verdicts == plain.verdicts
        independent = [0, 1, *range(3, 9)]
        truth = certify.check(atoms[:, independent], [0, 1])
        guarded = certify.check(rotated(atoms[:, independent], 1, 12), [0, 1])
        assert guarded.bp == ("holds" if truth.bp == "holds" else "undecided")
        found.add((str(truth.omp), str(truth.bp)))
    assert {("fails", "holds"), ("fails", "fails")} <= found


def test_a_gram_matrix_is_guarded_too():
    for seed in (0, 1):
        atoms = rotated([[1, 0, 0.3], [0, 1, 0.7], [0, 0, 0.5]], seed)
        gram = np.round(atoms.T @ atoms / 7, 9)
        result = certify.check(gram, [0, 1], gram=True, normalize=False)
        assert (result.prc, result.omp, result.bp) == ("fails", "undecided", "holds")


@pytest.mark.parametrize("form", FORMS)
def test_the_spark_of_spikes_with_hadamard_shows_as_a_near_dependence(form, tmp_path):
    atoms = named("spikes-hadamard", 4)
    problem = read_problem(saved(rotated(atoms, 0), form, tmp_path), Options())
    data = settle(problem, {}, Options()).rounded
    for some in map(np.array, combinations(range(8), 4)):
        assert data.rank(some) == np.linalg.matrix_rank(atoms[:, some])
        assert data.nearly_dependent(some) == (data.rank(some) < problem.dictionary.rank(some))
    assert any(data.nearly_dependent(np.array(some)) for some in combinations(range(8), 4))
    assert settle(problem, {}, Options(as_written=True)).rounded is None


def test_the_time_limit_never_lets_a_verdict_past_the_guard(monkeypatch):
    monkeypatch.setattr("certify.questions.rounding.partition.GRACE", -1)
    run_out = Run(1e-9)
    result = certify.check(rotated(IN_PLANE, 0), [0, 1], as_written=True)
    data = settle(read_problem(rotated(IN_PLANE, 0), Options()), {}, Options()).rounded
    assert "bp" in within_rounding(result.proof, ["bp"], data, run_out)


@settings(max_examples=40)
@given(partitions(), st.integers(0, 99), st.sampled_from(["float64", "float32"]), st.booleans(), st.booleans())
def test_rounding_never_flips_a_verdict(partition, seed, kind, normalize, verdicts_only):
    atoms, inliers = np.array(partition[0]).T, partition[1]
    exact = certify.check(atoms, inliers, normalize=normalize)
    turned = rotated(atoms, seed, len(atoms) + seed % 2).astype(kind)
    result = certify.check(turned, inliers, normalize=normalize, rank=exact.rank, verdicts_only=verdicts_only)
    for name, verdict in result.verdicts.items():
        assert verdict == exact.verdicts[name] or name in result.within_rounding
        if name in ("theorem14", "prc", "omp"):  # the continuous ones are withheld at ties alone
            assert (name in result.within_rounding) == (name in exact.ties)
