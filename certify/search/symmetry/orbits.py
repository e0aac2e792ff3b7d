"""Find one dual point of each orbit, by going from each to its neighbours until no new orbit turns up."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import Array
from certify.kernel.cells import both_signs
from certify.kernel.node import JSON, Node
from certify.kernel.partition.facets import behind_walls
from certify.kernel.partition.feasible import as_keys
from certify.kernel.partition.split import Split
from certify.kernel.partition.symmetry_rules import inlier_group
from certify.kernel.symmetry.canonical import Orbits
from certify.notation.cells import write_cells
from certify.runtime import progress
from certify.search.precision import DOUBLES, Stuck, scatter
from certify.search.symmetry.automorphisms import automorphisms
from certify.search.symmetry.facets import Facet, tight_at
from certify.search.symmetry.tables import tables_of
from certify.search.witnesses import maximisers

SECONDS_AN_ORBIT, SECONDS_A_CELL = 5e-4, 4e-5  # for search and kernel together
LARGE_STABILISER = 1000  # a smaller one saves a facet of one cell less than it costs to find


def _telling_apart(table: Array, base: Rows) -> Rows:
    """The base, with further codes until no two signed atoms have the same products with it."""
    while True:
        first: dict[bytes, int] = {}
        columns = enumerate(map(np.ndarray.tobytes, table[base].T))
        alike = next((code for code, column in columns if first.setdefault(column, code) != code), None)
        if alike is None:
            return base
        base = np.append(base, first[table[base, alike].tobytes()] if alike in base else alike)


class OrbitSearch:
    """The symmetries of the inliers; if `whole`, only those that also permute the outliers."""

    def __init__(self, proof: Split, whole: bool) -> None:
        self.proof, self.space = proof, proof.subspace()
        self._seconds = 0.0  # what is left to spend, by the estimates
        self.tables = moved, inliers = tables_of(proof, whole)
        inner = np.flatnonzero(~moved.apart)
        base, generators = automorphisms(moved.table, moved.apart, inner.tolist() if whole else ())
        base = np.searchsorted(inner, base[~moved.apart[base]])
        self.step: JSON = {
            "rule": "orbits",
            "outliers": whole,
            "base": write_cells(inliers.outer(_telling_apart(inliers.table, base)), inliers.count),
            "symmetries": write_cells(moved.outer(generators[:, ::2]), moved.count),
        }
        self.group = inlier_group(self.tables, Node(self.step, "symmetries"))

    @cached_property
    def _signed(self) -> Array:
        return DOUBLES.of(self.space.signed)[both_signs(self.tables.inliers.atoms)]

    def _point(self, tight: Array, size: int) -> tuple[JSON, Array]:
        """The evidence on one dual point whose orbit has this size, and the tight sets of its neighbours."""
        moved, inliers = self.tables
        facet, fixing = Facet(self._signed, tight), np.zeros((0, len(tight)), np.intp)
        base = facet.codes[facet.first]
        if self.group.order // size > (1 if len(facet.codes) > len(base) else LARGE_STABILISER):
            inner = np.flatnonzero(~moved.apart)
            colours = np.full(len(moved.table), 2)
            colours[inner] = tight
            generators = automorphisms(moved.table, colours, inner[base].tolist()).generators
            fixing = np.searchsorted(inner, generators[:, inner])
            fixing = fixing[self.group.contains(fixing)]
        cells, neighbours = facet.cover(behind_walls(inliers.table, base, fixing), self._seconds / SECONDS_A_CELL)
        self._seconds -= len(cells) * SECONDS_A_CELL
        evidence = {
            "size": size,
            "cells": write_cells(inliers.outer(cells), inliers.count),
            "stabiliser": write_cells(inliers.outer(fixing[:, ::2]), inliers.count),
            "neighbours": np.packbits(neighbours, axis=1).tobytes().hex(),
        }
        return evidence, neighbours

    def evidence(self, seconds: float) -> JSON:
        """A step for the rule `orbits`. Raise Stuck if doubles fail, or if it would take more than so long."""
        self._seconds = seconds
        start = maximisers(DOUBLES, self.space, scatter(1, self.space.rank) + 0.5).points
        orbits, sets = Orbits(self.group), tight_at(self._signed, start)
        seen: set[bytes] = set()
        points: list[JSON] = []
        while len(sets):
            names, sizes = orbits.of(sets)
            new = {key: i for i, key in enumerate(as_keys(names).tolist()) if key not in seen}
            seen.update(new)
            self._seconds -= len(new) * SECONDS_AN_ORBIT
            if self._seconds < 0:
                raise Stuck
            progress.report(f"{len(seen):,} orbits of dual points are found")
            found = [self._point(sets[i], sizes[i]) for i in new.values()]
            points += [evidence for evidence, _ in found]
            sets = np.vstack([sets[:0], *(neighbours for _, neighbours in found)])
        return self.step | {"points": points}
