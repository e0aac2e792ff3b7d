"""Evidence on Theorem 14, the inradius, the PRC and the DRC. Each function raises Stuck if it needs more precision."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import arb, fmpq

from certify.coq.atoms import Atoms, apply
from certify.coq.graph import OutOfReach
from certify.coq.lemmas import Lemma, by_checker
from certify.coq.polar import Polar
from certify.coq.tower import listed
from certify.exact import field, linalg, surd
from certify.exact.clock import tick
from certify.exact.linalg import Objects
from certify.exact.surd import Exact
from certify.notation.decimals import decimal
from certify.search.precision import Stuck

DIGITS = 6  # of the bounds on the inradius
MOST_PRODUCTS = 20_000_000  # of two entries, in the inner products of all pairs of atoms
MOST_TERMS = 1_000_000  # in the coordinates of all the points that go with the vertices
_TRIES = 4  # cells that are nearly equal in this precision


def theorem14_holds(polar: Polar) -> Lemma:
    vectors = polar.atoms.vectors
    if vectors.size * len(vectors) > 2 * MOST_PRODUCTS:
        raise OutOfReach("the pairs of atoms are too many")
    return by_checker("theorem14", "unit_atoms Pi /\\ Theorem14 Pi", "theorem14_holds")


def theorem14_fails(polar: Polar) -> Lemma:
    atoms = polar.atoms
    for j in range(1, len(atoms.vectors)):
        tick()
        products = (2 * len(atoms.inliers) - 1) * linalg.product(atoms.vectors[:j], atoms.vectors[j][:, None])[:, 0]
        for k, excess in enumerate(products * products - atoms.squares[:j] * atoms.squares[j]):
            if field.sign(excess) >= 0:
                return by_checker("theorem14", "~ Theorem14 Pi", f"theorem14_fails {j} {k}")
    raise Stuck


def polytope(polar: Polar) -> Lemma:
    """The graph of the polytope around the polar."""
    atoms, graph, name = polar.atoms, polar.graph, f"polytope_{polar.bits}"
    vertices = [
        f"v {listed(cell)} {listed(neighbours)} ({coordinates(atoms, point)})"
        for cell, neighbours, point in zip(graph.cells, graph.neighbours, graph.points, strict=True)
    ]
    parts = [
        f"{listed(atoms.basis)}%nat",
        atoms.spanning(atoms.basis),
        f"({atoms.tower.integer(polar.scaling)})",
        listed(map(atoms.tower.integer, polar.bounds)),
        f"vertices_{polar.bits}",
    ]
    evidence: dict[str, str | list[str]] = {parts[-1]: vertices, name: "Build_polytope " + "\n  ".join(parts)}
    return Lemma(f"{name}_ok", f"polytope_ok {name} = true", "by_computation.", evidence)


def coordinates(atoms: Atoms, point: Objects) -> str:
    tick()
    denominator, numerators = atoms.tower.cleared(point)
    return f"c ({denominator}) {listed(numerators)}"


def _lower_bound(polar: Polar) -> tuple[fmpq, Lemma]:
    """A bound on r², and the lemma that proves it."""
    graph, bits = polar.once(polytope), polar.bits
    exact = polar.margin / max(polar.candidate_lengths)
    unit = fmpq(2) ** (bits + exact.q.bit_length() - exact.p.bit_length() + 1)
    square = (exact * unit).floor() / unit
    evidence = {f"radius_{bits}": polar.atoms.threshold(square, fmpq(1))}
    theorem = f"radius_sound _ {graph.name} radius_{bits}"
    return square, by_checker(f"covering_{bits}", f"covers Pi (level radius_{bits})", theorem, (graph,), **evidence)


def _far_points(polar: Polar) -> Iterator[tuple[Objects, Exact]]:
    """The longest points of the polar that can be found, with their squared lengths."""
    for i in np.argsort(-polar.candidate_lengths, kind="stable")[:_TRIES]:
        for y in polar.inside(polar.candidates[0][i]):
            yield y, polar.atoms.square_length(y)


def inradius(polar: Polar) -> Lemma:
    atoms = polar.atoms
    square, covering = polar.once(_lower_bound)
    y, length = next(_far_points(polar))
    above = 1 / polar.near(np.array([length]))[0] / polar.margin
    if above > square * (1 + fmpq(1, 10**DIGITS)):
        raise Stuck
    low, high = decimal(arb(square).sqrt(), DIGITS, up=False), decimal(arb(above).sqrt(), DIGITS, up=True)
    evidence: dict[str, str | list[str]] = {
        "inradius_level": atoms.threshold(fmpq(1), length),
        "inradius_point": atoms.point(atoms.basis, y),
    }
    proof = f"bound_inradius {covering.name} inradius_level inradius_point."
    return Lemma("inradius", f"inradius_between Pi {low} {high}", proof, evidence, (covering,))


def _holds(polar: Polar, name: str, theorem: str, **evidence: list[str]) -> Lemma:
    """The PRC or the DRC, once the cosines are known to lie below `_cosine_bound`."""
    atoms, covering = polar.atoms, polar.once(_lower_bound)[1]
    common = {
        f"{name}_point": atoms.point(atoms.basis, next(polar.inside(polar.graph.cells[0]))),
        f"{name}_level": atoms.threshold(_cosine_bound(polar), fmpq(1)),
    }
    return by_checker(name, f"{name.upper()} Pi", f"{theorem} {covering.name}", (covering,), **common, **evidence)


def _cosine_bound(polar: Polar) -> fmpq:
    square = polar.once(_lower_bound)[0]
    return square - fmpq(1, 2 * square.q << polar.bits)


def _shadow_cosines(polar: Polar) -> Objects:
    """The squared length of each outlier's projection."""
    atoms = polar.atoms
    return np.asarray((atoms.shadows * atoms.products).sum(1) / atoms.squares)[atoms.outliers]


