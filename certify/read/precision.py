"""Whether the numbers of a file are exact or rounded and, if rounded, to which digit or float type."""

import math
import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from certify.read.floats import Float, float_type
from certify.read.limits import in_time
from certify.rounding.digits import LEAST_DIGITS, SMALL, Written, written
from certify.rounding.tolerance import Digits, Rounding, Stated, own_error, relative, tolerance

DOUBLE_DIGITS = 17
_TYPE_NAMES = {np.float16: "float16", np.float32: "float32", np.float64: "doubles", np.longdouble: "long doubles"}
_SHORT_TYPES: tuple[type[np.floating], ...] = (np.float16, np.float32)
# With this many digits, decimals do not all lie at floats of a short type by accident.
_TELLING_DIGITS = 8
# A short decimal plus a tiny one, such as 1 + 1e-40: no rounding of ordinary data looks like this throughout.
_LONG_RUN = re.compile("0{15}|9{15}")


@dataclass(frozen=True)
class Precision:
    """The precision of some atoms, or of one signal. See `Source` for the meaning of the first three."""

    words: str = "exact"
    tolerances: tuple[str, ...] = ()
    relative: float | None = None
    epsilon: float = 0.0  # of the float type that the numbers passed through
    stated: bool = False  # whether the user stated an error


def of_atoms(atoms: Sequence[Sequence[str]], rounding: Rounding) -> Precision:
    """The precision of entries, once they are arranged in atoms."""
    tolerances = [tolerance(atom, rounding) for atom in in_time(atoms, 16)]
    if not any(tolerances):
        return Precision()
    words, stated = rounding.words, any(map(own_error, atoms))
    if rounding == Rounding():
        words = "with stated errors" if stated else "with rounded decimals in formulas"
    return Precision(
        words,
        tuple(str(each).lower() for each in tolerances),
        relative(atoms, tolerances),
        float(np.finfo(rounding.kind).eps) if rounding.kind else 0.0,
        stated,
    )


def mirrored(gram: Sequence[list[str]], parts: int) -> list[list[str]]:
    """A Gram matrix in which the error of each entry is also that of its mirror image, which is the same number."""
    both = [list(row) for row in gram]
    for i, row in enumerate(gram):
        for k, text in enumerate(row):
            if isinstance(text, Stated):
                j, place = k // parts, parts * i + k % parts
                if not isinstance(other := gram[j][place], Stated) or other.error < text.error:
                    both[j][place] = Stated.of(other, text.error, text.own)
    return both


def of_floats(floats: Collection[Float], texts: Collection[str]) -> Rounding:
    """The rounding of floats that are taken at their binary values, and of any written entries beside them."""
    beside = of_texts(texts, floats)
    if all(float(math.frexp(value)[0] * SMALL).is_integer() and value == float(value) for value in floats):
        return beside  # plain fractions such as 3/2^30, which are too long to be short decimals
    kind = float_type(floats)
    return Rounding(beside.words if beside.digits else _TYPE_NAMES[kind], beside.digits, kind, binary=True)


def of_texts(texts: Collection[str], floats: Collection[Float] = ()) -> Rounding:
    """The rounding of written entries. `floats` are the values that some of them were stored as."""
    decimals = [number for text in in_time(texts) if (number := written(text)) and not number.is_integer]
    if not any(number.looks_rounded for number in in_time(decimals)):
        return Rounding()
    most = max(len(number.digits) for number in decimals)
    kind = _printed_from(decimals, most)
    if kind is None and all(_LONG_RUN.search(number.digits) for number in decimals if number.looks_rounded):
        return Rounding()
    if floats and kind and np.finfo(stored := float_type(floats)).eps > np.finfo(kind).eps:
        kind = stored

    # A fixed number of places gives every entry the same last digit. A fixed number of significant digits (%g, %e)
    # gives the largest entries a coarser one, and may have dropped a trailing zero. A short entry such as 1e-20
    # says nothing about either.
    finest = min(number.last for number in decimals if len(number.digits) >= LEAST_DIGITS)
    full = (number for number in decimals if len(number.digits) >= max(most - 1, LEAST_DIGITS))
    coarsest = max([finest, *(number.lead - most for number in full)])
    words = f"decimals to {-finest} places" if coarsest == finest else f"decimals to {most} significant digits"
    if kind and most >= (_TELLING_DIGITS if kind in _SHORT_TYPES else DOUBLE_DIGITS - 1):
        words = _TYPE_NAMES[kind]
    return Rounding(words, Digits(most, finest, coarsest), kind)


def _printed_from(decimals: list[Written], most: int) -> type[np.floating] | None:
    """The float type that these decimals could all have been printed from; None if they outdo a double."""
    if most > DOUBLE_DIGITS and not all(map(_prints_a_double, in_time(decimals))):
        return None
    for kind in _SHORT_TYPES:
        if most >= _TELLING_DIGITS and all(_prints_a_float(number, kind) for number in in_time(decimals)):
            return kind
    return np.float64


def _prints_a_double(number: Written) -> bool:
    if len(number.digits.rstrip("0")) <= DOUBLE_DIGITS:
        return True
    return f"{abs(float(number.text)):.{len(number.digits) - 1}e}".partition("e")[0].replace(".", "") == number.digits


def _prints_a_float(number: Written, kind: type[np.floating]) -> bool:
    value, info = abs(float(number.text)), np.finfo(kind)
    if not float(info.smallest_subnormal) / 2 < value <= float(info.max):
        return False
    return abs(float(kind(value)) - value) <= 10.0**number.last / 2 + value * sys.float_info.epsilon
