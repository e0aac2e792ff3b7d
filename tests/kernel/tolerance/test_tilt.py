"""Lemmas E1 to E3. Each bound is the lemma's formula, and a member nearly attains it."""

from math import sqrt

from tests import oracle
from tests.kernel.support import THIRDS
from tests.kernel.tolerance.support import (
    around,
    assert_nearly_attained,
    basis,
    close,
    ends,
    moving,
    sketched,
    solved,
    turned,
)


def value(name, atoms, inliers=(0,)):
    return oracle.check(turned(atoms), inliers, normalize=False)["values"][name]


def test_the_span_tilts_towards_an_outlier_that_moves_towards_it():
    nearby = moving("check", [[2], [0.1, 3]], [0.02, 0.01], inliers=[0])
    lower, upper = ends(nearby.value("subspace_coherence"))
    shift = 0.01 + (sqrt(9.01) + 0.01) * 0.02 / 2
    assert (lower, upper) == close(0.1 - shift, 0.1 + shift)
    assert_nearly_attained(upper, value("subspace_coherence", [[2, 0.02], [0.11, 3]]), 0.1, 0.99)
    assert_nearly_attained(lower, value("subspace_coherence", [[2, -0.02], [0.09, 3]]), 0.1, 0.99)


def test_the_whole_space_does_not_tilt():
    nearby = around(solved("check", [[2], [3]], inliers=[0]), ["0.5", "0.1"])
    assert ends(nearby.value("subspace_coherence")) == close(2.9, 3.1)


def test_the_inradius_moves_with_the_inliers():
    lower, upper = ends(moving("geometry", [[2]], [0.1]).value("inradius"))
    cosine = sqrt(1 - 0.05**2)
    assert (lower, upper) == close(2 * cosine - 0.1, 2.1 / cosine)
    assert_nearly_attained(lower, value("inradius", [[1.9]]), 2, 0.97)
    assert_nearly_attained(upper, value("inradius", [[2.1]]), 2, 0.97)


def test_a_bound_on_the_inradius_is_not_taken_for_its_value():
    atoms = turned([[1], [0, 1], [1, 1], [1, -1]])
    centre = solved("check", atoms, inliers=[0, 1, 2, 3], only="coherence")
    centre.accept({"rule": "basis", "atoms": [0, 1]})
    assert ends(around(centre, "0.001").value("inradius"))[1] > 1


def test_the_ratio_of_omp_attains_its_bounds_on_a_line():
    nearby = around(solved("check", [[2], [3]], inliers=[0]), ["0.5", "0.1"])
    assert ends(nearby.value("omp_ratio")) == close(2.9 / 2.5, 3.1 / 1.5)


def test_the_ratio_of_omp_moves_with_the_tilt_too():
    lower, upper = ends(moving("check", [[2], [0.1, 3]], [0.02, 0.01], inliers=[0]).value("omp_ratio"))
    assert_nearly_attained(upper, value("omp_ratio", [[2, 0.02], [0.11, 3]]), 0.05, 0.95)
    assert_nearly_attained(lower, value("omp_ratio", [[2, -0.02], [0.09, 3]]), 0.05, 0.95)


def test_inliers_that_may_collapse_bound_no_ratio():
    nearby = around(solved("check", [[2], [1]], inliers=[0]), ["2", "0"])
    assert ends(nearby.value("omp_ratio"))[1] == float("inf")
    assert nearby.standing("omp").verdict == "undecided"


def test_each_bound_on_a_member_starts_from_the_same_side_of_the_centres():
    nearby = around(solved("check", [[2], [1]], inliers=[0]), ["0.5", "0.1"])
    assert ends(nearby.tilt.subspace_coherence(THIRDS)) == close(1 / 3 - 0.1, 2 / 3 + 0.1)
    assert ends(nearby.tilt.omp_ratio(THIRDS)) == close((2 / 3 - 0.1) / 2.5, (4 / 3 + 0.1) / 1.5)


def test_without_a_basis_only_the_coherence_carries_over():
    nearby = around(sketched([[2], [1]], [0], coherence=("1", "3")), "0.1")
    found = {name: ends(nearby.value(name)) for name in nearby.value_names}
    assert found.pop("coherence") == close(1 - 0.2 * 2.1, 3 + 0.2 * 2.1)
    assert set(found.values()) == {(0, float("inf"))}
    assert nearby.facts() == {"rank": None, "dual_points": None}


def test_with_no_outliers_omp_holds_however_far_the_inliers_move():
    nearby = around(sketched([[2], [1]], [0, 1], basis(0)), "9")
    names = ("subspace_coherence", "dual_coherence", "omp_ratio", "bp_ratio")
    assert {ends(nearby.value(name)) for name in names} == {(0, 0)}
    assert nearby.standing("omp").verdict == "holds"
