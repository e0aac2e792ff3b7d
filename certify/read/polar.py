"""The real and imaginary parts of a complex expression, as texts of the grammar for real entries.

An expression is multiplied out into a sum of terms r·exp(iπt), with r real and t rational. Nothing is rounded.
"""

from __future__ import annotations

from typing import TypeAlias

from flint import fmpq

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.exact.grammar import DIVISION_BY_ZERO, IMAGINARY_UNITS, Operation, Parser, Tree
from certify.exact.limits import LONG_BITS

Factor: TypeAlias = fmpq | str  # a real number; a text can stand anywhere in a product
Terms: TypeAlias = dict[fmpq, Factor]  # r by t, for 0 ≤ t < 1

ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)
MOST_CHARACTERS = 20_000  # of an expression once it is multiplied out
MOST_TERMS = 256
_TOO_LONG = "it is too long once it is multiplied out. Write it as a + b*I"
_EXPONENT = "exp takes I times a rational multiple of pi. Write it like exp(2*pi*I*3/7), or as a decimal"


def _text(x: Factor) -> str:
    return x if isinstance(x, str) else str(x) if x >= 0 and x.q == 1 else f"({x})"


def _checked(x: Factor) -> Factor:
    if len(x) > MOST_CHARACTERS if isinstance(x, str) else x.height_bits() > LONG_BITS:
        raise InputError(_TOO_LONG)
    return x


def _times(x: Factor, y: Factor) -> Factor:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return _checked(x * y)
    number, other = (y, x) if isinstance(y, fmpq) else (x, y)
    if isinstance(number, fmpq) and number == 1:
        return other
    return _checked(f"{_text(number)}*{other}")


def _plus(x: Factor, y: Factor) -> Factor:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return _checked(x + y)
    return y if isinstance(x, fmpq) and x == 0 else _checked(f"({_text(x)}+{_text(y)})")


def _collected(terms: list[tuple[fmpq, Factor]]) -> Terms:
    """Angles are brought into [0, 1) by exp(iπ) = −1."""
    tick()
    total: Terms = {}
    for angle, size in terms:
        turns = angle.floor()
        total[angle - turns] = _plus(total.get(angle - turns, ZERO), _times(fmpq(-1), size) if turns % 2 else size)
    if len(total) > MOST_TERMS:
        raise InputError(_TOO_LONG)
    return {angle: size for angle, size in total.items() if isinstance(size, str) or size}


def _product(x: Terms, y: Terms) -> Terms:
    return _collected([(s + t, _times(a, b)) for s, a in x.items() for t, b in y.items()])


def _conjugate(x: Terms) -> Terms:
    return _collected([(-angle, size) for angle, size in x.items()])


def _reciprocal(x: Terms) -> Terms:
    if not x:
        raise InputError(DIVISION_BY_ZERO)
    if len(x) > 1:  # 1/z = z̄/|z|²
        return _product(_conjugate(x), _reciprocal({ZERO: _part(_product(x, _conjugate(x)), ZERO)}))
    [(angle, size)] = x.items()
    return _collected([(-angle, 1 / size if isinstance(size, fmpq) and size else f"(1/({size}))")])


def _cosine(angle: fmpq) -> Factor:
    """cos(πt), for −1/2 ≤ t < 1."""
    angle = abs(angle)
    if angle > HALF:
        return _times(fmpq(-1), _cosine(1 - angle))
    known: dict[fmpq, Factor] = {ZERO: ONE, fmpq(1, 3): HALF, HALF: ZERO}
    return known.get(angle, f"cos({angle.p}*pi/{angle.q})".replace("(1*", "("))


def _part(x: Terms, phase: fmpq) -> Factor:
    """The real part or, with a phase of 1/2, the imaginary part."""
    total: Factor = ZERO
    for angle, size in x.items():
        if isinstance(cosine := _cosine(angle - phase), str) or cosine:
            total = _plus(total, _times(size, cosine))
    return total


