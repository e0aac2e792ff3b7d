"""Each rule of `check` proves exactly the bounds that its lemma gives, worked out by hand or in doubles."""

from itertools import product
from math import sqrt

import numpy as np
import pytest
from flint import fmpq

from certify.exact.errors import Rejected
from certify.exact.tiers import EXACT, FLOATS
from certify.kernel.partition import sign_rules, sign_tree
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from tests.kernel.support import (
    HEXAGON,
    HEXAGON_COVER,
    approximately,
    begin,
    bounds,
    cells,
    cover_step,
    dictionary,
    signal,
    with_basis,
)


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize("kind", [Partition, Sparsity])
def test_every_rule_and_question_rejects_an_unknown_key(kind):
    question = {"inliers": [0]} if kind is Partition else {}
    for rule in kind.rules:
        with pytest.raises(Rejected, match="unknown key 'stray'"):
            begin(kind, [[1]], question, {"rule": rule, "stray": 0})
    with pytest.raises(Rejected, match="unknown key 'stray'"):
        begin(kind, [[1]], question | {"stray": 0})


@pytest.mark.usefixtures("tiers")
def test_polar_rules_drop_a_repeat_given_as_a_pair():
    assert with_basis([[1], [-2]], 2, 1, cover_step("+0", [[1, 0]])).facts() == {"rank": 1, "dual_points": 2}
    with pytest.raises(Rejected, match="expected 2 items"):
        with_basis([[1], [-2]], 2, 1, cover_step("+0", [[1]]))


@pytest.mark.usefixtures("tiers")
def test_polar_rules_bound_the_values_from_the_basis_alone():
    """Q = [[5, -1], [-1, 1]]/4, and the outlier's shadow (-3, 2) has the coefficients (-4, 1)."""
    proof = begin(Partition, [[1, 0, 0], [1, 2, 0], [-3, 2, 7]], {"inliers": [0, 1]}, normalize=False)
    step = {"rule": "basis", "atoms": [0, 1]}
    expected = {"inradius": (sqrt(1 / 2), None), "subspace_coherence": (sqrt(13),) * 2, "omp_ratio": (5, 5)}
    assert bounds(proof, step) == expected
    assert with_basis(np.eye(3, dtype=int), 3, 3).facts()["dual_points"] == 8


@pytest.mark.usefixtures("tiers")
def test_polar_rules_bound_the_inradius_and_the_cost_of_outliers():
    proof = with_basis([[1, 0, 0], [0, 2, 0], [1, 1, 0], [-3, 2, 1]], 3, 2, normalize=False)
    assert bounds(proof, {"rule": "subcover", "cells": cells("+0 +1, +0 -1")}) == {"inradius": (sqrt(4 / 5), None)}
    assert bounds(proof, {"rule": "weights", "weights": ["1", "1/4", "0"]}) == {"inradius": (sqrt(4 / 5), None)}
    assert bounds(proof, {"rule": "representations", "cells": cells("+0 +1")}) == {"omp_ratio": (None, 4)}
    assert bounds(with_basis([[1]], 1, 1), {"rule": "representations", "cells": ""}) == {"omp_ratio": (None, 0)}


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize("side", [1, -1])
def test_subspace_points_of_atoms_of_different_lengths(side):
    """The dual points are (1, (√5 − 1)/2), (0, √5/2) and (1, (1 − √5)/2); the first is a longest."""
    proof = with_basis([*HEXAGON[:3], [0, 2 * side, 1]], 3, 2)
    found = bounds(proof, cover_step(HEXAGON_COVER))
    assert found == {
        "inradius": (1 / sqrt(1 + (sqrt(5) - 1) ** 2 / 4),) * 2,
        "dual_coherence": (2 / sqrt(5),) * 2,
        "omp_ratio": (1, 1),
    }


