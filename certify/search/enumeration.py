"""List all the dual points by the best method, after estimating what that costs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import numpy as np

from certify.exact.clock import remaining
from certify.exact.decide import Rows
from certify.exact.errors import InputError, Rejected
from certify.kernel.cells import Cells
from certify.kernel.partition.sign_rules import MOST_LISTED
from certify.kernel.partition.split import Split
from certify.kernel.subspace import Subspace
from certify.notation.cells import write_cells
from certify.runtime import progress
from certify.search import double_description, walk
from certify.search.basis import repeats
from certify.search.precision import DOUBLES, scatter
from certify.search.witnesses import maximisers

ENGINES = ("auto", "cdd", "walk")
SMALL = 400  # cells times atoms, up to which pycddlib takes at most about ten milliseconds
IN_ARB = 200  # a cell costs so many times more where doubles cannot settle it


@lru_cache(maxsize=256)
def expected_cells(rank: int, atoms: int) -> float:
    """The mean number of ± pairs of cells for uniformly random unit atoms.

    Signed atoms make a cell when all the others lie within their hyperplane's distance h of the origin's parallel.
    The density of h is proportional to (1 − h²)^((s² − 2s − 1)/2), and that of one coordinate to (1 − h²)^((s − 3)/2).
    """
    if rank <= 2:
        return 1.0 if rank == 1 else float(atoms)
    cosines = np.log(np.cos((np.arange(2000) + 0.5) * np.pi / 4000))  # h = sin(angle)
    within = np.cumsum(np.exp((rank - 2) * cosines))
    density = (rank * rank - 2 * rank) * cosines
    chance = np.logaddexp.reduce(density + (atoms - rank) * np.log(within / within[-1])) - np.logaddexp.reduce(density)
    return math.exp(min(chance + math.log(math.comb(atoms, rank) << rank - 1), 690))


def check_engine(engine: str) -> None:
    if engine not in ENGINES:
        raise InputError(f"--engine must be one of {', '.join(ENGINES)}, not {engine!a}.")
    if engine == "cdd" and not double_description.installed():
        raise InputError(
            "--engine cdd needs pycddlib, which is not installed. Install the extra [cdd], or drop the option."
        )


class Enumeration:
    """The plan for one partition whose basis is fixed: `method`, `cells` and `seconds` are estimates made up front."""

    def __init__(self, proof: Split, engine: str) -> None:
        self.proof = proof
        self.space: Subspace = proof.subspace()
        self.repeats = [] if self.space.independent else repeats(self.space, proof.inliers)
        self.atoms: Rows = np.setdiff1d(proof.inliers, [copy for copy, _ in self.repeats], assume_unique=True)
        s, count = self.space.rank, len(self.atoms)
        self.cells = expected_cells(s, count)
        per_cell = 4e-9 * (len(proof.outliers) + 3 * s)
        self.brief = self.cells * count < SMALL
        self._engine = engine
        if engine == "auto" and self.space.independent:
            self.method = "Lemma 2"
            self.fits = s <= MOST_LISTED
        else:
            use_cdd = engine == "cdd" or (engine == "auto" and self.brief and double_description.installed())
            self.method = "pycddlib" if use_cdd else "the walk"
            self.fits = self.cells < 2 * walk.MOST_CELLS
            per_cell += 1e-9 * s * (30 * s + 4 * count)
        self.seconds: float = self.cells * per_cell
        self.slowed = False  # whether near ties have put the list out of reach

    def allow_for_near_ties(self) -> None:
        """Raise the estimate by the share of a few dual points at which too many atoms are nearly tight."""
        space, reached = self.space, self.within_reach
        points = maximisers(DOUBLES, space, scatter(16, space.rank) - 0.5).points
        near = np.abs(points @ DOUBLES.of(space.coordinates)[self.atoms].T) > 1 - 1e-6
        self.seconds *= 1 + IN_ARB * float((near.sum(1) > space.rank).mean())
        self.slowed = reached and not self.within_reach

    @property
    def within_reach(self) -> bool:
        return self.fits and self.seconds < 2 * remaining()

    def _covers(self) -> Iterator[Cells]:
        if self.method == "pycddlib":
            yield from double_description.covers(self.space, self.atoms, self.brief)
            if self._engine == "cdd":
                return
            self.method = "the walk"
        for cells in walk.covers(self.space, self.atoms):
            # In pycddlib's order, so that lists and witnesses are the same whether or not it is installed.
            yield cells[np.lexsort(cells.T[::-1])] if self.brief else cells

    def run(self) -> None:
        """Have the kernel accept the full list, if it can be found."""
        progress.report(f"listing about {2 * self.cells:,.0f} dual points by {self.method}")
        if self.method == "Lemma 2":
            self.proof.accept({"rule": "lemma2"})
            return
        with suppress(walk.TooLarge):
            for cells in self._covers():
                progress.report(f"checking a cover of {len(cells):,} cells")
                with suppress(Rejected):
                    written = write_cells(cells, self.proof.dictionary.count)
                    self.proof.accept({"rule": "cover", "repeats": self.repeats, "cells": written})
                    return
