"""The Lasso's minimiser and path, and the signals that break a small λ, as Python users hold them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cells import signs_of
from certify.kernel.node import JSON
from certify.kernel.noise.cluster import NoisyCluster
from certify.kernel.noise.gain import SIGNAL, WORST, NoisyPartition
from certify.kernel.noise.lasso import Solution
from certify.kernel.noise.path import atoms_of
from certify.kernel.noise.pursuit import NoisyPursuit
from certify.kernel.noise.signal import Lassos
from certify.logic import noisy_vectors, vectors
from certify.results.lengths import Lengths
from certify.results.packed import Packed
from certify.results.pursuit import Numbers, factors, scattered, vector_of

MOST_EXACT = 20  # points whose coefficients are worth writing in closed form


@dataclass(frozen=True)
class NoisySignals(Packed):
    """Two signals at the distance E from the subspace. For every λ < κE, each minimiser of the Lasso on `lasso` uses an
    outlier, and stopped OMP on `omp` can select `outlier` first."""

    outlier: int
    lasso: Numbers
    omp: Numbers

    def to_json(self, digits: int = 30) -> JSON:
        return {"outlier": self.outlier, "lasso": self.lasso.to_json(digits), "omp": self.omp.to_json(digits)}


def noisy_signals(proof: NoisyPartition, lengths: Lengths) -> NoisySignals | None:
    worst = proof.fact(WORST)
    if worst is None or proof.fact(SIGNAL) is None:
        return None
    lasso, omp = (
        vector_of(proof, lengths, partial(noisy_vectors.signal, proof=proof, kind=k)) for k in ("lasso", "omp")
    )
    return NoisySignals(worst.atom, lasso, omp)


def coefficients(proof: Lassos, solution: Solution) -> Numbers:
    """On the normalised atoms, unless they are taken at their given lengths."""
    piece = solution.piece
    used = np.isin(piece.codes, list(solution.support))
    return scattered(
        proof, piece.atoms[used], Constant(lambda t: (solution.coefficients(t) * signs_of(piece.codes))[used])
    )


def point_coefficients(proof: NoisyCluster) -> list[Numbers | None]:
    own = [proof.lassos.get(j) for j in range(proof.dictionary.count)]
    return [coefficients(each, each.lassos.solution) if each and each.lassos else None for each in own]


def point_terms(proof: NoisyCluster, digits: int) -> Iterator[JSON | None]:
    """For each point, the coefficients that are not 0, under the indices of their atoms."""
    for j, x in enumerate(point_coefficients(proof)):
        found = proof.lassos[j].lassos if x else None
        atoms = atoms_of(found.solution.support).tolist() if found else []
        values = x.at(atoms).to_json(digits, exactly=proof.dictionary.count <= MOST_EXACT) if x and atoms else []
        yield dict(zip(map(str, atoms), values, strict=True)) if found else None


@dataclass(frozen=True)
class LassoMinimiser(Packed):
    """One minimiser, on the independent atoms of `support`. `in_use` holds the atoms that any minimiser uses.

    `correlations` are φ_j·r, which prove it: they are λ times the signs on the support, and nowhere larger in size.
    """

    support: list[int]
    in_use: list[int]
    unique: bool
    coefficients: Numbers
    as_written: Numbers
    residual: Numbers
    correlations: Numbers

    def to_json(self, digits: int = 30) -> JSON:
        names = ("coefficients", "as_written", "residual", "correlations")
        return {"support": self.support} | {name: getattr(self, name).to_json(digits) for name in names}


def lasso_minimiser(proof: NoisyPursuit, lengths: Lengths) -> LassoMinimiser | None:
    if (found := proof.lassos) is None:
        return None
    d, solution = proof.dictionary, found.solution
    x, support, tight = (
        coefficients(proof, solution),
        atoms_of(solution.support),
        np.array(sorted(solution.tight), np.intp),
    )

    def as_written(t: Tier) -> Array:
        return x.formula(t) * d.scales(t)

    def residual(t: Tier) -> Array:
        return vectors.signal(t, proof) - vectors.combined(t, d, d.atoms, as_written(t)[None])[0]

    def correlations(t: Tier) -> Array:
        products = solution.correlations(t, d.atoms)
        products[tight >> 1] = solution.level(t)[0] * signs_of(tight)
        return products

    return LassoMinimiser(
        support.tolist(),
        found.used.tolist(),
        found.unique,
        x,
        replace(x, formula=as_written, factors=factors(proof, lengths)),
        vector_of(proof, lengths, residual),
        Numbers(proof, correlations),
    )


@dataclass(frozen=True)
class LassoPath(Packed):
    """The knots of the path from the top down: their `lambdas`, and the `coefficients` of a minimiser at each.

    It is linear between them. `strays[k]` says whether some minimiser uses an outlier between knots k and k + 1.
    """

    lambdas: Numbers
    coefficients: list[Numbers]
    strays: list[bool]


def lasso_path(proof: Lassos) -> LassoPath:
    knots = proof.knots
    lambdas = Numbers(proof, lambda t: np.array([knot.level.at(t) for knot in knots], object))
    return LassoPath(lambdas, [coefficients(proof, k.solution) for k in knots], [k.strays_above for k in knots[1:]])