def prc_holds(polar: Polar) -> Lemma:
    atoms, bound = polar.atoms, _cosine_bound(polar)
    if any(field.sign(cosine - bound) > 0 for cosine in _shadow_cosines(polar)):
        raise Stuck
    shadows = [atoms.point(atoms.basis, atoms.shadows[k]) for k in atoms.outliers]
    return _holds(polar, "prc", "prc_holds _ prc_point prc_level prc_shadows", prc_shadows=shadows)


def drc_holds(polar: Polar) -> Lemma:
    atoms, bound, cells = polar.atoms, _cosine_bound(polar), polar.graph.cells
    roots = min(len(atoms.basis), len(atoms.tower.radicands) + 1)
    if len(cells) * len(atoms.basis) * roots > MOST_TERMS:
        raise OutOfReach(f"it takes the {2 * len(cells):,} dual points exactly, and they are too long to write out")
    for cell in cells:
        if not polar.is_dual(cell) or any(polar.square_cosines(polar.close_point(cell)) > bound * polar.margin):
            raise Stuck
    points = [coordinates(atoms, polar.exact_point(cell)) for cell in cells]
    theorem = f"drc_holds _ _ drc_point drc_level drc_points {polar.once(polytope).name}"
    return _holds(polar, "drc", theorem, drc_points=points)


def _fails(polar: Polar, name: str, k: int, v: Objects) -> dict[str, str] | None:
    """Evidence that the cosine of outlier k with the point v is at least the inradius, if a far point shows that."""
    atoms = polar.atoms
    product = apply(atoms.products[k], v).item()
    top, bottom = product * product, atoms.squares[k] * atoms.square_length(v)
    rough = polar.rational(top) / polar.rational(bottom) * polar.margin  # shorter, and enough unless there is a tie
    for y, length in _far_points(polar):
        if surd.sign(rough * length - 1) >= 0:
            level = atoms.threshold(rough, fmpq(1))
        elif rough * polar.rational(length) > polar.margin**3 and surd.sign(top * length - bottom) >= 0:
            level = atoms.threshold(fmpq(1), length)
        else:
            continue
        far, close = atoms.point(atoms.basis, y), atoms.point(atoms.basis, v)
        return {f"{name}_level": level, f"{name}_far": far, f"{name}_close": close}
    return None


def prc_fails(polar: Polar) -> Lemma:
    k = polar.atoms.outliers[polar.near(_shadow_cosines(polar)).argmax()]
    if evidence := _fails(polar, "prc", k, polar.atoms.shadows[k]):
        return by_checker("prc", "~ PRC Pi", f"prc_fails prc_level prc_far {k} prc_close", (), **evidence)
    raise Stuck


def drc_fails(polar: Polar) -> Lemma:
    atoms, (cells, points) = polar.atoms, polar.candidates
    cosines = np.array([polar.square_cosines(point) for point in points])
    for i in np.argsort(-cosines.max(1), kind="stable")[:_TRIES]:
        k, tight = atoms.outliers[cosines[i].argmax()], [code >> 1 for code in cells[i]]
        if polar.is_dual(cells[i]) and (evidence := _fails(polar, "drc", k, polar.exact_point(cells[i]))):
            theorem = f"drc_fails drc_level drc_far {k} drc_close {listed(tight)}%nat drc_spanning"
            return by_checker("drc", "~ DRC Pi", theorem, (), **evidence, drc_spanning=atoms.spanning(tight))
    raise Stuck
