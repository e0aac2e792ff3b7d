"""Arithmetic on the numbers of an entry, refused as soon as it passes a limit."""

from flint import fmpq, fmpz

from certify.exact import limits
from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.exact.field import Algebraic, Number, height
from certify.exact.grammar import DIVISION_BY_ZERO

_TOO_LARGE = f"working it out needs a number past the limit of {limits.MAX_BITS:,} bits. Simplify or round it"


def bounded(x: Number, growth: int = 1) -> Number:
    """x, unless it is too large to go on with in a step that may multiply its length by `growth`."""
    tick()
    if height(x) * growth > limits.MAX_BITS:
        raise InputError(_TOO_LARGE)
    return x


def reciprocal(x: Number) -> Number:
    if not x:
        raise InputError(DIVISION_BY_ZERO)
    # An inverse is up to `degree` times as long, and at high degree slow to find as well.
    degree = x.field.degree if isinstance(x, Algebraic) else 1
    return 1 / bounded(x, degree * (1 + degree // 64))


def integer_power(x: Number, exponent: fmpz) -> Number:
    if abs(exponent) > limits.MAX_EXPONENT:
        raise InputError(f"an exponent is past the limit of {limits.MAX_EXPONENT:,}. Rescale the data")
    base = x if exponent >= 0 else reciprocal(x)
    result: Number = fmpq(1)
    for bit in f"{abs(int(exponent)):b}":  # Not `**`, which would build an oversized result before it is refused.
        result = bounded(result * result * base if bit == "1" else result * result)
    return result
