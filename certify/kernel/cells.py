"""Cells, and how a certificate writes them.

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


def codes_of(atoms: Rows, signs: NDArray[Any]) -> Rows:
    """The codes of these atoms, negated where the sign is negative."""
    return 2 * atoms + np.where(signs < 0, 1, 0)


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
    allowed = np.bincount(atoms, minlength=count + 1).astype(bool)[np.minimum(cells >> 1, count)]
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
