"""Compare a proved value exactly with a number, a SymPy expression or another value."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from numbers import Complex, Rational
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from certify.exact import surd
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.field import Field
from certify.exact.real import Real
from certify.exact.tiers import Arbs
from certify.kernel.claims import equals, read_closed_form
from certify.kernel.proof import Standing, Value
from certify.logic.quotients import quotient


class Operand(NamedTuple):
    """Bounds on a number, as square roots over `field`, or over Q if that is None. `text` gives its closed form."""

    value: Value
    field: Field | None = None
    text: Callable[[], str | None] = lambda: None


def operand(x: Any) -> Operand | float | None:
    """A float counts with its exact binary value. An infinity or NaN stays a float, and None means no real number."""
    if type(x).__module__.startswith("sympy."):
        from certify.results.from_sympy import sympy_operand

        return sympy_operand(x)
    if isinstance(x, fmpq | fmpz):
        return Operand(Value.point(x))
    if isinstance(x, Rational):
        return Operand(Value.point(fmpq(int(x.numerator), int(x.denominator))))
    if not isinstance(x, Complex | Decimal) or x.imag != 0:
        return None
    real: Any = x.real
    if real != real or real in (math.inf, -math.inf):
        return float(real)
    if hasattr(real, "_mpf_"):
        from mpmath.libmp import to_rational

        return Operand(Value.point(fmpq(*map(int, to_rational(real._mpf_)))))
    return Operand(Value.point(fmpq(*real.as_integer_ratio())))


def _sign_by_balls(x: Real, y: Real, *precisions: int) -> int | None:
    for bits in precisions:
        if (side := surd.ball_sign((x - y).at(Arbs(bits)))) is not None:
            return side
    return None


def _equal_by_closed_form(x: Real, other: Operand) -> bool:
    """Whether x equals the closed form of `other`, read in a field of its own. There is one only if its bounds meet."""
    with suppress(Undecided, ValueError):  # the text is past the limits of one field, or is not algebraic
        if (text := other.text()) is not None:
            return equals(Value.point(x), read_closed_form(text))
    return False


def _sign(x: Real, y: Real, left: Operand, right: Operand) -> int:
    """The sign of x − y, which are bounds of `left` and of `right`; or raise Undecided."""
    if x is y:
        return 0
    if (side := _sign_by_balls(x, y, 192, 768)) is not None:
        return side
    if left.field is None or right.field is None or left.field == right.field:
        with suppress(Undecided):
            return (quotient(x) - quotient(y)).sign()
    if _equal_by_closed_form(x, right) or _equal_by_closed_form(y, left):
        return 0
    if (side := _sign_by_balls(x, y, 3 * 2**12, 3 * 2**14)) is not None:
        return side
    raise Undecided


def standing(left: Operand, right: Operand) -> Standing:
    """What is proved of the sign of left − right."""
    sign = cache(lambda x, y: _sign(x, y, left, right))
    least, most = Standing()
    with suppress(Undecided, OutOfTime):
        if left.value.upper is not None:
            most = sign(left.value.upper, right.value.lower)
    with suppress(Undecided, OutOfTime):
        if right.value.upper is not None:
            least = sign(left.value.lower, right.value.upper)
    return Standing(least, most)
