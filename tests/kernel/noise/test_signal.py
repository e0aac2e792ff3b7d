"""The Lasso and stopped OMP on one signal, against brute force on ties and scikit-learn elsewhere."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, lars_path, orthogonal_mp

import certify
from tests import lasso_oracle as oracle
from tests.support import assert_verifies


@st.composite
def problems(draw):
    """Tiny entries, so that ties, copies and zero atoms are common."""
    entries = st.lists(st.integers(-1, 1), min_size=(n := draw(st.integers(2, 3))), max_size=n)
    atoms = draw(st.lists(entries, min_size=2, max_size=7).filter(np.any))
    signal = draw(st.lists(st.integers(-2, 2), min_size=n, max_size=n))
    level = draw(st.sampled_from([Fraction(1, 10), Fraction(1, 2), Fraction(1), Fraction(2)]))
    return atoms, signal, list(range(draw(st.integers(1, len(atoms) - 1)))), level, draw(st.booleans())


def verdict(good):
    return ("holds", False) if all(good) else ("fails", any(good))


@settings(max_examples=250, derandomize=True, deadline=None)
@given(problems(), st.none() | st.integers(1, 2))
def test_it_agrees_with_brute_force(problem, steps):
    atoms, signal, inliers, level, normalize = problem
    result = certify.pursue(atoms, signal, inliers, rows=True, lambda_=level, steps=steps, normalize=normalize)
    unit, y = oracle.unit(atoms, normalize), np.array(signal, float)
    found, runs = oracle.stretches(unit, y), oracle.stopped_runs(unit, y, float(level), steps)
    vertices = oracle.vertices(found, float(level))
    assert result.decided and result.lasso_support == oracle.in_use(found, float(level))
    assert result.lasso_unique == (len({frozenset(x) for x in vertices}) == 1)
    assert (result.lasso, result.lasso.tie) == verdict([set(x) <= set(inliers) for x in vertices])
    assert (result.omp, result.omp.tie) == verdict([set(run) <= set(inliers) for run in runs])
    assert sorted(branch.atoms for branch in result.branches) == sorted(runs)
    x = result.lasso_minimiser.coefficients.floats
    assert any(np.allclose(x, [vertex.get(j, 0) for j in range(len(x))]) for vertex in vertices)
    assert float(result.lambda_safe) == pytest.approx(oracle.lambda_safe(found, range(len(inliers), len(atoms))))
    assert float(result.lambda_trivial) == pytest.approx(np.abs(unit @ y).max())
    levels = result.lasso_path.lambdas.floats
    for middle, strays in zip((levels[1:] + levels[:-1]) / 2, result.lasso_path.strays, strict=True):
        assert strays == (not set(oracle.in_use(found, middle)) <= set(inliers))
    assert levels[-1] == 0


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    atoms = random.normal(size=(20, 40))
    unit, level = atoms / np.linalg.norm(atoms, axis=0), 0.05
    signal = unit[:, :3] @ [1, -2, 1] + 0.02 * random.normal(size=20)
    result = certify.pursue(atoms, signal, range(3), lambda_=level, steps=4)
    theirs = Lasso(level / 20, fit_intercept=False, tol=1e-14, max_iter=10**5).fit(unit, signal).coef_
    assert result.lasso_unique and result.lasso_support == np.flatnonzero(theirs).tolist()
    assert result.lasso_minimiser.coefficients.floats == pytest.approx(theirs, abs=1e-9)
    (branch,) = result.branches
    assert branch.coefficients.floats == pytest.approx(orthogonal_mp(unit, signal, n_nonzero_coefs=len(branch.atoms)))
    alphas, _, path = lars_path(unit, signal, method="lasso")
    assert result.lasso_path.lambdas.floats[:10] == pytest.approx(20 * alphas[:10])
    assert np.array([x.floats for x in result.lasso_path.coefficients[:10]]) == pytest.approx(path.T[:10], abs=1e-9)


def test_a_tie_that_scikit_learn_hides():
    """The outlier is the mean of the inliers, so it can take over part of their weight."""
    atoms, signal = np.array([[1, 0, 0.5], [0, 1, 0.5]]), [3, 2]
    assert Lasso(1 / 2, fit_intercept=False).fit(atoms, signal).coef_.tolist() == [2, 1, 0]
    result = certify.pursue(atoms, signal, [0, 1], lambda_=1, normalize=False)
    assert (result.lasso, result.lasso.tie, result.lasso_unique, result.lasso_support) == (
        "fails",
        True,
        False,
        [0, 1, 2],
    )
    assert_verifies(result)


def test_a_tight_outlier_in_the_span_that_no_minimiser_can_use():
    atoms = [[1, 0], [0, 1], ["1/2", "1/2"]]
    result = certify.pursue(atoms, [3, 1], [0, 1], rows=True, lambda_=1, normalize=False)
    assert result.lasso_minimiser.correlations.texts == ["1", "1", "1"]
    assert (result.lasso, result.lasso_unique, result.lasso_support) == ("holds", True, [0])
    assert_verifies(result)


@pytest.mark.parametrize(("nudge", "support"), [(-1, [0]), (0, [0]), (1, [0, 1])])
def test_a_knot_within_1e_60_of_lambda(nudge, support):
    result = certify.pursue([[1, 0], [0, 1]], [3, 1 + Fraction(nudge, 10**60)], [0], lambda_=1)
    assert result.lasso_support == result.selected == support


@pytest.mark.parametrize("scale", ["1e-400", "1e400"])
def test_sizes_beyond_doubles(scale):
    atoms = [[1, 0, 1], [0, 1, 2]]
    plain = certify.pursue(atoms, [5, 1], [0, 1], lambda_=1)
    scaled = certify.pursue(atoms, [f"5*{scale}", scale], [0, 1], lambda_=scale, as_written=True)
    assert scaled.decided and (scaled.lasso_support, scaled.selected) == (plain.lasso_support, plain.selected)


def test_a_gram_matrix_gives_the_same_minimiser():
    atoms = np.array([[1, 0, 1, 2], [0, 1, 2, -1], [1, 1, 0, 1]])
    results = [
        certify.pursue(matrix, "3*a0 - a1 + a3/10", [0, 1], lambda_="1/20", gram=gram)
        for matrix, gram in ((atoms, False), (atoms.T @ atoms, True))
    ]
    assert results[0].claims == results[1].claims
    assert results[0].lasso_minimiser.coefficients.texts == results[1].lasso_minimiser.coefficients.texts


def test_stopped_omp_shows_the_residual_that_it_leaves():
    result = certify.pursue([[1, 0], [0, 1]], [3, 1], [0], steps=1, require="omp and in_span and not bp")
    assert result.required == "holds" and result.steps[-1].residual.texts == ["0", "1"]
