"""How sweeps divide their work: what is bounded, kept or seen twice, and how large a batch may be."""

from itertools import permutations, product
from math import comb

import numpy as np
import pytest
from flint import fmpq

from certify.exact import decide
from certify.exact.balls import Balls
from certify.exact.tiers import ARBS, FLOATS
from certify.kernel.dictionary import Dictionary
from certify.kernel.sparsity import Sparsity, babel, duals, margins, spark, sweep
from certify.kernel.sparsity.sweep import Sweep
from certify.logic import box
from tests.kernel.test_mutants_box import plane_sweep
from tests.kernel.test_mutants_sparsity import SIX
from tests.mutation.support import begin, calls, dictionary, never


def axes(count):
    return dictionary(np.eye(count, dtype=int))


def test_box_keys_see_through_every_change_of_order_and_signs():
    atoms = np.array([[1, 0, 0], [0, 1, 2], [1, 2, 3], [2, -1, 1], [3, 1, 1]])
    signs = np.array(list(product((1, -1), repeat=5)))[:, :, None]
    for groups, orders in (((5,), permutations(range(5))), ((1, 1, 1, 2), [range(5), (0, 1, 2, 4, 3)])):
        assert len(set(box._gram_keys(atoms[[*map(list, orders)]], groups, True))) == 1
    assert len(set(box._gram_keys((atoms * signs)[:, [4, 0, 1, 2, 3]], (1,) * 5, True))) == 1


def test_box_batches_shrink_with_their_gram_matrices_but_never_to_nothing():
    few, many = (len(next(box.representatives((count,), 3, 1, True))) for count in (8, 16))
    assert round(few / many) == 4
    assert [batch.shape for batch in box.representatives((300,), 1, 1, True)] == [(1, 300, 1)]


def test_box_sweep_begins_at_entries_of_size_one():
    with calls(box, "representatives") as sizes:
        plane_sweep(lambda _: False)[0].first(None)
    assert [entry for _, _, entry, _ in sizes] == [1]


def test_babel_orders_rows_that_hold_zeros():
    found = babel.greatest(FLOATS, Balls.of(np.array([[0, 0], [0, 1]])), 2)
    assert found.mid.tolist() == [[0, 0], [1, 0]] and found.rad.max() < 1e-80


def test_duals_whiten_in_doubles_without_arb():
    work = duals.PatternSweep(dictionary(SIX), list(range(5)), 1)
    work._whitened(FLOATS)
    assert ARBS not in work._whitened._known


def test_spark_splits_a_family_only_if_it_is_larger_than_a_part(monkeypatch):
    assert list(spark.families(8, 3)) == [((), 0)]
    monkeypatch.setattr(spark, "PART", spark.work_of(7, 3))
    assert sorted(spark.families(8, 3)) == [((), 1), ((0,), 1)]


def test_spark_follows_no_choice_that_has_too_few_atoms_left():
    images = np.vander(np.arange(1, 7), 3)
    with calls(spark, "_eliminate") as steps:
        assert spark.suspects(lambda x: spark._eliminate(x, 101), 0, images, ((), 0)) == []
    assert all(x.shape[1] >= x.shape[2] for x, _ in steps)


def test_spark_suspects_only_what_is_small_in_size(monkeypatch):
    assert spark.suspects(None, 0.5, np.array([[-1], [-0.25], [1]]), ((), 0)) == [[1]]
    monkeypatch.setattr(spark, "residues", lambda *_: (101, np.eye(2, dtype=int)))
    with never(Dictionary, "rank"):
        begin(Sparsity, np.eye(2, dtype=int), {}, {"rule": "independent", "size": 2})


@pytest.mark.parametrize(("count", "size"), [(4, 1), (6, 3)])
def test_sweep_uses_doubles_once_they_are_worth_it(count, size, monkeypatch):
    for least, tier in ((0, FLOATS), (1, ARBS)):
        monkeypatch.setattr(decide, "FLOATS_FROM", (2 * count * size) ** 2 + least)
        assert Sweep(axes(count), "omp", size).tier is tier


def test_sweep_counts_the_dual_points_that_a_margin_visits():
    points = [Sweep(axes(5), name, 4).points for name in ("omp", "prc", "drc")]
    assert points == [0, *[len(margins.sign_vectors(4))] * 2]


def test_sweep_keeps_the_products_of_few_atoms_only(monkeypatch):
    def worked_out():
        work = Sweep(axes(3), "omp", 1)
        with calls(Sweep, "_products") as made:
            work.products(FLOATS, np.array([0]))
            work.products(FLOATS, np.array([1]))
        return [atoms.tolist() for *_, atoms in made]

    assert worked_out() == [[0, 1, 2]]
    for most, expected in ((3, [[0, 1, 2]]), (2, [[0], [1]])):
        monkeypatch.setattr(sweep, "MOST_KEPT", most)
        assert worked_out() == expected


def test_sweep_takes_many_rows_at_once_and_more_in_doubles_than_in_arb(monkeypatch):
    monkeypatch.setattr(Sweep, "unproved", lambda self, _, rows, entries: np.ones(len(rows), bool))
    doubles, arbs = (next(Sweep(axes(30), "omp", 3, tier).parts()) for tier in (FLOATS, ARBS))
    assert len(doubles) > len(arbs) > 1 and doubles.shape[1] == arbs.shape[1] == 2
    monkeypatch.undo()

    def step(tier):
        lengths = []
        Sweep(axes(2), "omp", 1, tier).unproved(lambda t, rows: lengths.append(len(rows)) or t.lift(rows), rows, 100)
        return lengths[0]

    rows = np.arange(1000)
    assert step(FLOATS) > step(ARBS) > 1


@pytest.mark.parametrize("size", [2, 3, 4])
def test_sweep_bounds_exactly_the_families_of_more_than_a_few_supports(size):
    """The atoms are orthogonal, so each family that is bounded is dropped."""
    count = 9
    firsts = np.arange(count - size + 1)
    small = [j for j in firsts if comb(count - 1 - j, size - 1) <= sweep.FEW]
    children = np.vstack(list(Sweep(axes(count), "omp", size)._children(firsts[:, None], 100)))
    assert np.unique(children[:, 0]).tolist() == small


@pytest.mark.parametrize(("room", "screens"), [(None, 1), (2, 2)])
def test_sweep_screens_again_only_what_it_passed_on_for_want_of_room(room, screens):
    """Each atom ties with its copy."""
    proof = begin(Sparsity, [[1, 0], [2, 0], [0, 1], [0, 2]], {})
    proof.room = room and (lambda *_: (fmpq(room), fmpq(0)))
    with calls(Sweep, "doubtful") as screened:
        proof.accept({"rule": "sweep", "condition": "omp", "size": 1, "ties": True})
    assert len(screened) == screens and len(proof.fact(sweep.CLOSE)[1]) == 4
