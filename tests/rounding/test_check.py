"""`check` and `geometry` on rounded data, and under a tolerance that the user states."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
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
    assert (result.bp, result.within_rounding) == ("undecided", ["bp"])
    assert result.omp == "fails"
    assert certify.check(path, [0, 1], recognize=True).bp == "fails"


def test_a_withheld_verdict_is_reported_everywhere(tmp_path):
    path = saved(np.array(NEARLY_IN_PLANE), "float64", tmp_path)
    done = run("check", path, "--inliers", "0,1", "-o", tmp_path / "c.json")
    assert done.returncode == 3
    for words in ("bp is withheld", "--as-written", "--recognize", "whose entries are within"):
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
        assert certify.check(turned, "0-3").drc == "undecided"
    assert "fails" in literal


@pytest.mark.parametrize(("step", "verdict"), [(1e-9, "holds"), (-1e-9, "fails"), (1e-16, "undecided")])
def test_a_margin_counts_against_the_precision(step, verdict):
    atoms = rotated([[1, 0, 0.3], [0, 1, 0.7 - step], [0, 0, 0.5]], 0)
    assert certify.check(atoms, [0, 1], normalize=False).omp == verdict
    assert certify.check(atoms.astype("float32"), [0, 1], normalize=False).omp == "undecided"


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
        assert embedded.bp == ("holds" if plain.bp == "holds" else "undecided")  # a nudge parts the spans in R^12
        independent = [0, 1, *range(3, 9)]
        truth = certify.check(atoms[:, independent], [0, 1])
        guarded = certify.check(rotated(atoms[:, independent], 1, 12), [0, 1])
        assert guarded.bp == ("holds" if truth.bp == "holds" else "undecided")
        found.add((str(truth.omp), str(truth.bp)))
    assert {("fails", "holds"), ("fails", "fails")} <= found


def test_a_gram_matrix_has_a_tolerance_too():
    for seed in (0, 1):
        atoms = rotated([[1, 0, 0.3], [0, 1, 0.7], [0, 0, 0.5]], seed)
        gram = np.round(atoms.T @ atoms / 7, 9)
        result = certify.check(gram, [0, 1], gram=True, normalize=False)
        assert (result.prc, result.omp, result.bp) == ("fails", "undecided", "holds")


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


def test_noise_that_rank_removes_counts_towards_the_tolerance():
    atoms = rotated(np.array([[1, 0, 1e-2], [0, 1, 1e-2], [0.5, 0.5, -1e-2], [0.3, 0.695, 0.5]]).T, 0)
    result = certify.check(atoms, "0-2", rank=2, normalize=False)
    centre = np.array([[float(Fraction(x)) for x in atom] for atom in result.certificate()["dictionary"]["atoms"]]).T
    assert 1e-3 < abs(centre - atoms).max() <= float(result.tolerance)
    assert (result.omp, result.bp) == ("undecided", "holds")
    assert certify.check(atoms, "0-2", rank=2, normalize=False, as_written=True).decided


def test_a_stated_tolerance_leaves_only_the_verdicts_that_survive_it():
    """The PRC fails by 0.8 against 0.707, and the DRC holds by 0.566 against 0.707."""
    atoms = [[5, 0, 4], [0, 5, 0], [0, 0, 3]]
    fine, coarse = (certify.check(atoms, [0, 1], tolerance=each) for each in (0.01, "1/2"))
    assert (fine.prc, fine.drc, fine.tolerance, fine.to_json()["tolerance"]) == ("fails", "holds", "0.01", "0.01")
    assert {"prc", "drc"} <= set(coarse.within_rounding)
    assert certify.check(atoms, [0, 1], tolerance=0).claims == certify.check(atoms, [0, 1]).claims
    assert_verifies(fine)
    assert_verifies(coarse)


def test_values_are_enclosures_beside_the_centres_digits():
    result = certify.check([[5, 0, 4], [0, 5, 0], [0, 0, 3]], [0, 1], tolerance="0.01")
    value = result.inradius
    assert 0.7 < float(value.lower) < 0.5**0.5 - 0.001 < 0.5**0.5 + 0.001 < float(value.upper) < 0.72
    assert (value.exact, value.centre.exact, f"{value:.5f}") == (None, "sqrt(2)/2", "0.70711")
    assert result.to_json()["values"]["inradius"]["centre"]["exact"] == "sqrt(2)/2"
    assert value > 0.7
    with pytest.raises(certify.Undecided):
        _ = value > 0.707


def test_an_entry_can_state_its_own_tolerance():
    atoms = [[1, 0, "0.707±0.001"], [0, 1, 0], [0, 0, "0.707 +- 0.001"]]
    result = certify.check(atoms, [0, 1])
    assert (result.tolerance, result.prc, result.drc) == ("0.001", "undecided", "holds")
    assert certify.check(atoms, [0, 1], tolerance=1e-9).prc == "undecided"


@pytest.mark.parametrize("options", [{"tolerance": -1}, {"tolerance": "wide"}, {"tolerance": 1, "as_written": True}])
def test_a_bad_tolerance_is_refused(options):
    with pytest.raises(certify.InputError, match="`tolerance`"):
        certify.check([[1, 0], [0, 1]], [0], **options)


def test_a_count_that_the_rounding_decides_is_not_stated():
    result = certify.geometry(rotated(named("d", 4), 0))
    assert (result.dual_points, result.decided) == (None, True)
    assert "recognize=True" in repr(result)
    assert abs(float(result.inradius.lower) - 0.5**0.5) < 1e-12
    assert certify.geometry(union(0, 3, 3, 1, 6)).dual_points == 20
    assert_verifies(result)


def test_the_conclusion_names_the_dictionaries_that_it_is_about():
    report = " ".join(repr(certify.check(union(0, 9, 2, 2, 5), "0-4", rank=2, tolerance="1e-6")).split())
    assert "For every dictionary whose entries are within 1e-6 of the data and whose inliers have rank 2" in report
    literal = " ".join(repr(certify.check(rotated(IN_PLANE, 0), [0, 1], as_written=True)).split())
    assert "For the rounded numbers exactly as they are written" in literal


def test_no_verdict_of_the_centre_gets_through_when_time_is_up(monkeypatch):
    monkeypatch.setattr("certify.questions.rounding.nearby.GRACE", -1)
    result = certify.check(rotated(IN_PLANE, 0), [0, 1], time_limit=1e-9)
    assert result.bp == "undecided"
    assert_verifies(result)
