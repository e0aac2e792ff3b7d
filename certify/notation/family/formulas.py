"""Functions of the parameter as formulas."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from certify.exact.entries import Entries
from certify.exact.errors import Undecided
from certify.exact.field import Algebraic, Number
from certify.exact.tiers import EXACT
from certify.kernel.family.functions import Function
from certify.kernel.family.parameter import Parameter
from certify.kernel.family.places import Interval, Place
from certify.kernel.family.probes import Spot
from certify.kernel.family.proof import Family
from certify.kernel.family.ring import Polynomial, Quotient, Ring
from certify.kernel.proof import Value
from certify.notation.entry_text import entry_text, sum_text
from certify.notation.family.points import number_texts

LONGEST = 90  # characters
MOST_TERMS = 40  # of a quotient that may have so short a formula
_SHOWN = fmpq_mpoly_ctx.get(("theta", "c", "s"), "lex")  # c is the parameter, or its cosine; s is its sine
_THETA, _C, _S = _SHOWN.gens()
_ONE = _SHOWN.constant(1)


def _outside(text: str, marks: str) -> bool:
    """Whether one of the marks stands outside all brackets."""
    return any(c in marks and text[:k].count("(") == text[:k].count(")") for k, c in enumerate(text))


def _factor(text: str) -> str:
    return f"({text})" if _outside(text, " -") else text


def _over(top: str, bottom: str) -> str:
    if bottom == "1":
        return top
    top = f"({top})" if _outside(top, " ") else top
    return f"{top}/({bottom})" if _outside(bottom.replace("**", ""), " -*/") else f"{top}/{bottom}"


def _times(*factors: str) -> str:
    kept = [text for text in factors if text != "1"]
    if len(kept) > 1 and kept[0].startswith("-") and not _outside(kept[0], " "):
        return "-" + _times(kept[0][1:], *kept[1:])
    return "*".join(map(_factor, kept)) if len(kept) > 1 else kept[0] if kept else "1"


def _power(text: str, power: int) -> str:
    return "1" if power == 0 else text if power == 1 else f"{_factor(text)}**{power}"


class Writer:
    """Writes the quotients of one ring in the parameter, as they are near one spot."""

    def __init__(self, ring: Ring, spot: Spot, entries: Entries, parameter: Parameter, chart: int) -> None:
        self.ring, self.spot, self.entries, self.angle = ring, spot, entries, parameter.unit > 0
        part = parameter.name if parameter.unit <= 1 else f"{parameter.name}/{parameter.unit}"
        self.names = (f"cos({part})", f"sin({part})") if self.angle else (part, "")
        self._known: dict[str, tuple[str, str]] = {}
        self.side = -1 if chart % 2 else 1

    def _sum(self, f: Polynomial) -> str:
        """A polynomial of _SHOWN, term by term."""
        coefficients: dict[tuple[int, int], Number] = {}
        for (power, i, j), c in f.terms():
            key = int(i), int(j)
            coefficients[key] = coefficients.get(key, 0) + c * self.ring.field.generator ** int(power)
        terms = []
        for key in sorted(coefficients, key=sum):
            c, text = coefficients[key], _times(*map(_power, self.names, key))
            if isinstance(c, Algebraic):
                number = entry_text(c, self.entries)
                negative = number.startswith("-")
                c, text = (
                    fmpq(-1 if negative else 1),
                    _times(entry_text(-c, self.entries) if negative else number, text),
                )
            terms.append((c, "" if text == "1" else text))
        return sum_text(terms) if any(c for c, _ in terms) else "0"

    def _factored(self, f: Polynomial) -> str:
        c, factors = f.factor()
        texts = []
        for g, power in factors:
            if g(0, 0, 0) < 0:  # 1 − t reads better than t − 1
                g, c = -g, c * (-1) ** power
            texts.append(_power(self._sum(g), power))
        return min(self._sum(f), _times(str(c), *sorted(texts, key=len)), key=len)

    def _shown(self, f: Polynomial) -> tuple[Polynomial, int]:
        """g and k with f = g·(1 + u²)ᵏ, for an f without roots. Only an angle has k ≠ 0."""
        if not self.angle:
            return sum((c * _THETA ** int(key[-2]) * _C ** int(key[-1]) for key, c in f.terms()), 0 * _ONE), 0
        square, stripped = 1 + self.ring.u**2, 0
        while not f.is_zero() and (f % square).is_zero():
            f, stripped = f / square, stripped + 1
        k, total = (int(f.degrees()[-1]) + 1) // 2, 0 * _ONE
        cos, sin = self.side * _C, self.side * _S
        for key, c in f.terms():  # each is a product of k squares and products of the half angle's cosine and sine
            half, odd = divmod(int(key[-1]), 2)
            total += c * _THETA ** int(key[-2]) * (1 - cos) ** half * sin**odd * (1 + cos) ** (k - half - odd) / 2**k
        return total, k + stripped

    def _rational(self, x: Quotient) -> tuple[str, str]:
        if (key := f"{x.top}:{x.bottom}") not in self._known:
            self._known[key] = self._without_roots(x)
        return self._known[key]

    def _without_roots(self, x: Quotient) -> tuple[str, str]:
        """The numerator and the denominator of a quotient without roots."""
        (top, up), (bottom, down) = self._shown(x.top), self._shown(x.bottom)
        half = (1 + self.side * _C) / 2  # 1/(1 + u²)
        top, bottom = top * half ** max(down - up, 0), bottom * half ** max(up - down, 0)
        forms = [(top, bottom)]
        if self.angle:  # with powers of the cosine, or of the sine
            swapped = [f.compose(_THETA, _S, _C) % (_C**2 + _S**2 - 1) for f in (top, bottom)]
            forms = [(top % (_C**2 + _S**2 - 1), bottom % (_C**2 + _S**2 - 1))]
            forms.append((swapped[0].compose(_THETA, _S, _C), swapped[1].compose(_THETA, _S, _C)))
            forms += [(forms[0][0], forms[1][1]), (forms[1][0], forms[0][1])]
        texts = []
        for top, bottom in forms:
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
            numbers = [*top.coeffs(), *bottom.coeffs()]
            scale = fmpq(math.lcm(*(int(c.q) for c in numbers)), math.gcd(*(int(c.p) for c in numbers)))
            texts += [(self._factored(top * c), self._factored(bottom * c)) for c in (scale, -scale)]
        return min(texts, key=lambda pair: len(_over(*pair)))

    def _term(self, coefficient: Quotient, radicand: Polynomial) -> str:
        """coefficient·√radicand."""
        ring = self.ring
        if radicand.is_one():
            return _over(*self._rational(coefficient))
        inside = Quotient(radicand, ring.one)
        sign = "-" if self.spot.of_quotient(ring, coefficient) < 0 else ""
        texts = [f"{sign}sqrt({self.text(ring.multiply(ring.multiply(coefficient, coefficient), inside))})"]
        degree = int(radicand.degrees()[-1])
        for k in {degree // 4, (degree + 2) // 4} if self.angle else {0}:
            scale = (1 + ring.u**2) ** k
            root = f"sqrt({self.text(ring.quotient(radicand, scale**2))})"
            outside = ring.multiply(coefficient, Quotient(scale, ring.one))
            top, bottom = self._rational(outside)
            texts.append(_over(_times(top, root), bottom))
            if ring.split(radicand) is None:
                top, bottom = self._rational(ring.multiply(outside, ring.quotient(radicand, scale**2)))
                texts.append(_over(top, _times(bottom, root)))
        return min(reversed(texts), key=len)

    def text(self, x: Quotient) -> str:
        ring = self.ring
        if ring.split(x.bottom):
            return _over(self.text(Quotient(x.top, ring.one)), self.text(Quotient(x.bottom, ring.one)))
        grouped: dict[tuple[int, ...], Polynomial] = {}
        for roots, power, f in ring.parts(x.top):
            grouped[(*roots,)] = grouped.get((*roots,), 0) + self._in_u(f) * ring.theta**power
        terms = []
        for roots_key, f in sorted(grouped.items(), key=lambda item: item[0]):
            radicand = ring.reduced(math.prod((ring.radicands[k] for k in roots_key), start=ring.one))
            terms.append(self._term(ring.quotient(f, x.bottom), radicand))
        return " + ".join(sorted(terms, key=lambda text: text.startswith("-"))).replace("+ -", "- ") or "0"

    def _in_u(self, f: fmpq_poly) -> Polynomial:
        return sum((c * self.ring.u**k for k, c in enumerate(f.coeffs())), 0 * self.ring.one)

    def shortest(self, x: Quotient) -> str | None:
        """For a quotient that is not negative: as it is, or by way of its square or its reciprocal."""
        ring, texts = self.ring, [self.text(x)] if self._may_be_short(x) else []
        if ring.split(x.top) or ring.split(x.bottom):
            inverse = ring.invert(x)
            texts += [_over("1", self.text(inverse))] if self._may_be_short(inverse) else []
            for shape, y in (("sqrt({})", x), ("1/sqrt({})", inverse)):
                texts += [shape.format(self.text(square))] if self._may_be_short(square := ring.multiply(y, y)) else []
        return min((text for text in texts if len(text) <= LONGEST), key=len, default=None)

    def _may_be_short(self, x: Quotient) -> bool:
        """By the digits of its coefficients and radicands. Those of an angle's shrink when it is written in t."""
        roots = {k for f in x for some, _, _ in self.ring.parts(f) for k in some}
        numbers = [c for f in (*x, *(self.ring.radicands[k] for k in roots)) for c in f.coeffs()]
        return bool(sum(4 + len(str(c.p)) for c in numbers) <= LONGEST * (3 if self.angle else 1.5))


