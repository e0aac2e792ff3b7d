"""The matching of the ridges of a cover. A ridge is a cell less one atom."""

import numpy as np

from certify.kernel.cells import Cells
from certify.kernel.node import Node


def apexes(cells: Cells, node: Node) -> Cells:
    """For each atom of each cell, the atom that replaces it in the cell across the ridge that leaves it out.

    One cell of each ± pair is listed, with its atoms ascending and the first positive. Ridges are put in that form
    too, and each must occur exactly twice, in two different cells. A hash only brings equal ridges together.
    """
    count, s = cells.shape
    if count == 0 or (s == 1 and count > 1):
        node.reject(f"a cover cannot have {count} cells")
    misordered = (cells[:, 0] & 1 == 1) | (cells[:, 1:] >> 1 <= cells[:, :-1] >> 1).any(1)
    if misordered.any():
        node.reject(
            f"cell {misordered.argmax()} does not list distinct atoms in ascending order with the first positive"
        )
    if s == 1:
        return cells ^ 1
    flip = np.zeros_like(cells)
    flip[:, 0] = cells[:, 1] & 1
    per_word = 8 // cells.itemsize
    ridges = np.zeros((s, count, -(-(s - 1) // per_word) * per_word), cells.dtype)
    for k in range(s):
        ridges[k, :, : s - 1] = np.delete(cells, k, axis=1) ^ flip[:, k, None]
    words = ridges.reshape(s * count, -1).view(np.uint64).T
    keys = words[0]
    for word in words[1:]:
        keys = (keys ^ (keys >> 29)) * np.uint64(0x9E3779B97F4A7C15)
        keys = (keys ^ (keys >> 32)) * np.uint64(0xD6E8FEB86659FD93) + word
    order = np.argsort(keys)
    keys = keys[order]
    first, second = order[0::2], order[1::2]
    apex = (cells ^ flip).T.ravel()
    paired = np.zeros(len(first), bool)
    pairs = first[: len(second)]
    paired[: len(second)] = np.all([apex[pairs] != apex[second], *(word[pairs] == word[second] for word in words)], 0)
    paired[1:] &= keys[2::2] != keys[1:-1:2]
    if not paired.all():
        k, i = divmod(first[~paired][0], count)
        node.reject(f"the ridge of cell {i} without atom {cells[i, k] >> 1} is not shared with exactly one other cell")
    across = np.empty_like(apex)
    across[first], across[second] = apex[second], apex[first]
    return across.reshape(s, count).T ^ flip
