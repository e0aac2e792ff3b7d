"""A rounded decimal inside a formula, as in 0.577*exp(2*pi*I/7), gives the whole entry an error."""

import math
import re
from decimal import Decimal

from flint import acb, arb, ctx, fmpq

from certify.exact.entries import TRIGONOMETRIC
from certify.exact.errors import InputError
from certify.exact.grammar import IMAGINARY_UNITS, Operation, Parser, Tree
from certify.read.precision import of_texts
from certify.rounding.tolerance import UPWARD, ZERO, tolerance

_DECIMAL = re.compile(r"(?<![\w.])(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.])")
_BITS = 256


def error_of(formula: str) -> Decimal:
    """How far its real part or its imaginary part can move while each rounded decimal stays within its precision.

    >>> error_of("0.707*(1+2*I)"), error_of("0.25*sqrt(2)")
    (Decimal('0.0011'), Decimal('0'))
    """
    rounded: dict[str, acb] = {}

    def named(decimal: re.Match[str]) -> str:
        if not (slack := tolerance([decimal[0]], of_texts({decimal[0]}))):
            return decimal[0]
        rounded[name := f"_{len(rounded)}"] = acb(arb(f"{Decimal(decimal[0])} +/- {slack}"))
        return name

    with ctx.workprec(_BITS):
        formula = _DECIMAL.sub(named, formula)
        if not rounded:
            return ZERO
        constants = {"pi": acb.pi(), "GoldenRatio": (1 + acb(5).sqrt()) / 2}
        constants |= dict.fromkeys("eE", acb(1).exp()) | dict.fromkeys(IMAGINARY_UNITS, acb(0, 1))
        over_all = _enclosure(Parser(formula).parse(), constants | rounded)
        as_written = _enclosure(Parser(formula).parse(), constants | {name: x.mid() for name, x in rounded.items()})
        moved = over_all - as_written
        widest = max(moved.real.abs_upper(), moved.imag.abs_upper())
        if not (moved.is_finite() and widest < 10**300):
            raise InputError("within the precision of its decimals it has no bound. Write them as fractions if exact")
    return UPWARD.plus(Decimal(math.nextafter(float(widest), math.inf)))


def _enclosure(tree: Tree, names: dict[str, acb]) -> acb:
    if isinstance(tree, fmpq):
        return acb(tree)
    if not isinstance(tree, Operation):
        if tree not in names:
            raise InputError(f"{tree} is not a number. Write numbers like -3, 2/7, 1.5e-3 or 2*sqrt(5)")
        return names[tree]
    x, *others = (_enclosure(operand, names) for operand in tree.operands)
    match tree.operator:
        case "+":
            return sum(others, x)
        case "*":
            return math.prod(others, start=x)
        case "-":
            return -x
        case "/":
            return 1 / x
        case "**":
            return x ** others[0]
        case "cbrt":
            return x.root(3)
        case "abs" | "Abs":
            return acb(abs(x))
        case "E":
            return (2 / x).exp_pi_i()
        case name if name in (*TRIGONOMETRIC, "sqrt", "exp"):
            value: acb = getattr(x, name)()
            return value
    raise InputError(f"{tree.operator} is not an algebraic function. Use sqrt, cbrt, cos, sin, tan or a decimal")
