"""Well-conditioned bases, and dependences among atoms."""

from __future__ import annotations

import numpy as np
from flint import fmpq

from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.linalg import Objects
from certify.exact.tiers import Array
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.repeats import same_line
from certify.kernel.subspace import Subspace
from certify.search.precision import DOUBLES, Arithmetic, Stuck, refine, scatter

FEW = 64  # atoms, whose whole Gram matrix costs no more than a few of its rows
_NONE = np.zeros(0, np.intp)


def extend(dictionary: Dictionary, candidates: Rows, known: Rows = _NONE) -> Rows:
    """The candidates that extend the independent atoms `known` to a basis of the span of both, ascending.

    Each pick is the atom farthest from the span so far (pivoted Cholesky), which keeps coordinates small.
    """
    candidates = candidates[~np.isin(candidates, dictionary.zeros)] if dictionary.zeros else candidates
    atoms = np.concatenate([known, candidates])
    rank = dictionary.rank(atoms)
    if rank in (len(atoms), len(known)):
        return candidates[: rank - len(known)]
    picks: list[int] = []

    def products(p: Arithmetic, pick: int) -> Array:
        return p.of(lambda t: dictionary.gram(t, atoms[[pick]], atoms))[0]

    def attempt(p: Arithmetic) -> bool:
        picks.clear()
        lengths = p.array(np.ones(len(atoms))) if dictionary.normalize else p.of(dictionary.norms)[atoms]
        left = lengths * lengths
        floor = left.max() * p.tolerance
        columns, scaled = p.array(np.zeros((2, rank, len(atoms))))
        whole = p.of(lambda t: dictionary.gram(t, atoms, atoms)) if p.doubles and len(atoms) <= FEW else None
        for k in range(rank):
            tick()
            pick = k if k < len(known) else int(left.argmax())
            if not left[pick] > floor:
                raise Stuck
            row = products(p, pick) if whole is None else whole[pick]
            columns[k] = row - scaled[:k, pick] @ columns[:k]
            scaled[k] = columns[k] / left[pick]
            left = left - columns[k] * scaled[k]
            picks.append(pick)
        return True

    if not refine(attempt):
        picks[:] = linalg.echelon(dictionary.matrix[atoms].T)[1]
    return np.sort(atoms[picks[len(known) :]])


def span_of(d: Dictionary, atoms: Rows) -> Subspace:
    return Subspace(d, atoms, Node(extend(d, atoms).tolist(), "basis"))


def null_vector(d: Dictionary, atoms: Rows) -> Objects | None:
    """Coefficients on all the atoms that make zero of a minimal dependent subset of these, if there is one."""
    rows, pivots = linalg.echelon(d.matrix[atoms].T)
    free = next((k for k in range(len(atoms)) if k not in pivots), None)
    if free is None:
        return None
    z = np.full(d.count, fmpq(0))
    z[atoms[pivots]], z[atoms[free]] = -rows[: len(pivots), free], fmpq(1)
    return z


def repeats(space: Subspace, atoms: Rows) -> list[list[int]]:
    """Pairs [copy, original] among `atoms` with φ_copy = ±φ_original. No atom of the basis counts as a copy."""
    try:
        x = DOUBLES.of(space.coordinates)[atoms]
    except Stuck:
        return []
    marks = np.abs(x @ (scatter(space.rank) + 0.5))
    order = np.argsort(marks)
    pairs = []
    for alike in np.split(atoms[order], 1 + np.flatnonzero(np.diff(marks[order]) > 1e-12)):
        originals: list[int] = []
        for atom in sorted(alike.tolist(), key=lambda j: (j not in space.basis, j)) if len(alike) > 1 else ():
            tick()
            original = next((j for j in originals if same_line(space.dictionary, atom, j)), None)
            if original is None:
                originals.append(atom)
            else:
                pairs.append([atom, original])
    return pairs
