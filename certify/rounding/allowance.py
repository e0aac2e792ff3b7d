"""The tolerance of a whole dictionary: what the user states or the digits imply, and at least the distance moved."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import arb, fmpq

from certify.exact.clock import tick
from certify.exact.entries import as_fraction
from certify.exact.real import precision
from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import is_large
from certify.notation.decimals import decimal

TIER = precision(384)
SPARE = 1.01  # so that a checker with other arithmetic finds the centre within the tolerance too


def widest_gap(t: Tier, a: Array, b: Array) -> arb:
    """The largest difference between the entries of two exact vectors."""
    return t.maximum(t.abs(t.lift(a) - t.lift(b)))


def at_least(tolerance: str, gap: arb) -> str:
    """The tolerance itself, or two digits that exceed the gap."""
    return tolerance if gap * SPARE <= arb(as_fraction(tolerance)) else decimal(gap * SPARE, 2, up=True)


def _moves(t: Tier, centre: Dictionary, data: Dictionary) -> Array:
    """For each atom, the longest move of an entry."""
    if is_large(centre) and is_large(data):
        from certify.kernel.large.gaps import widest

        return widest(centre, data)

    def move(j: int) -> arb:
        tick()
        return arb(0) if centre.texts[j] == data.texts[j] else widest_gap(t, centre.matrix[j], data.matrix[j])

    return np.array(list(map(move, range(data.count))), object)


def covering(centre: Dictionary, data: Dictionary, tolerances: Sequence[str]) -> list[str]:
    """Tolerances that allow every atom, for its length, the longest move of an entry from the data to the centre.

    The move shows how noisy the data is, and an atom that happened to move less is no less noisy for that.
    """

    def widened(t: Tier) -> list[str]:
        norms = data.norms(t)
        share = t.maximum(_moves(t, centre, data) / norms)
        return [at_least(each, share * norm) for each, norm in zip(tolerances, norms, strict=True)]

    return TIER.run(widened)  # type: ignore[no-any-return]


def evened(tolerances: Sequence[str]) -> tuple[str, ...]:
    """One tolerance for all the atoms if theirs are much alike, since that is simpler to state. None if all are 0."""
    sizes: dict[str, fmpq] = {each: as_fraction(each) for each in set(tolerances)}
    if not any(sizes.values()):
        return ()
    widest = max(sizes, key=sizes.__getitem__)
    return (widest,) * len(tolerances) if sizes[widest] <= 2 * min(sizes.values()) else tuple(tolerances)
