"""Evidence on `bp` by the rule `bp-sweep`, which `family` needs because every step of it works in every tier."""

from __future__ import annotations

import numpy as np

from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.duals import PatternSweep
from certify.notation.cells import write_cells
from certify.search.basis import extend, null_vector
from certify.search.precision import Arithmetic, refine
from certify.search.sparsity.failures import NEARLY, offer_heavy
from certify.search.sparsity.patterns import solve


def offer_least_squares(proof: Sparsity, size: int, ties: bool) -> None:
    """Settle one size, by a failing support or with a cell for each pattern that least squares leaves open."""
    d = proof.dictionary
    work = PatternSweep(d, basis := extend(d, d.atoms).tolist(), size)
    patterns = np.vstack([np.zeros((0, size), np.intp), *map(work, work.parts())])

    def attempt(p: Arithmetic) -> bool:
        cells = patterns
        if len(patterns):
            cells, shares = solve(p, work.space, patterns)
            worst = shares.argmax()
            if shares[worst] >= 0.5 - NEARLY and (z := null_vector(d, np.sort(cells[worst] >> 1))) is not None:
                offer_heavy(proof, patterns[worst] >> 1, z)
            if proof.standing_at("bp", size).least >= (1 if ties else 0):
                return True
        listed = {"patterns": write_cells(patterns, d.count), "cells": write_cells(cells, d.count)}
        proof.accept({"rule": "bp-sweep", "size": size, "ties": ties, "basis": basis, **listed})
        return True

    refine(attempt)
