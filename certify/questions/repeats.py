"""Atoms that repeat up to sign, or up to phase, which --distinct merges."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from typing import Any

from flint import arb, fmpq

from certify.exact.entries import as_fraction
from certify.exact.errors import InputError
from certify.exact.field import sign
from certify.exact.linalg import Objects
from certify.exact.tiers import Tier
from certify.kernel.dictionary import Dictionary
from certify.logic.identity import real_atoms
from certify.read import Source
from certify.results.lengths import squared_length
from certify.rounding.allowance import TIER, at_least
from certify.rounding.tolerance import relative


def _without_phase(row: Objects, times_i: Objects, normalize: bool) -> list[Any]:
    """A complex row over its first entry that is not zero and, if lengths count, that entry's squared modulus."""
    real, imaginary = next((pair for pair in row.reshape(-1, 2) if any(pair)), (fmpq(1), fmpq(0)))
    square = real * real + imaginary * imaginary
    return [*(row * real - times_i * imaginary) / square, *([] if normalize else [square])]


def first_alike(dictionary: Dictionary, labels: tuple[str, ...] | None) -> list[int]:
    """For each atom, the first one that equals it up to sign, once normalised."""
    first: dict[str, int] = {}
    found = []
    for j, row in enumerate(dictionary.matrix):
        lead = next((x for x in row if x), fmpq(1))
        if dictionary.is_complex:
            key = _without_phase(row, real_atoms(dictionary).matrix[2 * j + 1], dictionary.normalize)
        else:
            key = (row / lead if dictionary.normalize else row * sign(lead)).tolist()
        found.append(i := first.setdefault(repr(key), j))
        if labels and labels[i] != labels[j]:
            raise InputError(f"--distinct would merge atoms {i} and {j}, which lie in different classes. Drop it.")
    return found


def equally_long(d: Dictionary, i: int, j: int) -> bool:
    return d.texts[i] == d.texts[j] or squared_length(d, i) == squared_length(d, j)


def covering_repeats(source: Source, d: Dictionary, first: list[int], tolerance: str | None) -> Source:
    """The source in which each atom may be off by as much as any of its repeats, once that is brought to its length."""

    def scaled(t: Tier, error: str, j: int) -> arb:
        step, norms = 2 if d.is_complex else 1, real_atoms(d).norms(t)
        ratio = norms[step * first[j]] / norms[step * j]
        ratio = ratio.max(ratio * ratio) if d.is_gram else ratio
        return arb(as_fraction(error)) * ratio * arb(step).sqrt()  # A change of phase mixes the errors of the parts.

    def widened(errors: tuple[str, ...]) -> tuple[str, ...]:
        wide = list(errors)
        for j, error in enumerate(errors):
            if (i := first[j]) != j and as_fraction(error):
                if d.texts[i] == d.texts[j] or (not d.is_complex and equally_long(d, i, j)):
                    wide[i] = max(wide[i], error, key=as_fraction)
                else:
                    wide[i] = at_least(wide[i], TIER.run(scaled, error, j))
        return tuple(wide)

    own = source.own_errors
    if tolerance is not None:
        own = tuple(max(each, tolerance, key=as_fraction) for each in own or ["0"] * d.count)
    tolerances = widened(source.tolerances)
    precision = relative(source.atoms, list(map(Decimal, tolerances))) if tolerances else None
    return replace(source, tolerances=tolerances, precision=precision, own_errors=widened(own))