@pytest.mark.usefixtures("tiers")
def test_sign_rules_visit_each_vector_of_signs_once_within_their_limit(monkeypatch):
    monkeypatch.setattr(sign_rules, "MOST_LISTED", 3)
    points = with_basis(np.eye(3, dtype=int), 3, 3, {"rule": "lemma2"}).dual_points
    assert points.signs(np.arange(points.count)).tolist() == [[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]]
    assert points.cells(np.array([1])).tolist() == [[0, 3, 4]]
    with pytest.raises(Rejected, match="at most 3 inliers"):
        with_basis(np.eye(4, dtype=int), 4, 4, {"rule": "lemma2"})


@pytest.mark.usefixtures("tiers")
def test_sign_rules_on_orthogonal_inliers():
    proof = with_basis([[1, 0, 0], [0, 2, 0], [1, 1, 1]], 2, 2, normalize=False)
    r = sqrt(4 / 5)
    assert bounds(proof, {"rule": "orthogonal"}) == {"inradius": (r, r), "dual_coherence": (1.5 * r, 1.5 * r)}


@pytest.mark.usefixtures("tiers")
def test_sign_rules_prune_exactly_the_vectors_beyond_the_budget():
    factor = np.array([[3, 0, 0], [1, 2, 0], [-2, 1, 4]])
    costs = {u: ((factor @ u) ** 2).sum() for u in product([1], (1, -1), (1, -1))}
    for budget in [cost + change for cost in costs.values() for change in (-1, 0)]:
        found = [tuple(u) for part in sign_tree._leaves(factor, budget) for u in part.tolist()]
        assert sorted(found) == sorted(u for u, cost in costs.items() if cost <= budget)


@pytest.mark.usefixtures("tiers")
def test_sign_rules_keep_the_best_vector_when_the_bound_is_attained(monkeypatch):
    """The off-diagonal entry of Q is −15/16, so these weights leave no room at all."""
    step = {"rule": "sign-tree", "order": [0, 1], "weights": ["15/16"] * 2, "unit": "1", "factor": [[0], [0, 0]]}
    step["cell"] = cells("+0 -1")
    proof = with_basis([[1, 0], [3, 4]], 2, 2)
    monkeypatch.setattr(sign_tree, "MOST_LEAVES", 2)
    assert bounds(proof, step) == {"inradius": (1 / sqrt(5),) * 2}
    monkeypatch.setattr(sign_tree, "MOST_LEAVES", 1)
    with pytest.raises(Rejected, match="survive"):
        proof.accept(step)


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize(
    "step", [signal("omp-signal", [0], [1]), {"rule": "bp-duals", "complement": [], "points": [], "cells": ""}]
)
def test_signal_rules_need_an_outlier(step):
    with pytest.raises(Rejected, match="outlier"):
        with_basis([[1]], 1, 1, {"rule": "lemma2"}, step)


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize("side", [1, -1])
def test_signal_rules_bound_basis_pursuit_by_the_vectors_that_they_name(side):
    """The dual points are (1, ±1, 0), and v = (0, 0, y)."""
    outliers = side * np.array([[5, 1, 1], [1, -2, 2], [-1, 2, 3]])
    proof = with_basis([[1, 0, 0], [0, 1, 0], *outliers], 2, 2, {"rule": "lemma2"}, normalize=False)
    products, w = [outliers[:, 0] + outliers[:, 1], outliers[:, 0] - outliers[:, 1]], outliers[:, 2]
    step = {"rule": "bp-duals", "complement": [2], "points": [], "cells": ""}
    assert bounds(proof, step) == {"bp_ratio": (None, max(abs(c - w * (w @ c) / (w @ w)).max() for c in products))}
    hinted = step | {"points": [0, 1], "cells": cells("+2 -3, +2 -4")}
    expected = max(abs(c - w * (c[0] + c[k]) / (w[0] + w[k])).max() for k, c in enumerate(products, 1))
    assert bounds(proof, hinted) == {"bp_ratio": (None, expected)}
    hinted["cells"] = cells("+2 +3, +2 +4")
    expected = max(abs(c - w * (c[0] - c[k]) / (w[0] - w[k])).max() for k, c in enumerate(products, 1))
    assert bounds(proof, hinted) == {"bp_ratio": (None, expected)}
    single = with_basis([[1, 0], [side, 1]], 1, 1, {"rule": "lemma2"})
    assert bounds(single, step | {"complement": [1]}) == {"bp_ratio": (None, 0)}


