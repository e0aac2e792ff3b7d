"""Cells, their written form, and the matching of their ridges.

A signed atom is a code: 2j for +φ_j and 2j + 1 for −φ_j. A cell is a row of codes.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certify.exact.decide import Rows
from certify.kernel.node import Node

Cells: TypeAlias = NDArray[np.integer[Any]]


def code_type(count: int) -> np.dtype[Any]:
    """One, two or four bytes: the least that holds the codes of `count` atoms."""
    return np.min_scalar_type(2 * count - 1)


def both_signs(atoms: Rows) -> Rows:
    """The codes of ±φ_j."""
    return (2 * atoms[:, None] + np.arange(2)).ravel()


def signs_of(codes: Cells) -> Rows:
    """1 or −1 for each code."""
    return 1 - 2 * (codes & 1).astype(np.intp)


def sign_vectors(size: int, rows: Rows | None = None) -> Rows:
    """Every u with u_0 = 1, or those with these numbers. In vector i, u_b is −1 where bit b − 1 of i is set."""
    rows = np.arange(2 ** (size - 1)) if rows is None else rows
    return 1 - 2 * (2 * rows[:, None] >> np.arange(size) & 1)


def read_cells(node: Node, count: int, width: int, atoms: Rows, length: int | None = None) -> Cells:
    """Cells of `width` signed atoms each, all among `atoms`."""
    kind = code_type(count)
    try:
        cells = np.frombuffer(bytes.fromhex(node.text()), kind.newbyteorder(">")).astype(kind).reshape(-1, width)
    except ValueError:
        node.expected(f"cells of {width} atoms, each as {2 * kind.itemsize} hexadecimal digits")
    if length is not None and len(cells) != length:
        node.reject(f"expected {length} cells, found {len(cells)}")
    allowed = np.isin(cells >> 1, atoms)
    if not allowed.all():
        i, k = np.argwhere(~allowed)[0]
        node.reject(f"cell {i} uses atom {cells[i, k] >> 1}, which is not allowed here")
    return cells


def cell_text(cell: Cells) -> str:
    """A cell as people read it.

    >>> cell_text(np.array([0, 5]))
    '+0 -2'
    """
    return " ".join(f"{'+-'[code & 1]}{code >> 1}" for code in cell.tolist())


def apexes(cells: Cells, node: Node) -> Cells:
    """For each atom of each cell, the atom that replaces it in the cell across the ridge that leaves it out.

    One cell of each ± pair is listed, with its atoms ascending and the first positive. Ridges are put in that form
    too, and each must occur exactly twice, in two different cells. A hash only brings equal ridges together.
    """
    count, s = cells.shape
    if count == 0 or (s == 1 and count > 1):
        node.reject(f"a cover cannot have {count} cells")
    for i in np.flatnonzero((cells[:, 0] & 1) | (cells[:, 1:] >> 1 <= cells[:, :-1] >> 1).any(1)):
        node.reject(f"cell {i} does not list distinct atoms in ascending order with the first positive")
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
    for ridge in first[~paired]:
        k, i = divmod(ridge, count)
        node.reject(f"the ridge of cell {i} without atom {cells[i, k] >> 1} is not shared with exactly one other cell")
    across = np.empty_like(apex)
    across[first], across[second] = apex[second], apex[first]
    return across.reshape(s, count).T ^ flip
