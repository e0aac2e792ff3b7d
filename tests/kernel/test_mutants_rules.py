"""Each rule of `check` proves exactly the bounds that its lemma gives, worked out here by hand or in doubles."""

from itertools import combinations, product
from math import sqrt

import numpy as np
import pytest

from certify.exact.errors import InputError, Rejected
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.cells import code_type
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition import sign_rules, sign_tree
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.ridges import apexes
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from tests.kernel.partition.test_forgeries import CUBE, CUBE_COVER, HEXAGON, HEXAGON_COVER, cells, cover, signal
from tests.mutation.support import approximately, begin, bounds, dictionary, tiers  # noqa: F401

pytestmark = pytest.mark.usefixtures("tiers")


def start(atoms, inliers, rank, *steps, **options):
    basis = {"rule": "basis", "atoms": list(range(rank))}
    return begin(Partition, atoms, {"inliers": list(range(inliers))}, basis, *steps, **options)


def listed(points):
    """The coordinates of some points, each with its first coordinate that is not 0 made positive."""
    rows = points.at(EXACT, np.arange(points.count))
    return sorted(tuple(float(x) for x in row * (1 if next(filter(None, row)) > 0 else -1)) for row in rows)


@pytest.mark.parametrize("kind", [Partition, Sparsity])
def test_every_rule_and_question_rejects_an_unknown_key(kind):
    question = {"inliers": [0]} if kind is Partition else {}
    for rule in kind.rules:
        with pytest.raises(Rejected, match="unknown key 'stray'"):
            begin(kind, [[1]], question, {"rule": rule, "stray": 0})
    with pytest.raises(Rejected, match="unknown key 'stray'"):
        begin(kind, [[1]], question | {"stray": 0})


def test_cells_take_the_fewest_bytes_that_hold_their_codes():
    assert [code_type(count).itemsize for count in (1, 128, 129, 2**15, 2**15 + 1)] == [1, 1, 2, 2, 4]


def test_cells_whose_ridges_fill_several_words_are_matched():
    """The facets of a cross-polytope: across each ridge lies the opposite of the atom that is left out."""
    codes = np.array([(0, *rest) for rest in product((0, 1), repeat=5)]) + 2 * np.arange(6)
    for facets in (codes.astype(np.uint32), np.array([[0]], np.uint8)):
        assert (apexes(facets, Node(None, "cells")) == facets ^ 1).all()
    with pytest.raises(Rejected, match="not shared"):
        apexes(codes[2:].astype(np.uint32), Node(None, "cells"))


def test_cover_lists_a_shared_point_once():
    """The atoms (±1, ±1, 1) have the dual points ±e_i."""
    proof = start(CUBE, 4, 3, cover(CUBE_COVER), normalize=False)
    assert listed(proof.dual_points) == [(1, -1, 1), (1, 1, -1), (1, 1, 1)]


def hull(atoms):
    """The cells of the facets of ±atoms in R³, each cut from its first vertex, and the facets' dual points."""
    signed = EXACT.lift(np.array([[sign * x for x in atom] for atom in atoms for sign in (1, -1)], object))
    faces = {}
    for cell in combinations(range(len(signed)), 3):
        if cell[0] % 2 == 0 and abs(np.linalg.det(signed[list(cell)].astype(float))) > 1e-9:
            point = EXACT.solve(signed[list(cell)], EXACT.lift(np.ones((3, 1), int)))[:, 0]
            products = signed @ point
            if max(products) == 1 and (tight := np.flatnonzero(products == 1))[0] % 2 == 0:
                faces[tuple(tight.tolist())] = point
    found = []
    for first, *rest in faces:
        for pair in combinations(rest, 2):
            inverse = np.linalg.inv(signed[[first, *pair]].astype(float))
            if (signed[rest].astype(float) @ inverse[:, 0] > -1e-9).all():
                found.append((first, *pair))
    return found, [signed[[0, 2, 4]] @ point for point in faces.values()]


def test_cover_sees_further_tight_atoms_where_arb_is_exact():
    atoms = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, -1]]
    step = {"rule": "cover", "repeats": [], "cells": bytes(code for cell in hull(atoms)[0] for code in cell).hex()}
    assert start(atoms, 4, 3, step, normalize=False).facts()["dual_points"] == 6


@pytest.mark.parametrize("lowered", range(6))
def test_cover_parts_faces_that_only_look_alike(lowered):
    """A hexagonal prism with one corner moved by 1e-70: some cells of its top share a point, and some only seem to."""
    corners = [(2, 0), (1, 2), (-1, 2), (-2, 0), (-1, -2), (1, -2)]
    hair = EXACT.lift(1) / 10**70
    atoms = [[x, y, 1 - hair * (j == lowered)] for j, (x, y) in enumerate(corners)]
    found, points = hull(atoms)
    for order in (found, found[::-1]):
        step = {"rule": "cover", "repeats": [], "cells": bytes(code for cell in order for code in cell).hex()}
        kept = start(atoms, 6, 3, step, normalize=False).dual_points
        rows = kept.at(EXACT, np.arange(kept.count))
        assert kept.count == len(points) and {*map(tuple, rows)} == {*map(tuple, points)}


