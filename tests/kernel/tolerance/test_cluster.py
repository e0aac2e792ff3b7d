"""Classes in every member, and Lemma E15."""

from math import sqrt

import pytest

import certify
from certify.kernel.certificate import replay
from tests import oracle
from tests.kernel.tolerance.support import assert_nearly_attained, close, ends, limit, moving, turned

FAN = [[1], [0, 1], [0.8, 0.7], [0.9, -0.6]]
LINE = [[0.3, 0.1, 1], [0.6, 0.2, 2]]


def first_class(atoms, errors, labels):
    return moving("cluster", atoms, errors, labels=list(labels)).classes["a"]


def test_a_class_is_spanned_until_the_rest_may_collapse():
    """Without the long point, the short one can shrink to 0."""
    assert limit(lambda e: first_class([[1], [5]], [e, e], "aa").isolated == []) == 1


def test_an_isolated_point_may_not_stay_so():
    """The two others may part, and then span the plane."""
    assert first_class([[1], [2], [0, 1]], [0.001] * 3, "aaa").isolated is None
    assert first_class([[1], [2], [0, 1]], [0] * 3, "aaa").isolated == [2]
    assert first_class([[1], [0, 1]], [0.001] * 2, "aa").isolated == [0, 1]


def test_a_class_of_one_point_fails_in_every_member():
    nearby = moving("cluster", [[1], [2], [0, 1]], [0.1] * 3, labels=list("aab"))
    assert {nearby.standing(name).verdict for name in ("theorem15", "ssc_bp", "ssc_omp")} == {"fails"}


def test_a_point_that_may_be_isolated_is_no_success_of_omp():
    """OMP selects no outlier for the last point of the class, since there is none."""
    assert (
        "ssc_omp"
        not in moving("cluster", [[1], [2], [0, 1]], [0.001] * 3, labels=list("aaa")).facts()["points"][2]["verdicts"]
    )


def test_the_least_inradius_is_that_without_the_longest_point():
    lower, upper = ends(first_class([[2], [5]], [0.1, 0.1], "aa").measured("inradius"))
    assert (lower, upper) == close(2 * sqrt(1 - 0.05**2) - 0.1, 2.1 / sqrt(1 - 0.05**2))


@pytest.mark.parametrize("name", ["dual_coherence", "direction_coherence"])
def test_the_coherences_are_attained_when_only_the_others_move(name):
    part = first_class([[1], [2], [0.3, 1]], [0, 0, 0.01], "aab")
    member = oracle.cluster(turned([[1], [2], [0.31, 1]]), "aab", normalize=False)["subspaces"][0]["values"][name]
    assert_nearly_attained(ends(part.measured(name))[1], member, 0.3, 0.999)


@pytest.mark.parametrize("name", ["dual_coherence", "direction_coherence"])
def test_the_coherences_come_from_the_cells_without_each_point(name):
    part = first_class(FAN + LINE, [1e-6] * 6, "aaaabb")
    true = float(oracle.cluster(turned(FAN + LINE), "aaaabb", normalize=False)["subspaces"][0]["values"][name])
    lower, upper = ends(part.measured(name))
    assert true - 1e-4 < lower < true < upper < true + 1e-4


def test_a_point_that_may_pass_another_may_get_another_dual_direction():
    """Point 2 lies just beside atom 0, so its cell holds +1; on the other side it holds −1."""
    outlier = [[1, -1, 1]]
    part = first_class([[1], [0, 1], [0.5, 0.0001], [0.001, 0.5], *outlier], [0, 0, 0.001, 0, 0], "aaaab")
    member = oracle.cluster(turned([[1], [0, 1], [0.5, -0.0009], [0.001, 0.5], *outlier]), "aaaab", normalize=False)
    assert ends(part.measured("direction_coherence"))[1] >= member["subspaces"][0]["values"]["direction_coherence"]


def test_a_tie_of_omp_leaves_the_selection_open_but_not_the_verdict():
    point = moving("cluster", [[1], [0, 1], [1, 1], [0, 0, 1]], [0.001] * 4, labels=list("aaab")).facts()["points"][2]
    assert point["verdicts"]["ssc_omp"] == "holds"
    assert "selected" not in point


@pytest.mark.parametrize("tolerance", ["1e-70", "1e-999"])
def test_a_bound_that_barely_exceeds_1_is_not_claimed_to_be_1(tolerance):
    result = certify.cluster([[1, 2, 0, 0], [0, 0, 1, 3]], list("aabb"), tolerance=tolerance)
    assert replay(result.certificate())[0].standing("theorem15").verdict == "holds"
