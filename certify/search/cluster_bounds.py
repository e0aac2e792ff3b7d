"""Cheap evidence on one class, which may settle its verdicts at every point at once."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from flint import fmpq

from certify.exact.errors import Rejected
from certify.kernel.cluster.classes import Class
from certify.notation.cells import write_cells
from certify.search import walk, witnesses
from certify.search.basis import extend
from certify.search.enumeration import Enumeration, expected_cells
from certify.search.precision import DOUBLES, Stuck, hopefully

MOST_CELLS = 3000  # of each half's cover


def offer_weights(part: Class) -> None:
    """Equal weights, which lean on no single point."""
    space = part.subspace()
    with suppress(Stuck, Rejected, np.linalg.LinAlgError, ValueError, OverflowError), np.errstate(all="ignore"):
        x = DOUBLES.of(space.coordinates)[part.inliers]
        weight = np.linalg.eigvals(np.linalg.solve(x.T @ x, DOUBLES.of(space.metric))).real.max() * (1 + 1e-6)
        part.accept({"rule": "weights", "weights": [str(fmpq(*float(weight).as_integer_ratio()))] * len(x)})


def offer_points(part: Class) -> None:
    """Good dual points of the whole class, which may refute Theorem 15."""
    hopefully(witnesses.good_points, part, 16)


def offer_halves(part: Class, plan: Enumeration) -> None:
    """Covers for two disjoint sets of points, if they are quick to find and large enough to beat the weights."""
    space, size = plan.space, len(plan.atoms) // 2
    while size >= 3 * space.rank and expected_cells(space.rank, size) > MOST_CELLS:
        size = size * 4 // 5

    def cover(atoms: np.ndarray) -> str:
        if len(basis := extend(part.dictionary, atoms)) < space.rank:
            raise Stuck
        return write_cells(walk.Walk(space, atoms, None, patient=False).cover(basis), part.dictionary.count)

    def offer() -> None:
        part.accept({"rule": "halves", "covers": [cover(plan.atoms[k::2][:size]) for k in range(2)]})

    if size >= 3 * space.rank:
        hopefully(offer)
