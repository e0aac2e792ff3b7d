"""What `cluster` concludes from partial knowledge."""

from math import sqrt

import pytest

from certify.exact.errors import InputError, Rejected
from certify.kernel.claims import confirm
from certify.kernel.cluster import classes
from certify.kernel.cluster import proof as cluster
from certify.kernel.cluster.proof import Cluster, members_by_label
from certify.kernel.cluster.rules import COHERENCE, DIRECTION, INRADIUS, Direction
from certify.kernel.node import Node
from certify.kernel.proof import Standing, Value
from certify.kernel.pursuit.proof import BP, OMP
from certify.logic.quantities import quantity
from tests.kernel.support import (
    BASIS,
    FAILS,
    HOLDS,
    OPEN,
    STRICTLY,
    assume,
    begin,
    between,
    ends,
    group,
    pair,
    planar,
    real,
)


def test_labels_in_order_and_by_value(monkeypatch):
    monkeypatch.setattr(cluster, "MOST_POINTS", 5)
    proof = begin(Cluster, [[1]] * 5, {"labels": ["b", "10", "0.5", "0.5", "2/6"]})
    assert list(proof.classes) == ["0.5", "10", "2/6", "b"]
    found = [
        ends(quantity(proof, *named)) for named in (("size", "1/2"), ("size", "b"), ("rank", "b"), ("classes", None))
    ]
    assert found == [(2, 2), (1, 1), (0, None), (4, 4)]
    for named in (("size", "1/3"), ("size", None), ("atoms", "b"), ("unknown", "b")):
        with pytest.raises(InputError, match=r"labels are|inradius\(LABEL\)"):
            quantity(proof, *named)
    with pytest.raises(Rejected, match="more than 5 points"):
        begin(Cluster, [[1]] * 6, {"labels": ["a"] * 6})
    with pytest.raises(Rejected, match="unknown key"):
        begin(Cluster, [[1]], {"labels": ["a"], "stray": 0})


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (group("class", "c"), "label of a class"),
        (group("pursuit", 5), "from 0 to 4"),
        (group("pursuit", 0) | {"label": "a"}, "unknown key"),
        (group("without", 3), "must come first"),
        (group("class", "a", {"rule": "leave-one-out", "stray": 0}), "unknown key"),
        (group("class", "a", {"rule": "direction", "stray": 0}), "unknown key"),
        (group("class", "a", {"rule": "halves", "stray": 0}), "unknown key"),
    ],
)
def test_forged_groups(step, reason):
    with pytest.raises(Rejected, match=reason):
        planar(step)


def test_classes_take_the_worst_of_partly_known_values():
    values = [Value(real(1), real(5)), Value(real(2), real(4))]
    for more, least, largest in (([], (1, 4), (2, 5)), ([Value(real(3))], (1, 4), (3, None))):
        assert ends(classes.worst("inradius", values + more)) == least
        assert ends(classes.worst("dual_coherence", values + more)) == largest
    assert ends(classes.worst("inradius", [Value.point(1), Value(real(0), real(4))])) == (0, 1)
    assert ends(classes.worst("inradius", [Value(real(1))])) == (1, None)


def test_classes_pass_on_verdicts_but_no_ties():
    assert [classes.follows(Standing(), Standing(*s)) for s in (HOLDS, (-1, 0), STRICTLY)] == [HOLDS, OPEN, OPEN]
    assert [classes.needs(Standing(), Standing(), Standing(*s)) for s in (HOLDS, STRICTLY)] == [OPEN, FAILS]
    assert classes.all_of([Standing(0, 0), Standing()]) == FAILS
    assert classes.components([0, 1, 2, 3, 4], {0: [2, 9], 3: [2], 2: [0]}) == [[0, 2, 3], [1], [4]]


def test_classes_bound_each_value_from_the_right_side():
    """The outliers' longer shadow has the length √20, and the basis alone gives r ≥ 1/√2 for the whole class."""
    proof = planar()
    part = assume(proof.classes["a"], between("inradius", None, "9/10"), between("dual_coherence", "1/5", 1))
    assert [ends(part.measured(name)) for name in classes.VALUES] == [(0, 0.9), (0.2, sqrt(20)), (0, sqrt(20))]
    for j in (0, 1, 2):
        assume(part.leaving_out(j), between("inradius", f"{j + 1}/10", "4/5"), between("dual_coherence", "1/4", 2))
        assume(part, DIRECTION.proved(Direction(j, None, None, 0, real(j + 1))))
        expected = [(0.1, 0.8), (0.25, 2), (3, 3)] if j == 2 else [(0, 0.8), (0.25, sqrt(20)), (j + 1, sqrt(20))]
        assert [ends(quantity(proof, name, "a")) for name in classes.VALUES] == expected
    assert ends(quantity(proof, "rank", "a")) == (2, 2)


def test_classes_that_meet_theorem_15_need_no_pursuit():
    proof = planar()
    assume(proof.classes["a"], between(INRADIUS, "1/2"), between(COHERENCE, None, "1/4"))
    decided = dict.fromkeys(("theorem15", "drc", "ssc_bp", "ssc_omp", "new_signals"), "holds")
    assert [claim["verdicts"] for claim in proof.facts()["subspaces"]] == [decided, {}]
    assert proof.standing("theorem15") == OPEN


