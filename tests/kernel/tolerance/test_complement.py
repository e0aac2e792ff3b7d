"""Rule T1, and Lemmas E6 and E7."""

from math import sqrt

from flint import fmpq

from certify.kernel.tolerance.complement import BEYOND
from tests import oracle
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

LEVERS = [[1], [0.5, 0.1], [0.5, -0.1]]  # the outliers' mean is half the inlier


def ratio(atoms, inliers):
    return oracle.check(atoms, inliers, normalize=False)["values"]["bp_ratio"]


def bounds(nearby):
    return [ends(bound) for bound in nearby.found("bp_ratio")]


def test_both_bounds_are_attained_on_a_line():
    by_squares, by_duality, below = bounds(around(solved("check", [[2], [3]], inliers=[0]), ["0.5", "0.1"]))
    assert (by_squares[1], by_duality[1], below[0]) == close(3.1 / 1.5, 3.1 / 1.5, 2.9 / 2.5)


def test_outliers_near_the_span_shift_the_balance_between_them():
    """Here m = 10, and the dual vector has a part of length 5 beyond the span."""
    nearby = moving("check", [[1], [1, 0.1], [0, -0.1]], [0, 0.001, 0.001], inliers=[0])
    assert [upper for _, upper in bounds(nearby)] == close(*[0.5 + 0.001 * (1 + (0.5 + 1) * 10)] * 2)
    member = ratio(turned([[1], [1, 0.099], [0, -0.101]]), [0])
    assert_nearly_attained(bounds(nearby)[0][1], member, 0.5, 0.3)


def test_the_upper_bound_has_every_term_of_lemma_e6():
    least_r, shift = sqrt(1 - 0.01**2) - 0.01, 0.02 + (sqrt(0.26) + 0.02) * 0.01
    growth = 1 + 0.01 / least_r
    upper = bounds(moving("check", LEVERS, [0.01, 0.02, 0.02], inliers=[0]))[1][1]
    assert upper == close(growth * 0.5 + shift * (1 / least_r + growth * (0.5 + 0.5) * 10))


def test_the_lower_bound_has_every_term_of_lemma_e7():
    nearby = around(solved("check", [[2, 0], [3, 2], [3, -2]], inliers=[0]), ["0.01", "0.02", "0.02"])
    own, other = 0.01 * sqrt(2), 0.02 * sqrt(2)
    size = sqrt(13) + other
    shift = other + size * own / 2
    mend = shift / (2 - shift)  # m is 1/2
    assert bounds(nearby)[2][0] == close((1.5 - (other + size * mend) / 2) / (1 + own / 2) / (1 + mend))


def test_outliers_that_may_leave_their_span_give_no_lower_bound():
    nearby = moving("check", LEVERS, [0, 0.001, 0], inliers=[0])
    assert ends(nearby.value("bp_ratio"))[0] == 0 == ratio(turned([[1], [0.5, 0.1, 0.001], LEVERS[2]]), [0])


def test_a_complement_that_may_close_gives_no_lower_bound():
    nearby = around(solved("check", [[1, 0], [2, "0.1"], [2, "-0.1"]], inliers=[0]), ["0", "0.2", "0.2"])
    nearby.accept({"rule": "complement", "atoms": [1]})
    assert ends(nearby.value("bp_ratio"))[0] == 0


def test_a_complement_that_leaves_out_a_direction_does_not_carry_the_centres_ratio():
    """The outlier is off the span, so the ratio is 0; but it may move into it."""
    nearby = moving("check", [[1], [2, 0.001]], [0, 0.001], inliers=[0])
    assert nearby.evidence == [{"rule": "complement", "atoms": []}]
    assert ends(nearby.value("bp_ratio"))[1] >= ratio(turned([[1], [2]]), [0]) == 2


def beyond(centre, *atoms):
    nearby = around(centre, "0")
    return BEYOND.among(nearby.examine({"rule": "complement", "atoms": list(atoms)}))[0]


def test_m_counts_every_entry_of_the_inverse_and_is_rounded_up():
    """The parts beyond the span have the Gram matrix (1 1; 1 2), whose inverse is (2 −1; −1 1)."""
    m = beyond(sketched([[1, 0, 0], [1, 1, 0], [1, 1, 1]], [0], basis(0)), 1, 2).m
    assert float(m) == close(sqrt(5))
    assert m.rad() == 0 and m.mid().fmpq() ** 2 > 5


def test_the_bound_by_least_squares_adds_sizes_and_is_rounded_up():
    bound = beyond(sketched([[3, 0], [0, 3], [1, -1]], [0, 1], basis(0, 1))).by_squares
    assert float(bound) == close(2 / 3)
    assert bound.rad() == 0 and bound.mid().fmpq() > fmpq(2, 3)


def test_least_squares_still_serve_where_the_centres_shifts_do_not_carry_over():
    shifts = {"rule": "bp-shifts", "complement": [1], "linear": [["-1/2"]], "bound": "0.1"}
    assert float(beyond(sketched([[2, 0], [1, 1]], [0], basis(0), shifts)).by_squares) == close(0.5)


def test_each_bound_on_a_member_starts_from_the_same_side_of_the_centres():
    """Here r = 2, ρ = 3/2, m = 1/2, and the true ratio is 3/2. Only the outliers move."""
    atoms, e = [[2, 0], [1, 0], [3, 2], [3, -2]], 0.01 * sqrt(2)
    nearby = around(sketched(atoms, [0, 1], basis(0), bp_ratio=("1", "3/2")), ["0", "0", "0.01", "0.01"])
    mend = e / (2 - e)
    _, above, below = bounds(nearby)
    assert above[1] == close(1.5 + e * (1 / 2 + (1.5 + 1.5) / 2))
    assert below[0] == close((1 - (e + (sqrt(13) + e) * mend) / 2) / (1 + mend))
