"""κ agrees with brute force, and the theorem holds at its boundary: at λ = κE, and just below."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import certify
from tests import lasso_oracle as oracle
from tests.kernel.noise.support import GAIN, noisy
from tests.kernel.support import bounds
from tests.support import assert_verifies, partitions

AXES = [[1, 0, 0], [0, 1, 0]]
SHARP = [*AXES, [1, 2, 6]]


def gain(atoms, inliers=(0, 1), **options):
    return certify.check(atoms, inliers, rows=True, only="noise_gain", **{"noise": "1/10"} | options)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(partitions())
@pytest.mark.parametrize("normalize", [True, False])
def test_it_agrees_with_brute_force_and_both_signals_break_every_smaller_lambda(normalize, problem):
    atoms, inliers = problem
    result, unit = gain(atoms, inliers, normalize=normalize), oracle.unit(atoms, normalize)
    expected = oracle.noise_gain(unit, inliers)
    assert result.decided and (result.omp == "holds") == (expected < np.inf) == ("noise_gain" in result.values)
    if 1e-9 < expected < np.inf:
        assert float(result.noise_gain) == pytest.approx(expected) == 10 * float(result.lambda_safe)
        lasso, omp = result.noisy_signals.lasso.floats, result.noisy_signals.omp.floats
        for signal in (lasso, omp):
            inside = np.linalg.pinv(unit[inliers]) @ unit[inliers] @ signal
            assert np.linalg.norm(signal - inside) == pytest.approx(0.1)
        found, least = oracle.stretches(unit, lasso), expected / 10
        assert set(oracle.in_use(found, least)) <= set(inliers)
        assert all(set(run) <= set(inliers) for run in oracle.stopped_runs(unit, omp, least))
        for level in (0.999 * least, least / 2, least / 100):
            assert not any(set(x) <= set(inliers) for x in oracle.vertices(found, level))
            assert any(run[0] == result.noisy_signals.outlier for run in oracle.stopped_runs(unit, omp, level))


def test_equality_is_safe_and_a_hair_less_is_not():
    result = gain([*AXES, [2, 3, 6]])
    assert (result.noise_gain.exact, result.lambda_safe.exact) == ("3", "3/10")
    for kind in ("lasso", "omp"):
        signal = getattr(result.noisy_signals, kind).texts
        for level, verdict in ((Fraction(3, 10), "holds"), (Fraction(3, 10) - Fraction(1, 10**50), "fails")):
            assert (
                certify.pursue([*AXES, [2, 3, 6]], signal, [0, 1], rows=True, lambda_=level).verdicts[kind] == verdict
            )


def test_an_irrational_threshold_is_met_exactly_from_the_certificate():
    result = gain(SHARP)
    pursued = certify.pursue(from_=result.certificate(), lambda_=result.lambda_safe.exact)
    assert pursued.lasso == "holds" and pursued.lambda_safe == result.lambda_safe
    assert certify.pursue(from_=result, lambda_=f"{result.lambda_safe.exact} - 1e-40").lasso == "fails"
    assert_verifies(pursued)


@pytest.mark.parametrize(
    ("atoms", "options", "expected"),
    [
        (AXES, {}, "0"),
        ([*AXES, [0, 0, 5]], {}, "1"),
        ([*AXES, [0, 0, 5]], {"normalize": False}, "5"),
        ([*AXES, ["1/4", "1/4", 0]], {"normalize": False}, "0"),
        ([*AXES, [2, 3, 6], [-3, 2, 6], [0, 0, 1]], {}, "3"),
        ([[1, 0, 2], [0, 1, 3], [2, 3, 49]], {"gram": True}, "3"),
        ([[2, 0, 0], [0, 5, 0], [2, 3, 6]], {}, "3"),
        ([*AXES, ["1/4", 0, 3], ["1/2", 0, "1.99"]], {"normalize": False}, "4"),
    ],
    ids=["no outlier", "orthogonal", "long", "inside", "a tie of outliers", "gram", "long inliers", "a near rival"],
)
def test_boundary_cases(atoms, options, expected):
    result = gain(atoms, **options)
    assert result.noise_gain.exact == expected and (result.noisy_signals is None) == (expected == "0")
    assert_verifies(result)


def test_the_gain_needs_no_particular_noise_and_then_names_no_lambda():
    proof = noisy(noise=None)
    assert bounds(proof, GAIN) == {"noise_gain": (3, 3), "omp_ratio": (2 / 3, 2 / 3)}
    assert "lambda_safe" not in proof.value_names


def test_no_noise_leaves_every_lambda_safe():
    result = gain(SHARP, noise=0)
    assert result.lambda_safe == 0 and result.noisy_signals is None
    assert "for every lambda > 0" in " ".join(repr(result).split())


@pytest.mark.parametrize("outlier", [[1, 1, 1], [1, 2, 2], [3, 4, 0]], ids=["strictly", "by a tie", "inside"])
def test_it_is_left_out_and_infinite_where_omp_fails(outlier):
    result = gain([*AXES, outlier])
    assert result.decided and not {"noise_gain", "lambda_safe"} & result.to_json()["values"].keys()
    assert result.satisfies("noise_gain < 1e100") == "fails" and "no lambda is safe" in " ".join(repr(result).split())


def test_a_ratio_that_doubles_take_for_1():
    result = gain([*AXES, [1, 2, 2 + Fraction(1, 10**30)]])
    assert float(result.noise_gain) == pytest.approx(3e30)


def test_hundreds_of_atoms_need_no_dual_points():
    random = np.random.default_rng(0)
    inliers = np.hstack([random.integers(-9, 10, (100, 20)), np.zeros((100, 180), int)])
    result = gain(np.vstack([inliers, random.integers(-9, 10, (100, 200)) * np.repeat([1, 3], [20, 180])]), range(100))
    assert result.decided and result.dual_points is None and 1 < result.noise_gain < 10
