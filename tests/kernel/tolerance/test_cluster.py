"""Classes in every member, and Lemma E15."""

from math import sqrt

import numpy as np
import pytest

import certify
from certify.kernel.certificate import replay
from certify.kernel.cluster.proof import Cluster
from tests import oracle
from tests.kernel.support import begin, group
from tests.kernel.tolerance.support import around, assert_nearly_attained, basis, close, ends, moving, solved, turned

FAN = [[1], [0, 1], [0.8, 0.7], [0.9, -0.6]]
LINE = [[0.3, 0.1, 1], [0.6, 0.2, 2]]


def first_class(atoms, errors, labels):
    return moving("cluster", atoms, errors, labels=list(labels)).classes["a"]


def sketched(atoms, labels, *groups):
    """A centre that has only this evidence."""
    return begin(Cluster, atoms, {"labels": list(labels)}, *groups, normalize=False)


def spanned(count, rank, *steps):
    """Evidence that the first class, of this many points, is spanned with room to spare."""
    return group("class", "a", basis(*range(rank)), {"rule": "weights", "weights": ["9"] * count}, *steps)


def pursuit(point):
    return group("pursuit", point, {"rule": "omp"})


def at_points(proof, name):
    return [point["verdicts"].get(name) for point in proof.facts()["points"]]


def test_a_class_is_spanned_only_until_the_rest_may_collapse():
    """Without the long point, the short one can shrink to 0."""
    centre = solved("cluster", [[1], [2]], labels=list("aa"))
    parts = [around(centre, e).classes["a"] for e in ("0.99999999", "1")]
    assert [(part.isolated, part.spanned) for part in parts] == [([], True), (None, None)]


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


def plane_and_line(seed):
    random = np.random.default_rng(seed)
    plane = np.c_[random.integers(-40, 41, (5, 2)), np.zeros(5, int)]
    return np.r_[plane, np.outer([1, 2], np.r_[random.integers(-12, 13, 2), 9])].tolist()


def without_values(facts):
    return facts | {"subspaces": [part | {"values": None} for part in facts["subspaces"]]}


@pytest.mark.parametrize("seed", [0, 8, 9, 11, 16])
def test_a_slight_tolerance_keeps_all_that_is_proved_of_points_in_general_position(seed):
    centre = solved("cluster", plane_and_line(seed), labels=list("aaaaabb"), normalize=True)
    assert "fails" in at_points(centre, "drc")
    assert without_values(around(centre, "1e-9").facts()) == without_values(centre.facts())


def test_the_drc_of_a_point_carries_over_from_its_own_proof():
    atoms = [[1, 0, 0], [0, 1, 0], [1, 2, 0], ["0.3", "0.1", 1]]
    own = {0: basis(1, 2), 1: basis(0, 2)}
    groups = [group("without", j, step, {"rule": "lemma2"}) for j, step in own.items()]
    nearby = around(sketched(atoms, "aaab", spanned(3, 2), *groups), "1e-9")
    truths = [oracle.check(atoms[:j] + atoms[j + 1 :], [0, 1], normalize=False) for j in own]
    assert at_points(nearby, "drc")[:3] == [truth["verdicts"]["drc"] for truth in truths] + [None]
    most = max(float(truth["values"]["dual_coherence"]) for truth in truths)
    assert ends(nearby.classes["a"].measured("dual_coherence"))[0] == pytest.approx(most, abs=1e-6)


def test_the_dual_points_of_the_whole_class_bound_its_dual_coherence_and_no_more():
    atoms = turned(FAN + LINE)
    whole = solved("check", atoms, inliers=[0, 1, 2, 3])
    steps = [step for step in whole.evidence if step["rule"] == "cover"]
    part = around(sketched(atoms, "aaaabb", spanned(4, 2, *steps)), "1e-6").classes["a"]
    true = ends(whole.value("dual_coherence"))[0]
    assert true - 1e-4 < ends(part.measured("dual_coherence"))[0] < true
    assert ends(part.measured("direction_coherence"))[0] == 0


def test_a_class_with_no_rival_has_no_coherence():
    part = first_class(FAN, [0.001] * 4, "aaaa")
    assert ends(part.measured("dual_coherence")) == ends(part.measured("direction_coherence")) == (0, 0)


