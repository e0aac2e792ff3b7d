"""Covers, their ridges, and points that several cells share."""

from itertools import combinations, product

import numpy as np
import pytest

from certify.exact.errors import Rejected
from certify.exact.tiers import EXACT
from certify.kernel.cells import code_type
from certify.kernel.node import Node
from certify.kernel.partition import sides
from certify.kernel.partition.ridges import apexes
from certify.kernel.subspace import Subspace
from tests.kernel.support import AXES, CUBE, CUBE_COVER, cover_step, dictionary, with_basis

NODE = Node(None, "step")


def listed(points):
    """The coordinates of some points, each with its first coordinate that is not 0 made positive."""
    rows = points.at(EXACT, np.arange(points.count))
    return sorted(tuple(float(x) for x in row * (1 if next(filter(None, row)) > 0 else -1)) for row in rows)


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


def span(atoms, rank):
    return Subspace(dictionary(atoms), np.arange(rank), Node(list(range(rank)), "basis"))


@pytest.mark.usefixtures("tiers")
def test_cells_take_the_fewest_bytes_that_hold_their_codes():
    assert [code_type(count).itemsize for count in (1, 128, 129, 2**15, 2**15 + 1)] == [1, 1, 2, 2, 4]


@pytest.mark.usefixtures("tiers")
def test_cells_whose_ridges_fill_several_words_are_matched():
    """The facets of a cross-polytope: across each ridge lies the opposite of the atom that is left out."""
    codes = np.array([(0, *rest) for rest in product((0, 1), repeat=5)]) + 2 * np.arange(6)
    for facets in (codes.astype(np.uint32), np.array([[0]], np.uint8)):
        assert (apexes(facets, Node(None, "cells")) == facets ^ 1).all()
    with pytest.raises(Rejected, match="not shared"):
        apexes(codes[2:].astype(np.uint32), Node(None, "cells"))


@pytest.mark.usefixtures("tiers")
def test_cover_lists_a_shared_point_once():
    """The atoms (±1, ±1, 1) have the dual points ±e_i."""
    proof = with_basis(CUBE, 4, 3, cover_step(CUBE_COVER), normalize=False)
    assert listed(proof.dual_points) == [(1, -1, 1), (1, 1, -1), (1, 1, 1)]


@pytest.mark.usefixtures("tiers")
def test_cover_sees_further_tight_atoms_where_arb_is_exact():
    atoms = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, -1]]
    step = {"rule": "cover", "repeats": [], "cells": bytes(code for cell in hull(atoms)[0] for code in cell).hex()}
    assert with_basis(atoms, 4, 3, step, normalize=False).facts()["dual_points"] == 6


@pytest.mark.usefixtures("tiers")
@pytest.mark.parametrize("lowered", range(6))
def test_cover_parts_faces_that_only_look_alike(lowered):
    """A hexagonal prism with one corner moved by 1e-70: some cells of its top share a point, and some only seem to."""
    corners = [(2, 0), (1, 2), (-1, 2), (-2, 0), (-1, -2), (1, -2)]
    hair = EXACT.lift(1) / 10**70
    atoms = [[x, y, 1 - hair * (j == lowered)] for j, (x, y) in enumerate(corners)]
    found, points = hull(atoms)
    for order in (found, found[::-1]):
        step = {"rule": "cover", "repeats": [], "cells": bytes(code for cell in order for code in cell).hex()}
        kept = with_basis(atoms, 6, 3, step, normalize=False).dual_points
        rows = kept.at(EXACT, np.arange(kept.count))
        assert kept.count == len(points) and {*map(tuple, rows)} == {*map(tuple, points)}


def test_cover_takes_no_neighbour_on_the_ridge_for_one_beyond_it():
    space, cell, rows = span(AXES, 2), np.array([[0, 2]]), np.arange(1)
    sides.check_sides(space, cell, np.array([[1, 3]]), rows, NODE)
    with pytest.raises(Rejected, match="fold over"):
        sides.check_sides(space, cell, np.array([[3, 3]]), rows, NODE)
