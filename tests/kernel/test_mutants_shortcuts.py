"""The kernel's caches, early exits and choices of tier are really taken. Calls are counted, never time."""

import numpy as np
import pytest
from flint import arb, fmpq

from certify.exact import decide, linalg
from certify.exact.errors import Rejected
from certify.exact.real import Real
from certify.exact.tiers import ARBS, EXACT, FLOATS, Tier
from certify.kernel import claims, subspace
from certify.kernel.cluster import classes
from certify.kernel.cluster import rules as class_rules
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node, brief
from certify.kernel.partition import cover, sign_rules, signal_rules
from certify.kernel.partition.bp_duals import Complement
from certify.kernel.partition.points import CellPoints, Points
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.proof import Proof, Value, exactly
from certify.kernel.pursuit import omp
from certify.kernel.pursuit.target import Target
from certify.kernel.sparsity.margins import Fit
from certify.kernel.subspace import Subspace
from certify.logic import identity, laws, statement
from certify.logic.statement import Statement
from tests.kernel.partition.test_forgeries import CUBE, CUBE_COVER, HEXAGON, HEXAGON_COVER, SKEW
from tests.kernel.partition.test_forgeries import cover as cover_step
from tests.kernel.pursuit.test_forgeries import CORNER, pair
from tests.kernel.test_mutants_claims import partition
from tests.kernel.test_mutants_cluster import group, planar
from tests.kernel.test_mutants_pursuit import AXES, pursuit
from tests.kernel.test_mutants_rules import start
from tests.kernel.test_mutants_statement import sketch
from tests.mutation.support import between, calls, dictionary, never, real, vague, watched

NODE = Node(None, "step")


@pytest.fixture
def doubles(monkeypatch):
    monkeypatch.setattr(decide, "FLOATS_FROM", 0)


def span(atoms, rank):
    return Subspace(dictionary(atoms), np.arange(rank), Node(list(range(rank)), "basis"))


def test_dictionary_has_products_in_doubles_for_atoms_too_long_for_them():
    d = dictionary([["3e400", "4e400"], [1, 0]])
    assert d.gram(FLOATS, d.atoms, d.atoms).mid[0, 1] == pytest.approx(0.6)
    fit = Fit.of(FLOATS, d, lambda t, rows: d.gram(t, rows, d.atoms), np.array([[0]]))
    assert fit.x.mid[0, 0, 1] == pytest.approx(0.6)


def test_dictionary_subspace_and_margins_keep_exact_linear_algebra_free_of_roots():
    space = span(SKEW, 3)
    d = space.dictionary
    with calls(linalg, "product") as products, calls(linalg, "solve") as systems:
        space.points(EXACT, np.array([[0, 2, 7]]))
        Fit.of(EXACT, d, lambda t, rows: d.gram(t, rows, d.atoms), np.array([[0, 1, 2]]))
    assert products and systems and all(linalg._rational(*matrices) for matrices in products[:-1] + systems)  # not QG


def test_dictionary_proves_only_a_large_full_rank_in_doubles():
    d = dictionary(np.eye(30, dtype=int))
    with never(linalg, "rank"):
        assert d.rank(d.atoms) == 30
    with never(Dictionary, "gram"):
        assert d.rank(d.atoms[:2]) == 2


def test_subspace_of_independent_inliers_takes_one_rank():
    with calls(Dictionary, "rank") as ranks:
        span(SKEW, 3)
    assert len(ranks) == 1


@pytest.mark.parametrize("large", [False, True])
def test_subspace_and_signal_rules_try_doubles_first_only_past_their_limit(large, monkeypatch):
    """The limit counts the products of a solve: 3² for each of 4 atoms, and 2² for each of 3 outliers."""
    monkeypatch.setattr(subspace, "LARGE", 36 - large)
    monkeypatch.setattr(signal_rules, "LARGE", 12 - large)
    residuals = Complement(span([*AXES, [1, 1, 1]], 1), np.arange(1, 4), np.arange(1, 3)).residuals
    space = span(SKEW, 3)
    for constant in (space.coordinates, residuals):
        constant(FLOATS)
        assert (ARBS in constant._known) != large
    space.signed(FLOATS)
    assert ARBS not in space.signed._known


