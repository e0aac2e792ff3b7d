"""Bounds on shares allow for rounding as their proof says, and the tree drops only what its lemma lets it."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest

from certify.exact.balls import GROW, Balls
from certify.kernel.sparsity.shares import Prefixes, Shares, Tree

SINGLES = np.array([32, 16, 8, 4, 2, 1]) / 128


def uninformed(singles=SINGLES, pairs=None):
    """Shares that say no more of a pattern than that it is at most 1."""
    pairs = np.ones(len(singles) + 1) if pairs is None else pairs
    order = np.arange(len(singles))
    return SimpleNamespace(singles=singles, pairs=pairs, order=order, bounds=lambda rows, *_: np.ones(len(rows)))


def left_open(tree):
    return sorted(row for part in tree.parts() for row in tree(part).tolist())


def test_a_bound_is_the_residual_and_its_rounding_error():
    """Y is diagonal, so the residual of the first guess, w = 1.4·Yᵀu, does not depend on the order of summation."""
    y, radii = np.float32([0.75, 0.625, 0.5]), np.array([1e-7, 3e-7, 2e-7])
    shares = Shares(Balls(np.diag(y).astype(float), np.diag(radii)))
    blur = 2 * max(radii + (3 + 2) * 2.0**-23 * y.astype(float))
    w = y * np.float32(1.4)
    expected = abs(1 - y * w).astype(float) * GROW + blur * (w.astype(float) + 1)
    assert shares.bounds(2 * np.arange(3)[:, None], np.zeros(3), 1) == pytest.approx(expected[shares.order], abs=1e-11)


def test_the_work_on_a_pattern_goes_on_until_it_is_spare_below_what_is_enough():
    shares = Shares(Balls.rounded(np.linalg.qr(np.random.default_rng(0).standard_normal((8, 5)))[0], 0))
    pattern = np.array([[0]])
    first = shares.bounds(pattern, np.zeros(1), 1)
    assert shares.bounds(pattern, first + 1e-6, 24) == first
    assert shares.bounds(pattern, first, 24) < first
    assert shares.bounds(pattern, first + 1e-6, 24, spare=1e-3) < first


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_on_pairs_is_the_worst_from_each_atom_on(seed):
    table = np.random.default_rng(seed).random((12, 12)) / np.arange(1, 13)[:, None] ** (seed % 2)
    shares = Shares(Balls.of(np.eye(6, dtype=int)))
    shares.bounds = lambda patterns, *_: table[patterns[:, 0], patterns[:, 1]]
    worst = [table[2 * atom, 2 * atom + 2 :].max(initial=0) for atom in range(6)]
    assert shares.pairs.tolist() == [max(worst[atom:], default=0) for atom in range(7)]


def test_a_tail_is_the_better_of_its_single_atoms_and_its_pairs():
    pairs = np.array([20, 19, 18, 3, 2, 0, 0]) / 128
    tails = Tree(uninformed(pairs=pairs), 4, 0).tails
    for r in range(5):
        for j in range(7 - r):
            by_singles = sum(x * GROW ** (r - k) for k, x in enumerate(SINGLES[j : j + r]))
            expected = min(by_singles, pairs[j] * r / 2 * GROW) if r > 1 else by_singles
            assert tails[r][j] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("spare", [0, 6 / 128])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_exactly_the_patterns_whose_atoms_add_up_to_the_goal_are_left(size, spare):
    goal = (SINGLES[1 : size + 1].sum() + SINGLES[:size].sum()) / 2 + 1 / 512
    supports = [s for s in combinations(range(6), size) if SINGLES[list(s)].sum() >= goal - spare]
    patterns = [(2 * np.array(s) + (0, *u)).tolist() for s in supports for u in product((0, 1), repeat=size - 1)]
    tree = Tree(uninformed(), size, goal, spare)
    assert left_open(tree) == sorted(patterns)
    assert sum(len(part.patterns) for part in tree.parts()) == len({tuple(row[:3]) for row in patterns})


def test_the_goal_is_lowered_and_a_sum_is_raised_for_their_rounding():
    assert left_open(Tree(uninformed(np.zeros(2)), 1, 2.0**-41)) == [[0], [2]]
    tree = Tree(uninformed(), 2, 0)
    children = next(tree.children(Prefixes(np.array([[0]]), np.array([0.125])), 99))
    assert children.bounds.tolist() == ((0.125 + np.repeat(SINGLES[1:], 2)) * GROW).tolist()


@pytest.mark.parametrize("most", [1, 2, 4])
def test_children_come_once_each_in_batches(most):
    tree = Tree(uninformed(), 2, 0)
    batches = [batch.patterns.ravel().tolist() for batch in tree.children(tree.root, most)]
    assert batches == [[0, 2, 4, 6, 8][start : start + most] for start in range(0, 5, most)]


def test_a_prefix_is_worked_on_until_its_tail_settles_it():
    shares = uninformed()
    shares.bounds = lambda _, enough, *rest: enough
    found = Tree(shares, 3, 0.5).tightened(Prefixes(np.array([[0, 5]]), np.ones(1)))
    assert found.bounds == pytest.approx([0.5 - SINGLES[3]])


def test_a_goal_above_every_sum_leaves_no_part():
    assert list(Tree(uninformed(), 2, 0.5).parts()) == []


def test_a_list_is_cut_short_only_once_it_is_too_long_to_be_accepted(monkeypatch):
    """As one part, these 19,040 patterns take two batches."""
    tree = Tree(uninformed(np.zeros(17)), 4, 0)
    part = Prefixes(*map(np.concatenate, zip(*tree.parts(), strict=True)))
    monkeypatch.setattr("certify.kernel.sparsity.shares.MOST_OPEN", 10)
    batch = len(tree(part))
    assert 10 < batch < 19040
    monkeypatch.setattr("certify.kernel.sparsity.shares.MOST_OPEN", batch)
    assert len(tree(part)) == 19040
