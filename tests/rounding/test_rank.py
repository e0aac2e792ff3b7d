"""Rounded data: the rank refusal, --rank, and the distance in the certificate."""

import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import certify
from certify.kernel.partition.repeats import same_line
from certify.questions.options import Options
from certify.questions.problem import read_problem
from certify.questions.rounding.settle import settle
from tests.rounding.support import FORMS, rotated, saved, union
from tests.support import assert_verifies, reread, run


def test_a_hidden_rank_is_refused_with_the_gap_and_both_ways_on(tmp_path):
    np.save(tmp_path / "x.npy", union(0, 9, 3, 3, 10))
    done = run("check", "x.npy", "--inliers", "0-9", cwd=tmp_path)
    assert done.returncode == 2
    for words in ("rank 9 as written", "rank 3 at", "singular values", "e-16", "--rank 3", "--as-written"):
        assert words in done.stderr


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_rounding_shows_the_rank(form, tmp_path):
    with pytest.raises(certify.InputError, match="rank 3 at the data's precision"):
        certify.geometry(saved(union(1, 9, 3, 1, 10), form, tmp_path))


def test_as_written_takes_the_numbers_literally():
    result = certify.geometry(union(0, 5, 2, 1, 6), as_written=True)
    assert result.rank == 5
    assert float(result.inradius.upper) < 1e-14


@pytest.mark.parametrize("only", ["coherence", "theorem14"])
def test_coherence_does_not_depend_on_the_rank(only):
    assert certify.check(union(0, 9, 3, 3, 10), "0-9", only=only).decided


def unit(atoms):
    return atoms / np.linalg.norm(atoms, axis=0)


