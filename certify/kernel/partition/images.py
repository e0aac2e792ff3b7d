"""Every dual point, from one of each orbit. The argument is in proofs/soundness/symmetry.md."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from certify.exact.decide import Rows, in_parts
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import Cells, code_type
from certify.kernel.partition.feasible import as_keys
from certify.kernel.partition.points import CellPoints, Points
from certify.kernel.symmetry.angles import Angles
from certify.kernel.symmetry.group import Group

MOST_IMAGES = 2**25  # dual points, counting both signs


class Found(NamedTuple):
    """What the rule `orbits` proves: the `total` dual points are the images of the `leaders` under the group."""

    leaders: Points
    tight: Array  # the marks of each leader's tight atoms
    inliers: Angles
    group: Group
    total: int
    invariant: bool  # whether ‖Ψᵀω‖∞ is the same throughout each orbit


class ImagePoints(Points):
    """The leaders, and then their other images up to sign, by their tight sets. Those wait until one is needed."""

    def __init__(self, found: Found) -> None:
        super().__init__(found.leaders.subspace, found.total // 2)
        self._found = found

    @cached_property
    def _all(self) -> Points:
        """Lemma: an orbit is the least set that holds its leader and is closed under the generators."""
        leaders, tight, inliers, group, *_ = self._found
        seen: set[bytes] = set()

        def new(cells: Cells, marks: Array) -> tuple[Cells, Array]:
            negative = marks.argmax(1) & 1 == 1
            marks[negative] = marks[negative][:, np.arange(marks.shape[1]) ^ 1]
            cells[negative] ^= 1
            rows = {key: i for i, key in enumerate(as_keys(marks).tolist()) if key not in seen}
            seen.update(rows)
            return cells[list(rows.values())], np.packbits(marks[list(rows.values())], axis=1)

        kind = code_type(len(inliers.atoms))
        generators = group.levels[0].generators.astype(kind)
        inverses, width = np.argsort(generators), len(group.table)
        first = leaders.cells(np.arange(leaders.count))
        layers = [new(np.searchsorted(inliers.outer(np.arange(width)), first).astype(kind), tight.copy())]

        def moved(rows: Rows) -> tuple[Cells, Array]:
            cells, packed = layers[-1][0][rows], layers[-1][1][rows]
            marks = np.unpackbits(packed, axis=1, count=width).view(bool)
            return new(np.vstack([g[cells] for g in generators]), np.vstack([marks[:, g] for g in inverses]))

        while count := len(layers[-1][0]):
            cells, packed = zip(*in_parts(moved, range(count), 1 + 2**22 // generators.size), strict=True)
            layers.append((np.vstack(cells), np.vstack(packed)))
        images, sets = (np.vstack(parts)[leaders.count :] for parts in zip(*layers, strict=True))
        codes = inliers.outer(np.arange(width)).astype(code_type(inliers.count))
        rest = codes[images[np.lexsort(sets.T[::-1])]]
        return CellPoints(self.subspace, np.vstack([first.astype(codes.dtype), rest]))

    def _holding(self, rows: Rows) -> Points:
        return self._found.leaders if (rows < self._found.leaders.count).all() else self._all

    def cells(self, rows: Rows) -> Cells:
        return self._holding(rows).cells(rows)

    def at(self, t: Tier, rows: Rows) -> Array:
        return self._holding(rows).at(t, rows)

    @cached_property
    def longest(self) -> Maximum:
        return self._found.leaders.longest