def test_a_dual_direction_carries_over_only_while_its_cell_is_firm():
    """The last point of the class has the cell +0 +1, at whose point atom 2 has a slack of 0.002."""
    atoms = turned([[1], [0, 1], [0.499, 0.499], [0.9, -0.6], [0.2, 0.3], [1, -0.2, 1]])
    [steps] = [each for each in solved("cluster", atoms, labels=list("aaaaab")).evidence if each.get("label") == "a"]
    centre = sketched(atoms, "aaaaab", steps)

    def upper(entries):
        return ends(around(centre, entries).classes["a"].measured("direction_coherence"))[1]

    assert upper("0.0001") < sqrt(1.04) < upper("0.001")


def test_nothing_is_known_of_a_class_that_has_no_evidence():
    facts = around(sketched([[1], [2]], "aa"), "0").facts()
    assert facts["points"] == [{"label": "a", "verdicts": {}}] * 2
    assert facts["subspaces"][0]["isolated"] is None


@pytest.mark.parametrize(("others", "proved"), [([group("class", "b", basis(2))], "holds"), ([], "undecided")])
def test_classes_are_independent_only_if_each_has_its_rank(others, proved):
    centre = sketched([[1, 0], [2, 0], [9, 1]], "aab", spanned(2, 1, {"rule": "disjoint"}), *others)
    assert around(centre, "0.001").by_class("ssc_bp")["a"].verdict == proved


@pytest.mark.parametrize("groups", [[], [group("class", "a", basis(0, 1))]], ids=["no basis", "a basis"])
def test_a_run_of_omp_that_ends_short_of_its_point_is_no_success(groups):
    nearby = around(sketched([[1, 0], [1, 1]], "aa", *groups, pursuit(1)), "0.001")
    assert nearby.facts()["points"][1]["selected"] == [0]
    assert at_points(nearby, "ssc_omp")[1] == ("fails" if groups else None)


@pytest.mark.parametrize(("rival", "proved"), [(1, "holds"), (2, None), (3, "fails")])
def test_a_run_of_omp_that_spans_its_point_needs_no_basis(rival, proved):
    nearby = around(sketched([[1], [2], [rival]], "aab", pursuit(0)), "0.001")
    assert at_points(nearby, "ssc_omp") == [proved, None, None]


def test_runs_of_omp_that_differ_succeed_in_a_spanned_class():
    atoms = [[1, 0, 0], [0, 1, 0], [1, 1, 0], ["0.4", "0.4", 1]]
    nearby = around(sketched(atoms, "aaab", spanned(3, 2), pursuit(2)), "0.001")
    assert nearby.facts()["points"][2] == {"label": "a", "verdicts": {"ssc_omp": "holds"}}


@pytest.mark.parametrize(("atoms", "rest", "in_span"), [([[1, 0], [0, 1]], [1], False), ([[1, 0]], [], None)])
def test_a_point_need_not_lie_in_the_span_of_the_others(atoms, rest, in_span):
    centre = sketched(atoms, "a" * len(atoms), group("pursuit", 0, {"rule": "span", "basis": rest}))
    assert around(centre, "0.001").facts()["points"][0].get("in_span") is in_span


def connected(atoms, entries):
    classes = group("class", "a", basis(0, 1))
    nearby = around(sketched(atoms, "aaaa", classes, *map(pursuit, range(4))), entries)
    return nearby.standing("connected_omp").verdict, nearby.standing("connected_bp").verdict


def test_the_first_selections_of_omp_may_connect_a_class_for_omp_alone():
    """In the first class every run has a tie, but the short points all begin with the long one."""
    assert connected([[1, 0], [0, 1], [1, 0], [2, 2]], "0.001") == ("holds", "undecided")
    assert connected([[3, 0], [0, 1], [0, 1], [2, "0.5"]], "0.001") == ("undecided", "undecided")


def test_two_pairs_of_points_that_do_not_move_stay_apart():
    assert connected([[1, 0], [0, 1], [2, 0], [0, 2]], "0") == ("fails", "undecided")
