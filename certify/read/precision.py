"""How precisely the data is known: the coarser of its last written digit and its float type."""

import math
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from certify.read.cells import FRACTION, PLAIN
from certify.read.floats import Float, float_type

EXACT_PLACES = 3
DOUBLE_DIGITS = 17
_TYPE_NAMES = {np.float16: "float16", np.float32: "float32", np.float64: "doubles", np.longdouble: "long doubles"}
# A short decimal plus a tiny one, such as 1 + 1e-40: no rounding of ordinary data looks like this throughout.
_LONG_RUN = re.compile("0{15}|9{15}")


@dataclass(frozen=True)
class Precision:
    """The fields of the same names in `Source`; `words` is its `exactness` and `relative` its `precision`."""

    words: str = "exact"
    relative: float | None = None
    epsilon: float = 0.0
    last_digit: float = 0.0


class _Written(NamedTuple):
    """A non-zero decimal: its significant digits as written, and the power of ten of the last one."""

    text: str
    digits: str
    last: int

    @property
    def places(self) -> int:
        """The decimal places of the value, so trailing zeros do not count."""
        return len(self.digits.rstrip("0")) - len(self.digits) - self.last


def _written(text: str) -> _Written | None:
    mantissa, _, exponent = text.lower().partition("e")
    whole, point, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("+-0")
    # An absurd exponent is left for the entry parser to refuse.
    if not digits or not (point or exponent) or len(exponent) > 9:
        return None
    return _Written(text, digits, int(exponent or 0) - len(fraction))


def of_floats(kind: type[np.floating], size: int) -> Precision:
    """The precision of binary floats in a matrix whose longer side is `size`."""
    epsilon = float(np.finfo(kind).eps)
    return Precision(_TYPE_NAMES[kind], size * epsilon, epsilon)


def of_texts(texts: Collection[str], floats: Collection[Float], size: int) -> Precision:
    """The precision of written entries. `floats` are the values that some of them were stored as."""
    decimals = [number for text in texts if PLAIN.fullmatch(text) and (number := _written(text))]
    if all(number.places <= EXACT_PLACES for number in decimals):
        return Precision()
    digits = max(len(number.digits) for number in decimals)
    kind = _printed_from(decimals, digits)
    rounded = (number for number in decimals if number.places > EXACT_PLACES and len(number.digits) > 3)
    if kind is None and all(_LONG_RUN.search(number.digits) for number in rounded):
        return Precision()
    if floats and kind and np.finfo(stored := float_type(floats)).eps > np.finfo(kind).eps:
        kind = stored

    # A fixed number of places gives every entry the same last digit. A fixed number of significant digits (%g, %e)
    # gives the largest entries a coarser one, and may have dropped a trailing zero.
    finest = min(number.last for number in decimals)
    full = (number for number in decimals if len(number.digits) >= max(digits - 1, 3))
    coarsest = max([finest, *(number.last + len(number.digits) - digits for number in full)])
    relative = max(10.0 ** (coarsest - _log_largest(texts, decimals)) / 2, sys.float_info.min)
    words = f"decimals to {-finest} places" if coarsest == finest else f"decimals to {digits} significant digits"
    binary = of_floats(kind, size) if kind else Precision()
    if binary.relative and (binary.epsilon >= relative or (kind is np.float32 and digits > 7)):
        words = binary.words
    return Precision(words, max(relative, binary.relative or 0.0), binary.epsilon, float(f"1e{coarsest}"))


def _printed_from(decimals: list[_Written], digits: int) -> type[np.floating] | None:
    """The float type that these decimals could all have been printed from; None if they outdo a double."""
    if digits > DOUBLE_DIGITS and not all(map(_prints_a_double, decimals)):
        return None
    if digits > 7 and all(map(_prints_a_float32, decimals)):
        return np.float32
    return np.float64


def _prints_a_double(number: _Written) -> bool:
    if len(number.digits.rstrip("0")) <= DOUBLE_DIGITS:
        return True
    return f"{abs(float(number.text)):.{len(number.digits) - 1}e}".partition("e")[0].replace(".", "") == number.digits


def _prints_a_float32(number: _Written) -> bool:
    value = abs(float(number.text))
    if not 1e-45 < value < 3e38:
        return False
    return abs(float(np.float32(value)) - value) <= 10.0**number.last / 2 + value * sys.float_info.epsilon


def _log_largest(texts: Collection[str], decimals: list[_Written]) -> float:
    """The logarithm of the largest entry, which need not fit a float. An expression counts as 1."""

    def log(digits: str) -> float:
        digits = digits.lstrip("+-0")
        return math.log10(float("0." + digits[:17])) + len(digits) if digits else -math.inf

    top = max(decimals, key=lambda number: (number.last + len(number.digits), number.digits))
    logs = [log(top.digits) + top.last]
    for text in set(texts) - {number.text for number in decimals}:
        if text.lstrip("+-").isdigit():
            logs.append(log(text))
        elif FRACTION.fullmatch(text):
            numerator, denominator = text.split("/")
            logs.append(log(numerator) - max(log(denominator), 0.0))
        elif not PLAIN.fullmatch(text):
            logs.append(0.0)
    return max(logs)
