"""Sums of complex atoms with complex coefficients."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from certify.exact.decide import Rows
from certify.exact.linalg import Objects
from certify.exact.tiers import Array, Tier
from certify.kernel.complex.dictionary import ComplexDictionary, doubled, modulus, pairs
from certify.kernel.node import Node
from certify.kernel.partition.signal_rules import Signal


@dataclass(frozen=True)
class ComplexSignal(Signal):
    """Row k of `coefficients` holds a real and an imaginary part, which are not both zero.

    `normalised` and `correlations` give moduli, since no rule needs more of them.
    """

    dictionary: ComplexDictionary

    @staticmethod
    def stated(d: ComplexDictionary, step: Node, among: Rows | None = None) -> ComplexSignal:
        """The sum that a step gives by "atoms" and "coefficients". It may be zero."""
        atoms = step["atoms"].indices(d.count, among)
        parts = Node([part.value for part in pairs(step["coefficients"], len(atoms))], step["coefficients"].place)
        coefficients = parts.numbers(d.entries, 2 * len(atoms)).reshape(-1, 2)
        if len(atoms) == 0 or not all(map(any, coefficients)):
            step.reject("expected at least one coefficient, and none that is zero")
        return ComplexSignal(d, atoms, coefficients)

    @cached_property
    def real(self) -> Signal:
        """The same vector, as a sum of the real atoms."""
        return Signal(self.dictionary.real, doubled(self.atoms), self.coefficients.ravel())

    @property
    def row(self) -> Objects:
        return self.real.row

    def normalised(self, t: Tier) -> Array:
        parts = self.real.normalised(t)
        return modulus(t, parts[:, ::2], parts[:, 1::2])

    def correlations(self, t: Tier, atoms: Rows) -> Array:
        parts = self.real.correlations(t, doubled(atoms))
        return modulus(t, parts[:, ::2], parts[:, 1::2])
