"""Proofs of `sparsity`, and a step of the rule that only stored certificates use."""

from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.sparsity import Sparsity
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


def in_doubles(value):
    """Both bounds, which need have no closed form."""
    return float(value.lower.at(ARBS)), None if value.upper is None else float(value.upper.at(ARBS))


def within(tolerance, centre):
    return widen(centre, centre.dictionary, Node({"entries": tolerance, "evidence": []}, "tolerance"))


def bp_atoms(d, size):
    space = span_of(d, d.atoms)
    cells = DOUBLES.run(lambda p: solve(p, space, 2 * d.atoms[:, None])[0])
    return {"rule": "bp-atoms", "size": size, "basis": space.basis.tolist(), "cells": write_cells(cells, d.count)}
