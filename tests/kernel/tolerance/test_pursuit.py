"""Lemmas E8 to E14, and rule T2: one signal in every member."""

from math import sqrt

import numpy as np
import pytest

from certify.exact.balls import Balls
from certify.exact.clock import time_limit
from certify.exact.tiers import FLOATS
from certify.kernel.tolerance import omp
from certify.kernel.tolerance.pursuit import to_arb
from certify.kernel.tolerance.signal import Projection
from tests import oracle
from tests.kernel.tolerance.support import (
    around,
    assert_nearly_attained,
    close,
    ends,
    in_doubles,
    limit,
    moving,
    solved,
    turned,
)

AXES = np.eye(4, dtype=int).tolist()
PLANE = [[1], [0, 1], [0.6, 0.6], [0.1, 0, 1]]  # the first three span a plane


def branches(atoms, signal):
    return oracle.omp_branches(turned(atoms), *turned([signal]), normalize=False)


def minimisers(atoms, signal):
    return oracle.bp_minimisers(turned(atoms), *turned([signal]), normalize=False)


def verdict(nearby, name):
    return nearby.standing(name).verdict


def test_omp_stops_once_its_atoms_span_the_inliers_and_only_then():
    asked = {"signal": "9*a0 + a1 + a2/2", "errors": [0.001] * 4}
    assert moving("pursue", PLANE, inliers=[0, 1, 2], **asked).facts()["selected"] == [0, 1]
    assert "selected" not in moving("pursue", PLANE, **asked).facts()


def test_atoms_that_do_not_move_span_what_they_span():
    assert moving("pursue", PLANE, [0, 0, 0, 0.001], signal="9*a0 + a1 + a2/2").facts()["selected"] == [0, 1]


def test_coordinates_in_the_span_of_the_centre_may_lie_outside_a_members():
    nearby = moving("pursue", [[1], [0, 1]], [0.001, 0], signal=[1], inliers=[0])
    assert nearby.facts() == {}
    assert verdict(nearby, "omp") == verdict(nearby, "bp") == "undecided"
    assert branches([[1, 0.001], [0, 1]], [1]) == [(0, 1)]


def test_the_residual_moves_with_the_signal_the_atoms_and_the_tilt():
    lower, upper = ends(moving("pursue", [[2]], [0.02], 0.01, signal=[3, 4]).value("residual_norm"))
    drift = 0.01 + 0.02 * 1.5 + 0.02 * 4 / 2
    assert (lower, upper) == close(4 - drift, 4 + drift)
    member = (2 * 4.01 + 0.02 * 3) / sqrt(4 + 0.02**2)  # of the signal (3, 4.01) from the atom (2, −0.02)
    assert_nearly_attained(upper, member, 4, 0.49)


def test_a_signal_is_outside_the_span_until_the_tolerance_may_bring_it_in():
    assert limit(lambda e: moving("pursue", [[1]], [0], e, signal=[1, 0.1]).facts().get("in_span") is False) == 0.1


def test_dependent_atoms_may_come_to_span_any_signal():
    assert "in_span" not in moving("pursue", [[1], [1]], [0.001, 0], signal=[0, 1]).facts()
    assert moving("pursue", [[1], [1]], [0, 0], 0.001, signal=[0, 1]).facts()["in_span"] is False


def test_atoms_that_may_be_dependent_give_no_distance_and_span_nothing():
    nearby = around(solved("pursue", [[1, 0], [1, "0.1"]], signal=[0, 1]), ["0", "0.1"])
    assert nearby.facts() == {}
    assert ends(nearby.value("residual_norm")) == (0, np.inf)


def test_the_signal_of_a_sum_moves_with_each_atom_as_written():
    nearby = moving("pursue", [[10], [0, 1]], [0.01, 0.02], signal="2*a0 - 3*a1", normalize=True)
    assert nearby.outcomes.signals.error.mid[0] * sqrt(409) == close(2 * 0.01 + 3 * 0.02)


def test_each_coefficient_keeps_its_size_by_lemma_e10():
    signals = moving("pursue", [[1], [0, 2]], [0.01, 0.01], 0.02, signal=[3, 4]).outcomes.signals
    fit = in_doubles(Projection, signals, np.array([0, 1]))
    change = (0.02 + 0.01 * 5) / (1 - 0.01 * sqrt(1.25))
    assert tuple(5 * FLOATS.run(lambda _: fit.least_sizes()).mid) == close(3 - change, 2 - change / 2)


def test_the_least_norm_attains_its_bounds_on_a_line():
    centre = solved("pursue", [[2]], signal=[3])
    nearby = around(centre, "0.5", signal={"read": ["3"], "entries": "0.1"})
    assert ends(nearby.value("l1_norm")) == close(2.9 / 2.5, 3.1 / 1.5)


