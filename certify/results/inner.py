"""Inner products in floating point, for real and complex atoms alike."""

from __future__ import annotations

from collections.abc import Callable

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.logic.identity import real_atoms

Evaluate = Callable[[Callable[[Tier], Array]], Array]  # from a formula to its value in doubles


def in_doubles(
    d: Dictionary, formula: Callable[[Tier, Dictionary, Rows, Rows], Array], rows: Rows, columns: Rows, of: Evaluate
) -> Array:
    """A matrix that a formula makes from two lists of atoms, and that is linear over C in the second."""
    if not d.is_complex:
        return of(lambda t: formula(t, d, rows, columns))
    from certify.kernel.complex.dictionary import doubled

    parts = of(lambda t: formula(t, real_atoms(d), doubled(rows), 2 * columns))
    return parts[::2] + 1j * parts[1::2]


def gram_values(d: Dictionary, rows: Rows, columns: Rows, of: Evaluate) -> Array:
    """The matrix of φ_iᴴφ_j."""
    return in_doubles(d, lambda t, real, first, second: real.gram(t, first, second), rows, columns, of)
