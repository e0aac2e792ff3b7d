"""Find a cover with pycddlib, over the rationals.

The bounds ‖a_j‖ are replaced by rationals with a tiny arbitrary offset, the same for ±a_j. That makes the polytope
simple, so the incidences of its vertices are the cells.
"""

from __future__ import annotations

import importlib.util
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np
from flint import fmpq

from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import EXACT, Arbs
from certify.kernel.cells import Cells
from certify.kernel.subspace import Subspace
from certify.search.precision import scatter
from certify.search.simplex import renumber

Inequalities = list[list[tuple[str, str]]]  # rows (b, −a) for a·x ≤ b; numerators and denominators in hexadecimal


def installed() -> bool:
    return importlib.util.find_spec("cdd") is not None


def incidences(rows: Inequalities) -> list[list[int]]:
    """The tight rows at each vertex."""
    import cdd.gmp

    numbers = [[Fraction(int(p, 16), int(q, 16)) for p, q in row] for row in rows]
    polytope = cdd.gmp.polyhedron_from_matrix(cdd.gmp.matrix_from_array(numbers, rep_type=cdd.RepType.INEQUALITY))
    return [sorted(tight) for tight in cdd.gmp.copy_incidence(polytope)]


def _in_a_process(rows: Inequalities) -> list[list[int]]:
    """cddlib ignores signals, so a long call runs where it can be ended."""
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(json.dumps(rows).encode() + b"\n")  # type: ignore[union-attr]
            while True:
                with suppress(subprocess.TimeoutExpired):
                    return list(json.loads(child.communicate(timeout=0.05)[0] or "[]"))
                tick()
        finally:
            child.kill()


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
                rows.append([(f"{int(x.p):x}", f"{int(x.q):x}") for x in entries])
        tick()
        found = incidences(rows) if brief else _in_a_process(rows)
        if found and all(len(tight) == space.rank for tight in found):
            yield renumber(np.array(sorted(tight for tight in found if tight[0] % 2 == 0)), atoms)


if __name__ == "__main__":
    json.dump(incidences(json.loads(sys.stdin.readline())), sys.stdout)