def test_polar_rules_drop_a_repeat_given_as_a_pair():
    assert start([[1], [-2]], 2, 1, cover("+0", [[1, 0]])).facts() == {"rank": 1, "dual_points": 2}
    with pytest.raises(Rejected, match="expected 2 items"):
        start([[1], [-2]], 2, 1, cover("+0", [[1]]))


def test_polar_rules_bound_the_values_from_the_basis_alone():
    """Q = [[5, -1], [-1, 1]]/4, and the outlier's shadow (-3, 2) has the coefficients (-4, 1)."""
    proof = begin(Partition, [[1, 0, 0], [1, 2, 0], [-3, 2, 7]], {"inliers": [0, 1]}, normalize=False)
    step = {"rule": "basis", "atoms": [0, 1]}
    expected = {"inradius": (sqrt(1 / 2), None), "subspace_coherence": (sqrt(13),) * 2, "omp_ratio": (5, 5)}
    assert bounds(proof, step) == expected
    assert start(np.eye(3, dtype=int), 3, 3).facts()["dual_points"] == 8


def test_polar_rules_bound_the_inradius_and_the_cost_of_outliers():
    proof = start([[1, 0, 0], [0, 2, 0], [1, 1, 0], [-3, 2, 1]], 3, 2, normalize=False)
    assert bounds(proof, {"rule": "subcover", "cells": cells("+0 +1, +0 -1")}) == {"inradius": (sqrt(4 / 5), None)}
    assert bounds(proof, {"rule": "weights", "weights": ["1", "1/4", "0"]}) == {"inradius": (sqrt(4 / 5), None)}
    assert bounds(proof, {"rule": "representations", "cells": cells("+0 +1")}) == {"omp_ratio": (None, 4)}
    assert bounds(start([[1]], 1, 1), {"rule": "representations", "cells": ""}) == {"omp_ratio": (None, 0)}


@pytest.mark.parametrize("side", [1, -1])
def test_subspace_points_of_atoms_of_different_lengths(side):
    """The dual points are (1, (√5 − 1)/2), (0, √5/2) and (1, (1 − √5)/2); the first is a longest."""
    proof = start([*HEXAGON[:3], [0, 2 * side, 1]], 3, 2)
    found = bounds(proof, cover(HEXAGON_COVER))
    assert found == {
        "inradius": (1 / sqrt(1 + (sqrt(5) - 1) ** 2 / 4),) * 2,
        "dual_coherence": (2 / sqrt(5),) * 2,
        "omp_ratio": (1, 1),
    }


def test_sign_rules_visit_each_vector_of_signs_once_within_their_limit(monkeypatch):
    monkeypatch.setattr(sign_rules, "MOST_LISTED", 3)
    points = start(np.eye(3, dtype=int), 3, 3, {"rule": "lemma2"}).dual_points
    assert points.signs(np.arange(points.count)).tolist() == [[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]]
    assert points.cells(np.array([1])).tolist() == [[0, 3, 4]]
    with pytest.raises(Rejected, match="at most 3 inliers"):
        start(np.eye(4, dtype=int), 4, 4, {"rule": "lemma2"})


def test_sign_rules_on_orthogonal_inliers():
    proof = start([[1, 0, 0], [0, 2, 0], [1, 1, 1]], 2, 2, normalize=False)
    r = sqrt(4 / 5)
    assert bounds(proof, {"rule": "orthogonal"}) == {"inradius": (r, r), "dual_coherence": (1.5 * r, 1.5 * r)}


def test_sign_rules_prune_exactly_the_vectors_beyond_the_budget():
    factor = np.array([[3, 0, 0], [1, 2, 0], [-2, 1, 4]])
    costs = {u: ((factor @ u) ** 2).sum() for u in product([1], (1, -1), (1, -1))}
    for budget in [cost + change for cost in costs.values() for change in (-1, 0)]:
        found = [tuple(u) for part in sign_tree._leaves(factor, budget) for u in part.tolist()]
        assert sorted(found) == sorted(u for u, cost in costs.items() if cost <= budget)


