"""Proofs of `sparsity`, and steps of the two rules that only certificates of format version 1 use."""

import numpy as np

from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.duals import PatternSweep
from certify.kernel.tolerance.section import widen
from certify.notation.cells import write_cells
from certify.search.basis import span_of
from certify.search.precision import DOUBLES
from certify.search.sparsity.failures import offer_span
from certify.search.sparsity.patterns import solve


def proof_of(atoms, normalize=True):
    return Sparsity(Dictionary([list(map(str, atom)) for atom in atoms], normalize=normalize), Node({}, "question"))


def spanned(atoms, normalize=True):
    offer_span(proof := proof_of(atoms, normalize))
    return proof


def within(tolerance, centre):
    return widen(centre, centre.dictionary, Node({"entries": tolerance, "evidence": []}, "tolerance"))


def _cells(space, patterns):
    cells = DOUBLES.run(lambda p: solve(p, space, patterns)[0]) if len(patterns) else patterns
    return write_cells(cells, space.dictionary.count)


def bp_sweep(d, size, ties=False):
    space = span_of(d, d.atoms)
    work = PatternSweep(d, space.basis.tolist(), size)
    patterns = np.vstack([np.zeros((0, size), int), *map(work, work.parts())])
    listed = {"patterns": write_cells(patterns, d.count), "cells": _cells(space, patterns)}
    return {"rule": "bp-sweep", "size": size, "ties": ties, "basis": space.basis.tolist(), **listed}


def bp_atoms(d, size):
    space = span_of(d, d.atoms)
    return {
        "rule": "bp-atoms",
        "size": size,
        "basis": space.basis.tolist(),
        "cells": _cells(space, 2 * d.atoms[:, None]),
    }
