"""Lemmas E4 and E5: dual points turn, appear and vanish."""

from fractions import Fraction
from math import sqrt

import numpy as np

from certify.exact.balls import Balls
from certify.exact.clock import time_limit
from certify.kernel.claims import confirm
from certify.kernel.node import Node
from certify.kernel.partition.split import COUNT, DUAL_POINTS
from certify.kernel.tolerance import vertices
from certify.kernel.tolerance.vertices import NONE, Vertices, outward
from tests import oracle
from tests.kernel.support import assume
from tests.kernel.tolerance.support import (
    around,
    assert_nearly_attained,
    basis,
    close,
    ends,
    limit,
    moving,
    sketched,
    solved,
    turned,
)

CORNER = np.array([[0, 2]])  # the cell +0 +1, whose point is (1, 1) if those atoms are the axes
INSIDE = [[1], [0, 1], [0.45, 0.45]]  # the last atom has a slack of 0.1 at that point


def truth(atoms, inliers):
    return oracle.check(turned(atoms), inliers, normalize=False)


def examined(nearby):
    return Vertices(nearby.centre.subspace(), nearby.outliers, nearby.tilt).examine(CORNER, np.array([NONE]))


def test_the_dual_point_of_independent_inliers_turns_with_them():
    nearby = moving("check", [[2], [0.1, 3]], [0.02, 0.01], inliers=[0])
    lower, upper = ends(nearby.found("dual_coherence")[1])
    turn = (sqrt(9.01) + 0.01) * (0.02 + 0.02**3) + 0.01
    assert (lower, upper) == close(0.1 - turn, 0.1 + turn)
    assert_nearly_attained(upper, truth([[2, 0.02], [0.11, 3]], [0])["values"]["dual_coherence"], 0.1, 0.55)


def test_the_ratio_of_omp_bounds_the_dual_coherence_from_below():
    nearby = moving("check", [[2], [0.1, 3]], [0.02, 0.01], inliers=[0])
    lower = ends(nearby.value("dual_coherence"))[0]
    assert lower == close(ends(nearby.value("omp_ratio"))[0] * ends(nearby.value("inradius"))[0])
    assert_nearly_attained(lower, truth([[2, -0.02], [0.09, 3]], [0])["values"]["dual_coherence"], 0.1, 0.95)


def test_the_point_of_a_cell_turns_within_the_span_and_with_it():
    found = examined(moving("check", [*INSIDE, [1, 0, 2]], [0.01, 0.01, 0.01, 0.03], inliers=[0, 1, 2]))
    kappa = 0.01 * 2 + 0.01 * sqrt(2)
    turn = (sqrt(5) + 0.03) * (kappa + kappa**3) + 0.03
    assert (found.lower[0], found.upper[0]) == close(sqrt(0.5) - turn, sqrt(0.5) + turn)


def test_a_cell_is_firm_until_another_atom_may_reach_its_point():
    e = limit(lambda e: examined(moving("geometry", INSIDE, [e] * 3)).firm[0], 0.1).expected
    drift = (1 + 2 * (1 + e)) * e * sqrt(2) / (1 - 2 * e - sqrt(2) * e)
    assert abs(drift - 0.1) < 1e-6


def test_a_cell_that_may_be_dependent_is_not_firm():
    assert not examined(moving("geometry", INSIDE, [0.4] * 3)).firm[0]


def test_atoms_are_near_while_their_slack_is_within_that_of_lemma_e5():
    e = limit(lambda e: examined(moving("geometry", INSIDE, [e] * 3)).near.sum() == 2, 0.1).expected
    assert abs(2 * 2 * e / (sqrt(0.5 - e * e) - e) - 0.1) < 1e-6


def test_the_count_is_constant_only_while_no_atom_is_near():
    """A move of 0.051 in each coordinate takes the last atom through the edge."""

    def count(e):
        return moving("geometry", INSIDE, [e] * 3).facts()["dual_points"]

    assert (count(0.017), count(0.018)) == (4, None)
    assert truth([[1], [0, 1], [0.501, 0.501]], [0, 1, 2])["dual_points"] == 6


def test_the_count_is_constant_only_while_all_the_cells_are_firm():
    """The long atom makes the cell of the two others less firm, but brings no atom nearer."""
    counts = [moving("geometry", [*INSIDE, [20, -20]], [e] * 4).facts()["dual_points"] for e in (0.0008, 0.001)]
    assert counts == [6, None]


def test_repeated_inliers_may_part_and_give_a_new_dual_point():
    outlier, inliers = [1, 0, 0.1], [0, 1, 2]
    nearby = moving("check", [[1], [1], [0, 1], outlier], [0.001, 0.001, 0, 0], inliers=inliers)
    member = truth([[1, 0.001], [1, -0.001], [0, 1], outlier], inliers)
    assert ends(nearby.centre.value("dual_coherence")) == close(sqrt(0.5), sqrt(0.5))
    assert ends(nearby.value("dual_coherence"))[1] >= member["values"]["dual_coherence"] == 1
    assert nearby.facts()["dual_points"] is None


def test_a_dual_point_that_may_vanish_gives_no_lower_bound():
    outlier, inliers = [1, 0, 0.1], [0, 1, 2]
    nearby = moving("check", [[1, 0.1], [1, -0.1], [0.9, 1], outlier], [0, 0, 0.2, 0], inliers=inliers)
    weak = moving("check", [[1, 0.1], [1, -0.1], [0.999, 1], outlier], [0, 0, 0.002, 0], inliers=inliers)
    member = truth([[1, 0.1], [1, -0.1], [1.001, 1], outlier], inliers)["values"]["dual_coherence"]
    assert ends(nearby.value("dual_coherence"))[0] <= member
    assert ends(weak.found("dual_coherence")[1])[0] < 0.9 < ends(weak.centre.value("dual_coherence"))[0]


