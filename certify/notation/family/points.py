"""Values of the parameter, as the evidence names them and as people read them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq, fmpz_poly

from certify.exact import field
from certify.exact.entries import Entries, as_fraction
from certify.exact.errors import InputError, Undecided
from certify.exact.field import Algebraic, Number
from certify.exact.real import Real
from certify.exact.tiers import EXACT, Tier
from certify.kernel.family.diagram import Span
from certify.kernel.family.parameter import Parameter, Point
from certify.kernel.family.roots import real_roots, simplest
from certify.kernel.node import JSON
from certify.kernel.proof import Value
from certify.notation import closed_forms
from certify.notation.decimals import decimal
from certify.notation.digits import approximate, decimals
from certify.notation.entry_text import sum_text

MOST_DEGREE = 16  # of a u for which a closed form is sought
MOST_FOR_COSINE = 48  # and of one whose cosine gets a polynomial


def point_json(point: Point) -> JSON:
    """As `Parameter.read` takes it."""
    u = point.u
    if u is None:
        raise TypeError("evidence is given only at algebraic values of u")
    if u.rational is not None:
        return {"chart": point.chart, "u": str(u.rational)}
    digits = 8
    while True:
        low, high = u.bounds(4 * digits + 64)
        ends = [decimal(low, digits, up=False), decimal(high, digits, up=True)]
        if len(list(real_roots(u.polynomial, as_fraction(ends[0]), as_fraction(ends[1]), [u]))) == 1:
            return {"chart": point.chart, "u": {"polynomial": list(map(str, u.polynomial.coeffs())), "interval": ends}}
        digits *= 2


def number_texts(x: Real, side: int) -> list[str]:
    """Guesses at a closed form of a number with this sign, from its digits alone."""

    def size(t: Tier) -> object:
        if t is EXACT:
            raise Undecided("only the digits are used")
        return x.at(t) * side

    if side == 0:
        return ["0"]
    with suppress(Undecided):
        texts = closed_forms.guesses(Value.point(Real(size)), Entries())
        return texts if side > 0 else [f"-({text})" if _is_sum(text) else f"-{text}" for text in texts]
    return []


def _is_sum(text: str) -> bool:
    return any(c == " " and text[:k].count("(") == text[:k].count(")") for k, c in enumerate(text))


def _texts(x: Number) -> list[str]:
    return number_texts(Real.of(x), field.sign(x)) if isinstance(x, Algebraic) else [str(x)]


def _plus_pi(call: str, times: int, turns: int) -> str:
    return sum_text([(fmpq(turns), "pi"), (fmpq(times), call)])


def _guesses(point: Point) -> Iterator[str]:
    if point.u is None:
        a, b = point.radians
        yield sum_text([(a, ""), (b, "pi")])
        return
    u, unit = point.u.number, point.unit
    if not unit:
        yield from _texts(u) if point.u.polynomial.degree() <= MOST_DEGREE else ()
        return
    s = float(point.ball(64)) / unit
    turns = Fraction(s / math.pi).limit_denominator(256)
    if abs(turns * math.pi - s) < 1e-13:
        yield sum_text([(fmpq(turns.numerator * unit, turns.denominator), "pi")]) if turns else "0"
    if point.u.polynomial.degree() > MOST_DEGREE:
        return
    side = field.sign(u)
    size = u * side
    ratios = {"acos": (1 - u * u) / (1 + u * u), "asin": 2 * size / (1 + u * u)}
    ratios |= {"atan": 2 * size / (1 - u * u)} if u * u != 1 else {}
    forms = [_plus_pi(f"{f}({text})", side * unit, point.chart * unit) for f, x in ratios.items() for text in _texts(x)]
    forms += [_plus_pi(f"atan({text})", 2 * side * unit, point.chart * unit) for text in _texts(size)]
    yield from sorted(forms, key=len)


def exact_text(parameter: Parameter, point: Point) -> str | None:
    """A closed form that the kernel reads as this point, if there is a short one. A fraction always has one."""
    for text in _guesses(point):
        with suppress(InputError, Undecided):
            if parameter.parsed(text) == point:
                return text
    return None


def point_claim(parameter: Parameter, point: Point, digits: int) -> JSON:
    x = point.u.rational if point.u is not None and not point.unit else None
    if point.radians and not point.radians[1]:
        x = point.radians[0]
    bits = 4 * digits + 64
    while x is None and not (ball := point.ball(bits)).is_exact() and ball.rel_accuracy_bits() < 4 * digits:
        bits *= 2
    bounds = point.ball(bits) if x is None else x
    lower, upper = decimal(bounds, digits, up=False), decimal(bounds, digits, up=True)
    return {"lower": lower, "upper": upper, "exact": exact_text(parameter, point)}


def figures(claim: JSON, digits: int = 6) -> str:
    """As `approximate`, for a number of either sign."""
    lower, upper = decimals(claim)
    if not upper.startswith("-"):
        return approximate(claim, digits)
    size = approximate({"lower": upper[1:], "upper": lower[1:]}, digits)
    return approximate(claim, digits) if size.startswith("[") else f"-{size}"


def point_polynomial(parameter: Parameter, point: Point) -> JSON:
    """The minimal `polynomial`, in x, of the function of the parameter that `variable` names."""
    if point.u is None:
        return {}
    u, f, variable = point.u.number, point.u.polynomial, parameter.name
    if point.unit and f.degree() <= MOST_FOR_COSINE:
        f = field.minimal_polynomial((1 - u * u) / (1 + u * u) * (-1 if point.chart % 2 else 1))
        variable = f"cos({sum_text([(fmpq(1, point.unit), variable)])})"
    elif point.unit:
        if point.chart % 2:  # the tangent is then −1/u
            f = fmpz_poly(f.coeffs()[::-1])(fmpz_poly([0, -1]))
        variable = f"tan({variable}/{2 * point.unit})"
    return {"polynomial": closed_forms.polynomial_text(f), "variable": variable}


def plain_point(parameter: Parameter, span: Span) -> Point:
    """A point of the span that is short to write: a fraction, or if it can be a fraction of π."""
    if span.single:
        return span.low
    bits = 128
    while span.low.ball(bits).overlaps(span.high.ball(bits)):
        bits *= 2
    a, b = span.low.ball(bits), span.high.ball(bits)
    a, b = a.mid().fmpq() + a.rad().fmpq(), b.mid().fmpq() - b.rad().fmpq()
    a, b = (3 * a + b) / 4, (a + 3 * b) / 4
    turns = simplest(a / fmpq(355, 113), b / fmpq(355, 113))
    with suppress(InputError):
        if parameter.unit and turns.q <= 24 and span.low < (point := parameter.parsed(f"pi*{turns}")) < span.high:
            return point
    return parameter.value(simplest(a, b))
