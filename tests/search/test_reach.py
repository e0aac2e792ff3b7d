"""The methods for large dictionaries, against the methods for small ones and against known values."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.linalg import hadamard
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

import certify
from certify.exact.entries import as_fraction
from certify.search import double_description, enumeration, partition, walk
from tests.support import assert_verifies, narrow


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=0)


def rules(result):
    return [step["rule"] for step in result.proof.evidence]


def planted(seed, dimension, rank, inliers, outliers):
    draw = np.random.default_rng(seed).integers
    return np.hstack(
        [draw(-9, 10, (dimension, rank)) @ draw(-9, 10, (rank, inliers)), draw(-99, 100, (dimension, outliers))]
    )


@pytest.mark.parametrize(("dimension", "count"), [(2, 300), (3, 150), (7, 26)])
def test_the_walk_agrees_with_qhull(dimension, count):
    matrix = np.random.default_rng(count).standard_normal((dimension, count))
    hull = ConvexHull(np.hstack([unit(matrix), -unit(matrix)]).T)
    result = certify.geometry(matrix, as_written=True)
    assert result.dual_points == len(hull.simplices)
    assert float(result.inradius) == pytest.approx(-hull.equations[:, -1].max(), rel=1e-10)
    assert_verifies(result)


@pytest.mark.parametrize("seed", range(3))
def test_the_first_walk_finds_every_cell_though_it_only_descends(seed):
    matrix = np.random.default_rng(seed).integers(-99, 100, (7, 17 + seed))
    hull = ConvexHull(np.hstack([unit(matrix), -unit(matrix)]).T)
    space = certify.geometry(matrix).proof.subspace()
    assert 2 * len(next(walk.covers(space, space.inliers))) == len(hull.simplices)


@pytest.mark.parametrize(
    ("name", "count", "inradius"), [("cube 6", 12, "sqrt(6)/6"), ("600-cell", 600, None), ("E7", 632, "sqrt(3)/3")]
)
def test_degenerate_dictionaries(name, count, inradius):
    result = certify.geometry(certify.catalog(name))
    assert result.dual_points == count
    assert result.satisfies(f"inradius == {inradius or '(3+sqrt(5))/(4*sqrt(2))'}")


def test_a_rotated_float_copy_of_a_degenerate_dictionary():
    roots = np.array(certify.catalog("D", 5).atoms, float).T
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((5, 5)))[0]
    result = certify.geometry(rotation @ roots, as_written=True)
    assert result.dual_points > 42  # the exact polar's vertices split
    assert float(result.inradius) == pytest.approx(float(certify.geometry(roots).inradius), rel=1e-14)
    assert_verifies(result)


@pytest.mark.skipif(not double_description.installed(), reason="pycddlib is not installed")
def test_pycddlib_in_a_process_of_its_own_answers_and_can_be_stopped():
    entry = certify.catalog("random", 5, 14)
    assert certify.geometry(entry, engine="cdd").claims == certify.geometry(entry, engine="walk").claims
    stopped = certify.geometry(certify.catalog("random", 8, 50), engine="cdd", time_limit=1)
    assert stopped.dual_points is None
    assert_verifies(stopped)


@pytest.mark.parametrize("seed", range(6))
def test_the_pruned_tree_agrees_with_lemma_2(seed, monkeypatch):
    matrix = np.random.default_rng(seed).standard_normal((20 + 9 * seed, 13))
    if seed == 5:
        matrix = np.linalg.qr(matrix)[0]  # all dual points are equally long, up to rounding
    listed = certify.geometry(matrix, only="inradius")
    monkeypatch.setattr(partition, "AT_ONCE", -1)
    pruned = certify.geometry(matrix, only="inradius")
    assert "lemma2" in rules(listed)
    assert rules(pruned)[-1] == "sign-tree"
    assert pruned.claims == listed.claims


def test_sixty_independent_atoms():
    result = certify.geometry(np.random.default_rng(0).standard_normal((80, 60)))
    assert (result.dual_points, result.decided) == (2**60, True)
    assert_verifies(result)


def test_orthogonal_atoms_close_at_the_root():
    result = certify.check(np.hstack([hadamard(64), np.eye(64, 1, dtype=int)]), range(64))
    assert (result.inradius.exact, result.dual_coherence.exact, result.dual_points) == ("1/8", "1", 2**64)
    assert_verifies(result)
    assert certify.geometry(np.diag(np.arange(1, 41)), normalize=False).satisfies("1/inradius**2 < 1.6203")


@pytest.mark.parametrize(("height", "verdict"), [(0, "fails"), (3000, "holds")])
def test_verdicts_beyond_enumeration(height, verdict):
    matrix = np.vstack([planted(0, 40, 16, 80, 30), height * (np.arange(110) >= 80)])
    result = certify.check(matrix, range(80), verdicts_only=True)
    assert (result.dual_points, result.omp, result.drc) == (None, verdict, verdict)
    assert_verifies(result)


def test_omp_ratio_agrees_with_a_linear_programming_solver():
    matrix = planted(1, 30, 14, 60, 5)
    phi, psi = np.hsplit(unit(matrix), [60])
    basis = np.linalg.svd(phi)[0][:, :14]
    costs = [linprog(np.ones(120), A_eq=basis.T @ np.hstack([phi, -phi]), b_eq=basis.T @ atom).fun for atom in psi.T]
    result = certify.check(matrix, range(60), only="omp_ratio")
    assert narrow(result.claims["values"]["omp_ratio"])
    assert float(result.omp_ratio) == pytest.approx(max(costs), rel=1e-8)


def test_bounds_hold_the_inradius_and_narrow_with_time(monkeypatch):
    entry = certify.catalog("random", 6, 40)
    true = Fraction(certify.geometry(entry).inradius.lower)
    monkeypatch.setattr(partition, "AT_ONCE", -1)
    monkeypatch.setattr(enumeration.Enumeration, "within_reach", False)
    quick, patient = certify.geometry(entry), certify.geometry(entry, time_limit=0)
    assert Fraction(quick.inradius.lower) < Fraction(patient.inradius.lower) <= true <= Fraction(patient.inradius.upper)
    assert {"weights", "subcover"} <= set(rules(patient))
    assert_verifies(patient)


def test_a_repeated_atom_costs_no_exact_work():
    matrix = planted(2, 6, 6, 20, 0)
    result = certify.geometry(np.hstack([matrix, -3 * matrix[:, [7]]]))
    assert result.proof.evidence[-1]["repeats"] == [[20, 7]]
    assert result.dual_points == certify.geometry(matrix).dual_points


@pytest.mark.parametrize("scale", [Fraction(1, 10**400), 10**400])
@pytest.mark.parametrize("normalize", [True, False])
def test_scales_beyond_doubles(scale, normalize):
    matrix = planted(3, 6, 4, 14, 6)
    plain = certify.check(matrix, range(14), normalize=normalize)
    scaled = certify.check(matrix.astype(object) * scale, range(14), normalize=normalize)
    assert (scaled.verdicts, scaled.bp_ratio.lower) == (plain.verdicts, plain.bp_ratio.lower)


def test_ten_thousand_digits():
    inradius = certify.geometry([[1, 0], [0, 1]], digits=10_000).claims["values"]["inradius"]
    lower, upper = (as_fraction(inradius[side]) for side in ("lower", "upper"))
    assert 2 * lower**2 < 1 < 2 * upper**2
    assert (upper - lower) * 10**10_000 == 1


def test_a_wrong_pivot_in_doubles_is_mended_without_a_longer_precision(monkeypatch):
    monkeypatch.setattr(walk, "FINER", (walk.FINER[0], "a longer precision, which cannot be used"))
    matrix = np.geomspace(1, 1e-30, 6)[:, None] * np.random.default_rng(35).standard_normal((6, 30))
    result = certify.geometry(matrix, as_written=True)
    assert result.decided
    assert_verifies(result)