def _monomial(tree: Tree) -> tuple[fmpq, int, int]:
    """A product of rationals, π and i: the rational, and the powers of the other two."""
    if not isinstance(tree, Operation):
        if isinstance(tree, str) and tree != "pi" and tree not in IMAGINARY_UNITS:
            raise InputError(_EXPONENT)
        return (tree, 0, 0) if isinstance(tree, fmpq) else (ONE, 1, 0) if tree == "pi" else (ONE, 0, 1)
    (x, pis, units), *others = map(_monomial, tree.operands)
    if tree.operator == "-":
        return -x, pis, units
    if tree.operator == "/" and x:
        return 1 / x, -pis, -units
    for y, more_pis, more_units in others:
        if tree.operator == "*":
            x, pis, units = x * y, pis + more_pis, units + more_units
        elif tree.operator == "+" and (pis, units) == (more_pis, more_units):
            x += y
        else:
            raise InputError(_EXPONENT)
        _checked(x)
    if not others:
        raise InputError(_EXPONENT)
    return x, pis, units


def _exponential(exponent: Tree) -> Terms:
    x, pis, units = _monomial(exponent)
    if x and (pis != 1 or units % 2 == 0):
        raise InputError(_EXPONENT)
    return _collected([(x if units % 4 == 1 else -x, ONE)])


def _real(x: Terms, what: str) -> Factor:
    if x.keys() - {ZERO}:
        raise InputError(f"{what} is complex. Write the entry as a + b*I, or as r*exp(2*pi*I*k/n)")
    return x.get(ZERO, ZERO)


def _power(base: Terms, exponent: Factor) -> Terms:
    """A fractional power is taken of −1, as SymPy writes roots of unity, or else of a real number."""
    if isinstance(exponent, str):
        raise InputError("an exponent is irrational. Use rational exponents, or write a decimal")
    if base == {ZERO: fmpq(-1)}:
        return _collected([(exponent, ONE)])
    if exponent.q > 1:
        return {ZERO: _checked(f"({_real(base, 'the base of a fractional power')})**({exponent})")}
    base, power = _reciprocal(base) if exponent < 0 else base, _collected([(ZERO, ONE)])
    for bit in f"{abs(int(exponent.p)):b}":
        power = _product(_product(power, power), base) if bit == "1" else _product(power, power)
    return power


def _call(name: str, argument: Tree) -> Terms:
    if name == "exp":
        return _exponential(argument)
    if name == "E":  # GAP's primitive root of unity
        if not (isinstance(argument, fmpq) and argument.q == 1 and argument > 0):
            raise InputError("E takes a whole number, as in E(7)")
        return _collected([(2 / argument, ONE)])
    return {ZERO: _checked(f"{name}({_real(_terms(argument), f'the argument of {name}')})")}


def _terms(tree: Tree) -> Terms:
    if isinstance(tree, fmpq):
        return _collected([(ZERO, _checked(tree))])
    if isinstance(tree, str):
        return {HALF: ONE} if tree in IMAGINARY_UNITS else {ZERO: tree}
    operator, (first, *others) = tree
    if operator == "**":
        if isinstance(first, str) and first in ("e", "E"):
            return _exponential(others[0])
        return _power(_terms(first), _real(_terms(others[0]), "an exponent"))
    if operator == "+":
        return _collected([term for operand in tree.operands for term in _terms(operand).items()])
    if operator == "*":
        product = _terms(first)
        for operand in others:
            product = _product(product, _terms(operand))
        return product
    if operator == "-":
        return _product({ONE: ONE}, _terms(first))
    return _reciprocal(_terms(first)) if operator == "/" else _call(operator, first)


def parts(text: str) -> tuple[str, str]:
    """The real part and the imaginary part. An InputError says what is wrong; the caller adds where.

    >>> parts("exp(2*pi*I/3)*sqrt(2)"), parts("(1+I)**2/3")
    (('(-1/2)*sqrt(2)', 'sqrt(2)*cos(pi/6)'), ('0', '2/3'))
    """
    terms = _terms(Parser(text).parse())
    return str(_part(terms, ZERO)), str(_part(terms, HALF))
