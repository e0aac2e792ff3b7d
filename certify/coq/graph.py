"""The vertices and edges of a simple, symmetric polytope {y : |row·y| ≤ bound}, by exact pivoting."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from certify.coq.atoms import inverse, objects
from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.linalg import Objects
from certify.search.precision import Stuck

MOST_VERTICES = 60_000  # counting both signs

Cell = tuple[int, ...]  # the tight constraints: code 2j for row j, and 2j + 1 for its negative


class OutOfReach(Exception):
    """The evidence would be too large for Coq. The message says why."""


TOO_MANY = f"it takes a list of the dual points, which would pass the limit of {MOST_VERTICES:,} vertices"


@dataclass(frozen=True)
class Graph:
    """One vertex of each opposite pair. Leaving constraint k of cell i leads to vertex `neighbours[i][k]`, a code."""

    cells: list[Cell]
    neighbours: list[list[int]]
    points: Objects


def walk(rows: Objects, bounds: Objects, basis: list[int], near: Callable[[Objects], Objects]) -> Graph:
    """Raise Stuck if the polytope is not simple. `near` gives rationals close enough to choose each pivot by."""
    signed = np.stack([rows, -rows], axis=1).reshape(2 * len(rows), -1)
    limits = np.repeat(bounds, 2)

    def pivots(cell: Cell, levels: Objects, leaving: list[int]) -> tuple[Objects, list[int]]:
        """The point where the cell's rows have these levels, and the constraint that ends each edge from there."""
        tick()
        edges = inverse(signed[list(cell)])
        point = linalg.product(edges, levels[:, None])
        slack = near(limits - linalg.product(signed, point)[:, 0])
        slack[[code for code, level in zip(cell, levels, strict=True) if level]] = fmpq(1)
        if min(slack) <= 0:
            raise Stuck
        falls = near(linalg.product(rows, edges[:, leaving])) if leaving else np.empty((len(rows), 0))
        codes = 2 * np.arange(len(rows))[:, None] + (falls > 0)  # the side of each row that an edge approaches
        best = (abs(falls) / slack[codes]).argmax(0)
        return point[:, 0], codes[best, np.arange(len(leaving))].tolist()

    first, levels = [2 * b for b in basis], objects(fmpq(0) for _ in basis)
    for k in range(len(basis)):  # from the origin, make one more constraint tight each time
        (first[k],) = pivots(tuple(first), levels, [k])[1]
        levels[k] = limits[first[k]]

    cells = [_canonical(first)[0]]
    number, neighbours, points = {cells[0]: 0}, [[-1] * len(basis)], []
    for i, cell in enumerate(cells):  # the list grows
        unknown = [k for k, code in enumerate(neighbours[i]) if code < 0]
        point, entering = pivots(cell, limits[list(cell)], unknown)
        points.append(point)
        for k, code in zip(unknown, entering, strict=True):
            other, flip = _canonical([*cell[:k], code, *cell[k + 1 :]])
            if (j := number.setdefault(other, len(cells))) == len(cells):
                cells.append(other)
                neighbours.append([-1] * len(basis))
            neighbours[i][k], neighbours[j][other.index(code ^ flip)] = 2 * j + flip, 2 * i + flip
        if 2 * len(cells) > MOST_VERTICES:
            raise OutOfReach(TOO_MANY)
    return Graph(cells, neighbours, np.array(points))


def _canonical(codes: list[int]) -> tuple[Cell, int]:
    """The cell or its negative, whichever starts with a positive row; and the bit that turns one into the other."""
    flip = min(codes) & 1
    return tuple(sorted(code ^ flip for code in codes)), flip