def test_signal_rules_move_each_length_into_its_coefficient():
    d = dictionary([[3, 4], [0, 2]])
    assert Signal(d, d.atoms, np.array([fmpq(2), fmpq(-1)])).normalised(EXACT).tolist() == [[10, -2]]


def test_signal_rules_correlate_a_short_signal_in_one_product():
    d = dictionary(HEXAGON)
    with calls(Dictionary, "gram") as products:
        Signal(d, d.atoms[:2], np.array([fmpq(1)] * 2)).correlations(ARBS, d.atoms)
    assert len(products) == 1


@pytest.mark.parametrize(("least", "tier"), [(0, FLOATS), (10**30, ARBS)], ids=["doubles", "Arb"])
def test_cover_in_general_position_is_settled_by_its_screen(least, tier, monkeypatch):
    monkeypatch.setattr(decide, "FLOATS_FROM", least)
    points = CellPoints(start(HEXAGON, 3, 2).subspace(), np.array([[0, 2], [2, 4], [0, 5]]))
    with calls(CellPoints, "at") as evaluations:
        assert [len(part) for part in cover.tight_sets(points, np.arange(3), NODE)] == [0, 0, 0]
    assert [t for _, t, _ in evaluations] == [tier]


def test_cover_settles_only_the_doubtful_atoms_and_all_together():
    """Each of the cube's three faces has one corner beside those of a cell."""
    with calls(cover, "signs") as settled:
        start(CUBE, 4, 3, cover_step(CUBE_COVER))
    assert [len(rows) for formula, rows, _ in settled if formula.__name__ == "slack"] == [3]


def test_cover_checks_no_sides_where_an_atom_only_seemed_tight():
    atoms = [[1, 0], [0, 1], ["1/2", f"1/2 - 1/{10**80}"]]
    with calls(cover, "_settle") as settled, never(cover, "check_sides"):
        start(atoms, 3, 2, cover_step("+0 +1, +0 -1"), normalize=False)
    assert settled


def test_cover_takes_no_neighbour_on_the_ridge_for_one_beyond_it():
    space, cell, rows = span(AXES, 2), np.array([[0, 2]]), np.arange(1)
    cover.check_sides(space, cell, np.array([[1, 3]]), rows, NODE)
    with pytest.raises(Rejected, match="fold over"):
        cover.check_sides(space, cell, np.array([[3, 3]]), rows, NODE)


def test_cover_settles_a_row_that_is_longer_than_a_part(monkeypatch):
    atoms, row = np.arange(2**20 + 1), np.arange(1)
    monkeypatch.setattr(cover, "_screen", lambda *_: (row, row))
    monkeypatch.setattr(cover, "_settle", lambda _, rows, *__: np.ones((len(rows), 2 * len(atoms)), bool))
    assert len(cover.tight_sets(CellPoints(None, np.array([[0]])), atoms, NODE)[2]) == 1


def test_split_reads_the_point_of_a_cell_of_all_the_inliers_from_its_signs():
    proof = start(SKEW, 3, 3)
    with never(Subspace, "points"):
        point = proof.dual_point(Node({"cell": "040300"}, "step"))
        assert point.at(EXACT, np.arange(1)).tolist() == [[1, -1, 1]]


def test_sign_rules_search_in_batches_that_shrink_for_many_inliers():
    """Nine signs are free; each of the others must equal the first."""

    def batches(size):
        factor = np.zeros((size, size), np.int64)
        forced = np.arange(1, size - 9)
        factor[forced, 0], factor[forced, forced] = 1, -1
        return [len(batch) for batch in sign_rules._leaves(factor, 0)]

    assert batches(10) == [512]
    assert sum(many := batches(sign_rules.MOST_IN_TREE)) == 512 and len(many) > 1


def test_sign_rules_round_the_budget_down_and_keep_it_below_their_limit():
    def tree(weight):
        return {"rule": "sign-tree", "order": [0], "weights": [weight], "unit": "1", "factor": [[0]], "cell": "00"}

    with calls(sign_rules, "_leaves") as searches:
        start([[1]], 1, 1, tree("5/2"), tree(str(2**61)))
    assert [budget for _, budget in searches] == [2, 2**61]
    with pytest.raises(Rejected, match="too much room"):
        start([[1]], 1, 1, tree(str(2**62)))


