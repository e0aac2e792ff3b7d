"""Signals, and the rule for one that misleads OMP. The argument is in proofs/soundness/rules.md."""

from __future__ import annotations

from dataclasses import dataclass

from certify.exact import linalg
from certify.exact.decide import Rows, in_parts
from certify.exact.linalg import Objects
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.split import Split
from certify.kernel.proof import Bound, Finding, Rules


@dataclass(frozen=True)
class Signal:
    """ξ = Σ c_j a_j, with coefficients in K on the atoms as written."""

    dictionary: Dictionary
    atoms: Rows
    coefficients: Objects

    @staticmethod
    def read(dictionary: Dictionary, step: Node, among: Rows) -> Signal:
        """The signal that a step gives by "atoms" and "coefficients". It must not be zero."""
        atoms = step["atoms"].indices(dictionary.count, among)
        signal = Signal(dictionary, atoms, step["coefficients"].numbers(dictionary.entries, len(atoms)))
        if not any(signal.row):
            step.reject("the signal is zero")
        return signal

    @property
    def row(self) -> Objects:
        """ξ as a row of the dictionary's matrix: its coordinates, or its inner products with the atoms."""
        return linalg.product(self.coefficients[None], self.dictionary.matrix[self.atoms])[0]  # type: ignore[no-any-return]

    def normalised(self, t: Tier) -> Array:
        """The coefficients on the normalised atoms, as one row."""
        return (t.lift(self.coefficients) * self.dictionary.lengths(t)[self.atoms])[None]

    def correlations(self, t: Tier, atoms: Rows) -> Array:
        """φ_j·ξ for these atoms, of which there is at least one, as one row."""
        z, step = self.normalised(t), 1 + 2**13 // len(self.atoms)
        return t.join(list(in_parts(lambda part: t.dot(z, self.dictionary.gram(t, self.atoms, part)), atoms, step)), 1)


def omp_signal(proof: Split, step: Node) -> list[Finding]:
    """Rule C11 `omp-signal`. Lemma: for ξ ≠ 0 in S, ξ/‖Φᵀξ‖∞ is feasible, so omp_ratio ≥ ‖Ψᵀξ‖∞/‖Φᵀξ‖∞."""
    step.keys("rule", "atoms", "coefficients")
    return first_choice(proof, Signal.read(proof.dictionary, step, proof.inliers), step)


def first_choice(proof: Split, signal: Signal, step: Node) -> list[Finding]:
    if len(proof.outliers) == 0:
        step.reject("there is no outlier to select")

    def ratio(t: Tier, _: Rows) -> Array:
        outlier, inlier = (t.maximum(t.abs(signal.correlations(t, a))) for a in (proof.outliers, proof.inliers))
        return outlier / inlier

    return [Bound("omp_ratio", lower=Maximum(ratio, 1, 1), witness=signal)]


RULES: Rules = {"omp-signal": omp_signal}