def test_a_support_that_may_not_span_the_signal_gives_no_upper_bound():
    assert ends(moving("pursue", [[1]], [0.001], signal=[1]).value("l1_norm"))[1] == np.inf


def test_the_first_selection_is_proved_until_two_atoms_may_tie():
    def holds(e):
        centre = solved("pursue", [[2], [1]], signal=[3], inliers=[0])
        return verdict(around(centre, [str(e)] * 2), "omp") == "holds"

    assert limit(holds) == 0.5


def test_a_signal_that_moves_changes_both_correlations():
    def begins(e):
        return moving("pursue", [[2], [0, 2]], [0, 0], e, signal=[1, 0.8]).outcomes.runs.after(frozenset()).atoms == [0]

    assert limit(begins) == 0.1
    assert branches([[2], [0, 2]], [0.9, 0.9]) == [(0, 1), (1, 0)]


def test_a_run_that_may_stop_before_an_outlier_does_not_fail():
    def within(e):
        return verdict(moving("pursue", [[1], [0, 1]], [0, 0], e, signal=[1, 0.1], inliers=[0]), "omp")

    assert (within(0.099), within(0.1)) == ("fails", "undecided")


def test_atoms_that_may_be_dependent_may_be_followed_by_any():
    runs = moving(
        "pursue", [[1], [1, 0.1], [0, 0, 1], [0, 0, 0.01]], [0.1] * 2 + [0] * 2, signal=[1, 1, 9]
    ).outcomes.runs
    assert runs.after(frozenset([0, 1])) == ([2, 3], True)


def test_with_no_time_anything_may_follow():
    runs = moving("pursue", PLANE, [0.001] * 4, signal="a0").outcomes.runs
    with time_limit(-1):
        assert runs.standing(frozenset([3]), 100).verdict == "undecided"
    assert runs.standing(frozenset([3]), 100).verdict == "holds"


def test_runs_prove_nothing_once_they_are_too_many_to_follow():
    """There are 15 sets of selected atoms, of which one run has 4."""
    runs = moving("pursue", AXES, [0.001] * 4, signal="a0 + a1 + a2 + a3").outcomes.runs
    assert [runs.standing(frozenset(), most).verdict for most in (10, 11)] == ["undecided", "holds"]


@pytest.mark.parametrize(("outlier", "proved"), [([0, 0.5, 1], "holds"), ([0, 1, 1], "undecided")])
def test_a_last_residual_below_the_tolerance_has_the_leaders_of_its_plane(outlier, proved):
    atoms = [[1], [0, 1], outlier, [0.8, 0.8, 1]]  # the last atom keeps omp_ratio above 1
    assert verdict(moving("pursue", atoms, [0.001] * 4, signal="a0 + a1/10**6", inliers=[0, 1]), "omp") == proved


def test_a_residual_outside_that_plane_may_have_other_leaders():
    atoms = [[1], [0, 1], [0, 0.5, 1], [0.8, 0.8, 1]]
    assert verdict(moving("pursue", atoms, [0.001] * 4, signal="a0 + a2/10**6", inliers=[0, 1]), "omp") == "undecided"
    assert branches(atoms, [1, 0.0000005, 0.000001])[0][1] not in (0, 1)


def test_the_support_is_proved_until_another_atom_may_tie():
    def firm(e):
        return around(solved("pursue", [[2], [1]], signal=[3]), [str(e)] * 2).facts().get("support") == [0]

    assert limit(firm) == 0.4  # where 1/2 + e/2 + (2 + e)(e/4)/(1 − e/2) is 1; they tie at 0.5


def test_the_support_is_proved_until_a_coefficient_may_vanish():
    def firm(e):
        return "support" in moving("pursue", [[1], [0, 1]], [0, 0], e, signal="a0 + a1/10").facts()

    assert limit(firm) == 0.1
    assert minimisers([[1], [0, 1]], [1])["used"] == [0]


def test_a_support_that_may_change_among_the_inliers_keeps_to_them_by_lemma_e14():
    atoms = [[1], [0, 1], [0.499, 0.499], [0.9, 0.9, 0.01], [0, 0, 0, 1]]  # omp_ratio is 1.8

    def nearby(e):
        return moving("pursue", atoms, [0, 0, e, 0, 0], signal="a0 + a1/2", inliers=[0, 1, 2])

    e = limit(lambda e: verdict(nearby(e), "bp") == "holds", 0.5).expected
    best, size = nearby(e).outcomes.minimiser, sqrt(1.6201)
    excess, outlier = best.products.mid[2] - 1, best.products.mid[3]
    assert not best.firm
    assert abs(outlier + size * excess * 1.5 / 0.5 - 1) < 1e-5


