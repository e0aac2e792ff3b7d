"""The rules `span` and `nsc`: what any cells prove, good or bad."""

from itertools import permutations

import numpy as np
import pytest
from flint import fmpq

from certify.exact.errors import Rejected
from certify.kernel.sparsity import Sparsity, nsc, span
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.constants import MEASURED
from tests.kernel.support import begin, cells, ends

PLANE = [[1, 0], [0, 1], [-1, -2], [3, -1]]  # no two atoms are parallel
SPAN = {"rule": "span", "basis": [0, 1]}


def proved(atoms, patterns, named, bound="0"):
    step = {"rule": "nsc", "size": 1, "bound": bound, "patterns": bytes(patterns).hex()}
    return begin(Sparsity, atoms, {}, SPAN, step | {"cells": bytes(np.ravel(named).tolist()).hex()}, normalize=False)


def measured(proof):
    """What the step itself proves, even if it is above 1."""
    return proof.fact(MEASURED).bound


def by_numpy(atoms, code, cell):
    """The share of one signed atom in the null vector of a cell, and the size of its residual."""
    atoms, signs, u = np.array(atoms), 1 - 2 * (cell & 1), np.eye(len(atoms))[code >> 1] * (1 - 2 * (code & 1))
    equations = np.column_stack([atoms[cell >> 1] * signs[:, None], np.ones(3)])
    z = np.linalg.svd(atoms[cell >> 1].T)[2][-1]
    w = np.linalg.solve(equations, u[cell >> 1] * signs)[:-1]
    return abs(u[cell >> 1] @ z) / abs(z).sum(), abs(u - atoms @ w).max()


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize("seed", range(8))
def test_the_first_cell_bounds_from_below_and_the_residuals_from_above(seed):
    random = np.random.default_rng(seed)
    atoms, patterns = random.integers(-40, 41, (4, 2)), 2 * random.permutation(4)
    named = [2 * random.permutation(4)[:3] + random.integers(0, 2, 3) for _ in patterns]
    shares, sizes = zip(*(by_numpy(atoms, *pair) for pair in zip(patterns, named, strict=True)), strict=True)
    proof = proved(atoms, patterns.tolist(), named)
    assert ends(measured(proof)) == (shares[0], max(sizes))
    assert ends(measured(proved(atoms, patterns.tolist(), named, None))) == (shares[0], None)


@pytest.mark.parametrize("cell", ["+0 +1 +2", "-0 -1 -2"])
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_constant_is_exact_only_if_the_first_share_is_the_largest(order, cell):
    """The one null vector is (2, 4, 1), so every residual is as large on the first cell as anywhere."""
    proof = proved([[1, 0], [0, 1], [-2, -4]], [2 * j for j in order], list(bytes.fromhex(cells(cell))) * 3)
    found = proof.constant("nsc", 1)
    assert ends(found) == ((2, 4, 1)[order[0]] / 7, 4 / 7)
    assert (found.lower is found.upper) == (order[0] == 1)


def test_a_first_cell_with_a_wrong_sign_is_not_exact():
    """The residual on the cell is 4/5, and the share of the null vector (2, 4, 1) only 4/7."""
    proof = proved([[1, 0], [0, 1], [-2, -4]], [2, 0, 4], [[0, 2, 5], [0, 2, 4], [0, 2, 4]])
    assert ends(proof.constant("nsc", 1)) == (4 / 7, 4 / 5)


def test_a_first_cell_that_is_not_optimal_is_not_exact():
    """Only the first pattern is listed, and its residual is larger off its cell than on it."""
    atoms = [[1, 0], [0, 1], [-1, -1], [30, 0]]
    share, size = by_numpy(atoms, 0, cell := np.array([0, 2, 4]))
    assert size > 2 and ends(measured(proved(atoms, [0], [cell], "2"))) == (share, size)


@pytest.mark.parametrize(("last", "sign"), [([-1, -1], -1), ([-2, -1], 0), ([-1, 0], 0), ([-3, -1], 1)])
def test_basis_pursuit_has_the_sign_of_the_constant_less_a_half(last, sign):
    """Shares tie in the first and the third dictionary, and there a weight of the cell is zero too."""
    proof = proved([[1, 0], [0, 1], last], [0, 2, 4], [[0, 2, 4]] * 3)
    found = proof.constant("nsc", 1)
    assert proof.standing_at("bp", 1) == (sign, sign) and found.lower is found.upper


def test_a_bound_needs_no_cells_if_no_share_comes_near():
    assert ends(proved(PLANE, [], [], "9/10").constant("nsc", 1)) == (0, 0.9)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"size": 0}, "from 1 to 3"),
        ({"size": 4}, "from 1 to 3"),
        ({"patterns": cells("+1 -1")}, "ascend"),
        ({"patterns": cells("+1 +1")}, "ascend"),
        ({"patterns": cells("+2 +1")}, "ascend"),
        ({"stray": 0}, "unknown key"),
    ],
)
def test_a_malformed_step(change, why, monkeypatch):
    monkeypatch.setattr(nsc, "MOST_ATOMS", 3)
    step = {"rule": "nsc", "size": 2, "bound": None, "patterns": cells("+0 +1"), "cells": cells("+0 +1 +2")}
    with pytest.raises(Rejected, match=why):
        begin(Sparsity, PLANE, {}, SPAN, step | change)


def test_a_span_takes_only_a_basis():
    with pytest.raises(Rejected, match="unknown key"):
        begin(Sparsity, PLANE, {}, SPAN | {"stray": 0})


@pytest.mark.parametrize("far", ["1e400", "-1e400", "-1e20"])
def test_coordinates_too_large_for_doubles_leave_every_pattern_open(far):
    space = begin(Sparsity, [[1, 0], [0, 1], [far, 1]], {}, SPAN, normalize=False).fact(span.SPAN)
    assert not space.whitening.any()
    assert sorted(space.open_patterns(1, fmpq(9, 10)).ravel()) == [0, 2, 4]


def test_a_sweep_is_refused_only_past_its_limit(monkeypatch):
    space = begin(Sparsity, PLANE, {}, SPAN).fact(span.SPAN)
    monkeypatch.setattr(span, "MOST_OPEN", 3)
    with pytest.raises(Counterexample, match="over 3"):
        space.open_patterns(1, fmpq(0))
    monkeypatch.setattr(span, "MOST_OPEN", 4)
    assert len(space.open_patterns(1, fmpq(0))) == 4


@pytest.mark.parametrize("spare", [1, -1])
def test_what_a_search_spares_never_hides_a_pattern_from_the_rule(spare):
    space = begin(Sparsity, PLANE, {}, SPAN).fact(span.SPAN)
    assert len(space.open_patterns(1, fmpq(1, 10), spare)) == len(space.open_patterns(1, fmpq(1, 10))) == 4
