"""Written entries with a parameter, as functions on one place."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from flint import fmpq

from certify.exact.entries import HALF, TRIGONOMETRIC, Entries
from certify.exact.errors import InputError
from certify.exact.grammar import Operation, Parser, Tree, quote
from certify.exact.trees import mentions, written
from certify.kernel.family.angles import linear
from certify.kernel.family.functions import Function
from certify.kernel.family.parameter import Parameter
from certify.kernel.family.places import Place

MOST_POWER = 256
MOST_MULTIPLE = 64  # of the parameter's unit, in an angle


class NoValue(ArithmeticError):
    """At every point of the place, a text divides by zero or takes the root of a negative number."""


def angle(call: Operation, name: str) -> tuple[fmpq, fmpq]:
    """a and b, for a function of a·t + b·pi."""
    parts = linear(call.operands[0])
    if not set(parts) <= {name, "pi"}:
        raise InputError(f"an angle is not a multiple of {name} plus one of pi. Write it like cos(2*{name} + pi/3)")
    return parts.get(name, fmpq(0)), parts.get("pi", fmpq(0))


def _exponent(tree: Tree) -> fmpq:
    with suppress(InputError):
        n = Entries().value(tree)
        if isinstance(n, fmpq) and n.q <= 2 and abs(n) <= MOST_POWER:
            return n
    raise InputError(f"a power of the parameter needs an exponent that is a multiple of 1/2, and at most {MOST_POWER}")


def leaves(tree: Tree, name: str) -> Iterator[str | fmpq | None]:
    """The text of each constant, the multiple of t in each angle, and None for each t outside an angle."""
    if not mentions(tree, name):
        yield str(tree) if isinstance(tree, fmpq) else written(tree)
    elif not isinstance(tree, Operation):
        yield None
    elif tree.operator in TRIGONOMETRIC:
        multiple, shift = angle(tree, name)
        yield from (multiple, f"cos(pi*({shift}))", f"sin(pi*({shift}))")
    elif tree.operator == "**":
        _exponent(tree.operands[1])
        yield from leaves(tree.operands[0], name)
    elif tree.operator in ("+", "-", "*", "/", "sqrt", "abs", "Abs"):
        for operand in tree.operands:
            yield from leaves(operand, name)
    else:
        raise InputError(f"{quote(tree.operator)} does not apply to {name}. Use + - * / **, sqrt, abs, cos, sin or tan")


class Reader:
    """Gives trees their values on a place. With `exactly`, a square root becomes part of the ring."""

    def __init__(self, place: Place, chart: int, parameter: Parameter, constants: Entries, exactly: bool) -> None:
        self.place, self.chart, self.parameter, self.constants, self.exactly = (
            place,
            chart,
            parameter,
            constants,
            exactly,
        )
        self.field = constants.field
        self.u = Function(place, place.line.u)

    def numbers(self, texts: Sequence[str]) -> list[Function]:
        """As `Entries.numbers`."""
        found = []
        for text in texts:
            try:
                found.append(self.value(Parser(text).parse()))
            except (InputError, NoValue) as error:
                raise InputError(f"cannot read {quote(text)}: {error}.") from None
        return found

    def value(self, tree: Tree) -> Function:
        name = self.parameter.name
        if not mentions(tree, name):
            try:
                return Function(self.place, self.place.line.constant(self.constants.value(tree)))
            except InputError:  # a square root may lie outside the field
                if not isinstance(tree, Operation) or tree.operator in TRIGONOMETRIC:
                    raise
        if not isinstance(tree, Operation):
            if self.parameter.unit:
                raise InputError(f"{name} is an angle, so it may stand only within cos, sin or tan")
            return self.u
        if tree.operator in TRIGONOMETRIC:
            return self._trigonometric(tree)
        x = self.value(tree.operands[0])
        match tree.operator:
            case "+":
                return reduce(Function.__add__, map(self.value, tree.operands[1:]), x)
            case "*":
                return reduce(Function.__mul__, map(self.value, tree.operands[1:]), x)
            case "-" | "abs" | "Abs":
                signed: Function = x * (-1 if tree.operator == "-" else x.sign())
                return signed
            case "/":
                return self._power(x, fmpq(-1))
            case "sqrt":
                return self._power(x, HALF)
            case "**":
                return self._power(x, _exponent(tree.operands[1]))
        raise InputError(f"{quote(tree.operator)} is not allowed here")

    def _power(self, x: Function, exponent: fmpq) -> Function:
        if exponent.q == 2:
            if x.sign() < 0:
                raise NoValue("it takes the root of a negative number")
            x = x.root() if self.exactly else x.sqrt()
        if exponent < 0 and not x:
            raise NoValue("it divides by zero")
        base, result = 1 / x if exponent < 0 else x, self.u * 0 + 1
        for bit in f"{abs(int(exponent.p)):b}":
            result = result * result * base if bit == "1" else result * result
        return result  # type: ignore[no-any-return]

    def _trigonometric(self, call: Operation) -> Function:
        """Lemma: with s = chart·π + 2·atan u, cos s + i·sin s = ±(1 + iu)²/(1 + u²); multiples of s are its powers."""
        name, unit, u = self.parameter.name, self.parameter.unit, self.u
        multiple, shift = angle(call, name)
        times = multiple * unit
        if not unit or times.q > 1 or abs(times) > MOST_MULTIPLE:
            raise InputError(f"this function of {name} cannot be written in terms of the entries' own")
        scale = (-1 if self.chart % 2 else 1) / (1 + u * u)
        c, s = (1 - u * u) * scale, 2 * u * scale * int(math.copysign(1, times.p))
        cos, sin = (self.value(Parser(f"{f}(pi*({shift}))").parse()) for f in ("cos", "sin"))
        for _ in range(abs(int(times.p))):
            cos, sin = cos * c - sin * s, sin * c + cos * s
        top, bottom = {"tan": (sin, cos), "cot": (cos, sin), "sec": (1, cos), "csc": (1, sin)}.get(
            call.operator, (cos if call.operator == "cos" else sin, u * 0 + 1)
        )
        return self._power(bottom, fmpq(-1)) * top  # type: ignore[no-any-return]
