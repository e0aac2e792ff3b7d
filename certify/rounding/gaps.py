"""Rounding that the file does not show, but a wide gap in the singular values does.

Typed numbers can be nearly dependent on purpose or by chance, so a gap counts only if it leaves several values below
it, and if these look like noise.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.decide import Rows
from certify.exact.tiers import ARBS
from certify.rounding.digits import LEAST_DIGITS, written
from certify.rounding.rounded import CLEAR_GAP, Rounded
from certify.rounding.tolerance import UPWARD, half_unit

WIDE_GAP = 100  # between the values that count and those far below them
FAIR_GAP = 20  # will do with many values below it, unless the atoms merely form a narrow cone
MANY = 5
STEEPER = 10  # than the fall among those far below, which for noise is slight
LEAST_VARIETY = 6  # different entries that end at the last digit; fewer make a pattern
BY_CHANCE = 1e-9  # the most that a gap at the last digit may owe to chance
RESOLVED_DIGITS = 12  # work in doubles resolves a last digit this far from the first


class Gap(NamedTuple):
    """Some atoms have this rank, if each atom of the dictionary may be off by its tolerance."""

    rank: int
    tolerances: list[Decimal]


def _several(rank: int, values: int, atoms: int) -> bool:
    """Whether a rank leaves several singular values over, or one that many atoms share."""
    return values - rank >= 2 or (values > rank and atoms - rank >= 4)


def last_place(atoms: Sequence[Sequence[str]]) -> int | None:
    """The power of ten at which most of these integers and decimals end; None if they cannot have been cut there."""
    counts = Counter(text for atom in atoms for text in atom)
    numbers = sorted(filter(None, map(written, counts)), key=lambda number: number.places)
    if not numbers:
        return None
    seen = np.cumsum([counts[number.text] for number in numbers])
    places = max(numbers[int(np.searchsorted(seen, seen[-1] / 2, "right"))].places, 0)
    # Longer decimals would count as rounded already, unless they are plain fractions or tiny beside the rest.
    digits = places + max(number.lead for number in numbers)
    return -places if digits <= (RESOLVED_DIGITS if places < LEAST_DIGITS else LEAST_DIGITS) else None


def _distinct(rows: Doubles) -> Doubles:
    """The rows that are not zero, each once up to sign."""
    rows = rows[rows.any(1)]
    leads = rows[np.arange(len(rows)), (rows != 0).argmax(1)]
    return np.array(list({row.tobytes(): row for row in rows * np.sign(leads)[:, None] + 0.0}.values()))  # no −0.0


def at_last_digit(data: Rounded, atoms: Rows, typed: Mapping[int, Sequence[str]], place: int) -> Gap | None:
    """The gap above the singular values that rounding these atoms, as they were typed, to 10^place would make.

    Errors that are uniform in ±1/2 give an m x D matrix a norm of about (√m + √D)/√12. A matrix comes g times
    nearer to rank r than usual with a chance of about g^-c, where c = (m − r)(D − r) is the codimension of that rank.
    """
    d = data.dictionary
    units = {text: float(Decimal(text).scaleb(-place)) for text in {text for j in atoms for text in typed[j]}}
    if len({abs(x) for x in units.values() if x % 10}) < LEAST_VARIETY:
        return None
    matrix = np.array([[units[text] for text in typed[j]] for j in atoms])
    matrix = _distinct(_distinct(matrix).T).T
    values, (m, dimension) = np.linalg.svd(matrix, compute_uv=False), matrix.shape
    rank = int((values > 1.5 * (math.sqrt(m) + math.sqrt(dimension)) / math.sqrt(12)).sum())
    if rank == 0 or not _several(rank, len(values), m):
        return None
    fall = values[rank] / values[rank - 1]
    if fall > 1 / CLEAR_GAP or fall ** ((m - rank) * (dimension - rank)) > BY_CHANCE:
        return None
    if d.rank(atoms) < len(values):  # rounding would have left no exact dependence
        return None
    return Gap(rank, [half_unit(place)] * d.count)


def far_below(data: Rounded, atoms: Rows) -> Gap | None:
    """The widest gap that the data's own precision does not explain, as when float32 was normalised in doubles."""
    d = data.dictionary
    values = data.singular_values(atoms)[: data.rank(atoms)]
    if d.is_gram:
        values = np.sqrt(values)
    values = values[values > values[0] * (1e-7 if d.is_gram else 1e-15)]  # doubles resolve no more
    ranks = [
        rank
        for rank in range(1, len(values))
        if _several(rank, len(values), len(atoms)) and _is_cliff(values[:rank], values[rank:])
    ]
    if not ranks:
        return None
    rank = max(ranks, key=lambda rank: values[rank - 1] / values[rank])
    rows = data.units[atoms]
    basis = np.linalg.svd(rows, full_matrices=False)[2][:rank]
    level = Decimal(1.5 * float(abs(rows - rows @ basis.T @ basis).max()))
    sizes = d.norms(ARBS) ** (2 if d.is_gram else 1)
    return Gap(rank, [UPWARD.multiply(level, Decimal(size.str(3, radius=False))) for size in sizes])


def _is_cliff(above: Doubles, below: Doubles) -> bool:
    """Whether the fall is wide, and no step of a steady decay such as a Vandermonde matrix has."""
    usual = below[0] / below[len(below) // 2] if len(below) > 1 else above[0] / above[-1]
    wide = FAIR_GAP if len(above) > 1 and len(below) >= MANY else WIDE_GAP
    return bool(above[-1] / below[0] >= max(wide, STEEPER * usual))