DISGUISES = {
    "two places": lambda atoms: atoms.round(2),
    "three places": lambda atoms: atoms.round(3),
    "one place of larger numbers": lambda atoms: (10 * atoms).round(1),
    "float16 as doubles": lambda atoms: atoms.astype(np.float16).astype(float),
    "float16, normalised": lambda atoms: unit(atoms.astype(np.float16).astype(float)),
    "float32, normalised": lambda atoms: unit(atoms.astype(np.float32).astype(float)),
    "two places, normalised": lambda atoms: unit(atoms.round(2)),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_wide_gap_is_a_hidden_rank_whatever_the_type(disguise):
    atoms = DISGUISES[disguise](union(0, 30, 3, 2, 12))
    for ask in (
        lambda: certify.check(atoms, "0-11"),
        lambda: certify.geometry(atoms[:, :12]),
        lambda: certify.pursue(atoms, "a0 + a1", "0-11"),
        lambda: certify.cluster(atoms, labels=[0] * 12 + [1] * 12),
    ):
        with pytest.raises(certify.InputError, match=r"rank 12 as written, but rank 3 at .* Give rank=3 to"):
            ask()
    assert certify.check(atoms, "0-11", rank=3, as_written=True, only="omp").omp == "holds"
    assert certify.check(atoms, "0-11", as_written=True, only="omp").rank == 12


@pytest.mark.parametrize("disguise", ["two places", "three places", "float32, normalised"])
def test_rounding_does_not_pass_for_independence_in_sparsity(disguise):
    atoms = DISGUISES[disguise](union(0, 12, 2, 1, 6))
    assert "spark" in certify.sparsity(atoms, only="spark").within_rounding


def test_rounded_integers_stay_exact_and_are_told_of_rank():
    result = certify.cluster((100 * union(0, 8, 2, 2, 5)).round(), labels=[0] * 5 + [1] * 5)
    assert result.decided
    assert "give rank=2." in " ".join(repr(result).split())


def test_noise_is_never_mistaken_for_a_lack_of_points():
    result = certify.cluster((100 * union(0, 8, 2, 2, 5, 0.1)).round(), labels=[0] * 5 + [1] * 5)
    assert "dimension of the subspace with `rank`" in " ".join(repr(result).split())


@pytest.mark.parametrize("seed", range(40))
def test_typed_numbers_are_not_questioned(seed):
    rng, options = np.random.default_rng(seed), Options()
    shape, rank = rng.integers(3, 9, 2), rng.integers(1, 4)
    for atoms in (
        rng.integers(1, 10, shape),
        rng.integers(1, 11, shape) / 10,
        rng.integers(1, 101, shape) / 100,
        rng.integers(1, 17, shape) / 16,
        rng.integers(1, 9, (shape[0], rank)) @ rng.integers(1, 6, (rank, shape[1])) / 100,
        (100 + np.eye(*shape)) / 100,
        [["1"] * shape[1], *([f"{k}e-40" for k in row] for row in rng.integers(1, 10, shape))],
        [[f"{k} + {j}/10**9" for j in range(shape[1])] for k in range(1, shape[0] + 1)],
    ):
        problem = settle(read_problem(atoms, options), {"the inliers": range(shape[1])}, options)
        assert (problem.source.exactness, problem.tolerances) == ("exact", ())


def test_typed_numbers_still_tie():
    assert "omp" in certify.check([[1, 0, 0.2], [0, 1, 0.9], [0, 0, 0.6]], [0, 1]).ties


@pytest.mark.parametrize("scales", [1e-4, [1, 1e-4, 1, 1], [1, 1e-20, 1e-20, 1]])
def test_small_atoms_get_the_answer_of_large_ones(scales):
    atoms = np.array([[1, 0, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1]])
    assert certify.check(atoms * scales, "0-2").claims == certify.check(atoms, "0-2").claims


def test_steady_decay_and_one_close_pair_are_no_hidden_rank():
    assert certify.geometry(np.vander(np.linspace(1, 1.01, 4) / 3, 6).T).rank == 4
    assert certify.geometry(rotated([[1, 1, 0], [0, 1e-6, 0], [0, 0, 1]], 0, 9)).rank == 3


def test_atoms_of_very_different_lengths_keep_their_rank(tmp_path):
    atoms = np.random.default_rng(0).normal(size=(3, 4)) * [1e-12, 1e-9, 1, 1e12]
    assert certify.geometry(saved(atoms, "%.18e", tmp_path)).rank == 3


def test_data_finer_than_doubles_is_judged_at_its_own_precision():
    third, near = "0." + "3" * 40, "0." + "3" * 24 + "1415926535897932"
    assert certify.geometry([["1", "1"], [third, near]]).rank == 2
    with pytest.raises(certify.InputError, match="rank 1 at"):
        certify.geometry([["1", "2"], [third, "0." + "6" * 39 + "7"]])


@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("noise", [0, 1e-4])
def test_rank_moves_the_inliers_no_further_than_it_says(noise, normalize):
    atoms = 1000 * union(2, 9, 3, 3, 8, noise)
    result = certify.check(atoms, "0-7", rank=3, normalize=normalize)
    stated = result.to_json()["rounding"]
    moved = np.array([[float(Fraction(x)) for x in atom] for atom in stated["dictionary"]["atoms"]]).T
    assert (moved[:, 8:] == atoms[:, 8:]).all()
    a, b = (x / np.linalg.norm(x, axis=0) if normalize else x / 1000 for x in (atoms, moved))
    bound = float(stated["distance"]) / (1 if normalize else 1000)
    assert np.linalg.norm(a - b, axis=0).max() - 1e-15 <= bound <= 1e-14 + 8 * noise
    assert max(len(x) for atom in stated["dictionary"]["atoms"][:8] for x in atom) <= 40
    assert result.rank == 3
    assert result.decided
    assert "moved to the given rank" in repr(result)
    assert_verifies(result)
    assert certify.check(atoms, "0-7", rank=3, normalize=normalize).certificate() == result.certificate()


def test_noisy_points_get_the_suggestion():
    assert "`rank`" in repr(certify.check(union(0, 12, 2, 2, 5, 0.05), "0-4", verdicts_only=True))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rank": 0}, "whole number"),
        ({"rank": 2.5}, "whole number"),
        ({"rank": "3,3"}, "one value"),
        ({"rank": 4}, "at most 3"),
        ({"rank": 3, "recognize": True}, "neither"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(certify.InputError, match=words):
        certify.geometry(union(0, 9, 3, 1, 10), **options)


def snapped(atoms, sizes, rank):
    options = Options(rank=rank)
    classes = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    problem = settle(read_problem(atoms, options), {f"class {i}": c for i, c in enumerate(classes)}, options)
    problem.distance.confirm(problem.dictionary)
    return problem, classes


def arrangement(name, rng):
    """Bases of the classes, as columns."""
    e = rng.normal(size=(30, 12))

    def within(columns, rank):
        return e[:, columns] @ rng.normal(size=(len(columns), rank))

    return {
        "three in four": [within([0, 1, 2, 3], 3) for _ in range(3)],
        "three in four, one apart": [within([0, 1, 2, 3], 3) for _ in range(3)] + [e[:, 4:7]],
        "a pair meets": [e[:, :3], e[:, 5:8], e[:, 2:5]],
        "one line in all": [e[:, [0, 1, 2]], e[:, [0, 3, 4]], e[:, [0, 5, 6]], e[:, [0, 1, 7]]],
        "triangle": [e[:, [0, 1]], e[:, [1, 2]], e[:, [0, 2]], e[:, [3, 4]]],
        "two crowds": [within(list(range(k, k + 5)), 2) for k in (0, 5, 0, 5, 0, 5, 0)],
        "nested and equal": [within([0, 1, 2], 2), e[:, :3], e[:, :3], e[:, 3:4]],
        "independent": [e[:, :3], e[:, 3:5], e[:, 5:9]],
    }[name]


@pytest.mark.parametrize("noise", [0, 1e-5])
@pytest.mark.parametrize(
    "name",
    [
        "three in four",
        "three in four, one apart",
        "a pair meets",
        "one line in all",
        "triangle",
        "two crowds",
        "nested and equal",
        "independent",
    ],
)
def test_snapping_keeps_the_rank_of_every_sum_of_classes(name, noise, seed=0):
    rng = np.random.default_rng(seed)
    bases = [np.linalg.qr(basis)[0] for basis in arrangement(name, rng)]
    atoms = np.hstack([basis @ rng.normal(size=(basis.shape[1], 6)) for basis in bases])
    atoms = atoms / np.linalg.norm(atoms, axis=0) + noise * rng.normal(size=atoms.shape)
    problem, classes = snapped(atoms, [6] * len(bases), [basis.shape[1] for basis in bases])
    assert float(problem.distance.bound) < 1e-12 + 200 * noise
    for size in range(1, len(bases) + 1):
        for some in combinations(range(len(bases)), size):
            wanted = np.linalg.matrix_rank(np.hstack([bases[i] for i in some]), tol=1e-9)
            assert problem.dictionary.rank(np.concatenate([classes[i] for i in some])) == wanted, some


def test_repeated_atoms_stay_repeated_within_and_across_classes():
    rng = np.random.default_rng(3)
    e = rng.normal(size=(8, 5))
    first, second = e[:, :3] @ rng.normal(size=(3, 4)), e[:, 2:] @ rng.normal(size=(3, 4))
    atoms = np.column_stack([first, -3 * first[:, 0], e[:, 2], second, 7 * e[:, 2], first[:, 1]])
    problem, _ = snapped(atoms, [6, 5], 3)
    assert all(same_line(problem.dictionary, i, j) for i, j in ((0, 4), (5, 10), (1, 11)))
    assert float(problem.distance.bound) < 1e-13


@pytest.mark.parametrize("outliers", [[[1, 2, 0, 0]], [[3, 4, 1, 0], [3, 4, -1, 0]]])
def test_outliers_that_reach_the_subspace_still_do_after_snapping(outliers):
    atoms = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [1, -1, 0, 0], *outliers], float).T
    result = certify.check(rotated(atoms, 0, 7), "0-2", rank=2, as_written=True)
    assert result.bp == certify.check(atoms, "0-2").bp == "fails"