def test_inliers_that_do_not_move_keep_their_dual_points():
    nearby = moving("check", [[1], [1], [0, 1], [1, 0, 1]], [0, 0, 0, 0.01], inliers=[0, 1, 2])
    assert nearby.facts()["dual_points"] == 4
    assert ends(nearby.value("dual_coherence")) == close(sqrt(0.5) - 0.01, sqrt(0.5) + 0.01)


def test_some_of_the_dual_points_give_no_upper_bound():
    atoms, inliers = [*INSIDE, [1, -1, 1]], [0, 1, 2]
    nearby = moving("check", atoms, [0.001] * 4, inliers=inliers, only="coherence")
    for step in ({"rule": "basis", "atoms": [0, 1]}, {"rule": "point", "cell": "0002"}):
        nearby.centre.accept(step)
    assert ends(nearby.value("dual_coherence"))[1] > truth(atoms, inliers)["values"]["dual_coherence"] > 1


def test_neighbours_give_no_upper_bound_once_they_are_too_many_to_examine(monkeypatch):
    def upper(e, most):
        monkeypatch.setattr(vertices, "MOST_NEIGHBOURS", most)
        return ends(moving("check", [*INSIDE, [1, 0, 2]], [e] * 4, inliers=[0, 1, 2]).found("dual_coherence")[1])[1]

    assert upper(0.02, vertices.MOST_NEIGHBOURS) == upper(0.02, 3) < 2
    assert upper(0.001, 0) < 2
    assert upper(0.02, 2) == np.inf


def test_cells_that_there_is_no_time_for_are_unknown():
    nearby = moving("check", [*INSIDE, [1, 0, 2]], [0.001] * 4, inliers=[0, 1, 2])
    cells = Vertices(nearby.centre.subspace(), nearby.outliers, nearby.tilt)
    with time_limit(-1):
        found = cells.survey(CORNER, np.array([NONE]))
    assert (found.lower[0], found.upper[0], found.firm[0]) == (0, np.inf, False)


def test_the_ends_of_a_ball_are_rounded_outwards():
    ball = Balls(np.array([1.0, 1.0, np.nan]), np.array([0.5, 2.0**-60, 1.0]))
    (*lower, least), (*upper, most) = outward(ball, -1), outward(ball, 1)
    assert (*lower, *upper) == close(0.5, 1, 1.5, 1)
    assert Fraction(lower[1]) < 1 < Fraction(upper[1])
    assert (least, most) == (-np.inf, np.inf)


def test_with_no_tolerance_the_tight_atoms_are_near():
    alone, tied = (examined(moving("geometry", atoms, [0] * 3)) for atoms in (INSIDE, [[1], [0, 1], [-0.5, -0.5]]))
    assert (alone.firm[0], np.flatnonzero(alone.near).tolist()) == (True, [0, 2])
    assert (tied.firm[0], np.flatnonzero(tied.near).tolist()) == (False, [0, 2, 5])
    assert alone.upper[0] == close(0)


def test_a_cell_that_may_be_dependent_is_not_firm_even_if_as_many_atoms_cut_it_off():
    assert not examined(moving("geometry", [[1], [0, 1], [90, 90], [80, 80]], [2] * 4)).firm[0]


def test_independent_inliers_need_no_list_of_their_dual_points():
    centre = sketched([[2, 0], [1, 1]], [0], basis(0), dual_coherence=("1/2", "1"))
    turn = 0.1 * sqrt(2)
    assert ends(around(centre, ["0", "0.1"]).found("dual_coherence")[1]) == close(0.5 - turn, 1 + turn)
    kappa = 0.01 * sqrt(2)  # half of it is the tilt
    turn = sqrt(2) * (kappa + kappa**3)
    assert ends(around(centre, ["0.01", "0"]).found("dual_coherence")[1]) == close(0.5 - turn, 1 + turn)


def test_a_count_that_is_constant_need_not_be_claimed():
    nearby = moving("geometry", [[1], [0, 1]], [9, 9])
    assert nearby.facts()["dual_points"] == 4
    confirm(nearby, Node({"dual_points": None}, "claims"))


ASKEW = turned([*INSIDE, [1, -0.5, 1]])  # the outlier is nearer to the dual point (1, −1) than to (1, 1)
ONE_POINT = basis(0, 1), {"rule": "point", "cell": "0002"}


def test_one_firm_dual_point_gives_a_lower_bound():
    nearby = around(sketched(ASKEW, [0, 1, 2], *ONE_POINT), ["0.0001"] * 3 + ["0.005"])
    lower = ends(nearby.found("dual_coherence")[1])[0]
    assert lower == close(examined(nearby).lower[0])
    assert sqrt(1 / 8) - 0.012 < lower < sqrt(1 / 8) - 0.01


def test_a_list_of_all_the_dual_points_counts_though_no_bound_names_it():
    centre = sketched(ASKEW, [0, 1, 2], *ONE_POINT)
    assume(centre, DUAL_POINTS.proved(solved("check", ASKEW, inliers=[0, 1, 2]).dual_points))
    lower, upper = ends(around(centre, "0.0001").value("dual_coherence"))
    assert 1.05 < lower < 1.5 / sqrt(2) < upper < 1.07


def test_a_count_with_no_list_of_all_the_dual_points_does_not_carry_over():
    centre = assume(sketched(ASKEW, [0, 1, 2], *ONE_POINT), COUNT.proved(4))
    assert (centre.facts()["dual_points"], around(centre, "0.0001").facts()["dual_points"]) == (4, None)
