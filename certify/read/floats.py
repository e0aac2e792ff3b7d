"""The one place where a float becomes exact."""

from collections.abc import Collection
from decimal import Decimal

import numpy as np
from flint import fmpq

from certify.read.limits import in_time

Float = float | np.floating


def fits(values: Collection[Float], kind: type[np.floating]) -> bool:
    """Whether every value is also a number of this float type."""
    array = values if isinstance(values, np.ndarray) else np.array(list(values))
    with np.errstate(over="ignore", under="ignore"):
        return bool(np.all(array.astype(kind) == array))


def float_type(values: Collection[Float]) -> type[np.floating]:
    """The coarsest type that the values were stored in, or that holds all of them."""
    types = {values.dtype.type} if isinstance(values, np.ndarray) else set(map(type, values))
    if np.float16 in types or fits(values, np.float16):
        return np.float16
    if np.float32 in types or fits(values, np.float32):
        return np.float32
    return np.float64 if fits(values, np.float64) else np.longdouble


def short_decimals(values: Collection[Float]) -> dict[Float, str] | None:
    """The decimals that were typed, if every value is the float of a short one.

    A decimal is short when it has no more digits than its float type keeps of any decimal: 15 for doubles and
    6 for float32. Integers are short for as long as the type holds all of them.

    >>> short_decimals([0.2, 3.0]), short_decimals([np.float32(0.2)]), short_decimals([0.2, 1 / 3])
    ({0.2: '0.2', 3.0: '3'}, {np.float32(0.2): '0.2'}, None)
    """
    doubles, kind = _short_as(values, np.float64), float_type(values)
    if kind is np.float64:
        return doubles
    if kind is np.float16 and not any(isinstance(value, kind) for value in values):
        kind = np.float32  # too many wider floats fit a float16 by chance: 20496 would become 2.05e4
    # Doubles that fit a shorter type may have been widened from one, unless they are short decimals to the last bit.
    stored_as_doubles = all(isinstance(value, float) for value in values)
    if doubles and stored_as_doubles and all(Decimal(text) == Decimal(float(value)) for value, text in doubles.items()):
        return doubles
    return _short_as(values, kind) or doubles


def _short_as(values: Collection[Float], kind: type[np.floating]) -> dict[Float, str] | None:
    if not fits(values, kind):
        return None
    info, texts = np.finfo(kind), {}
    for value in in_time(values, 256):
        if abs(float(value)) <= 2 ** (info.nmant + 1) and value == int(value):
            texts[value] = str(int(value))
            continue
        text = np.format_float_scientific(kind(value), trim="-")
        if len(Decimal(text).as_tuple().digits) > info.precision:
            return None
        texts[value] = str(Decimal(text)).lower()
    return texts


def binary_value(value: Float) -> str:
    """The exact value of a float.

    >>> binary_value(0.1)
    '3602879701896397/36028797018963968'
    """
    numerator, denominator = value.as_integer_ratio()
    if not isinstance(value, float):
        return str(fmpq(numerator, denominator))  # A long double can have more digits than Python will print.
    return str(numerator) if denominator == 1 else f"{numerator}/{denominator}"
