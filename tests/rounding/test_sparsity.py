"""`sparsity` on rounded data."""

import json
from itertools import combinations

import numpy as np
import pytest

import certify
from tests.rounding.support import FORMS, named, rotated, saved
from tests.support import assert_verifies, reread, run


def frame():
    """The 28 equiangular lines of R^7."""
    lines = np.array([[3 if k in pair else -1 for k in range(8)] for pair in combinations(range(8), 2)]).T
    return np.linalg.svd(lines)[0][:, :7].T @ lines


def assert_true_of(exact, result):
    for name, bounds in result.claims.get("bounds", {}).items():
        true = exact.levels[name] if name != "spark" else exact.spark or exact.proof.dictionary.count + 1
        assert bounds["lower"] <= true <= (true if bounds["upper"] is None else bounds["upper"])
    for name, level in result.claims.get("levels", {}).items():
        assert level == (None if name in result.within_rounding else exact.levels[name])
    for name, verdict in result.verdicts.items():
        assert verdict == ("undecided" if name in result.within_rounding else exact.verdicts[name])
        assert verdict.tie in (None, exact.verdicts[name].tie)
    for name, value in result.values.items():
        assert float(value.lower) <= float(exact.values[name]) <= float(value.upper)
    assert_verifies(result)


@pytest.mark.parametrize("form", FORMS)
def test_the_tie_of_the_frame_is_withheld(form, tmp_path):
    file = saved(rotated(frame(), 0), form, tmp_path)
    assert certify.sparsity(file, 2, only="theorem14").within_rounding == ["theorem14"]
    result = certify.sparsity(file, only="theorem14")
    assert (result.levels, result.bounds) == ({"theorem14": None}, {"theorem14": {"lower": 1, "upper": 2}})
    assert result.within_rounding == ["theorem14"]
    assert certify.sparsity(file, only="theorem14", as_written=True).decided
    assert certify.sparsity(file, only="theorem14", recognize=True).levels == {"theorem14": 1}


@pytest.mark.parametrize("form", FORMS)
def test_the_spark_of_spikes_with_hadamard_is_withheld(form, tmp_path):
    """Six places happen to keep a2 + a3 - a4 + a6 = 0, which says nothing of the atoms behind the file."""
    file = saved(rotated(named("spikes-hadamard", 4), 0), form, tmp_path)
    exact, result = certify.sparsity(certify.catalog("spikes-hadamard", 4)), certify.sparsity(file)
    assert {"spark", "unique"} <= set(result.within_rounding)
    assert not {"spark", "kruskal_rank"} & {*result.to_json(), *result.breaks}
    assert result.bounds["spark"] == {"lower": 4, "upper": 5}
    assert result.satisfies("spark == 5") == result.satisfies("kruskal_rank < 4") == "undecided"
    assert_true_of(exact, result)
    assert certify.sparsity(file, as_written=True).spark > 4 or form != "float64"
    recognised = certify.sparsity(file, recognize=True)
    assert (recognised.levels, recognised.spark) == (exact.levels, 4)