def coefficient_text(x: Any, reader: Any) -> str:
    """A `Function` without a maximum, as the `Reader` of a dictionary's coefficients reads it."""
    ring = x.place.line.ring
    if x.term.quotient is None:
        raise Undecided("a coefficient is past the limit of degree")

    def written(f: Polynomial) -> str:
        terms = []
        for roots, power, g in ring.parts(f):
            factors = [f"sqrt({written(ring.radicands[k])})" for k in roots]
            number = entry_text(ring.field.generator**power, reader.constants) if power else "1"
            in_u = sum_text([(c, "" if k == 0 else _power("u", k)) for k, c in enumerate(g.coeffs())])
            terms.append(_times(in_u, number, *factors))
        return " + ".join(terms) or "0"

    return _over(*map(written, x.term.quotient))


def formulas(family: Family, value: Value, place: Place, chart: int) -> Iterator[str]:
    """Short texts that a value may equal on a place."""
    with suppress(Undecided, ZeroDivisionError):
        if value.upper is None:
            return
        x = value.lower.at(EXACT)
        if not isinstance(x, Function):
            yield str(x)
        elif not isinstance(place, Interval):
            yield from number_texts(value.lower, x.sign())
        else:
            spot = place.line.spot(place.sample)
            ring, quotient = spot.flattened(x.term)
            if len(quotient.top) + len(quotient.bottom) <= MOST_TERMS:
                text = Writer(ring, spot, family.family.entries, family.parameter, chart).shortest(quotient)
                yield from [text] if text else []
