"""Faults that the campaigns have found, each with its right answer."""

from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.search import partition
from tests import oracle
from tests.campaign.peers import on_sphere
from tests.support import encloses, narrow

TINY = Fraction(1, 10**90)


@pytest.mark.parametrize(
    ("atoms", "inliers"),
    [
        ([[1, -1, TINY - 1], [-1 - TINY, -1 - TINY, -1], [0, 1, -1]], [0, 1]),
        ([[0, 1, 0], [-1, TINY - 1, -1], [1, 0, 0], [1 + TINY, 2, 0], [1, 2, 0]], [0, 2, 3, 4]),
        ([[1, 0, 0], [0, 1, 0], [TINY, TINY, 1], [TINY, 0, -1]], [0, 1]),
    ],
)
def test_bounds_that_are_tiny_or_loosely_enclosed_are_not_taken_to_meet(atoms, inliers):
    claims = certify.check(atoms, inliers, rows=True, normalize=False).claims["values"]
    for name, value in oracle.check(atoms, inliers, normalize=False)["values"].items():
        assert narrow(claims[name]) and encloses(claims[name], value), name


def test_every_name_of_the_entry_grammar_is_read(tmp_path):
    (tmp_path / "a.csv").write_text("GoldenRatio,0\n0,Abs(1 - 2*GoldenRatio)\n", "utf-8")
    assert certify.geometry(tmp_path / "a.csv", normalize=False).satisfies("inradius^-2 == (3 - sqrt(5))/2 + 1/5")


def test_a_rejected_step_ends_in_undecided(monkeypatch):
    monkeypatch.setattr(partition, "extend", lambda *_: np.array([0, 0]))
    result = certify.check([[1, 0, 4], [0, 1, 0], [0, 0, 3]], [0, 1])
    assert (result.theorem14, result.drc, "rejected" in result.notes[0]) == ("fails", "undecided", True)
    found = certify.hunt("not bp", exhaustive=True, atoms=3, dimension=2, max_entry=1, jobs=1)
    assert found.outcome == "undecided"


def test_the_walk_survives_a_pivot_of_which_doubles_are_wrongly_sure():
    e = Fraction(1, 10**8)
    points = [[-e, -1 - e, 1 - e], [1 + e, -1 - e, -1 - e], [-1, -1 - e, e], [0, -1 - e, 1 + e], [e, -e, 1 - e]]
    points += [[1, 1, 1 + e], [1, 1, e - 1], [-1, 1, e - 1], [0, e, 1 - e]]
    atoms = list(map(on_sphere, points))
    assert certify.geometry(atoms, rows=True, engine="walk").dual_points == oracle.geometry(atoms)["dual_points"] == 62
