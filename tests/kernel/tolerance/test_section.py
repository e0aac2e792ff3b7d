"""A question with noise is answered for the members as it is for the centre."""

import pytest

from tests.kernel.tolerance.support import around, ends, solved

ATOMS = [[2, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_the_gain_of_a_member_is_near_the_centres():
    centre = solved("check", ATOMS, inliers=[0, 1], noise="0.1")
    assert ends(around(centre, "1e-6").value("noise_gain")) == pytest.approx((1, 1), abs=1e-4)


def test_no_other_value_stands_in_for_a_gain_that_is_infinite():
    centre = solved("check", [[1, 0], [2, 1]], inliers=[0], noise="0.1")
    assert around(centre, "1e-6").found("noise_gain") == []


@pytest.mark.parametrize("stop", [{"lambda_": "0.5"}, {"steps": 1}], ids=str)
def test_omp_stops_early_in_a_member_too(stop):
    centre = solved("pursue", ATOMS, signal=[1, 0, "0.1"], inliers=[0, 1], **stop)
    assert around(centre, "1e-6").standing("omp").verdict == "holds"


def test_the_lasso_of_each_point_carries_over():
    centre = solved("cluster", [[1, 0], [2, 0], [0, 1], [0, 2]], labels=list("aabb"), lambda_="0.5")
    assert around(centre, "1e-6").standing("ssc_lasso").verdict == "holds"