def test_a_support_that_does_not_span_the_inliers_does_not_keep_to_them():
    nearby = moving(
        "pursue", [[1], [0.999, 0.001], [0, 0.5, 0], [0, 1, 0]], [0, 0.002, 0, 0], signal="a0", inliers=[0, 1, 2]
    )
    assert not FLOATS.run(lambda _: nearby.outcomes.minimiser.keeps_to(np.array([0, 1, 2])))


def test_a_guarantee_for_the_inliers_span_is_none_for_a_signal_outside_it():
    atoms, asked = [[1], [0, 1]], {"errors": [0.001] * 2, "inliers": [0]}
    assert verdict(moving("pursue", atoms, signal="a0", **asked), "omp") == "holds"
    assert verdict(moving("pursue", atoms, signal="a0 + a1", **asked), "omp") == "fails"


def test_a_zero_signal_stays_zero_unless_it_has_a_tolerance():
    facts = {"in_span": True, "branch_count": 1, "selected": [], "support": [], "unique": True}
    assert moving("pursue", PLANE, [0.1] * 4, signal=[0]).facts() == facts
    assert moving("pursue", PLANE, [0.1] * 4, signal="0*a3").facts() == facts
    assert moving("pursue", PLANE, [0] * 4, 0.001, signal=[0]).facts() == {}


def test_atoms_that_do_not_move_span_no_more_than_that():
    signals = moving("pursue", PLANE, [0, 0, 0, 0.001], signal="a2").outcomes.signals
    assert [signals.lie_in(np.array(chosen)) for chosen in ([0], [0, 1], [0, 3])] == [False, True, False]


def test_only_atoms_of_a_group_count_towards_spanning_it():
    signals = moving("pursue", PLANE, [0.001] * 4, signal="a2", inliers=[0, 1, 2]).outcomes.signals
    assert [signals.spanned(np.array(chosen))[2] for chosen in ([0, 1], [0, 3])] == [True, False]


def following(nearby, *chosen):
    return nearby.outcomes.runs.after(frozenset(chosen)).atoms


def test_a_later_correlation_moves_in_proportion_to_the_residual():
    def second(e):
        return following(moving("pursue", AXES[:3], [0, 0, e], signal=[9, 1, 0.8]), 0) == [1]

    assert limit(second) == 0.2 / sqrt(1.64)


def test_a_small_residual_in_two_dimensions_may_have_any_leader():
    atoms, signal = [*AXES[:3], [0, 0.6, 0.6, 1]], "a0 + a1/10**6 + a2/10**6"
    assert branches(atoms, [1, 0.000001, 0.000001])[0][1] == 3
    assert 3 in following(moving("pursue", atoms, [0.001] * 4, signal=signal, inliers=[0, 1, 2]), 0)


def test_a_small_residual_outside_the_inliers_may_have_any_leader():
    atoms = [[1], [0, 1], [0, 0.5, 1]]
    assert 2 in following(moving("pursue", atoms, [0.001] * 3, signal="a0 + a2/10**6", inliers=[0, 1]), 0)


def test_the_last_dimension_of_the_space_has_its_own_leader():
    nearby = moving("pursue", [*AXES, [0, 0, 0.1, 0.5]], [0.001] * 5, signal=[9, 5, 2, 0.000001])
    assert following(nearby, 0, 1, 2) == [3]


def test_a_support_with_an_outlier_does_not_keep_to_the_inliers():
    nearby = moving("pursue", AXES[:2], [0, 0], 0.1, signal="a0 + a1/2", inliers=[0])
    assert not FLOATS.run(lambda _: nearby.outcomes.minimiser.keeps_to(np.array([0])))


def test_a_support_whose_signs_may_change_does_not_keep_to_the_inliers():
    """With the signs (1, −1), the outlier is cheaper than the inliers."""
    atoms = [[1], [0, 1], [0.9, -0.9]]
    assert 2 in minimisers(atoms, [1, -0.05])["used"]
    assert verdict(moving("pursue", atoms, [0] * 3, 0.1, signal="a0 + a1/20", inliers=[0, 1]), "bp") == "undecided"


def test_coefficients_of_either_sign_add_to_what_the_atoms_miss():
    signals = moving("pursue", AXES[:2], [0.01, 0.01], signal=[3, -4]).outcomes.signals
    assert 5 * in_doubles(Projection, signals, np.array([0, 1])).miss.mid[0] == close(0.01 * 7)


def test_an_atom_may_tie_with_the_opposite_sign():
    nearby = around(solved("pursue", [[2], [-1]], signal=[3]), "0.5")
    assert "support" not in nearby.facts()


def test_the_likeliest_atom_comes_first():
    assert following(moving("pursue", AXES[:3], [0.1] * 3, signal=[0.99, 0.98, 1])) == [2, 0, 1]


