"""A group of symmetries, held as a chain of stabilisers. The argument is in proofs/soundness/symmetry.md.

A permutation g is the row of its images, so g[h] is g after h.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import Array
from certify.kernel.node import Node


def orbit_tree(point: int, generators: Rows) -> dict[int, tuple[int, int]]:
    """The orbit of a point, which comes first. Each later member has a generator and an earlier member that give it."""
    tree, members = {point: (-1, point)}, [point]
    for member in members:
        for k, image in enumerate(generators[:, member].tolist()):
            if image not in tree:
                tree[image] = k, member
                members.append(image)
    return tree


def chain(base: Rows, generators: Rows) -> Iterator[tuple[int, Rows]]:
    """Each point of the base that is moved by the generators that fix all those before it, with those generators."""
    for point in base.tolist():
        fixing = generators[:, point] == point
        if not fixing.all():
            yield point, generators
            generators = generators[fixing]


class Level(NamedTuple):
    """The orbit of one base point, orbit[0]. `there[k]` takes that point to orbit[k], and `back[k]` is its inverse."""

    generators: Rows
    orbit: Rows
    there: Array
    back: Array
    place: Rows  # of each code in the orbit, or −1

    @staticmethod
    def of(point: int, generators: Rows) -> Level:
        tree, codes = orbit_tree(point, generators), np.arange(generators.shape[1])
        orbit, place = np.array(list(tree)), np.full(len(codes), -1)
        place[orbit] = np.arange(len(orbit))
        there, back = np.empty((2, len(orbit), len(codes)), np.min_scalar_type(len(codes)))
        there[0] = back[0] = codes
        inverses = np.argsort(generators)
        for row, (k, earlier) in enumerate(list(tree.values())[1:], 1):
            there[row] = generators[k].take(there[place[earlier]])
            back[row] = back[place[earlier]].take(inverses[k])
        return Level(generators, orbit, there, back, place)


class Group:
    """The group that negation and some checked symmetries of `table` generate.

    Lemma (Sims): suppose that only the identity fixes the base, and that each generator of a level, after each `there`
    of that level, is a product of one `there` from every level. Then each member is exactly one such product.
    """

    def __init__(self, table: Array, base: Rows, symmetries: Rows, node: Node) -> None:
        self.table, self.base = table, base
        if len(base) == 0 or len({column.tobytes() for column in table[base].T}) < len(table):
            node.reject("the products with the base do not tell the signed atoms apart")
        generators = np.vstack([np.arange(len(table)) ^ 1, symmetries])
        self.levels = [Level.of(point, some) for point, some in chain(base, generators)]
        for level in self.levels:
            tick()
            images = level.generators[:, level.there[:, base]].reshape(-1, len(base))
            if not (self._sifted(images, base) == base).all():
                node.reject("the symmetries that fix each part of the base do not generate its stabiliser")
        self.order = math.prod(len(level.orbit) for level in self.levels)

    def _sifted(self, images: Array, codes: Rows) -> Array:
        """Rows of images of some codes, which include the base, each followed by one `back` from every level."""
        for level in self.levels:
            rows = level.place[images[:, np.argmax(codes == level.orbit[0])]]
            images = level.back[rows[:, None], images]
        return images

    def contains(self, permutations: Rows) -> Array:
        """Whether each row is a member. Lemma: it is if some members undo it."""
        codes = np.arange(len(self.table))
        return (self._sifted(permutations, codes) == codes).all(1)
