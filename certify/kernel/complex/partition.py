"""The question `check` for a complex dictionary: Theorem 14, OMP on independent inliers, and bounds for BP."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from certify.exact.decide import Rows
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.complex.dictionary import ComplexDictionary, doubled, modulus
from certify.kernel.complex.signal import ComplexSignal
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import first_choice
from certify.kernel.proof import ZERO, Bound, Fact, Finding, Rules, coherence, exactly

BASIS = Fact[Rows]()


def costs(t: Tier, d: ComplexDictionary, x: Array, supports: Rows) -> Array:
    """The ℓ1 norms, on the normalised atoms, of rows of coefficients on the real atoms of some supports."""
    return (modulus(t, x[..., ::2], x[..., 1::2]) * d.lengths(t)[supports]).sum(-1)


def basis(proof: ComplexPartition, step: Node) -> list[Finding]:
    """Rule Z1 `basis`: independent inliers that span all the inliers.

    Lemma (Tropp): if Pψ = Φx, then |ψᴴξ| ≤ ‖x‖₁‖Φᴴξ‖∞ on S. If the inliers are independent, some ξ attains this.
    """
    step.keys("rule", "atoms")
    d, outliers = proof.dictionary, proof.outliers
    atoms = step["atoms"].indices(d.count, proof.inliers)
    if not len(atoms) == d.rank(atoms) == d.rank(proof.inliers):
        step.reject("these atoms are no basis of the inliers' span")
    real = doubled(atoms)
    x = Constant(lambda t: t.solve(d.real.products(t, real, real), d.real.products(t, real, 2 * outliers)).mT)

    def cost(t: Tier, rows: Rows) -> Array:
        return costs(t, d, x(t)[rows], atoms) * d.scales(t)[outliers[rows]]

    ratio = Maximum(cost, len(outliers), len(atoms)) if len(outliers) else ZERO
    bound = exactly("omp_ratio", ratio) if len(atoms) == len(proof.inliers) else Bound("omp_ratio", upper=ratio)
    return [BASIS.proved(atoms), bound]


def omp_signal(proof: ComplexPartition, step: Node) -> list[Finding]:
    """Rule Z2 `omp-signal`: rule C11 with complex coefficients."""
    step.keys("rule", "atoms", "coefficients")
    signal = ComplexSignal.stated(proof.dictionary, step, proof.inliers)
    if not any(signal.row):
        step.reject("the signal is zero")
    return first_choice(proof, signal, step)


def null_vector(proof: ComplexPartition, step: Node) -> list[Finding]:
    """Rule Z3 `null-vector`, for independent inliers.

    Lemma: its part on the inliers is the only way in which they give a signal that its other part gives too.
    """
    step.keys("rule", "atoms", "coefficients")
    d, z = proof.dictionary, ComplexSignal.stated(proof.dictionary, step)
    inside = np.isin(z.atoms, proof.inliers)
    if not proof.independent or any(z.row) or not inside.any():
        step.reject("this needs independent inliers, and a null vector that uses one")
    signal, rival = (ComplexSignal(d, z.atoms[part], z.coefficients[part]) for part in (inside, ~inside))
    ratio = Maximum(lambda t, _: signal.normalised(t).sum(-1) / rival.normalised(t).sum(-1), 1, 1)
    return [Bound("bp_ratio", lower=ratio, witness=signal)]


class ComplexPartition(Partition):
    """The polar of complex atoms is no polytope, so no rule bounds the values that rest on it."""

    dictionary_kind = ComplexDictionary
    dictionary: ComplexDictionary
    value_names = ("coherence", "omp_ratio", "bp_ratio")
    unstated_names = Partition.value_names
    rules: ClassVar[Rules] = {
        "coherence": coherence,
        "basis": basis,
        "omp-signal": omp_signal,
        "null-vector": null_vector,
    }

    def __init__(self, dictionary: ComplexDictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        if dictionary.zeros:
            question.reject(f"atom {dictionary.zeros[0]} is zero, so it has no direction")
        self.verdict_names = tuple(name for name in self.verdict_names if name not in ("prc", "drc"))

    @property
    def rank(self) -> int | None:
        return None if (atoms := self.fact(BASIS)) is None else len(atoms)

    @property
    def independent(self) -> bool:
        return self.rank == len(self.inliers)

    def facts(self) -> JSON:
        return {"rank": self.rank}
