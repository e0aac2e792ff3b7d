"""Families of supports that hold an image of every support. The argument is in proofs/soundness/symmetry.md."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.symmetry.angles import MOST_ATOMS, Angles
from certify.kernel.symmetry.group import orbit_tree


class Branch(NamedTuple):
    """The supports that hold the `chosen` atoms, and otherwise only `free` ones."""

    chosen: tuple[int, ...]
    free: tuple[int, ...]

    def split(self, atoms: list[int], permutations: Rows) -> list[Branch]:
        """For each of these free atoms, the supports that hold it and meet no earlier one's orbit; then the rest.

        Lemma: if the permutations of the atoms keep this branch, each of its supports has an image in one of those.
        """
        free, parts = self.free, []
        for atom in atoms:
            parts.append(Branch((*self.chosen, atom), tuple(j for j in free if j != atom)))
            orbit = orbit_tree(atom, permutations)
            free = tuple(j for j in free if j not in orbit)
        return [*parts, Branch(self.chosen, free)]


def _split(angles: Angles, branch: Branch, size: int, node: Node) -> list[Branch]:
    node.keys("symmetries", "atoms")
    permutations = angles.symmetries(node["symmetries"])[:, ::2] >> 1
    atoms = node["atoms"].indices(angles.count, among=np.array(branch.free)).tolist()
    for part in map(list, branch):
        if not np.isin(permutations[:, part], part).all():
            node.reject("a symmetry does not keep the chosen atoms, or the free ones")
    if len(branch.chosen) + 1 >= size:
        node.reject("a branch that lacks only one atom may not be split")
    return branch.split(atoms, permutations)


def leaves(d: Dictionary, size: int, tree: Node) -> Iterator[Branch]:
    """The branches that hold a support of this size and are not split. `tree` has an item for each, depth first."""
    if d.count > MOST_ATOMS or len((angles := Angles(d, d.atoms, d.atoms[:0])).atoms) < d.count:
        tree.reject(f"there may be at most {MOST_ATOMS} atoms, and none may repeat another")
    waiting = [Branch((), tuple(range(d.count)))]
    for node in tree.items():
        tick()
        branch = waiting.pop() if waiting else node.reject("every branch is already accounted for")
        if node.value is not None:
            waiting += reversed(_split(angles, branch, size, node))
        elif len(branch.chosen) + len(branch.free) >= size:
            yield branch
    if waiting:
        tree.reject("some branches are not accounted for")