@pytest.mark.usefixtures("tiers")
def test_signal_rules_reach_every_point_that_is_not_listed():
    """The outlier's product is 3 with one dual point, and ±1 with the others."""
    for signs in product([1], (1, -1), (1, -1)):
        proof = with_basis([*np.eye(3, dtype=int), signs], 3, 3, {"rule": "lemma2"}, normalize=False)
        for listed in ([1, 0], [0, 2], [3]):
            step = {"rule": "bp-duals", "complement": [], "points": listed, "cells": cells("+3") * len(listed)}
            assert bounds(proof, step) == {"bp_ratio": (None, 3)}


@pytest.mark.usefixtures("tiers")
def test_signal_rules_work_out_a_long_signal_in_parts():
    atoms = np.arange(2**13 + 1)
    long = Signal(dictionary([[1]] * len(atoms), normalize=False), atoms, np.ones(len(atoms), int))
    assert FLOATS.run(long.correlations, atoms[:2]).mid.tolist() == [[len(atoms)] * 2]


def test_signal_rules_move_each_length_into_its_coefficient():
    d = dictionary([[3, 4], [0, 2]])
    assert Signal(d, d.atoms, np.array([fmpq(2), fmpq(-1)])).normalised(EXACT).tolist() == [[10, -2]]


def test_a_tree_whose_bound_could_overflow_is_rejected():
    def tree(weight):
        return {"rule": "sign-tree", "order": [0], "weights": [str(weight)], "unit": "1", "factor": [[0]], "cell": "00"}

    assert approximately(with_basis([[1]], 1, 1, tree(2**61)).value("inradius").exact) == 1
    with pytest.raises(Rejected, match="too much room"):
        with_basis([[1]], 1, 1, tree(2**62))


def test_orthogonal_inliers_count_with_their_lengths_only_if_not_normalised():
    for normalize, inradius in ((True, 1 / sqrt(2)), (False, 12 / 5)):
        proof = with_basis([[3, 0], [0, 4]], 2, 2, normalize=normalize)
        assert bounds(proof, {"rule": "orthogonal"})["inradius"] == (inradius,) * 2


def test_a_repeat_that_is_not_normalised_has_the_same_length():
    def dropping(atoms):
        step = {"rule": "cover", "repeats": [[1, 0]], "cells": cells("+0")}
        return bounds(with_basis(atoms, 2, 1, normalize=False), step)

    assert dropping([[2], [-2]])["inradius"] == (2, 2)
    with pytest.raises(Rejected, match="does not repeat"):
        dropping([[1], [-2]])


def test_a_signal_misleads_omp_by_the_sizes_of_its_products():
    proof = with_basis([[1, 0], [0, 1], [1, 1]], 2, 2, normalize=False)
    step = {"rule": "omp-signal", "atoms": [0, 1], "coefficients": ["1", "-4"]}
    assert bounds(proof, step) == {"omp_ratio": (3 / 4, None)}


@pytest.mark.parametrize(("cell", "survivors"), [("+0 +1", 1), ("+0 -1", 2)])
def test_the_sign_tree_keeps_exactly_the_vectors_within_its_budget(cell, survivors):
    """‖Lu‖² is 0 and 4, where uᵀCu is 2 and −2. So the budget is 3.5 from the better cell, and 7.5 from the other."""
    step = {"rule": "sign-tree", "order": [0, 1], "weights": ["11/4"] * 2, "unit": "1", "factor": [[0], [1, -1]]}
    (found,) = with_basis([[1, 0], [-1, 1]], 2, 2, normalize=False).examine(step | {"cell": cells(cell)})
    assert found.witness.count == survivors
