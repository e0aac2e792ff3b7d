"""Evidence that needs no enumeration: good dual points, each outlier's representation, and a signal that fools OMP."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from flint import arb, fmpq

from certify.exact import field, linalg
from certify.exact.decide import Rows
from certify.exact.errors import Rejected
from certify.exact.linalg import Objects
from certify.exact.tiers import EXACT, Array
from certify.kernel.cells import Cells, codes_of, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.kernel.partition.split import Split
from certify.kernel.subspace import Subspace
from certify.notation.cells import write_cells
from certify.notation.entry_text import entry_text
from certify.search.precision import DOUBLES, Arithmetic, Stuck, refine, scatter
from certify.search.relaxation import best_signs
from certify.search.simplex import Optima, least_l1, renumber


def maximisers(p: Arithmetic, space: Subspace, signals: Array, start: Cells | None = None) -> Optima:
    """For each signal of S, given by its coefficients on the basis, the dual point with the largest ξ·ω."""
    if space.independent:  # Lemma 2
        negative = signals < 0
        return Optima(2 * space.basis + negative, p.array(1 - 2 * negative), abs(signals).sum(1))
    bases = np.searchsorted(space.inliers, space.basis if start is None else start >> 1)
    found = least_l1(p, p.of(space.coordinates)[space.inliers], signals, bases)
    return found._replace(cells=renumber(found.cells, space.inliers))


def offer_point(proof: Split, cell: Cells) -> None:
    """Offer a cell, first moving to a feasible one nearby if doubles have misjudged it."""
    space = proof.subspace()

    def attempt(p: Arithmetic) -> bool:
        near = cell if p.doubles else maximisers(p, space, p.of(space.signed)[cell].sum(0)[None], cell).cells
        proof.accept({"rule": "point", "cell": write_cells(near, proof.dictionary.count)})
        return True

    refine(attempt)


def good_points(proof: Split, starts: int) -> None:
    """Offer the best dual points that local search finds for the inradius and for `dual_coherence`.

    A point is replaced by the dual point that reaches farthest in its direction, which is at least as long.
    """
    space: Subspace = proof.subspace()
    x, metric = DOUBLES.of(space.coordinates), DOUBLES.of(space.metric)
    shadows = x[proof.outliers]
    starts = 1 + int(starts * min(1, 40 / space.rank) ** 3)  # each program costs about the cube of the rank
    keenest = np.argsort(-np.abs(shadows).sum(1))[:starts]
    found = maximisers(DOUBLES, space, np.vstack([shadows[keenest], scatter(starts, space.rank) - 0.5]))
    cells, points = [found.cells], [found.points]
    for _ in range(8):
        found = maximisers(DOUBLES, space, found.points @ metric, found.cells)
        cells.append(found.cells)
        points.append(found.points)
        if np.array_equal(cells[-1], cells[-2]):
            break
    if space.independent:
        u = best_signs(metric - np.diag(metric.diagonal()), starts)
        cells.append(codes_of(space.basis[None], u))
        points.append(u[None])
    w = np.vstack(points)
    norms = np.sqrt(np.abs((w @ metric * w).sum(1)))
    best = {norms.argmax(), (np.abs(w @ shadows.T).max(1) / norms).argmax()} if len(shadows) else {norms.argmax()}
    for row in sorted(best):
        offer_point(proof, np.vstack(cells)[row])


class Representations:
    """One linear program for each outlier. A finer attempt starts from the last one's cells."""

    def __init__(self, proof: Split) -> None:
        self.proof = proof
        self.cells: Cells | None = None

    def offer(self, p: Arithmetic) -> None:
        proof, count = self.proof, self.proof.dictionary.count
        space = proof.subspace()
        self.cells, _, costs = maximisers(p, space, p.of(space.coordinates)[proof.outliers], self.cells)
        if not space.independent:
            proof.accept({"rule": "representations", "cells": write_cells(self.cells, count)})
        proof.accept({"rule": "point", "cell": write_cells(self.cells[costs.argmax()], count)})


