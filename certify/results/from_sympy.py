"""A SymPy expression as a number that can be compared rigorously. SymPy's own estimates decide nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import sympy
from flint import arb, fmpq

from certify.exact.errors import Undecided
from certify.exact.real import Real, largest, smallest
from certify.exact.tiers import Arbs, Tier
from certify.kernel.proof import ONE, Value
from certify.results.comparison import Operand

# Arb gives no finite ball outside a function's real domain, and then nothing is decided.
_ENCLOSED: dict[Any, Callable[..., arb]] = {
    type(sympy.pi): arb.pi,
    type(sympy.E): arb.const_e,
    type(sympy.GoldenRatio): lambda: (1 + arb(5).sqrt()) / 2,
    sympy.Pow: lambda x, y: (x.log() * y).exp(),
    **{getattr(sympy, name): getattr(arb, name) for name in ("exp", "log", "sin", "cos", "tan", "cot", "sec", "csc")},
    **{getattr(sympy, name): getattr(arb, name) for name in ("asin", "acos", "atan")},
}
MOST_POWER = 64  # a higher power is only enclosed


def _combined(operation: Callable[[Real, Real], Real], parts: list[Real]) -> Real:
    """In halves, as a long chain would pass Python's limit on recursion."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return operation(_combined(operation, parts[:half]), _combined(operation, parts[half:]))


def _power(base: Real, exponent: Any) -> Real:
    """The exponent's denominator is 1, 2, 4 or 8."""
    side = base.compare(0)
    if (side < 0 and exponent.q > 1) or (side == 0 and exponent < 0):
        raise Undecided("the expression is not shown to be a real number")
    for _ in range(exponent.q.bit_length() - 1):
        base = base.sqrt()
    power = _combined(operator.mul, [ONE, *[base] * abs(exponent.p)])
    return 1 / power if exponent < 0 else power


def _real(x: Any) -> Real:
    if x.is_Rational:
        return Real.of(fmpq(int(x.p), int(x.q)))
    parts = [_real(part) for part in x.args]
    if x.is_Add or x.is_Mul:
        return _combined(operator.add if x.is_Add else operator.mul, parts)
    if x.is_Pow and x.exp.is_Rational and x.exp.q in (1, 2, 4, 8) and abs(x.exp.p) <= MOST_POWER:
        return _power(parts[0], x.exp)
    if x.func in (sympy.Abs, sympy.Max):
        return largest([*parts, -parts[0]] if x.func is sympy.Abs else parts)
    if x.func is sympy.Min:
        return smallest(parts)
    if x.func not in _ENCLOSED:
        raise Undecided(f"a value cannot be compared exactly with an expression that holds {x.func.__name__}")

    def enclosed(t: Tier) -> arb:
        if not isinstance(t, Arbs):
            raise Undecided("the expression is no sum of square roots")
        return _ENCLOSED[x.func](*(part.at(t) for part in parts))

    number = Real(enclosed)
    if not number.at(Arbs(768)).is_finite():
        raise Undecided("the expression is not shown to be a real number")
    return number


def sympy_operand(x: Any) -> Operand | float | None:
    """As `operand`. A Float counts with its exact binary value."""
    if not isinstance(x, sympy.Expr) or not x.is_number:
        return None
    if x in (sympy.oo, -sympy.oo, sympy.nan):
        return float(x)
    exact = x.xreplace({number: sympy.Rational(number) for number in x.atoms(sympy.Float)})
    return Operand(Value.point(_real(exact)), text=lambda: str(exact))
