"""The matching of the ridges of a cover. A ridge is a cell less one atom."""

import numpy as np

from certify.exact.decide import Rows, in_parts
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
    if (wrong := (cells[:, 0] & 1 == 1) | (cells[:, 1:] >> 1 <= cells[:, :-1] >> 1).any(1)).any():
        node.reject(f"cell {wrong.argmax()} does not list distinct atoms in ascending order with the first positive")
    if s == 1:
        return cells ^ 1
    atoms, shares, across = (cells.T >> 1).astype(np.uint16, order="C"), min(count * s >> 17, 30) | 1, cells.copy()
    share = (atoms.sum(0, np.uint16) - atoms) % shares  # equal ridges have the same, so each is matched by itself
    for i, k, apex in in_parts(lambda b: _match(cells, share == int(b[0]), node), range(shares), 1, threads=True):
        across[i, k] = apex
    return across


def _match(cells: Cells, chosen: Cells, node: Node) -> tuple[Rows, Rows, Cells]:
    """Match the ridge of cell i without place k wherever `chosen[k, i]`. Return each i, k and apex across."""
    k, i = np.nonzero(chosen)
    s, flip, per_word = cells.shape[1], np.where(k == 0, cells[i, 1] & 1, 0), 8 // cells.itemsize
    ridges, ends = np.zeros((len(i), -(-(s - 1) // per_word) * per_word), cells.dtype), np.searchsorted(k, range(s + 1))
    for place, at in enumerate(map(slice, ends, ends[1:])):
        ridges[at, : s - 1] = np.delete(cells.take(i[at], 0), place, 1) ^ flip[at, None]
    words, apex = ridges.view(np.uint64).T, cells[i, k] ^ flip
    keys = words[0]
    for word in words[1:]:
        keys = (keys ^ (keys >> 29)) * np.uint64(0x9E3779B97F4A7C15)
        keys = (keys ^ (keys >> 32)) * np.uint64(0xD6E8FEB86659FD93) + word
    own = np.argsort(keys)
    other = own[np.minimum(np.arange(len(own)) ^ 1, len(own) - 1)]  # an odd one out is paired with itself
    paired = np.all([apex[own] != apex[other], *(word[own] == word[other] for word in words)], 0)
    paired[2::2] &= keys[own[2::2]] != keys[own[1:-1:2]]
    for j in own[~paired]:
        node.reject(f"the ridge of cell {i[j]} without atom {apex[j] >> 1} is not shared with exactly one other cell")
    return i[own], k[own], apex[other] ^ flip[own]
