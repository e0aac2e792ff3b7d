"""Evidence on one signal: a strictly complementary pair for BP, and the rules that settle OMP."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from certify.exact import field
from certify.exact.decide import Rows
from certify.exact.errors import Rejected
from certify.exact.field import Number
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.kernel.pursuit.omp import MOST_STATES, Order
from certify.kernel.pursuit.proof import FAILS, Pursuits
from certify.kernel.pursuit.target import Target, represent
from certify.kernel.subspace import Subspace
from certify.notation.entry_text import entry_text
from certify.search.basis import extend, span_of
from certify.search.nearest import nearest, signed_gram
from certify.search.precision import Arithmetic, Stuck, refine
from certify.search.simplex import least_l1, renumber

DIRECT_FROM = 16  # the rank above which a solve in Arb takes longer than the linear program


class Vertex(NamedTuple):
    """An optimal cell; the exact coefficients on its atoms as written; φ_j·ω at its point, for every atom."""

    cell: Rows
    coefficients: Array
    correlations: Array

    @property
    def support(self) -> Rows:
        """The codes whose coefficient is not 0."""
        return self.cell[np.flatnonzero(self.coefficients.astype(bool))]


def optimal_vertex(p: Arithmetic, space: Subspace, target: Target) -> Vertex:
    """One minimiser of a signal other than 0. The signal and the target's atoms lie in `space`, which they span."""
    d, atoms, fitted = space.dictionary, target.atoms, target.projection(space.basis)

    def direction(t: Tier) -> Array:  # of size 1, since the signal may be too small or too large for doubles
        x = fitted.coefficients(t) * d.lengths(t)[space.basis]
        return x[None] / t.maximum(t.abs(x)[None])

    start = space.basis if np.isin(space.basis, atoms).all() else extend(d, atoms)
    coordinates = p.of(space.coordinates)
    found = least_l1(
        p, coordinates[atoms], p.of(Constant(direction, direct=space.rank > DIRECT_FROM)), np.searchsorted(atoms, start)
    )
    cell = renumber(found.cells[0], atoms).astype(np.intp)
    exact = represent(target.table, cell >> 1, target.row)
    if exact is None or any(field.sign(c) == 2 * (code & 1) - 1 for c, code in zip(exact, cell, strict=True)):
        raise Stuck
    return Vertex(cell, exact, p.dot(found.points, coordinates.T)[0])


def _move(x: dict[int, Number], null: dict[int, Number]) -> None:
    """Add a multiple of a null vector that changes no sign. A power of 2 keeps the numbers short."""
    limits = [abs(field.ball(x[j] / z)).mid() for j, z in null.items() if j in x]
    mantissa, exponent = min(limits, default=arb(2)).man_exp()
    length = fmpq(2) ** int(exponent + mantissa.bit_length() - 2)
    for j, z in null.items():
        x[j] = x.get(j, fmpq(0)) + length * z


def _interior(p: Arithmetic, target: Target, vertex: Vertex) -> tuple[dict[int, Number], Rows, Array]:
    """A minimiser that uses every atom that any does; the codes of a basis of those atoms; and each φ_j·η.

    Either some direction keeps the atoms in use tight and frees all the other tight ones, or some of those have a
    positive combination in the span of the atoms in use (Gordan). That combination can be added at no cost.
    """
    d, atoms, products, basis = target.dictionary, target.atoms, vertex.correlations, vertex.support
    x = {code >> 1: c for code, c in zip(vertex.cell.tolist(), vertex.coefficients, strict=True) if c}
    tight = atoms[abs(products[atoms]) > 1 - p.offset]
    while len(idle := np.setdiff1d(tight, list(x))):
        found = nearest(p, d, basis, 0, 2 * idle + (products[idle] > 0), 1)
        if found.blocked is None:
            rates = signed_gram(p, d, 2 * d.atoms, found.active) @ found.multipliers
            rest = np.setdiff1d(atoms, list(x))
            speeds = abs(rates[rest]) / (1 - np.where(rates[rest] > 0, 1, -1) * products[rest])
            return x, basis, products + rates / (2 * speeds.max())
        side, active = 2 * (found.blocked & 1) - 1, found.active
        exact = represent(target.table, active >> 1, target.table[found.blocked >> 1])
        if exact is None:
            raise Stuck
        null = {j: -side * c for j, c in zip((active >> 1).tolist(), exact, strict=True) if c}
        basis = np.r_[basis, [code ^ 1 for code in active[len(basis) :] if code >> 1 in null]].astype(np.intp)
        _move(x, null | {found.blocked >> 1: fmpq(side)})
    return x, basis, products