def test_three_places_of_a_frame_decide_neither_its_spark_nor_uniqueness(tmp_path):
    done = run("sparsity", saved(rotated(named("spikes-hadamard", 8), 0), "%.3f", tmp_path), "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["within_rounding"], found["tolerance"]) == (3, ["unique", "spark"], "0.0005")
    assert (found["bounds"]["spark"], found["levels"]["bp"]) == ({"lower": 6, "upper": 9}, 2)


@pytest.mark.parametrize(("seed", "shape"), [(0, (4, 8)), (1, (6, 9)), (2, (10, 14)), (3, (8, 5))])
@pytest.mark.parametrize("normalize", [True, False])
def test_generic_dictionaries_get_the_whole_table(seed, shape, normalize):
    atoms = np.random.default_rng(seed).normal(size=shape)
    result, literal = (certify.sparsity(atoms, normalize=normalize, as_written=flag) for flag in (False, True))
    assert result.tolerance and result.decided
    assert (result.levels, result.spark, result.breaks.keys()) == (literal.levels, literal.spark, literal.breaks.keys())
    assert_verifies(result)


@pytest.mark.parametrize("seed", range(16))
def test_whatever_is_stated_of_a_rotated_copy_is_true_of_the_original(seed, tmp_path):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(3, 7))
    atoms = np.hstack([np.eye(size, dtype=int), rng.integers(-1, 2, (size, 1 + seed % 3))])
    atoms, options = atoms[:, atoms.any(0)], {"level": 2 if seed % 5 < 2 else None, "normalize": seed % 7 > 0}
    file = saved(rotated(atoms, seed, size + seed % 2), FORMS[seed // 2 % 4], tmp_path)
    assert_true_of(certify.sparsity(atoms, **options), certify.sparsity(file, **options))


@pytest.mark.parametrize(("gap", "verdict"), [(1e-3, "holds"), (1e-10, "holds"), (1e-15, "undecided")])
def test_a_sweep_tells_its_closest_support(gap, verdict):
    atoms = np.eye(13)
    atoms[[3, 7, 12], 12] = 0.5 - gap, 0.5, 3
    assert certify.sparsity(rotated(atoms, 0), 2, only="omp", normalize=False).omp == verdict


def test_a_support_that_fails_clearly_is_found_behind_one_that_ties():
    atoms = np.eye(6)
    atoms[[0, 1], 4], atoms[[2, 3], 5] = (0.5, 0.5), (0.6, 0.6)
    assert certify.sparsity(atoms, 2, only="omp", normalize=False, tolerance="1e-6").omp == "fails"


def test_a_planted_near_dependence_stops_the_spark():
    atoms = np.random.default_rng(0).normal(size=(9, 16))
    atoms[:, 11] = atoms[:, [1, 4, 15]] @ [0.3, -2.1, 0.01]
    result = certify.sparsity(atoms, only="spark")
    assert (result.bounds, result.within_rounding) == ({"spark": {"lower": 4, "upper": 10}}, ["spark"])


def test_a_tolerance_of_zero_keeps_ties_and_null_vectors():
    frame = certify.catalog("spikes-hadamard", 4)
    result, exact = certify.sparsity(frame, 2, tolerance=0), certify.sparsity(frame, 2)
    assert (result.ties, result.nsc.lower) == (exact.ties, exact.nsc.lower) and result.ties
    assert certify.sparsity(frame, tolerance=0).spark == 4
    assert_verifies(result)


def test_the_table_of_a_constant_has_the_centre_beside_it():
    atoms = np.random.default_rng(5).normal(size=(4, 7))
    result = certify.sparsity(atoms, only="nsc,erc", tolerance="1e-5")
    for name in ("nsc", "erc"):
        value, literal = (
            one.constants[name][2] for one in (result, certify.sparsity(atoms, only=name, as_written=True))
        )
        assert float(value.lower) < float(literal) == float(value.centre) < float(value.upper) < 1.01 * float(literal)
    assert_verifies(result)


@pytest.mark.parametrize("options", [{"as_written": True}, {"tolerance": "1e-20"}])
@pytest.mark.parametrize("level", [None, 2])
def test_verify_widens_a_certificate_to_the_referees_tolerance(options, level):
    atoms = np.random.default_rng(1).normal(size=(12, 15))
    made = certify.sparsity(atoms, level, **options)
    checked = certify.verify(reread(made), atoms)
    assert checked.valid and float(checked.tolerance) > 1e-15
    assert [checked.claims.get(key) for key in ("levels", "verdicts", "spark")] == [
        made.claims.get(key) for key in ("levels", "verdicts", "spark")
    ]
    assert level is None or float(checked.erc.upper) < 1.01 * float(made.erc)


def test_verify_does_not_widen_what_the_rounding_decides():
    atoms = rotated(named("spikes-hadamard", 4), 0)
    checked = certify.verify(reread(certify.sparsity(atoms, as_written=True)), atoms)
    assert checked.valid is None and "spark" in checked.reason
