"""Each atom's tolerance: how far any of its entries may lie from the number that it stands for.

It depends on nothing but the texts that were read, and is found in decimal arithmetic, so every machine gets the same.
"""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_UP, Context, Decimal

import numpy as np

from certify.rounding.digits import Written, written

# The multiples of epsilon, times an atom's largest entry, that allow for the arithmetic behind it. Half precision is
# a form of storage, and the longest computations are done in doubles.
ALLOWANCE: dict[type[np.floating], int] = {np.float16: 1, np.float32: 4, np.float64: 32, np.longdouble: 32}
UPWARD = Context(prec=2, rounding=ROUND_UP, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
ZERO = Decimal(0)

_FRACTION = re.compile(r"[+-]?([0-9]+)/([0-9]*[1-9][0-9]*)")
_EXACT_FORM = re.compile(r"[/(*^]|Golden")


class Stated(str):
    """The text of an entry that came with its own error, as in 0.707±0.001, or whose error was worked out."""

    error: Decimal
    own: Decimal  # the part of it that the user stated, where the rest follows from digits

    @staticmethod
    def of(text: str, error: Decimal, own: Decimal = ZERO) -> "Stated":
        entry = Stated(text)
        entry.error, entry.own = error, own
        return entry


@dataclass(frozen=True)
class Digits:
    """How a file's decimals were cut. With a fixed number of places, `finest` equals `coarsest`."""

    most: int  # significant digits
    finest: int  # the power of ten of the last digit, in the entries that go furthest
    coarsest: int  # and in the largest entries


@dataclass(frozen=True)
class Rounding:
    """What was done to the numbers of one file. The default is nothing."""

    words: str = "exact"
    digits: Digits | None = None
    kind: type[np.floating] | None = None  # the float type that they passed through
    binary: bool = False  # whether fractions among them are the exact values of floats


def half_unit(power: int) -> Decimal:
    return Decimal((0, (5,), power - 1))


def largest(texts: Sequence[str]) -> Decimal:
    """The size of the largest decimal or fraction, rounded up to two digits."""
    fractions = [match for text in texts if "/" in text and (match := _FRACTION.fullmatch(text))]
    sizes = [UPWARD.divide(Decimal(match[1]), Decimal(match[2])) for match in fractions]
    if decimals := [Decimal(text).copy_abs() for text in texts if "/" not in text and written(text)]:
        sizes.append(UPWARD.plus(max(decimals)))
    return max(sizes, default=ZERO)


def _last_digit(numbers: list[Written], digits: Digits) -> int:
    """The power of ten of the digit at which this atom was cut."""
    if not numbers:
        return digits.finest
    own = min(number.last for number in numbers)
    # A fixed number of significant digits gives short atoms a finer last digit.
    last = min(digits.coarsest, max(number.lead for number in numbers) - digits.most)
    if own >= digits.finest:
        last = max(last, digits.finest)
    # Atoms that were copied from different places need not have the same number of digits.
    return max(last, own) if any(number.looks_rounded for number in numbers) else last


def _implied(texts: Sequence[str], rounding: Rounding) -> Decimal:
    """The tolerance of entries that state none."""
    if not texts or not (rounding.digits or rounding.kind):
        return ZERO
    bounds = [ZERO]
    if rounding.digits:
        numbers = [number for text in texts if (number := written(text))]
        in_closed_form = all(number.is_integer for number in numbers) and any(map(_EXACT_FORM.search, texts))
        if in_closed_form and not rounding.binary:
            return ZERO
        bounds.append(half_unit(_last_digit(numbers, rounding.digits)))
    if rounding.kind and (size := largest(texts)):
        info = np.finfo(rounding.kind)
        bounds.append(UPWARD.multiply(size, Decimal(ALLOWANCE[rounding.kind] * float(info.eps))))
        if size > (spacing := Decimal(float(info.smallest_subnormal))):
            bounds.append(UPWARD.plus(spacing))
    return max(bounds)


def tolerance(atom: Sequence[str], rounding: Rounding) -> Decimal:
    """The tolerance of one atom, one row of a Gram matrix, or a signal's coordinates.

    It is the largest of the errors that its entries state, half a unit of its last written digit, and a multiple of
    its float type's epsilon times its largest entry. Among decimals, an atom of fractions or closed forms is exact.
    An atom of integers is not, since most formats print 0.9999999 as 1.

    >>> three_places = Rounding(digits=Digits(most=3, finest=-3, coarsest=-3))
    >>> [str(tolerance(atom, three_places)) for atom in (["0.707", "0.5"], ["1", "0"], ["sqrt(2)", "1"])]
    ['0.0005', '0.0005', '0']
    >>> tolerance(["1000", "1/3"], Rounding(kind=np.float32, binary=True))
    Decimal('0.00048')
    """
    stated = [text.error for text in atom if isinstance(text, Stated)]
    return max([*stated, _implied([text for text in atom if not isinstance(text, Stated)], rounding)])


def own_error(atom: Sequence[str]) -> Decimal:
    """The largest error that the user stated for one of these entries."""
    return max((text.own for text in atom if isinstance(text, Stated)), default=ZERO)


def relative(atoms: Sequence[Sequence[str]], tolerances: Sequence[Decimal]) -> float:
    """The widest tolerance as a fraction of its atom's largest entry, kept positive and at most 1."""
    widest = max(tolerances)
    size = largest(atoms[tolerances.index(widest)]) or Decimal(1)
    return min(max(float(UPWARD.divide(widest, size)), sys.float_info.min), 1.0)
