"""Evidence on OMP and basis pursuit. Each function raises Stuck if it needs more precision."""

from __future__ import annotations

import numpy as np
from flint import arb, fmpq

from certify.coq.atoms import Atoms, apply, inverse, objects
from certify.coq.conditions import MOST_TERMS, polytope
from certify.coq.graph import OutOfReach
from certify.coq.lemmas import Lemma, by_checker
from certify.coq.polar import Polar
from certify.coq.tower import listed
from certify.exact import field, linalg, surd
from certify.exact.clock import tick
from certify.exact.linalg import Objects
from certify.exact.surd import Exact
from certify.exact.tiers import Array
from certify.search.precision import Stuck
from certify.search.simplex import least_l1

_ROUNDS, _KEPT = 4, 8  # of improving the signals and the dual points in turn


def _cost(atoms: Atoms, among: list[int], coefficients: Objects) -> Exact:
    """The ℓ1 norm of a combination of vectors, as one of the atoms."""
    return (coefficients * objects(map(field.sign, coefficients)) * atoms.weights[among]).sum()


def _representations(polar: Polar) -> list[tuple[int, tuple[int, ...], Objects]]:
    """Each outlier, with the cell and the coefficients of its projection's cheapest representation."""
    atoms, found = polar.atoms, []
    cells = polar.maximisers(atoms.shadows[atoms.outliers]) if atoms.outliers else []
    for k, cell in zip(atoms.outliers, cells, strict=True):
        tick()
        rows = atoms.products[[code >> 1 for code in cell]]
        found.append((k, cell, linalg.solve(rows.T, atoms.products[k][:, None])[:, 0]))
    return found


def omp_holds(polar: Polar) -> Lemma:
    atoms, shadows = polar.atoms, []
    for k, cell, coefficients in _representations(polar):
        among = [code >> 1 for code in cell]
        if surd.sign(atoms.weights[k] - _cost(atoms, among, coefficients)) <= 0:
            raise Stuck
        shadows.append(atoms.point(among, coefficients))
    return by_checker("omp", "OMP Pi", "omp_holds omp_shadows", omp_shadows=shadows)


def omp_fails(polar: Polar) -> Lemma:
    atoms = polar.atoms

    def ratio(found: tuple[int, tuple[int, ...], Objects]) -> fmpq:
        k, cell, coefficients = found
        return (abs(polar.near(coefficients)) * polar.weights[[code >> 1 for code in cell]]).sum() / polar.weights[k]

    k, cell, _ = max(_representations(polar), key=ratio)
    for y in polar.inside(cell):
        if surd.sign(apply(atoms.products[k], y).item() - atoms.weights[k]) >= 0:
            return by_checker("omp", "~ OMP Pi", f"omp_fails {k} omp_point", omp_point=atoms.point(atoms.basis, y))
    raise Stuck


class _Complement:
    """The outliers `chosen` extend the basis to one of all the atoms.

    A vector that projects to a given point of the span is fixed by its free inner products with them.
    """

    def __init__(self, polar: Polar) -> None:
        self.polar, atoms = polar, polar.atoms
        self.frame = atoms.independent([*atoms.basis, *atoms.outliers])
        self.chosen = self.frame[len(atoms.basis) :]
        self.coefficients = atoms.coefficients(atoms.outliers, self.frame)
        self.inside, self.outside = np.hsplit(self.coefficients, [len(atoms.basis)])

    def vectors(self, products: Objects) -> list[str]:
        """For each row, a pair of some e > 0 and a vector whose inner products with the frame are e times that row."""
        atoms = self.polar.atoms
        frame = atoms.vectors[self.frame]
        used = linalg.echelon(frame)[1]
        found = np.full((len(products), frame.shape[1]), fmpq(0))
        found[:, used] = linalg.product(products, inverse(frame[:, used]).T)
        return [f"({e}, {listed(entries)})" for e, entries in map(atoms.tower.cleared, found)]

    def programs(self, points: Objects) -> tuple[Array, Array, Array]:
        """For each point, make the largest correlation with an outlier least, unless it is plainly small already.

        Return that correlation, the correlations with `chosen`, and the positions of the outliers that are tight.
        """
        polar, atoms, p = self.polar, self.polar.atoms, self.polar.p
        rows = polar.rounded(self.coefficients * polar.weights[self.frame] / polar.weights[atoms.outliers, None])
        inside, outside = np.hsplit(rows, [len(atoms.basis)])
        defaults = p.dot(polar.rounded(linalg.product(points, atoms.gram) / polar.weights[atoms.basis]), inside.T)
        ratios, free = abs(defaults).max(1), p.array(np.zeros((len(points), len(self.chosen))))
        chosen = np.searchsorted(atoms.outliers, self.chosen)
        tight = np.column_stack([np.tile(chosen, (len(points), 1)), abs(defaults).argmax(1)])
        if len(hard := np.flatnonzero(ratios > 0.99)):
            signals = p.array(np.tile(np.eye(len(chosen) + 1)[-1], (len(hard), 1)))
            best = least_l1(p, outside, signals, tight[hard], defaults[hard] / ratios[hard, None])
            ratios[hard] = ratios[hard] / best.costs
            free[hard], tight[hard] = best.points[:, :-1] * ratios[hard, None], best.cells >> 1
        return ratios, free, tight