def test_sign_rules_keep_the_best_vector_when_the_bound_is_attained(monkeypatch):
    """The off-diagonal entry of Q is −15/16, so these weights leave no room at all."""
    step = {"rule": "sign-tree", "order": [0, 1], "weights": ["15/16"] * 2, "unit": "1", "factor": [[0], [0, 0]]}
    step["cell"] = cells("+0 -1")
    proof = start([[1, 0], [3, 4]], 2, 2)
    monkeypatch.setattr(sign_tree, "MOST_LEAVES", 2)
    assert bounds(proof, step) == {"inradius": (1 / sqrt(5),) * 2}
    monkeypatch.setattr(sign_tree, "MOST_LEAVES", 1)
    with pytest.raises(Rejected, match="survive"):
        proof.accept(step)


@pytest.mark.parametrize(
    "step", [signal("omp-signal", [0], [1]), {"rule": "bp-duals", "complement": [], "points": [], "cells": ""}]
)
def test_signal_rules_need_an_outlier(step):
    with pytest.raises(Rejected, match="outlier"):
        start([[1]], 1, 1, {"rule": "lemma2"}, step)


@pytest.mark.parametrize("side", [1, -1])
def test_signal_rules_bound_basis_pursuit_by_the_vectors_that_they_name(side):
    """The dual points are (1, ±1, 0), and v = (0, 0, y)."""
    outliers = side * np.array([[5, 1, 1], [1, -2, 2], [-1, 2, 3]])
    proof = start([[1, 0, 0], [0, 1, 0], *outliers], 2, 2, {"rule": "lemma2"}, normalize=False)
    products, w = [outliers[:, 0] + outliers[:, 1], outliers[:, 0] - outliers[:, 1]], outliers[:, 2]
    step = {"rule": "bp-duals", "complement": [2], "points": [], "cells": ""}
    assert bounds(proof, step) == {"bp_ratio": (None, max(abs(c - w * (w @ c) / (w @ w)).max() for c in products))}
    hinted = step | {"points": [0, 1], "cells": cells("+2 -3, +2 -4")}
    expected = max(abs(c - w * (c[0] + c[k]) / (w[0] + w[k])).max() for k, c in enumerate(products, 1))
    assert bounds(proof, hinted) == {"bp_ratio": (None, expected)}
    hinted["cells"] = cells("+2 +3, +2 +4")
    expected = max(abs(c - w * (c[0] - c[k]) / (w[0] - w[k])).max() for k, c in enumerate(products, 1))
    assert bounds(proof, hinted) == {"bp_ratio": (None, expected)}
    single = start([[1, 0], [side, 1]], 1, 1, {"rule": "lemma2"})
    assert bounds(single, step | {"complement": [1]}) == {"bp_ratio": (None, 0)}


@pytest.mark.parametrize(
    ("texts", "options", "reason"),
    [
        ([], {}, "at least one atom"),
        ([[]], {}, "at least one atom"),
        ([["1"], ["1", "2"]], {}, "same number"),
        ([["1", "2"], ["1"]], {}, "same number"),
        ([["1", "2"], ["1", "?"]], {}, "atom 1, entry 1"),
        ([["1"]], {"extra": ("?",)}, "signal, entry 0"),
        ([["?"]], {"extra": ("1",)}, "atom 0, entry 0"),
        ([["1", "1"]], {"is_gram": True}, "square"),
        ([["1"], ["1"]], {"is_gram": True}, "square"),
    ],
)
def test_dictionary_of_the_wrong_shape(texts, options, reason):
    with pytest.raises(InputError, match=reason):
        Dictionary(texts, **options)


def test_dictionary_normalises_a_gram_matrix_in_every_tier():
    d = dictionary([[4, -3], [-3, 9]], is_gram=True)
    assert FLOATS.run(d.gram, d.atoms, d.atoms).mid == pytest.approx(np.array([[1, -0.5], [-0.5, 1]]))
    assert ARBS.run(d.gram, d.atoms, d.atoms)[0, 1].contains(-0.5)
    assert approximately(d.coherence) == 0.5
    assert approximately(dictionary([[3]]).coherence) == 0


def test_signal_rules_reach_every_point_that_is_not_listed():
    """The outlier's product is 3 with one dual point, and ±1 with the others."""
    for signs in product([1], (1, -1), (1, -1)):
        proof = start([*np.eye(3, dtype=int), signs], 3, 3, {"rule": "lemma2"}, normalize=False)
        for listed in ([1, 0], [0, 2], [3]):
            step = {"rule": "bp-duals", "complement": [], "points": listed, "cells": cells("+3") * len(listed)}
            assert bounds(proof, step) == {"bp_ratio": (None, 3)}


def test_signal_rules_work_out_a_long_signal_in_parts():
    atoms = np.arange(2**13 + 1)
    long = Signal(dictionary([[1]] * len(atoms), normalize=False), atoms, np.ones(len(atoms), int))
    assert FLOATS.run(long.correlations, atoms[:2]).mid.tolist() == [[len(atoms)] * 2]
