"""What `pursue` concludes from each rule, on signals small enough to follow by hand."""

from math import sqrt

import numpy as np
import pytest
from flint import fmpq

from certify.exact.errors import Rejected
from certify.kernel.cluster.proof import Cluster
from certify.kernel.large.arrays import Written
from certify.kernel.large.dictionary import Large
from certify.kernel.large.parts import Part, Parts
from certify.kernel.node import Node
from certify.kernel.pursuit import omp
from certify.kernel.pursuit.proof import Pursuit
from certify.logic.quantities import counts
from tests.kernel.support import AXES, CORNER, TWINS, begin, ends, pair

OPEN, HOLDS, TIE, FAILS, STRICTLY = (-1, 1), (-1, -1), (0, 0), (0, 1), (1, 1)


def pursuit(atoms, signal, inliers, *steps, **options):
    question = {"signal": {"coordinates": [*map(str, signal)]}, "inliers": inliers}
    return begin(Pursuit, atoms, question, *steps, **options)


def branch(*atoms):
    return {"rule": "omp-branch", "atoms": list(atoms)}


@pytest.mark.parametrize(
    ("atoms", "signal", "inliers", "steps", "name", "standing"),
    [
        (TWINS, [1, 0], [0, 1], [{"rule": "omp"}], "omp", HOLDS),
        (TWINS, [1, 0], [0], [{"rule": "omp"}], "omp", TIE),
        (TWINS, [1, 0], [2], [{"rule": "omp"}], "omp", STRICTLY),
        (TWINS, [1, 0], [0], [branch(0)], "omp", OPEN),
        (TWINS, [1, 0], [0], [branch(1)], "omp", FAILS),
        ([[1, 0], [-3, 4]], [1, 0], [0], [{"rule": "omp-bound", "basis": [0]}], "omp", HOLDS),
        (TWINS, [1, 0], [0, 1], [pair([0], [1], ["1/4"])], "bp", HOLDS),
        (TWINS, [1, 0], [0], [pair([0], [1], ["1/4"])], "bp", FAILS),
        (TWINS, [1, 0], [2], [pair([0], [1], ["1/4"])], "bp", STRICTLY),
        (TWINS, [1, 0], [0], [pair([0], [1], ["1/4"]), pair([0], rule="bp-inliers")], "bp", TIE),
        (TWINS, [1, 0], [0], [pair([0], [1], ["1/4"])], "unique", STRICTLY),
        (CORNER, [1, 1], [0, 1], [pair([2])], "bp", STRICTLY),
        (CORNER, [1, 1], [2], [pair([2]), pair([2], rule="bp-inliers")], "bp", HOLDS),
        (CORNER, [1, 1], [0, 1], [pair([2])], "unique", HOLDS),
        (CORNER, [1, 1], [0, 1], [pair([2])], "in_span", HOLDS),
        (CORNER, [1, 1], [0, 1], [], "in_span", OPEN),
        (AXES[:2], [1, 0, 1], [0, 1], [{"rule": "span", "basis": [0, 1]}], "bp", STRICTLY),
    ],
)
def test_standings(atoms, signal, inliers, steps, name, standing):
    assert pursuit(atoms, signal, inliers, *steps).standing(name) == standing


def test_facts_and_values_inside_and_outside_the_span():
    span = {"rule": "span", "basis": [0, 1]}
    outside = pursuit([[2, 0, 0], [1, 1, 0]], [3, 4, -2], [0], span)
    assert outside.facts() == {"in_span": False, "support": [], "unique": False}
    assert ends(outside.value("residual_norm")) == (2, 2)
    inside = pursuit([[2, 0, 0], [1, 1, 0]], [-3, 1, 0], [0], span)
    assert inside.facts() == {"in_span": True} and ends(inside.value("residual_norm")) == (0, 0)
    assert [counts(inside)[name] for name in ("selected", "support", "branch_count")] == [None] * 3
    inside.accept(pair([1, 0]))
    inside.accept({"rule": "omp"})
    assert ends(inside.value("l1_norm")) == (4 + sqrt(2),) * 2
    assert [counts(inside)[name] for name in ("selected", "support", "branch_count")] == [2, 2, 1]
    zero = pursuit(CORNER, [0, 0], [0], pair([]), {"rule": "omp"})
    assert ends(zero.value("l1_norm")) == (0, 0) and zero.facts()["selected"] == []


@pytest.mark.parametrize(
    ("atoms", "signal", "step", "reason"),
    [
        *[
            (CORNER, [1, 1], {"rule": rule, "stray": 0}, "unknown key")
            for rule in Pursuit.rules
            if rule != "bp-inliers"
        ],
        ([[1, 0], [-1, 0]], [1, 0], {"rule": "omp-bound", "basis": [0]}, "less than 1"),
        ([[1, 0], [0, 1], [2, 0]], [1, 0], {"rule": "omp-bound", "basis": [0]}, "less than 1"),
        ([[1, 0], [-1, 0]], [1, 0], pair([0]), "unused atom 1"),
        ([[1], [2], [3]], [1], pair([0], [1, 2], ["1/4", "0"]), "other than 0"),
        ([[1], [2], [3]], [1], pair([0], [0, 2], ["1/4", "1/9"]), "must be new"),
        (CORNER, [1, 1], pair([2], pins=[2], levels=["0"]), "define the dual vector"),
        (TWINS, [-1, 0], pair([0], [1], ["1"]), "product with atom 1"),
    ],
)
def test_forged_steps(atoms, signal, step, reason):
    with pytest.raises(Rejected, match=reason):
        pursuit(atoms, signal, [0], step)


