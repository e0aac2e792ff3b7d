"""The orbit of a set of signed atoms: one member that names it, and its size.

A set is a row of marks, one for each code. The argument is in proofs/soundness/symmetry.md.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows, in_parts
from certify.exact.tiers import Array
from certify.kernel.symmetry.group import Group, Level

MOST_HELD = 2**24  # marks of the images that are held at once
CROWDED = 32  # choices for one set, beyond which it pays to merge first the images that later levels would


def _mixed(x: Array) -> Array:
    x = (x ^ (x >> 15)) * np.uint32(0x2C1B3C6D)
    return x ^ (x >> 13)


class Images(NamedTuple):
    """Images of sets. Row i stands for `ways[i]` members of the group, applied to set `owner[i]`. Owners ascend."""

    owner: Rows
    marks: Array
    scores: Array
    ways: Array

    def merged(self) -> Images:
        """With equal images of one set in one row, ordered by their marks."""
        owners = self.owner.astype(">u4").view(np.uint8).reshape(-1, 4)
        rows = np.hstack([owners, np.packbits(self.marks, axis=1)])
        _, first, which = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_index=True, return_inverse=True)
        ways = np.zeros(len(first), object)
        np.add.at(ways, which, self.ways)
        return Images(self.owner[first], self.marks[first], self.scores[first], ways)

    def moved(self, level: Level, rows: Rows, choices: Rows) -> Images:
        """These rows, each with its chosen member of the level's orbit brought to the base point."""
        tick()
        if len(rows) * self.marks.shape[1] > MOST_HELD:
            raise MemoryError
        at = level.there[choices] + (rows * self.marks.shape[1])[:, None]
        return Images(self.owner[rows], self.marks.take(at), self.scores.take(at), self.ways[rows])

    def best(self, level: Level) -> tuple[Rows, ...]:
        """The rows, and the places in the level's orbit, where each set has its highest score."""
        scores = self.scores[:, level.orbit]
        return np.nonzero(scores == np.maximum.reduceat(scores.max(1), self.starts())[self.owner, None])

    def starts(self) -> Rows:
        return np.flatnonzero(np.diff(self.owner, prepend=-1))


class Orbits:
    """The orbits of sets under a group.

    Lemma: let a set give each signed atom a score that symmetries preserve. Take the members g for which the scores of
    g(b₁), g(b₂), … come first in lexicographic order. The images of the set under their inverses depend on its orbit
    alone, and each arises as often as the set's stabiliser has members.
    """

    def __init__(self, group: Group) -> None:
        self.group = group
        self._weights = _mixed(group.table.astype(np.uint32))

    def _scores(self, marks: Array) -> Array:
        """Hashes that tell most atoms apart. Sums modulo 2³² do not depend on the order of their terms."""
        scores = marks.astype(np.uint32)
        for _ in range(2):
            scores = _mixed(np.einsum("ij,kj->ik", scores, self._weights) + scores)
        return scores

    def _search(self, marks: Array) -> Images:
        images = Images(np.arange(len(marks)), marks, self._scores(marks), np.ones(len(marks), object))
        for depth, level in enumerate(self.group.levels):
            rows, choices = images.best(level)
            if len(images.owner) > len(marks) and len(rows) > CROWDED * len(marks):
                for later in self.group.levels[depth:]:  # an image may give way to its own image under these levels
                    images = images.moved(later, np.arange(len(images.owner)), images.scores[:, later.orbit].argmax(1))
                images = images.merged()
                rows, choices = images.best(level)
            images = images.moved(level, rows, choices).merged()
        return images

    def _named(self, marks: Array) -> tuple[Array, Array]:
        try:
            images = self._search(marks)
        except MemoryError:
            if len(marks) == 1:
                raise
            names, sizes = zip(*map(self._named, np.array_split(marks, 2)), strict=True)
            return np.vstack(names), np.concatenate(sizes)
        first = images.starts()
        return images.marks[first], self.group.order // images.ways[first]

    def of(self, marks: Array) -> tuple[Array, Array]:
        """For each set, of which there is at least one: the member that names its orbit, and the orbit's size."""
        parts = in_parts(lambda rows: self._named(marks[rows]), range(len(marks)), 1 + 2**15 // marks.shape[1])
        names, sizes = zip(*parts, strict=True)
        return np.vstack(names), np.concatenate(sizes)