def _pins(p: Arithmetic, d: Dictionary, basis: Rows, cell: Rows, unused: Rows, products: Array) -> JSON:
    """Short rational values of φ_j·η on further atoms that keep η well inside; none, if the shortest η will do."""
    if len(basis) == len(cell) or len(unused) == 0:
        return {"pins": [], "levels": []}
    if not (abs(products[unused]) < 1).all():
        raise Stuck
    bar = (1 + abs(products[unused]).max()) / 2

    def reach(codes: Rows) -> Array:
        return p.dot(signed_gram(p, d, 2 * unused, codes), p.inverse(signed_gram(p, d, codes, codes)[None])[0])

    if abs(reach(basis).sum(1)).max() < bar:
        return {"pins": [], "levels": []}
    pins = np.setdiff1d(cell >> 1, basis >> 1)
    if len(basis) + len(pins) > len(cell):
        pins = extend(d, pins, basis >> 1)
    table = reach(np.r_[basis, 2 * pins])
    for digits in (2**k for k in range(p.bits.bit_length() - 1)):
        levels = [fmpq((arb(y).mid().fmpq() * 10**digits + fmpq(1, 2)).floor(), 10**digits) for y in products[pins]]
        values = p.of(lambda t, levels=levels: t.lift(np.array([1] * len(basis) + levels, object)))  # type: ignore[misc]
        if abs(table @ values).max() < bar:
            return {"pins": pins.tolist(), "levels": [str(level) for level in levels]}
    raise Stuck


def _complementary_pair(p: Arithmetic, space: Subspace, target: Target) -> JSON:
    d, vertex = space.dictionary, optimal_vertex(p, space, target)
    x, basis, products = _interior(p, target, vertex)
    extra = sorted(x.keys() - set((basis >> 1).tolist()))
    return {
        "support": sorted((basis >> 1).tolist()),
        "extra": extra,
        "coefficients": [entry_text(x[j], d.entries) for j in extra],
        **_pins(p, d, basis, vertex.cell, np.setdiff1d(target.atoms, list(x)), products),
    }


def _offer_pair(proof: Pursuits, rule: str, space: Subspace, target: Target) -> None:
    def attempt(p: Arithmetic) -> bool:
        proof.accept({"rule": rule, **_complementary_pair(p, space, target)})
        return True

    refine(attempt)


def decide_bp(proof: Pursuits, space: Subspace, ties: bool) -> None:
    """Offer all the minimisers of a signal in `space`, the span of the atoms; with `ties`, whether a failure is one."""
    if not any(proof.target.row):
        proof.accept({"rule": "bp", "support": [], "extra": [], "coefficients": [], "pins": [], "levels": []})
    elif not proof.minimisers:
        _offer_pair(proof, "bp", space, proof.target)
    if ties and proof.minimisers and proof.standing("bp") == FAILS:
        inliers = np.intersect1d(proof.minimisers.atoms, proof.inliers)
        _offer_pair(proof, "bp-inliers", span_of(proof.dictionary, inliers), replace(proof.target, atoms=inliers))


def _run(proof: Pursuits, order: Order = ()) -> Order:
    """One run of OMP that begins with these atoms, and takes an outlier wherever it may."""
    while choices := proof.greedy.choices(order):
        order = (*order, max(choices, key=proof.outliers.__contains__))
    return order


def offer_branch(proof: Pursuits, order: Order = ()) -> None:
    proof.accept({"rule": "omp-branch", "atoms": list(_run(proof, order))})


def offer_failing_branch(proof: Pursuits) -> bool:
    """Offer a run that selects an outlier, if one has been met and none is offered yet. Return whether there is one."""
    if any(not proof.outliers.isdisjoint(run) for run in proof.runs):
        return True
    for order, choices in proof.greedy.known.items():
        if not proof.outliers.isdisjoint(choices):
            offer_branch(proof, order)
            return True
    return False


def decide_omp(proof: Pursuits) -> None:
    """Follow every branch. Where there are too many, look for one that fails, or for a bound that covers them all."""
    run = _run(proof)
    # If k atoms tie and are then all selected, as a rule every subset of them can come first.
    widest = max((len(set(proof.greedy.choices(run[:k])) & set(run)) for k in range(len(run))), default=0)
    if 2**widest <= MOST_STATES:
        with suppress(Rejected):
            return proof.accept({"rule": "omp"})
    if not offer_failing_branch(proof):
        with suppress(Rejected):
            proof.accept({"rule": "omp-bound", "basis": extend(proof.dictionary, proof.inliers).tolist()})
