"""Products, ranks and distances of a dictionary in parts, by each of its methods and with their rounding errors."""

import copy

import numpy as np
import pytest
from flint import fmpq

from certify.exact.balls import EPS, GROW, TINY
from certify.exact.errors import Rejected
from certify.exact.tiers import ARBS, EXACT, FLOATS
from certify.kernel.dictionary import Dictionary
from certify.kernel.large import dictionary, gaps, integers
from certify.kernel.large.dictionary import Large, LazyRows
from certify.kernel.large.kind import skeleton
from certify.kernel.node import Node
from tests.kernel.large.support import large

ROWS = [[1, 2, 2, 0], [0, 3, 0, 4]]
WEIGHTS = [[1, 0], [0, 0.5], [1, -1]]
ATOMS = np.array(WEIGHTS) @ ROWS
# The last atom is the difference of nearly equal rows, so doubles know little of it.
BLURRED = [[1, 2, 3], [1, 2, 3 + 2.0**-44]], [[1, 0], [1e-200, 0], [2.0**44, -(2.0**44)]]


@pytest.mark.parametrize("tabled", [0, 9])
def test_products_of_unit_atoms_are_those_of_the_atoms_as_written(tabled, monkeypatch):
    monkeypatch.setattr(dictionary, "MOST_TABLED", tabled)
    d, rows = large(ROWS, WEIGHTS), np.array([2, 0])
    for columns in (d.atoms, np.array([1, 2, 0]), np.array([1])):
        assert FLOATS.run(d.products, rows, columns).mid == pytest.approx(ATOMS[rows] @ ATOMS[columns].T)


def test_the_radius_of_a_product_is_that_of_the_lemma():
    d = large(*BLURRED, normalize=False)
    r, m = (np.linalg.norm(x, axis=1) * GROW + TINY for x in (d.units.rad, d.units.mid))
    e, n = (r + 3 * EPS * (m + r) / 2) * GROW, (m + r) * GROW
    expected = np.outer(e, n) + np.outer(n, e) + TINY
    assert FLOATS.run(d.gram, d.atoms, d.atoms).rad == pytest.approx(expected, rel=1e-12, abs=0)


def test_one_atom_that_may_overflow_leaves_no_product_enclosed():
    d = large([[1e100, 0], [1, 1]], normalize=False)
    assert np.isnan(FLOATS.run(d.gram, d.atoms, d.atoms).rad).all()


def test_the_coherence_in_doubles_leaves_out_each_atom_itself(tiers):
    units = ATOMS / np.linalg.norm(ATOMS, axis=1)[:, None]
    assert float(large(ROWS, WEIGHTS).coherence.at(ARBS)) == pytest.approx(abs(np.triu(units @ units.T, 1)).max())


@pytest.mark.parametrize(
    "texts", [("1/3", "2", "0", "-1"), ("sqrt(2)", "1", "0", "3"), (f"1/{3**2000}", f"1/{2**2000}") * 2]
)
def test_products_with_a_vector_that_is_rational_or_not_or_has_vast_denominators(texts):
    d = large(ROWS, WEIGHTS, extra=texts)
    vector = np.array(d.entries.numbers(list(texts)), object)
    assert (d.products_with(EXACT, vector) == (np.array(d.matrix) * vector).sum(1)).all()


def test_the_skeleton_of_independent_rows_is_the_weights():
    assert np.array(skeleton(large(ROWS, WEIGHTS))).astype(float).tolist() == WEIGHTS


def test_doubles_give_a_rank_only_where_they_prove_it(monkeypatch):
    monkeypatch.setattr(dictionary, "MANY", 0)
    d = large([[1, 0, 0], [2, 0, 0], [0, 1, 0]])
    assert (d.rank(d.atoms), d.rank(np.array([0, 2]))) == (2, 2)


@pytest.mark.parametrize("width", [3, 30, 60])
def test_the_rank_of_zeros_and_of_ones(width):
    assert [integers.rank(np.full((2, width), x, object), 2) for x in (0, 1)] == [0, 1]


def test_a_copy_of_a_dictionary_that_has_been_used_gives_the_same_products():
    d = large(ROWS, WEIGHTS)
    before = d.products(EXACT, d.atoms, d.atoms)
    assert (copy.deepcopy(d).products(EXACT, d.atoms, d.atoms) == before).all()


def test_a_row_is_made_only_when_it_is_asked_for():
    made = []
    rows = copy.deepcopy(LazyRows((3, 2), lambda j: made.append(j) or [fmpq(j)] * 2))
    assert (rows.size, rows[1].tolist(), made) == (6, [1, 1], [1])


def test_parts_are_coordinates_and_nothing_else():
    d = large(ROWS)
    assert not d.is_gram
    with pytest.raises(TypeError, match="coordinates"):
        Large(d.parts, is_gram=True)
    with pytest.raises(Rejected, match="unknown key 'gram'"):
        Dictionary.from_json(Node(d.to_json() | {"gram": [["1"]]}, "dictionary"))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_distance_counts_what_doubles_do_not_know_of_the_atoms(sign):
    a = large(*BLURRED, normalize=False)
    b = large(a.units.mid + sign * 0.01, normalize=False)
    expected = np.linalg.norm(0.01 + a.units.rad, axis=1)
    assert gaps.distances(a, b).astype(float) == pytest.approx(expected, rel=1e-5)


def test_a_gap_that_overflows_bounds_nothing():
    a, b = (large([[x]], normalize=False) for x in (1e308, -1e308))
    assert gaps.widest(a, b)[0].is_nan() and gaps.distances(a, b)[0].is_nan()