@pytest.mark.parametrize(
    ("question", "options", "reason"),
    [
        ({"signal": {"coordinates": ["1"]}, "stray": 0}, {}, "unknown key"),
        ({"signal": {"coordinates": ["1"], "atoms": [0]}}, {}, "unknown key"),
        ({"signal": {"coefficients": ["1"], "atoms": [0], "stray": 0}}, {}, "unknown key"),
        ({"signal": {"coordinates": ["1"]}}, {"is_gram": True}, "no coordinates"),
    ],
)
def test_forged_questions(question, options, reason):
    with pytest.raises(Rejected, match=reason):
        begin(Pursuit, [[1]], question, **options)


def test_a_signal_given_by_coefficients_on_a_gram_matrix():
    question = {"signal": {"atoms": [0, 1], "coefficients": ["1", "sqrt(2)"]}}
    proof = Pursuit.read(Node({"gram": [["4", "1"], ["1", "1"]], "normalize": True}, ""), Node(question, ""))
    proof.accept(branch(0, 1))
    assert proof.verdict_names == ("unique", "in_span") and proof.outliers == set()


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize(
    ("signal", "choices"),
    [([1, -1, 0], (0, 1)), ([1, "-1-1e-300", 0], (1,)), ([0, 0, 1], ()), (["1e-400", 0, 0], (0,)), ([0, 0, 0], ())],
)
def test_omp_selects_exactly_the_leaders(signal, choices):
    assert pursuit([[3, 0, 0], [0, 7, 0]], signal, [0]).greedy.choices(()) == choices


def test_omp_merges_branches_by_their_span_within_its_limit(monkeypatch):
    """Atom 2 comes first or last, and either twin serves."""
    monkeypatch.setattr(omp, "MOST_STATES", 2)
    branches = pursuit(TWINS, [1, 1], [0], {"rule": "omp"}).branches
    assert (len(branches.states), branches.count, branches.selected, branches.always) == (4, 4, [0, 1, 2], [2])
    monkeypatch.setattr(omp, "MOST_STATES", 1)
    with pytest.raises(Rejected, match="different residuals"):
        pursuit(TWINS, [1, 1], [0], {"rule": "omp"})


def test_omp_stops_at_a_last_atom_whose_product_is_a_hidden_zero():
    assert pursuit([[1, 1, 0]], ["1/3", "-1/3", 1], [0]).greedy.choices(()) == ()


def test_inliers_that_give_the_signal_only_at_a_higher_cost_fail_strictly():
    steps = pair([0, 1], [2], ["1/8"]), pair([1, 2], rule="bp-inliers")
    assert pursuit([[1, 0], [1, 1], [1, 2]], [1, "1/2"], [1, 2], *steps, normalize=False).standing("bp") == STRICTLY


def test_a_distance_from_the_span_needs_coordinates_and_an_atom():
    assert ends(pursuit([[1, 0]], [1, 3], [0], {"rule": "span", "basis": [0]}).value("residual_norm")) == (3, 3)
    for atoms, basis, is_gram in (([[2, 1], [1, 2]], [1], True), ([[1]], [], False)):
        proof = begin(Cluster, atoms, {"labels": ["a"] * len(atoms)}, is_gram=is_gram).classes["a"].pursuit(0)
        assert proof.facts() == {}
        proof.accept({"rule": "span", "basis": basis})
        assert proof.found("residual_norm") == []


def test_no_distance_is_read_from_a_points_coefficients_on_the_rows_of_its_part():
    """The first point lies at distance 5 from the second's line, but its coefficients lie at distance 1."""
    part = Part(np.arange(2), Written([["5", "0", "0", "0"], ["0", "1", "0", "0"]]), Written([["1", "0"], ["0", "1"]]))
    proof = Cluster(Large(Parts([part])), Node({"labels": ["a", "a"]}, "question")).classes["a"].pursuit(0)
    proof.accept({"rule": "span", "basis": [1]})
    assert proof.in_span is False and proof.found("residual_norm") == []


@pytest.mark.parametrize(
    ("sizes", "vanishing", "leaders", "calls"),
    [
        ([1, 2], False, (1,), ["sizes"]),
        ([fmpq(1, 3)] * 2, False, (0, 1), ["sizes"] * 3),
        ([0, 0], True, (), ["sizes", "vanishes"]),
        ([0, 0], False, (), ["sizes", "vanishes", "sizes", "sizes"]),
    ],
)
def test_leaders_go_to_a_finer_tier_only_in_doubt(sizes, vanishing, leaders, calls):
    made = []

    def formula(t, rows):
        made.append("sizes")
        return t.abs(t.lift(np.array(sizes, object)[rows] + fmpq(1, 7)) - t.lift(fmpq(1, 7)))

    def vanishes():
        made.append("vanishes")
        return vanishing

    assert omp.leaders(formula, np.arange(2), 1, vanishes) == leaders and made == calls