def test_proof_and_points_leave_no_method_silently_undefined():
    proof, points = Proof(dictionary([[1]]), NODE), Points(None, 0)
    for method in (proof.facts, lambda: points.cells(None), lambda: points.at(ARBS, None)):
        with pytest.raises(NotImplementedError):
            method()
    with pytest.raises(KeyError):
        proof.standing("omp")


def test_proof_and_classes_keep_an_exact_value_as_one_number():
    for value in (
        Value.of([between("x", 1, 1), exactly("x", real(1))]),
        classes.worst("inradius", [Value.point(1), Value.point(1)]),
    ):
        assert value.lower is value.upper


def test_proof_compares_once_where_that_settles_both_ends():
    for left, right in ((Value.point(2), Value.point(1)), (Value(real(0), real(1)), Value(real(2), real(3)))):
        with calls(Real, "compare") as comparisons:
            left.against(right)
        assert len(comparisons) == 1


def test_partition_remembers_values_and_settled_signs_and_asks_no_other_rung():
    proof = partition(exactly("omp_ratio", real(2)))
    assert proof.value("omp_ratio") is proof.value("omp_ratio")
    with calls(Value, "against") as comparisons:
        assert proof.standing("omp") == proof.standing("omp") == (1, 1)
    assert len(comparisons) == 1


def test_claims_refuse_a_plainly_different_closed_form_without_exact_arithmetic():
    formula, used = watched(lambda t: t.lift(fmpq(1, 3)))
    assert not claims.equals(Value.point(Real(formula)), fmpq(1, 2)) and used == [ARBS]


@pytest.mark.parametrize(("lower", "upper"), [("0." + "3" * 400, "1"), ("0", "0." + "3" * 400 + "4")], ids=["l", "u"])
def test_claims_of_many_digits_are_confirmed_without_exact_arithmetic(lower, upper):
    formula, used = watched(lambda t: t.lift(fmpq(1, 3)))
    claims._confirm_value(Value.point(Real(formula)), Node({"lower": lower, "upper": upper, "exact": None}, "claim"))
    assert EXACT not in used


def test_claims_of_a_lower_bound_of_zero_need_no_comparison():
    claims._confirm_value(Value(vague(arb(0, 1))), Node({"lower": "0", "upper": "Infinity", "exact": None}, "claim"))


def test_node_quotes_an_integer_only_if_all_its_digits_fit():
    assert brief(2**199 - 1) == str(2**199 - 1) and brief(2**200 - 1) == "a huge integer"


def test_identity_reads_nothing_again_that_it_can_compare_as_it_is():
    rational, irrational = dictionary([[1]]), dictionary([["sqrt(2)"]])
    for both in ((rational, irrational), (irrational, rational)):
        assert identity.in_one_field(*both) == both
    with never(identity, "in_one_field"):
        identity.confirm_dictionary(irrational, dictionary([["sqrt(2)"]]))


def test_cluster_remembers_its_standings_and_classes_their_values():
    step = {"rule": "leave-one-out", "repeats": [[2, 0], [3, 1]], "cells": "00020003", "patches": [""] * 4}
    proof = planar(group("class", "a", step), atoms=[[1, 0], [0, 1], [-1, 0], [0, 1]], labels="aaaa")
    part = proof.classes["a"]
    assert proof._standings() is proof._standings() and part.measured("inradius") is part.measured("inradius")
    with never(Value, "against"):
        assert part._compare("theorem15") == (-1, -1)