def signal_step(d: Dictionary, atoms: Rows, coefficients: Objects) -> JSON:
    """A signal's "atoms" and "coefficients", without zeros and, over Q, as coprime integers."""
    used = coefficients.astype(bool)
    numbers = coefficients[used]
    if len(numbers) and all(isinstance(c, fmpq) for c in numbers):
        numbers = numbers * fmpq(math.lcm(*(int(c.q) for c in numbers)), math.gcd(*(int(c.p) for c in numbers)))
    texts = [entry_text(c, d.entries) for c in numbers]
    return {"atoms": atoms[used].tolist(), "coefficients": texts}


def _worst_outlier(p: Arithmetic, proof: Split) -> tuple[int, Array]:
    """The outlier with the largest |ψ·ω|, and that dual point."""
    space = proof.subspace()
    found = maximisers(p, space, p.of(space.coordinates)[proof.outliers])
    worst = found.costs.argmax()
    return int(proof.outliers[worst]), found.points[worst]


def _rounded_signals(proof: Split) -> Iterator[JSON]:
    """The worst dual point with its coefficients rounded to small integers, if it still clearly fools OMP."""
    space, d = proof.subspace(), proof.dictionary
    lengths = DOUBLES.of(d.lengths)[space.basis]
    coefficients = DOUBLES.of(space.metric) @ _worst_outlier(DOUBLES, proof)[1] / lengths
    sizes = np.concatenate([np.arange(1, 40), 10 ** np.arange(2, 12)])
    rounded = np.rint(sizes[:, None] * coefficients / np.abs(coefficients).max())
    products = np.abs(rounded * lengths @ DOUBLES.of(lambda t: d.gram(t, space.basis, d.atoms)))
    fooled = products[:, proof.outliers].max(1) > products[:, proof.inliers].max(1) * (1 + 1e-9)
    for row in rounded[fooled][:1]:
        yield signal_step(d, space.basis, EXACT.lift(row.astype(np.int64)))


def _exact_signal(p: Arithmetic, proof: Split) -> JSON:
    """The best point of a slightly smaller polar whose bounds, divided by ‖ψ‖, lie in K.

    Bounds that already lie in K are kept. At a tie those are the only ones that the optimum needs, since a sum of
    positive multiples of roots equals ‖ψ‖ only if each root is a multiple of it.
    """
    space, d, inliers = proof.subspace(), proof.dictionary, proof.inliers
    outlier = _worst_outlier(p, proof)[0]
    squares = (
        d.lengths(EXACT)[inliers] * d.lengths(EXACT)[inliers] * (d.scales(EXACT)[outlier] * d.scales(EXACT)[outlier])
    )
    bounds, stretch = [], []
    for square in squares:
        root = field.ball(square).sqrt()
        bound = field.square_root(square, d.entries.field)
        if bound is None:
            unit = fmpq(2) ** (int(root.mid().man_exp()[1] + root.mid().bits()) - p.bits // 4)
            bound = ((root.mid().fmpq() / unit).floor() - 1) * unit
        bounds.append(bound)
        stretch.append(arb.mid(root / field.ball(bound)))
    x = p.of(space.coordinates)
    atoms = x[inliers] * np.array(stretch, float if p.doubles else object)[:, None]
    cell = least_l1(p, atoms, x[[outlier]], np.searchsorted(inliers, space.basis)).cells[0]
    chosen, right = inliers[cell >> 1], np.array(bounds, object)[cell >> 1] * signs_of(cell)
    try:
        return signal_step(d, chosen, linalg.solve(d.products(EXACT, chosen, chosen), right[:, None])[:, 0])
    except ZeroDivisionError:
        raise Stuck from None


def omp_signal(proof: Split, strict: bool) -> None:
    """Offer a signal with coordinates in K for which an outlier beats every inlier, or unless `strict`, ties."""

    def offer(signal: JSON) -> bool:
        proof.accept({"rule": "omp-signal", **signal})
        ratio = proof.found("omp_ratio")[-1].lower
        return ratio is not None and ratio.compare(1) >= (1 if strict else 0)

    with suppress(Stuck, Rejected):
        if DOUBLES.run(lambda _: any(map(offer, _rounded_signals(proof)))):
            return
    refine(lambda p: offer(_exact_signal(p, proof)))
