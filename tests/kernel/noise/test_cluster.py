"""Lasso-SSC and its windows of λ, against brute force and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.linear_model import LassoLars

import certify
from tests import lasso_oracle as oracle
from tests.support import assert_verifies, vectors

WINDOW = "lambda_safe,lambda_trivial"


@st.composite
def labelled(draw):
    """Two classes near their own axes, so that Lasso-SSC is often right."""
    bound, sizes = draw(st.integers(1, 3)), [draw(st.integers(2, 3)), draw(st.integers(2, 3))]
    points = [draw(vectors(3, bound)) for _ in range(sum(sizes))]
    labels, pull = np.repeat([0, 1], sizes).tolist(), draw(st.integers(0, 2))
    return [
        [x + pull * (bound + 1) * (i == k) for i, x in enumerate(p)] for p, k in zip(points, labels, strict=True)
    ], labels


def within(windows, level):
    def above(x, y, included):
        return x > y + 1e-9 or (included and x > y - 1e-9)

    return any(
        above(level, float(each["from"]["upper"]), each["includes"][0])
        and above(float(each["to"]["lower"]), level, each["includes"][1])
        for each in windows
    )


def assert_windows_are_right(points, labels, normalize=True):
    result = certify.cluster(points, labels, rows=True, only=WINDOW, normalize=normalize)
    found = oracle.points(oracle.unit(points, normalize))
    assert result.decided
    for level in oracle.knots([stretch for own in found for stretch in own]):
        assert within(result.lambda_windows, level) == all(oracle.right(found, labels, level))
    others = [[k for k, other in enumerate(labels) if other != label] for label in labels]
    assert float(result.lambda_safe) == pytest.approx(max(map(oracle.lambda_safe, found, others)))
    assert float(result.lambda_trivial) == pytest.approx(min(own[0][3] for own in found))
    return result


@settings(max_examples=40, derandomize=True, deadline=None)
@given(labelled(), st.booleans())
def test_the_windows_agree_with_brute_force(problem, normalize):
    assert_windows_are_right(*problem, normalize)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(labelled(), st.sampled_from([Fraction(1, 10), Fraction(1, 2), Fraction(1)]), st.booleans())
def test_each_point_agrees_with_brute_force(problem, level, normalize):
    points, labels = problem
    result = certify.cluster(points, labels, rows=True, lambda_=level, normalize=normalize)
    found = oracle.points(oracle.unit(points, normalize))
    right = oracle.right(found, labels, float(level))
    assert [point["verdicts"]["ssc_lasso"] == "holds" for point in result.points] == right
    assert [point["lasso_support"] for point in result.points] == [oracle.in_use(own, float(level)) for own in found]
    assert bool(result.ssc_lasso) == all(right) and result.preserving_share == Fraction(sum(right), len(right))

    def share(x, label):
        return sum(abs(c) for k, c in x.items() if labels[k] != label) / sum(map(abs, x.values())) if x else 1

    shares = [
        [share(x, label) for x in oracle.vertices(own, float(level))] for own, label in zip(found, labels, strict=True)
    ]
    least, most = (np.mean([pick(each) for each in shares]) for pick in (min, max))
    assert float(result.preserving_error.lower) - 1e-9 <= least <= most <= float(result.preserving_error.upper) + 1e-9


def test_digits_agree_with_scikit_learn():
    digits = load_digits()
    chosen = np.concatenate([np.flatnonzero(digits.target == k)[:12] for k in (1, 7, 8)])
    points, labels = digits.data[chosen], digits.target[chosen]
    result, unit = certify.cluster(points, labels, rows=True, lambda_=0.05), oracle.unit(points)
    theirs = np.zeros((36, 36))
    for j in range(36):
        others = np.delete(np.arange(36), j)
        theirs[j, others] = LassoLars(0.05 / 64, fit_intercept=False).fit(unit[others].T, unit[j]).coef_
    foreign = np.abs(theirs) * (labels[:, None] != labels)
    assert np.array([x.floats for x in result.coefficients]) == pytest.approx(theirs, abs=1e-9)
    assert float(result.preserving_error) == pytest.approx((foreign.sum(1) / np.abs(theirs).sum(1)).mean())
    assert float(result.preserving_share) == pytest.approx((foreign.sum(1) < 1e-12).mean())
    written = result.to_json()["points"][0]["coefficients"]
    assert {int(k): float(x["lower"]) for k, x in written.items()} == pytest.approx(
        {k: x for k, x in enumerate(theirs[0]) if abs(x) > 1e-12}
    )
    assert_verifies(result)


def test_copies_of_noisy_points_are_decided_and_keep_the_error_exact():
    points = np.random.default_rng(1).normal(size=(10, 8))
    points, labels = np.vstack([points, points[:2], points[7:8]]), [0] * 5 + [1] * 5 + [0, 0, 1]
    result = certify.cluster(
        points, labels, rows=True, lambda_="0.05", require="lambda_safe > 0 and lambda_trivial > 0"
    )
    assert result.decided and result.lambda_windows == [] and result.preserving_error.narrow(30)
    assert not all(point["lasso_unique"] for point in result.points)


def test_a_point_that_is_orthogonal_to_the_rest_leaves_no_window():
    result = assert_windows_are_right([[1, 0], [2, 0], [0, 1]], [0, 0, 1])
    assert result.lambda_windows == [] and "there is no lambda" in " ".join(repr(result).split())


def test_connectivity():
    points = [[4, 1, 0, 0], [4, -1, 0, 0], [1, 4, 0, 0], [-1, 4, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1]]
    apart, joined = (certify.cluster(points, list("aaaabb"), rows=True, lambda_=x) for x in ("0.7", "0.1"))
    assert apart.ssc_lasso == joined.ssc_lasso == joined.connected_lasso == "holds" and apart.connected_lasso == "fails"
    assert apart.subspaces[0].components == {"lasso": [[0, 1], [2, 3]]}


def test_a_window_can_lie_below_lambda_safe():
    """The outlier enters a path and leaves it again. So lambda_safe > lambda_trivial does not rule out every λ."""
    points = [[2, 1, 0, 0], [-1, 1, 0, 0], [1, 1, 1, 0], [1, -2, 1, 0], [-1, 0, 2, 0], [2, 2, 0, 3], [4, 4, 0, 6]]
    result = assert_windows_are_right(points, [0] * 5 + [1] * 2)
    assert result.lambda_safe > result.lambda_trivial
    assert [window["includes"] for window in result.lambda_windows] == [[False, True]]
    assert_verifies(result)


def test_two_windows():
    points = [[0, 0, 1, 0], [1, -1, 1, 0], [2, 1, 0, 0], [1, 0, 1, 0], [0, -2, 1, 0], [1, -1, 2, 2], [-1, 1, -2, -2]]
    result = assert_windows_are_right(points, [0] * 5 + [1] * 2)
    assert [window["includes"] for window in result.lambda_windows] == [[True, False], [False, True]]
    assert " or 0 < lambda <= " in " ".join(repr(result).split())
    assert_verifies(result)
