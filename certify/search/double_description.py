"""Find a cover with pycddlib, over the rationals.

The bounds ‖a_j‖ are replaced by rationals with a tiny arbitrary offset, the same for ±a_j. That makes the polytope
simple, so the incidences of its vertices are the cells.
"""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq

from certify.exact import linalg
from certify.exact.clock import remaining, tick
from certify.exact.decide import Rows
from certify.exact.tiers import EXACT, Arbs
from certify.kernel.cells import Cells
from certify.kernel.subspace import Subspace
from certify.runtime.confined import confined
from certify.search.precision import scatter
from certify.search.simplex import renumber


def installed() -> bool:
    return importlib.util.find_spec("cdd") is not None


def incidences(rows: list[list[Fraction]]) -> list[list[int]]:
    """The tight rows at each vertex. The row (b, −a) stands for a·x ≤ b."""
    import cdd.gmp

    polytope = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(rows, rep_type=cdd.RepType.INEQUALITY))
    return [sorted(tight) for tight in cdd.gmp.copy_incidence(polytope)]


def covers(space: Subspace, atoms: Rows, brief: bool) -> Iterator[Cells]:
    """Proposed covers for the polar of `atoms`, with ever smaller offsets. `brief` promises that cdd ends soon."""
    d = space.dictionary
    coordinates = linalg.solve(d.products(EXACT, space.basis, space.basis), d.products(EXACT, space.basis, atoms)).T
    for bits in (32, 192, 1024, 8192):
        rows = []
        lengths = d.lengths(Arbs(2 * bits + 64))[atoms]
        for row, length, offset in zip(coordinates, lengths, scatter(len(atoms)), strict=True):
            mantissa, exponent = length.mid().man_exp()
            shift = int(mantissa.bit_length()) - bits - 24
            bound = (mantissa * fmpq(2) ** -shift).floor() + int(offset * 2**24)
            for side in (-1, 1):
                entries = (bound * fmpq(2) ** int(exponent + shift), *(side * row))
                rows.append([Fraction(int(x.p), int(x.q)) for x in entries])
        tick()
        found = incidences(rows) if brief else confined(rows, [(incidences, remaining())], gigabytes=0)
        if found and all(len(tight) == space.rank for tight in found):
            yield renumber(np.array(sorted(tight for tight in found if tight[0] % 2 == 0)), atoms)
