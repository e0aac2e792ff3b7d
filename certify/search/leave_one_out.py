"""Covers for all the leave-one-out polars of a class. Leaving out an atom changes only the cells that contain it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from certify.exact.decide import Rows
from certify.exact.errors import Rejected
from certify.kernel.cells import Cells
from certify.kernel.node import JSON, Node
from certify.kernel.partition.ridges import apexes
from certify.notation.cells import write_cells
from certify.runtime import progress
from certify.search.basis import extend
from certify.search.enumeration import Enumeration
from certify.search.precision import Stuck
from certify.search.simplex import renumber
from certify.search.walk import MOST_CELLS, TooLarge, Walk, attempts, canonical


def _patch(whole: Walk, position: int, cells: Cells, across: Cells, known: Rows) -> Cells:
    """The cells that fill the hole which one atom leaves, in positions within the atoms.

    The whole cover is given by its cells, their neighbours' atoms and their sorted keys.
    """
    walk, kept = whole.without(position), (cells >> 1 != position).all(1)
    if kept.any():
        frontier, found = cells[kept & (across >> 1 == position).any(1)], cells[:0]
    else:
        frontier = found = walk.first_cell(extend(walk.space.dictionary, np.delete(walk.atoms, position)))
    while len(frontier):
        if len(found) > MOST_CELLS:
            raise TooLarge
        neighbours = walk.neighbours(frontier, len(cells) + len(found))
        keys, first = np.unique(walk.keys(neighbours), return_index=True)
        old = known[np.minimum(np.searchsorted(known, keys), len(known) - 1)] == keys
        frontier = neighbours[first[~old & ~np.isin(keys, walk.keys(found))]]
        found = np.vstack([found, frontier])
    return found


def _proposal(plan: Enumeration, walk: Walk) -> JSON:
    atoms, count, written = plan.atoms, plan.proof.dictionary.count, walk.cover()
    cells = 2 * np.searchsorted(atoms, written >> 1) + (written & 1)
    across = apexes(written, Node(None, "cover"))
    across, known = 2 * np.searchsorted(atoms, across >> 1), np.sort(walk.keys(cells))
    patches = dict.fromkeys(plan.proof.inliers.tolist(), "")
    for j in np.setdiff1d(written >> 1, plan.repeats).astype(int).tolist():
        progress.report(f"leaving out point {j}")
        new = _patch(walk, int(np.searchsorted(atoms, j)), cells, across, known)
        patches[j] = write_cells(canonical(renumber(new, atoms)), count)
    progress.report("checking the leave-one-out covers")
    cover = {"repeats": plan.repeats, "cells": write_cells(written, count)}
    return {"rule": "leave-one-out", **cover, "patches": list(patches.values())}


def proposals(plan: Enumeration) -> Iterator[JSON]:
    """Steps for the rule `leave-one-out`, each surer than the last."""
    for walk in attempts(plan.space, plan.atoms):
        with suppress(Stuck, Rejected):
            yield _proposal(plan, walk)


def seconds(plan: Enumeration) -> float:
    """About how long that takes; infinite if it would not fit in memory. A cell is in the holes of s atoms."""
    s = plan.space.rank
    if plan.cells * (s + 1) > 2 * MOST_CELLS:
        return float("inf")
    return plan.seconds * (s + 1) + len(plan.atoms) * plan.cells * s * 1e-7