def bp_holds(polar: Polar) -> Lemma:
    atoms, complement = polar.atoms, _Complement(polar)
    if not any(complement.inside.flat):
        zeros = np.full((len(atoms.inliers), len(complement.chosen)), fmpq(0))
        vectors = complement.vectors(np.hstack([atoms.products[atoms.inliers], zeros]))
        return by_checker("bp", "BP Pi", "bp_holds_disjoint bp_vectors", bp_vectors=vectors)
    points = polar.graph.points
    if len(points) * len(complement.frame) > MOST_TERMS:
        raise OutOfReach(f"it takes a vector for each of {2 * len(points):,} dual points, and they are too long in all")
    denominators = objects(atoms.tower.denominator(point) for point in points)[:, None]
    units = denominators * fmpq(polar.scaling)  # Coq's check is on the numerators
    free = np.frompyfunc(lambda x: arb(x).mid().fmpq(), 1, 1)(complement.programs(points / polar.scaling)[1])
    whole = np.frompyfunc(lambda x: fmpq(x.floor()), 1, 1)(free * polar.weights[complement.chosen] * units)
    products = np.hstack([linalg.product(points * denominators, atoms.gram), whole])
    correlations = abs(polar.near(linalg.product(products, complement.coefficients.T)))
    if (correlations >= units * (polar.weights[atoms.outliers] * polar.margin)).any():
        raise Stuck
    graph = polar.once(polytope)
    return by_checker(
        "bp", "BP Pi", f"bp_holds _ {graph.name} bp_vectors", (graph,), bp_vectors=complement.vectors(products)
    )


def bp_fails(polar: Polar) -> Lemma:
    atoms, complement = polar.atoms, _Complement(polar)
    points = polar.candidates[1]
    for _ in range(_ROUNDS):
        ratios, _, tight = complement.programs(points)
        rows = [tight[i] for i in np.argsort(-ratios, kind="stable")[:_KEPT]]
        combinations = [_in_span(complement.outside[row]) for row in rows]
        signals = np.array([apply(complement.inside[row].T, z) for row, z in zip(rows, combinations, strict=True)])
        cells = polar.maximisers(signals)
        for row, z, signal, cell in zip(rows, combinations, signals, cells, strict=True):
            if lemma := _fooling(polar, [atoms.outliers[i] for i in row], z, signal, cell):
                return lemma
        points = np.array([polar.close_point(cell) for cell in cells])
    raise Stuck


def _in_span(outside: Objects) -> Objects:
    """A combination of t + 1 outliers in which their parts along the t chosen ones cancel."""
    if len(outside) == 1:
        return objects([fmpq(1)])
    reduced, pivots = linalg.echelon(outside.T)
    free = next(i for i in range(len(outside)) if i not in pivots)
    z = np.full(len(outside), fmpq(0))
    z[pivots], z[free] = -reduced[: len(pivots), free], fmpq(1)
    return z


def _fooling(polar: Polar, among: list[int], z: Objects, signal: Objects, cell: tuple[int, ...]) -> Lemma | None:
    """The lemma, if the cell shows that no inliers represent the signal more cheaply than z on these outliers."""
    atoms = polar.atoms
    for y in polar.inside(cell):
        if surd.sign(apply(apply(atoms.gram, signal), y).item() - _cost(atoms, among, z)) >= 0:
            common = atoms.tower.denominator([*z, *signal])
            return by_checker(
                "bp",
                "~ BP Pi",
                "bp_fails bp_inside bp_outside bp_point",
                bp_inside=atoms.signal(atoms.basis, signal * common),
                bp_outside=atoms.signal(among, z * common),
                bp_point=atoms.point(atoms.basis, y),
            )
    return None