@pytest.mark.parametrize(
    ("atoms", "least", "screens", "ranks"),
    [
        ([[1, 0], [0, 1], [-1, 0], [0, -1]], 0, 1, 0),
        ([[1, 0], [0, 1], [-1, 0], [0, -1]], 10**30, 0, 2),
        ([[1, 0], [0, 1]], 0, 0, 0),
    ],
)
def test_rules_take_a_rank_only_for_a_point_that_may_be_isolated(atoms, least, screens, ranks, monkeypatch):
    monkeypatch.setattr(decide, "FLOATS_FROM", least)
    with calls(Dictionary, "rank") as usual:
        start(atoms, len(atoms), 2)
    with calls(Dictionary, "rank") as taken, calls(class_rules, "tier_signs") as screened:
        planar(atoms=atoms, labels="a" * len(atoms))
    assert (len(screened), len(taken) - len(usual)) == (screens, ranks)


@pytest.mark.usefixtures("doubles")
def test_rules_evaluate_the_coherences_of_a_cover_in_doubles_once():
    points = start(HEXAGON, 3, 2, cover_step(HEXAGON_COVER)).dual_points
    shared = class_rules._Coherences(points, np.array([3, 4]))
    with never(class_rules._Coherences, "_at"):
        shared.over(np.arange(2))


@pytest.mark.parametrize(
    ("sizes", "vanishing", "found", "asked", "evaluations"),
    [
        (["2", "1"], False, (0,), 0, 1),
        (["0", "0"], True, (), 1, 1),
        (["1e-300", "0"], False, (0,), 1, 3),
    ],
)
def test_omp_leaders_stop_early_and_ask_once_whether_all_vanish(sizes, vanishing, found, asked, evaluations):
    """The sizes are hidden behind a cancellation, so no ball shows that one is 0."""
    third, questions = np.array([fmpq(1, 3)]), []
    exact = dictionary([[*sizes, 1]]).matrix[0]
    formula, used = watched(lambda t, rows: t.abs(t.lift(exact[rows] + third) - t.lift(third)))
    assert omp.leaders(formula, np.arange(2), 1, lambda: questions.append(1) or vanishing) == found
    assert (len(questions), len(used)) == (asked, evaluations)


def test_omp_works_out_each_step_once_and_no_span_or_step_that_cannot_matter():
    proof = pursuit([[1, 0], [0, 1], [1, -1]], [3, 2], [0, 1])
    with calls(omp, "leaders") as steps, never(linalg, "echelon"):
        proof.accept({"rule": "omp"})
        proof.accept({"rule": "omp-branch", "atoms": [0, 1]})
    assert [size for _, _, size, _ in steps] == [2, 3]


def test_target_solves_once_and_only_where_it_must():
    target = pursuit(CORNER, [1, 1], [0]).target
    with calls(Tier, "solve") as systems:
        target.projection(np.arange(0)).products(ARBS, target.atoms)
    assert not systems
    vector = target.projection(np.arange(1))
    assert vector.coefficients(ARBS) is vector.coefficients(ARBS)
    with calls(linalg, "rank") as ranks:
        assert target.spanned_by(np.arange(2))
    assert len(ranks) == 1


def test_pursuit_by_bp_takes_one_rank_for_a_unique_minimiser():
    with calls(Dictionary, "rank") as ranks, never(Target, "spanned_by"):
        assert pursuit(CORNER, [1, 1], [0, 1], pair([2])).standing("bp") == (1, 1)
    assert len(ranks) == 1


@pytest.mark.parametrize("text", ["inradius", "inradius + 1", "-inradius", "2*inradius", "1/inradius", "inradius**0.5"])
def test_statement_keeps_a_known_value_as_one_number(text):
    proof = partition(between("inradius", "1/2", "1/2"))
    value = statement._Reading(proof, (), {}).number(Statement(f"{text} > 0").tree.operands[0])
    assert value.lower is value.upper


def test_statement_takes_a_fraction_and_a_size_as_they_are():
    x, unsigned = fmpq(22, 7), Value(real(0), vague(arb(0, 1)))
    assert statement.constant.__wrapped__(x) is x and statement._size(unsigned) is unsigned


def test_statement_gives_no_power_of_a_number_that_may_not_exist():
    assert Statement("(1/omp_ratio)**0 == 1").decide(partition()) is None
    assert Statement("omp_ratio**0 == 1").decide(partition()) is True


def test_theorems_order_the_levels_only_for_a_statement_that_names_them():
    with never(laws, "_ordered_levels"):
        assert laws.refuting(Statement("omp"), sketch()) is None
