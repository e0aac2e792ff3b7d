"""The bounds on κ over a tolerance are those of lemma E16."""

from math import inf, sqrt

from tests.kernel.tolerance.support import around, close, ends, solved, turned

# The first outlier has the ratio 1/5 and the gain 5. The second has the ratio 3/4 and the gain 2.
ATOMS = [[1, 0, 0], [0, 1, 0], ["1/10", "1/10", 4], ["3/4", 0, "1/2"]]


def nearby(errors, noise="1/2", atoms=ATOMS):
    """The errors are in thousandths."""
    return around(solved("check", turned(atoms), inliers=[0, 1], noise=noise), [f"{x}/2000" for x in errors])


def test_the_bounds_are_those_of_the_lemma():
    inlier, outlier, r = 0.002, 0.007, sqrt(1 / 2)
    shift = outlier + (sqrt(16.02) + outlier) * inlier / r
    least = (1 / 5 - shift / r) / (1 + inlier / r)
    most = 3 / 4 + (3 / 4 * inlier + shift) / (sqrt(r**2 - inlier**2) - inlier)
    lower, upper = (4 - shift) / (1 - least), (5 / 4 + shift) / (1 - most)
    proof = nearby([2, 2, 7, 7])
    assert ends(proof.value("noise_gain")) == close(lower, upper)
    assert ends(proof.value("lambda_safe")) == close(lower / 2, upper / 2)
    assert ends(proof.value("omp_ratio"))[1] == close(most)


def test_where_omp_may_fail_no_lambda_is_safe_even_without_noise():
    proof = nearby([0, 0, 0, 400], noise="0")
    assert ends(proof.value("noise_gain"))[1] == ends(proof.value("lambda_safe"))[1] == inf


def test_without_outliers_the_gain_is_zero():
    assert ends(nearby([1, 1], atoms=ATOMS[:2]).value("noise_gain")) == (0, 0)