def test_verify_rechecks_the_distance(tmp_path):
    atoms = union(4, 6, 2, 2, 4, 1e-4)
    np.save(tmp_path / "x.npy", atoms)
    np.save(tmp_path / "y.npy", atoms + 0.01)
    assert run("check", "x.npy", "--inliers", "0-3", "--rank", 2, "-o", "c.json", cwd=tmp_path).returncode == 0
    checked = json.loads(run("verify", "c.json", "--against", "x.npy", "--rank", 2, "--json", cwd=tmp_path).stdout)
    assert checked["valid"]
    assert 1e-5 < float(checked["rounding"]["distance"]) < 1e-2
    assert "atom moved by more than" in " ".join(repr(certify.verify(tmp_path / "c.json")).split())
    assert certify.verify(tmp_path / "c.json", tmp_path / "y.npy", rank=2).valid is not True
    assert certify.verify(tmp_path / "c.json", saved(atoms, "%.18e", tmp_path), rank=2).valid
    assert certify.verify(tmp_path / "c.json", as_written=True).valid is False


@pytest.mark.parametrize(
    "forge",
    [
        lambda part: part.update(distance=str(float(part["distance"]) * 0.8)),
        lambda part: part.update(distance="-1"),
        lambda part: part.update(distance=1),
        lambda part: part.update(method="recognize" if part["method"] == "rank" else "rank"),
        lambda part: part["read"].update(normalize=False),
        lambda part: part["read"]["atoms"].pop(),
        lambda part: part["read"]["atoms"][1].__setitem__(0, "5"),
        lambda part: part["read"].update(atoms=[atom[:1] for atom in part["read"]["atoms"]]),
        lambda part: part.pop("read"),
    ],
)
@pytest.mark.parametrize("options", [{"rank": 2}, {"recognize": True}])
def test_a_forged_distance_is_rejected(forge, options):
    document = reread(certify.geometry(rotated([[1, 0, 1], [0, 1, 1]], 0, 4), **options))
    assert certify.verify(document).valid
    forge(document["rounding"])
    checked = certify.verify(document)
    assert checked.valid is False
    assert "rounding" in checked.reason
