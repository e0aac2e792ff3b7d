"""`sparsity` on rounded data."""

import json
from itertools import combinations

import numpy as np
import pytest

import certify
from certify.kernel.dictionary import Dictionary
from certify.rounding.rounded import Rounded
from certify.search.sparsity.near import near_dependence
from tests.rounding.support import FORMS, named, rotated, saved
from tests.support import assert_verifies, run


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
    assert_verifies(result)


@pytest.mark.parametrize("form", FORMS)
def test_the_tie_of_the_frame_is_withheld(form, tmp_path):
    file = saved(rotated(frame(), 0), form, tmp_path)
    assert certify.sparsity(file, 2, only="theorem14").within_rounding == ["theorem14"]
    result = certify.sparsity(file, only="theorem14")
    assert (result.levels, result.bounds) == ({"theorem14": None}, {"theorem14": {"lower": 1, "upper": 2}})
    assert certify.sparsity(file, only="theorem14", as_written=True).decided
    assert certify.sparsity(file, only="theorem14", recognize=True).levels == {"theorem14": 1}


@pytest.mark.parametrize("form", FORMS)
def test_the_spark_of_spikes_with_hadamard_is_withheld(form, tmp_path):
    file = saved(rotated(named("spikes-hadamard", 4), 0), form, tmp_path)
    exact, result = certify.sparsity(certify.catalog("spikes-hadamard", 4)), certify.sparsity(file)
    if form == "%.6f":  # rounding to a fixed number of places happens to keep a2 + a3 - a4 + a6 = 0
        assert result.spark == 4
    else:
        assert {"spark", "unique"} <= set(result.within_rounding)
        assert not {"spark"} & {*result.to_json(), *result.breaks}
        assert result.bounds["spark"] == {"lower": 4, "upper": 5}
        assert result.satisfies("spark == 5") == "undecided"
    assert_true_of(exact, result)
    assert certify.sparsity(file, as_written=True).spark > 4 or form != "float64"
    recognised = certify.sparsity(file, recognize=True)
    assert (recognised.levels, recognised.spark) == (exact.levels, 4)


def test_a_withheld_spark_exits_3(tmp_path):
    done = run("sparsity", saved(rotated(named("spikes-hadamard", 4), 0), "float64", tmp_path), "--json")
    assert done.returncode == 3
    assert "spark" in json.loads(done.stdout)["within_rounding"]


@pytest.mark.parametrize(("seed", "shape"), [(0, (4, 8)), (1, (6, 9)), (2, (10, 14)), (3, (8, 5))])
@pytest.mark.parametrize("normalize", [True, False])
def test_generic_dictionaries_get_the_whole_table(seed, shape, normalize):
    atoms = np.random.default_rng(seed).normal(size=shape)
    result, literal = (certify.sparsity(atoms, normalize=normalize, as_written=flag) for flag in (False, True))
    assert result.claims == literal.claims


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
    atoms = rotated(atoms, 0)
    assert certify.sparsity(atoms, 2, only="omp", normalize=False).omp == verdict


def test_a_planted_near_dependence_is_found():
    atoms = np.random.default_rng(0).normal(size=(9, 16))
    atoms[:, 11] = atoms[:, [1, 4, 15]] @ [0.3, -2.1, 0.01]
    data = Rounded(Dictionary([list(map(repr, atom)) for atom in atoms.T.tolist()]), np.full(16, 4e-15))
    assert near_dependence(data, 3) is None
    assert near_dependence(data, 7).tolist() == [1, 4, 11, 15]
