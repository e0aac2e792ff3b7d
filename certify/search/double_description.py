"""Find a cover with pycddlib, which works over the rationals.

The atoms' coordinates are rounded, so they may be any algebraic numbers. Each bound gets the small arbitrary offset
that the walk gives it, which is far larger than that rounding. That makes the polytope simple, so the incidences of
its vertices are the cells, and they are the cells that the walk would find.
"""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator

import numpy as np
from flint import fmpq

from certify.exact.clock import remaining, tick
from certify.exact.decide import Rows
from certify.exact.real import precision
from certify.kernel.cells import Cells
from certify.kernel.subspace import Subspace
from certify.runtime.confined import confined
from certify.search.precision import scatter
from certify.search.simplex import renumber


def installed() -> bool:
    return importlib.util.find_spec("cdd") is not None


def incidences(rows: list[list[int]]) -> list[list[int]]:
    """The tight rows at each vertex. The row (b, −a) stands for a·x ≤ b."""
    import cdd.gmp

    polytope = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(rows, rep_type=cdd.RepType.INEQUALITY))
    return [sorted(tight) for tight in cdd.gmp.copy_incidence(polytope)]


def covers(space: Subspace, atoms: Rows, brief: bool) -> Iterator[Cells]:
    """Proposed covers for the polar of `atoms`, with ever smaller offsets. `brief` promises that cdd ends soon."""
    for bits in (24, 96, 512, 4096):
        unit, rows = fmpq(2) ** (2 * bits), []
        for atom, offset in zip(space.coordinates(precision(3 * bits))[atoms], scatter(len(atoms)), strict=True):
            bound = int(unit) + (int(offset * 2**53) << bits >> 53)
            row = [int((x.mid().fmpq() * unit).floor()) for x in atom]
            rows += [[bound, *(-x for x in row)], [bound, *row]]
        tick()
        found = incidences(rows) if brief else confined(rows, [(incidences, remaining())], gigabytes=0)
        if found and all(len(tight) == space.rank for tight in found):
            yield renumber(np.array(sorted(tight for tight in found if tight[0] % 2 == 0)), atoms)