def test_a_run_ends_where_atoms_that_do_not_move_span_the_signal():
    assert moving("pursue", PLANE, [0, 0, 0, 0.001], signal="a2").outcomes.runs.after(frozenset([0, 1])) == ([], True)


@pytest.mark.parametrize("own", [0, 1])
def test_one_run_that_ends_well_keeps_omp_from_failing(own):
    """The inliers tie at first. After the signal's own, OMP stops; after the other, it selects the outlier."""
    atoms = [*[[1], [1, 1]][:: 1 - 2 * own], [0.9, -0.9]]
    assert {2 in branch for branch in branches(atoms, [1])} == {True, False}
    assert verdict(moving("pursue", atoms, [0.001] * 3, signal=f"a{own}", inliers=[0, 1]), "omp") == "undecided"


def test_a_little_time_is_enough_to_look(monkeypatch):
    monkeypatch.setattr(omp, "remaining", lambda: 0.5)
    assert following(moving("pursue", PLANE, [0.001] * 4, signal="a0")) == [0]


@pytest.mark.parametrize(("signal", "proved"), [("a0 + a1", "holds"), ("2*a0 - a1", "fails")])
def test_a_firm_support_decides_basis_pursuit(signal, proved):
    """The support does not span the inliers, and omp_ratio is 1.8."""
    nearby = moving("pursue", [*AXES[:3], [0.9, -0.9]], [0, 0, 0.001, 0], 0.001, signal=signal, inliers=[0, 1, 2])
    assert verdict(nearby, "bp") == proved


def test_a_signal_outside_every_members_span_fails_basis_pursuit():
    nearby = moving("pursue", [[1]], [0.001], signal=[1, 1], inliers=[0])
    assert nearby.facts().items() >= {"in_span": False, "support": [], "unique": False}.items()
    assert [verdict(nearby, name) for name in ("bp", "in_span", "unique")] == ["fails"] * 3


def test_a_basis_of_the_whole_space_spans_a_signal_that_has_many_minimisers():
    nearby = around(solved("pursue", [[1], [1]], signal=[1]), "0.1")
    assert nearby.outcomes.minimiser is None
    assert [verdict(nearby, name) for name in ("in_span", "unique")] == ["holds", "undecided"]


def test_omp_is_not_followed_unless_it_was_in_the_centre():
    nearby = moving("pursue", AXES[:2], [0.001] * 2, signal="a0 + a1/2", inliers=[0], only="bp")
    assert (verdict(nearby, "omp"), verdict(nearby, "bp")) == ("undecided", "fails")
    assert "selected" not in nearby.facts()


def test_a_ratio_below_1_settles_residuals_that_are_too_small_to_follow():
    atoms, signal = [*AXES[:3], [0.1, 0.1, 0.1, 1]], "a0 + a1/10**6 + a2/10**6"
    nearby = moving("pursue", atoms, [0.001] * 4, signal=signal, inliers=[0, 1, 2])
    assert nearby.outcomes.omp.verdict == nearby.outcomes.bp.verdict == "undecided"
    assert verdict(nearby, "omp") == verdict(nearby, "bp") == "holds"


def test_the_norms_of_a_zero_signal_are_within_its_tolerance():
    assert ends(moving("pursue", AXES[:2], [0.1] * 2, signal=[0]).value("l1_norm")) == (0, 0)
    assert ends(moving("pursue", AXES[:2], [0] * 2, 0.001, signal=[0]).value("residual_norm")) == close(0, 0.001)


@pytest.mark.parametrize("power", [-400, 400])
def test_the_scale_of_the_signal_does_not_matter(power):
    facts = moving("pursue", AXES[:2], [0.001] * 2, signal=f"2*10**({power})*a0 + 10**({power})*a1").facts()
    assert facts["selected"] == facts["support"] == [0, 1]


def test_a_gram_matrix_gives_the_length_of_a_sum():
    signals = around(solved("pursue", [[4, 1], [1, 9]], gram=True, signal="2*a0 - 3*a1"), "0.001").outcomes.signals
    assert (*signals.square.mid, *signals.products.mid) == close(1, 5 / sqrt(85), -25 / sqrt(85))


@pytest.mark.parametrize(("mid", "rad"), [(1, np.nan), (1, np.inf), (np.inf, 0), (np.nan, 0)])
def test_doubles_that_are_not_finite_claim_nothing_in_arb(mid, rad):
    assert not to_arb(Balls(np.array([mid], float), np.array([rad], float))).is_finite()


def test_the_pursuits_carry_over_beside_a_zero_atom_which_leaves_no_rank_of_the_inliers():
    nearby = moving("pursue", [[1], [0], [0, 1]], [0.001, 0, 0.001], signal="a0", inliers=[0, 1])
    assert (nearby.evidence, verdict(nearby, "omp"), verdict(nearby, "bp")) == ([], "holds", "holds")