@pytest.mark.parametrize(
    ("kind", "failing"),
    [("bp", {"theorem15", "dual_directions", "drc", "ssc_bp"}), ("omp", {"theorem15", "drc", "ssc_omp"})],
)
def test_classes_with_a_failing_pursuit_fail_what_implies_it(kind, failing):
    proof = planar()
    assert proof.facts()["subspaces"][0]["verdicts"] == {}
    assume(proof.classes["a"].pursuit(1), {"omp": OMP, "bp": BP}[kind].proved(Standing(1, 1)))
    assert proof.facts()["subspaces"][0]["verdicts"] == dict.fromkeys(failing, "fails")
    assert proof.standing("theorem15") == FAILS


def test_classes_with_an_isolated_point_fail_strictly_and_have_no_values():
    proof = planar(atoms=[[1, 0], [0, 1], [0, 2]], labels="aaa")
    assert all(proof.standing(name) == STRICTLY for name in (*cluster.VERDICTS, "drc"))
    facts = proof.facts()
    assert (facts["subspaces"][0]["isolated"], facts["subspaces"][0]["values"]) == ([0], {})
    assert [point["verdicts"] for point in facts["points"]] == [{"ssc_bp": "fails", "ssc_omp": "fails"}, {}, {}]
    assert all(ends(proof.classes["a"].measured(name)) == (0, None) for name in classes.VALUES)


def test_classes_are_surely_joined_only_by_edges_of_every_outcome():
    proof = begin(Cluster, [[1], [2], [3]], {"labels": ["a"] * 3}, group("class", "a", {"rule": "basis", "atoms": [0]}))
    assert proof.standing("connected") == OPEN
    for j, (first, second) in enumerate([(1, 2), (0, 2), (0, 1)]):
        assert proof.facts()["subspaces"][0]["components"] == {}
        proof.accept(group("pursuit", j, {"rule": "omp"}, pair([first], [second], ["1/9"])))
        assert proof.standing("connected") == HOLDS
    (claim,) = proof.facts()["subspaces"]
    assert claim["components"] == {"bp": [[0, 1, 2]], "omp": [[0, 1, 2]]}
    assert claim["sure_components"] == {"bp": [[0], [1], [2]], "omp": [[0], [1], [2]]}
    twins = begin(Cluster, [[1, 0], [2, 0], [0, 1], [0, 2]], {"labels": ["a"] * 4})
    for j in range(4):
        assert twins.standing("connected_bp") == OPEN
        twins.accept(group("pursuit", j, pair([j ^ 1])))
    assert (twins.standing("connected_bp"), twins.standing("connected_omp")) == (STRICTLY, OPEN)
    assert twins.facts()["subspaces"][0]["sure_components"] == {"bp": [[0, 1], [2, 3]]}


def test_classes_keep_one_proof_for_each_point_and_each_pursuit_apart():
    proof = planar(group("without", 2, BASIS), group("without", 2, {"rule": "lemma2"}))
    part = proof.classes["a"]
    assert len(part.leaving_out(2).evidence) == 2 and part.pursuit(1).inliers.tolist() == [0, 2]
    proof.accept(group("pursuit", 0, {"rule": "omp"}))
    assert list(part.edges("omp")) == [0] and part.edges("bp") == {}


def test_labels_sort_by_size_and_classes_are_limited(monkeypatch):
    assert list(cluster.members_by_label(["10", "9"])) == ["9", "10"]
    monkeypatch.setattr(cluster, "MOST_PAIRS", 6)
    assert [cluster.excess(labels) for labels in ("", "aab", "abc")] == [
        None,
        None,
        "more than 2 classes among 3 points",
    ]


def test_classes_count_a_success_of_omp_only_where_no_point_may_be_isolated():
    proof = begin(Cluster, [[1], [2]], {"labels": ["a"] * 2}, group("pursuit", 0, {"rule": "omp"}, pair([1])))
    assert proof.facts()["points"][0]["verdicts"] == {"ssc_bp": "holds"}
    proof.accept(group("class", "a", {"rule": "basis", "atoms": [0]}))
    first, second = proof.facts()["points"]
    assert first["verdicts"]["ssc_omp"] == "holds" and first["selected"] == [1] and "selected" not in second


def test_the_drc_without_one_point_settles_that_point_alone():
    proof = planar()
    assume(proof.classes["a"].leaving_out(1), between("inradius", "1/2"), between("dual_coherence", None, "1/4"))
    holding = dict.fromkeys(("drc", "ssc_bp", "ssc_omp"), "holds")
    assert [point["verdicts"] for point in proof.facts()["points"][:3]] == [{}, holding, {}]


def test_an_empty_group_starts_no_proof():
    part = planar(group("without", 0), group("pursuit", 0)).classes["a"]
    assert part.without == part.pursuits == {}


def test_a_point_may_name_what_was_withheld():
    def claims(name):
        return Node({"points": [{"within_rounding": ["drc", name]}, {}, {}, {}, {}]}, "claims")

    confirm(planar(), claims("support"))
    with pytest.raises(Rejected, match="expected one of"):
        confirm(planar(), claims("all is proved"))


def test_labels_are_numeric_exactly_as_the_format_page_says():
    labels = [".5", "5.", "10", "+2", "1e0", "1", "-3.5", "1e1000", "a"]
    assert list(members_by_label(labels)) == ["-3.5", "1", "1e0", "+2", "10", ".5", "1e1000", "5.", "a"]
