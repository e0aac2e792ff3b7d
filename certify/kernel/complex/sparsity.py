"""The question `sparsity` for a complex dictionary. Coefficients are complex too."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from certify.kernel.complex import sweeps
from certify.kernel.complex.dictionary import ComplexDictionary
from certify.kernel.complex.partition import ComplexPartition
from certify.kernel.complex.signal import ComplexSignal
from certify.kernel.node import Node
from certify.kernel.proof import Finding, Rules
from certify.kernel.sparsity import Sparsity, babel, erc, ric, span, spark, sweep
from certify.kernel.sparsity.proof import support


def null_vector(proof: ComplexSparsity, step: Node) -> list[Finding]:
    """Rule Z4 `null-vector`: rule S4 with complex coefficients."""
    step.keys("rule", "atoms", "coefficients")
    vector = ComplexSignal.stated(proof.dictionary, step)
    if any(vector.row):
        step.reject("this is not a null vector")
    return [spark.NULL_VECTOR.proved(vector)]


def real_span(proof: ComplexSparsity, step: Node) -> list[Finding]:
    """Rule Z5 `span`: real atoms, a_j as 2j and i·a_j as 2j + 1, that span all. Only a tolerance makes use of it."""
    step.keys("rule", "basis")
    if proof.fact(span.SPAN):
        step.reject("the basis is already fixed")
    return [span.SPAN.proved(span.Span(proof.dictionary.real, step["basis"]))]


class ComplexSparsity(Sparsity):
    """Lemma: the implications between these conditions, and the bounds on these constants, hold over C as over R."""

    dictionary_kind = ComplexDictionary
    dictionary: ComplexDictionary
    partition_kind = ComplexPartition
    rules: ClassVar[Rules] = {
        "coherence": babel.coherence,
        "babel": babel.babel,
        "support": support,
        "sweep": sweep.sweep,
        "null-vector": null_vector,
        "independent": partial(spark.independent, residues=sweeps.residues),
        "span": real_span,
        "erc": partial(erc.erc, ratios=sweeps.ComplexRatios, alike=sweeps.ComplexKinds, evaluated=sweeps.contenders),
        "ric": partial(ric.ric, definite=sweeps.ComplexDefinite, alike=sweeps.ComplexKinds, stretch=sweeps.stretch),
    }

    def __init__(self, dictionary: ComplexDictionary, question: Node) -> None:
        super().__init__(dictionary, question)
        self.names, self.verdict_names, self.constant_names, self.value_names = (
            tuple(name for name in names if name not in ("prc", "drc", "nsc"))
            for names in (self.names, self.verdict_names, self.constant_names, self.value_names)
        )

    def sweep(self, name: str, size: int) -> sweep.Sweep:
        return sweeps.ComplexSweep(self.dictionary, Node(name, "condition").choice("omp"), size)
