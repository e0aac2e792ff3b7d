"""The question `check --noise`: the constant κ. The theorem is proved in proofs/soundness/noise.md."""

from __future__ import annotations

from typing import ClassVar

import numpy as np
from flint import fmpq

from certify.exact.decide import Rows, signs
from certify.exact.linalg import Objects
from certify.exact.real import Maximum, Real
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cells import Cells, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.feasible import tight_sets
from certify.kernel.partition.points import CellPoints
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ZERO, Fact, Finding, Rules, exactly
from certify.kernel.pursuit.target import Vector
from certify.kernel.subspace import LARGE, Subspace


class Outliers:
    """Each outlier's projection Pψ, written on a cell of its own. A row is a place in the list of outliers."""

    def __init__(self, space: Subspace, atoms: Rows, cells: Cells) -> None:
        d = self.dictionary = space.dictionary
        self.atoms, self.cells, self.size = atoms, cells, space.rank**2
        self._products = Constant(lambda t: d.products(t, d.atoms, space.basis), space.rank**2 * d.count > LARGE)
        self._space = space

    def as_written(self, t: Tier, rows: Rows) -> Array:
        """The c with Pa = Σ c_k a_k over the cell. They lie in K, and are finite only if the cell is independent."""
        products = self._products(t)
        return t.solve(products[self.cells[rows] >> 1].mT, products[self.atoms[rows], :, None])[:, :, 0]

    def coefficients(self, t: Tier, rows: Rows) -> Array:
        """The x with Pψ = Σ x_k φ_k over the cell's signed atoms."""
        d, cells = self.dictionary, self.cells[rows]
        return (
            self.as_written(t, rows) * signs_of(cells) * d.lengths(t)[cells >> 1] * d.scales(t)[self.atoms[rows], None]
        )

    def ratios(self, t: Tier, rows: Rows) -> Array:
        """ρ_ψ, once the cells are proved optimal."""
        return self.coefficients(t, rows).sum(-1)

    def distances(self, t: Tier, rows: Rows) -> Array:
        """‖ψ − Pψ‖."""
        d, atoms = self.dictionary, self.atoms[rows]
        shadows = self._space.shadows(t, atoms)
        lengths = d.norms(t)[atoms] * d.scales(t)[atoms]
        return t.sqrt(lengths * lengths - shadows * shadows)


class Worst:
    """An outlier that attains κ, with its cell and the cell's point ω."""

    def __init__(self, outliers: Outliers, row: int, step: Node) -> None:
        self.outliers, self.row = outliers, np.array([row])
        self.atom, self.cell = int(outliers.atoms[row]), outliers.cells[row].astype(np.intp)
        self.ratio = Real(lambda t: outliers.ratios(t, self.row)[0])
        self.distance = Real(lambda t: outliers.distances(t, self.row)[0])
        self.gain = self.distance / (-self.ratio + 1)
        self.point = Vector.meeting(outliers.dictionary, self.cell >> 1, signs_of(self.cell), step)


WORST = Fact[Worst]()
SIGNAL = Fact[Objects]()  # the coefficients t_k of rule N2


def noise_gain(proof: NoisyPartition, step: Node) -> list[Finding]:
    """Rule N1 `noise-gain`: an optimal cell for each outlier, and the outlier with the largest ‖ψ − Pψ‖/(1 − ρ_ψ).

    Lemma (duality): if Pψ = Σ x_k φ_k with x ≥ 0 over a cell whose point is feasible, then ρ_ψ = Σ x_k.
    """
    step.keys("rule", "cells", "worst")
    space, atoms = proof.subspace(step), proof.outliers
    outliers, rows = Outliers(space, atoms, proof.cells(step, "cells", len(atoms))), np.arange(len(atoms))
    if proof.found("noise_gain"):
        step.reject("this rule occurs once")
    if len(atoms) == 0:
        step["worst"].items(0)
        return proof.with_gain(ZERO)
    if len(wrong := atoms[(signs(outliers.coefficients, rows, outliers.size) < 0).any(1)]):
        step.reject(f"the projection of atom {wrong[0]} has a negative coefficient on its cell")
    if not space.independent:  # otherwise an independent cell holds every inlier
        tight_sets(CellPoints(space, outliers.cells), proof.inliers, step)
    ratio = Maximum(outliers.ratios, len(atoms), outliers.size)
    if ratio.compare(1) >= 0:
        step.reject("omp fails, so no lambda is enough")
    step["worst"].items(1)
    worst = Worst(outliers, int(np.searchsorted(atoms, step["worst"].indices(proof.dictionary.count, atoms)[0])), step)

    def lead(t: Tier, some: Rows) -> Array:  # no division, which is slow among square roots
        both = np.r_[worst.row, some]
        distances, margins = outliers.distances(t, both), 1 - outliers.ratios(t, both)
        return distances[:1] * margins[1:] - distances[1:] * margins[:1]

    others = np.delete(rows, worst.row)
    if len(others) and len(wrong := atoms[others[signs(lead, others, outliers.size) < 0]]):
        step.reject(f"atom {wrong[0]} has a larger gain than the one named")
    return [*proof.with_gain(worst.gain), exactly("omp_ratio", ratio), WORST.proved(worst)]


def noise_signal(proof: NoisyPartition, step: Node) -> list[Finding]:
    """Rule N2 `noise-signal`: y = Σ t_k a_k + e over the worst cell's signed atoms, with e of length E along ψ − Pψ.

    Lemma: if Py − λω is a combination of the cell with no negative coefficient, the inliers alone leave the residual
    λω + e, whose product with ψ exceeds λ if λ < κE. That is so for every such λ if it is for 0 and for κE.
    """
    step.keys("rule", "coefficients")
    worst = proof.fact(WORST) or step.reject("the rule 'noise-gain' must come first, and name an outlier")
    if proof.noise is None or (least := worst.gain * proof.noise).compare(0) <= 0:
        step.reject("every lambda is safe, so no signal breaks one")
    given = np.array([node.rational() for node in step["coefficients"].items(len(worst.cell))], object)
    for k, side in enumerate(signs_of(worst.cell).tolist()):
        needed = Real(lambda t, k=k, side=side: worst.point.coefficients(t)[k] * side) * least  # type: ignore[misc]
        if given[k] < 0 or needed.compare(given[k]) > 0:
            step.reject(f"coefficient {k} is too small")
    return [SIGNAL.proved(given)]


class NoisyPartition(Partition):
    """The question is {"inliers": [...], "noise": E}, where E may be null. Where `omp` fails, κ is infinite."""

    rules: ClassVar[Rules] = Partition.rules | {"noise-gain": noise_gain, "noise-signal": noise_signal}

    def __init__(self, dictionary: Dictionary, question: Node) -> None:
        question.keys("inliers", "noise")
        super().__init__(dictionary, Node({"inliers": question["inliers"].value}, question.place))
        self.question, given = question.value, question["noise"]
        self.noise: fmpq | None = None if given.value is None else given.rational()
        if self.noise is not None and self.noise < 0:
            given.expected("a number of at least 0")
        self.value_names += ("noise_gain",) if self.noise is None else ("noise_gain", "lambda_safe")

    def with_gain(self, gain: Real) -> list[Finding]:
        safe = [] if self.noise is None else [exactly("lambda_safe", gain * self.noise)]
        return [exactly("noise_gain", gain), *safe]
