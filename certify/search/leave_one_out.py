"""Covers for all the leave-one-out polars of a class. Leaving out an atom changes only the cells that contain it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property

import numpy as np

from certify.exact.decide import Rows
from certify.exact.errors import Rejected
from certify.kernel.cells import Cells, apexes, write_cells
from certify.kernel.node import JSON, Node
from certify.search import progress
from certify.search.basis import extend
from certify.search.enumeration import Enumeration
from certify.search.precision import FINER, Stuck
from certify.search.simplex import renumber
from certify.search.walk import MOST_CELLS, Frontier, Polar, TooLarge, Walk, canonical


def _masked(polar: Polar, position: int) -> Polar:
    """The same polar without one atom's bound. The other atoms keep their offsets, so their cells stay."""
    masked = copy(polar)
    masked.signed = polar.signed.copy()
    masked.signed[2 * position : 2 * position + 2] *= 0
    masked.columns = np.ascontiguousarray(masked.signed.T)
    return masked


class _Patch(Walk):
    """The walk into the hole that one atom leaves. Cells are in positions within the atoms."""

    def __init__(self, whole: Walk, position: int) -> None:
        vars(self).update({name: value for name, value in vars(whole).items() if name != "careful"})
        self.whole, self.position = whole, position
        self.quick = whole.quick and _masked(whole.quick, position)

    @cached_property
    def careful(self) -> Polar:
        return self.whole.careful.p.run(lambda _: _masked(self.whole.careful, self.position))

    def keys(self, cells: Cells) -> Rows:
        return np.abs(self.marks[cells].sum(1))  # type: ignore[no-any-return]

    def _afresh(self) -> Cells:
        polar = self.careful if self.patient or self.quick is None else self.quick
        start = np.searchsorted(self.atoms, extend(self.space.dictionary, np.delete(self.atoms, self.position)))
        return polar.p.run(lambda _: polar.first_cell(start))

    def fill(self, cells: Cells, across: Cells, known: Rows) -> Cells:
        """The new cells, from those of the whole cover, their neighbours' atoms and their sorted keys."""
        kept, s = (cells >> 1 != self.position).all(1), cells.shape[1]
        frontier = cells[kept & (across >> 1 == self.position).any(1)] if kept.any() else self._afresh()
        found = frontier[:0] if kept.any() else frontier
        while len(frontier):
            if len(found) > MOST_CELLS:
                raise TooLarge
            entering = self._pivots(Frontier(frontier, known[:0], known[:0], None), len(cells) + len(found), None)
            neighbours = np.where(np.eye(s, dtype=bool), entering[:, :, None], frontier[:, None]).reshape(-1, s)
            keys, first = np.unique(self.keys(neighbours), return_index=True)
            old = known[np.minimum(np.searchsorted(known, keys), len(known) - 1)] == keys
            frontier = neighbours[first[~old & ~np.isin(keys, self.keys(found))]]
            found = np.vstack([found, frontier])
        return found


def _proposal(plan: Enumeration, walk: Walk) -> JSON:
    atoms, count, written = plan.atoms, plan.proof.dictionary.count, walk.cover()
    cells = 2 * np.searchsorted(atoms, written >> 1) + (written & 1)
    across = apexes(written, Node(None, "cover"))
    across, known = 2 * np.searchsorted(atoms, across >> 1), np.sort(np.abs(walk.marks[cells].sum(1)))
    patches = dict.fromkeys(plan.proof.inliers.tolist(), "")
    for j in np.setdiff1d(written >> 1, plan.repeats).astype(int).tolist():
        progress.report(f"leaving out point {j}")
        new = _Patch(walk, int(np.searchsorted(atoms, j))).fill(cells, across, known)
        patches[j] = write_cells(canonical(renumber(new, atoms)), count)
    progress.report("checking the leave-one-out covers")
    cover = {"repeats": plan.repeats, "cells": write_cells(written, count)}
    return {"rule": "leave-one-out", **cover, "patches": list(patches.values())}


def proposals(plan: Enumeration) -> Iterator[JSON]:
    """Steps for the rule `leave-one-out`, each surer than the last, as in `walk.covers`."""
    for finer, patient in ((FINER[0], False), (None, False), *((finer, True) for finer in FINER)):
        with suppress(Stuck, Rejected):
            yield _proposal(plan, Walk(plan.space, plan.atoms, finer, patient))


def seconds(plan: Enumeration) -> float:
    """About how long that takes; infinite if it would not fit in memory. A cell is in the holes of s atoms."""
    s = plan.space.rank
    if plan.cells * (s + 1) > 2 * MOST_CELLS:
        return float("inf")
    return plan.seconds * (s + 1) + len(plan.atoms) * plan.cells * s * 1e-7
