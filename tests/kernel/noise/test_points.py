"""How `cluster` puts together what is proved of each point, also where some points have no evidence."""

import pytest

from certify.kernel.noise.cluster import NoisyCluster
from tests.kernel.noise.support import USABLE, knot, lasso
from tests.kernel.support import BASIS, HOLDS, OPEN, STRICTLY, assume, begin, between, ends, group

# At λ = 1, point 0 has the coefficients 2 and 1 on points 1 and 2. Those use point 0 alone, and point 3 uses none.
POINTS = [[3, 2], [1, 0], [0, 1], [0, "1/4"]]
STEPS = {0: lasso([2, 4]), 1: lasso([0]), 2: lasso([0]), 3: lasso([])}
TRIVIAL = {"rule": "lasso-zero"}


def clustered(steps, labels="aabb", points=POINTS, level="1"):
    groups = [group("lasso", j, step) for j, step in steps.items()]
    return begin(NoisyCluster, points, {"labels": list(labels), "lambda": level}, *groups, normalize=False)


def only(*points):
    return {j: STEPS[j] for j in points}


@pytest.mark.parametrize(
    ("points", "share", "error"),
    [
        ((0, 1, 2, 3), (1 / 4, 1 / 4), (7 / 12, 7 / 12)),
        ((0, 1), (1 / 4, 3 / 4), (1 / 12, 7 / 12)),
        ((3,), (0, 3 / 4), (1 / 4, 1)),
        ((), (0, 1), (0, 1)),
    ],
)
def test_a_point_without_evidence_may_have_any_share(points, share, error):
    proof = clustered(only(*points))
    for name, expected in (("preserving_share", share), ("preserving_error", error)):
        value = proof.value(name)
        assert ends(value) == expected and (value.lower is value.upper) == (len(points) == 4)


def test_the_zero_minimiser_keeps_to_no_class():
    proof = clustered(only(1, 3))
    assert [proof.preserves(j) for j in range(4)] == [OPEN, HOLDS, OPEN, STRICTLY]
    assert [part["verdicts"].get("ssc_lasso") for part in proof.facts()["subspaces"]] == [None, "fails"]
    assert [point["verdicts"].get("ssc_lasso") for point in proof.facts()["points"]] == [None, "holds", None, "fails"]


@pytest.mark.parametrize(
    ("last", "error"), [(["1/2", "1/2"], (0, 1)), ([0, 1], (1 / 3, 1 / 3))], ids=["the spans meet", "they do not"]
)
def test_the_error_of_a_point_with_many_minimisers(last, error):
    proof = clustered({0: lasso([2, 4], ties=USABLE | {"extra": [6]})}, points=[*POINTS[:3], last])
    assert ends(proof.lasso(0).error()) == error


def test_only_a_unique_minimiser_gives_sure_edges():
    """Each of three copies may use either of the other two."""
    points = [[2, 0]] * 3 + [[0, 2]] * 2
    steps = {j: lasso([x], ties=USABLE | {"extra": [y]}) for j, (x, y) in enumerate([(2, 4), (0, 4), (0, 2)])}
    parts = clustered(steps | {3: lasso([8]), 4: lasso([6])}, "aaabb", points).facts()["subspaces"]
    assert [part["components"]["lasso"] for part in parts] == [[[0, 1, 2]], [[3, 4]]]
    assert [part["sure_components"]["lasso"] for part in parts] == [[[0], [1], [2]], [[3, 4]]]


@pytest.mark.parametrize(
    ("points", "standings"), [((0,), [HOLDS, OPEN]), ((2,), [OPEN, OPEN]), ((2, 3), [OPEN, STRICTLY])]
)
def test_some_edges_show_a_class_connected_but_only_all_show_it_apart(points, standings):
    assert list(clustered(only(*points)).by_class("connected_lasso").values()) == standings


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ([(2, 2), (0, 1), (0, 2), (1, 1)], (2, 2)),
        ([(2, 2), (0, 1), (0, 3), (1, 1)], (2, 3)),
        ([(2, 2), (0, 1), (0, None), (1, 1)], (2, None)),
        ([(2, 2), (0, 1)], (2, None)),
    ],
)
def test_lambda_safe_is_the_largest_of_the_points(bounds, expected):
    proof = clustered({}, level=None)
    for j, (lower, upper) in enumerate(bounds):
        assume(proof.lasso(j), between("lambda_safe", lower, upper))
    value = proof.value("lambda_safe")
    assert ends(value) == expected and (value.lower is value.upper) == (expected == (2, 2))


def test_lambda_trivial_is_the_least_of_the_points():
    assert ends(clustered(dict.fromkeys(range(4), TRIVIAL)).value("lambda_trivial")) == (1 / 2, 1 / 2)
    assert ends(clustered({0: TRIVIAL}).value("lambda_trivial")) == (0, 3)
    assert ends(clustered({0: TRIVIAL}, "a", POINTS[:1]).value("lambda_trivial")) == (0, 0)


@pytest.mark.parametrize("other", [{}, {1: TRIVIAL}])
def test_the_windows_need_a_path_of_every_point(other):
    proof = clustered({0: knot([], 2)} | other, "aa", [[1], [2]])
    proof.accept(group("lasso", 0, knot([2])))
    assert "lambda_windows" not in proof.facts()
    proof.accept(group("lasso", 1, knot([], 0), knot([0])))
    assert [(ends(each["from"]), ends(each["to"])) for each in proof.facts()["lambda_windows"]] == [((0, 0), (2, 2))]


def test_without_lambda_only_the_thresholds_are_claimed():
    proof = clustered({}, "abcd", level=None)
    assert proof.value_names == ("lambda_safe", "lambda_trivial") and "ssc_lasso" not in proof.verdict_names
    assert "connected_lasso" not in proof.facts()["subspaces"][0]["verdicts"]
    with pytest.raises(KeyError):
        proof.value("preserving_error")


def test_the_evidence_and_the_verdicts_of_plain_clustering_are_kept():
    proof = clustered({})
    proof.accept(group("class", "a", BASIS))
    proof.accept(group("pursuit", 3, {"rule": "omp"}))
    assert proof.by_class("ssc_bp") == {"a": STRICTLY, "b": OPEN} and proof.facts()["points"][3]["selected"] == [0, 2]
