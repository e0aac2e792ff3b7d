"""Enclosures of terms on a ball of values of u, and their exact signs at one algebraic value."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, reduce

from flint import arb, arb_poly, ctx, fmpq_poly

from certify.exact import field
from certify.exact.clock import tick
from certify.exact.errors import Undecided
from certify.exact.surd import MOST_BITS, ball_sign
from certify.kernel.family.ring import Balls, Parts, Polynomial, Quotient, Ring
from certify.kernel.family.roots import Root
from certify.kernel.family.terms import Term, Terms

PRECISIONS = (192, 768)  # tried before a sign at a point is worked out exactly
_ON_BALLS: dict[str, Callable[..., arb]] = {
    "+": lambda x, y: x + y,
    "*": lambda x, y: x * y,
    "/": lambda x: 1 / x,
    "sqrt": lambda x: x.nonnegative_part().sqrt(),
    "max": lambda *balls: reduce(arb.max, balls),
}


class Enclosure:
    """Polynomials on the ball `x`. A result holds the value at every u of x where the roots in it are real."""

    def __init__(self, ring: Ring, x: arb, bits: int, wide: bool = False) -> None:
        self.ring, self.x, self.bits, self.wide = ring, x, bits, wide
        self._roots: dict[int, arb] = {}
        self._shift, self._offset = arb_poly([x.mid(), 1]), arb(0, x.rad())

    def _root(self, k: int) -> arb:
        if k not in self._roots:
            self._roots[k] = self._total(self.ring.enclosed[k](self.bits)).nonnegative_part().sqrt()
        return self._roots[k]

    def _total(self, balls: Balls) -> arb:
        """On a wide ball, each polynomial is expanded about the middle, where its terms do not cancel."""
        total = arb(0)
        for roots, f in balls.items():
            value = f(self._shift)(self._offset) if self.wide and f.degree() > 1 else f(self.x)
            total += math.prod(map(self._root, roots), start=value)
        return total

    def of(self, parts: Parts) -> arb:
        with ctx.workprec(self.bits):
            return self._total(self.ring.in_balls(parts, self.bits))


class Probe(Enclosure):
    """Terms on a ball. What is said of a term holds at every u of the ball where the term is defined."""

    def __init__(self, terms: Terms, x: arb, bits: int, wide: bool = False) -> None:
        super().__init__(terms.ring, x, bits, wide)
        self.terms = terms
        self._known: dict[Term, tuple[Term, arb]] = {}

    def look(self, term: Term) -> tuple[Term, arb]:
        """An equal term, without the operands of a maximum that lie below another; and an enclosure."""
        if term not in self._known:
            tick()
            with ctx.workprec(self.bits):
                self._known[term] = self._look(term)
        return self._known[term]

    def _look(self, term: Term) -> tuple[Term, arb]:
        if term.quotient:
            top, bottom = map(self._total, self.terms.in_balls(term, self.bits))
            return term, top / bottom
        seen = [self.look(operand) for operand in term.operands]
        ball = _ON_BALLS[term.operator](*(x for _, x in seen))
        if term.operator == "max" and (floors := [x.lower() for _, x in seen if x.is_finite()]):
            floor = max(floors)
            seen = [(operand, x) for operand, x in seen if not x < floor]
        operands = tuple(operand for operand, _ in seen)
        try:
            return (term if operands == term.operands else self.terms.apply(term.operator, *operands)), ball
        except ZeroDivisionError:  # it is defined nowhere on the ball
            return term, ball


class Spot:
    """One algebraic value of u, at which the terms that are asked about must be defined."""

    def __init__(self, terms: Terms, u: Root) -> None:
        self.terms, self.u = terms, u
        self.probe = cache(lambda bits: Probe(terms, u.ball(bits), bits))
        self.sign = cache(self._sign)

    def evident_sign(self, term: Term) -> int | None:
        """The sign, if balls show it."""
        sides = (ball_sign(self.probe(bits).look(term)[1]) for bits in PRECISIONS)
        return next((side for side in sides if side is not None), None)

    def branch(self, term: Term) -> Term:
        """A term without a maximum that is equal to this one here."""
        term = self.probe(PRECISIONS[0]).look(term)[0]
        if not term.branching:
            return term
        best, *others = operands = [self.branch(operand) for operand in term.operands]
        if term.operator != "max":
            return self.terms.apply(term.operator, *operands)
        for other in others:
            if self.sign(self.terms.apply("+", best, self.terms.apply("*", other, self.terms.constant(-1)))) < 0:
                best = other
        return best

    def _sign(self, term: Term) -> int:
        side = self.evident_sign(term)
        return self.of_quotient(*self.flattened(term)) if side is None else side

    def flattened(self, term: Term) -> tuple[Ring, Quotient]:
        """A quotient that is equal to the term here, in a ring with further roots."""
        branch = self.branch(term)
        ring = self.terms.ring.extended()

        def root(x: Quotient) -> Quotient:
            if self.of_quotient(ring, x) == 0:
                return Quotient(0 * ring.one, ring.one)
            either = ring.square_root(x)
            return Quotient(either.top * self.of_quotient(ring, either), either.bottom)

        return ring, self.terms.flattened(branch, ring, root)

    def of_quotient(self, ring: Ring, x: Quotient) -> int:
        """Its sign."""
        return self._of_polynomial(ring, x.top) * self._of_polynomial(ring, x.bottom)

    def _of_polynomial(self, ring: Ring, f: Polynomial) -> int:
        """Lemma: if r > 0, a + b√r has the sign that a and b share, and otherwise that of a times that of a² − b²r."""
        if f.is_constant():
            return field.sign(f.leading_coefficient())
        parts = ring.parts(f)
        length = max(g.numer().height_bits() + g.degree() for _, _, g in parts)
        bits = 256 << (length // 128).bit_length()
        if (side := ball_sign(Enclosure(ring, self.u.ball(bits), bits).of(parts))) is not None:
            return side
        if (halves := ring.split(f)) is None:
            return self._without_roots(ring, f, bits)
        a, b, r = halves
        first, second = self._of_polynomial(ring, a), self._of_polynomial(ring, b) * self._of_polynomial(ring, r)
        if first * second >= 0:
            return first or second
        common = a.gcd(b)  # which is not zero here, as a is not
        return first * self._of_polynomial(ring, ring.norm(a / common, b / common, r))

    def _without_roots(self, ring: Ring, f: Polynomial, bits: int) -> int:
        """Lemma: the value y is a root of the product of y − f over the conjugates of θ. If that is yᵏ·Q(y) here, and
        Q has no zero on an enclosure of y, then y is 0.
        """
        y, coefficients = ring.roots[0], []
        rest = ring.over_rationals(y - f)
        while not rest.is_zero():
            rest, lowest = divmod(rest, y)
            coefficients.append(fmpq_poly() if lowest.is_zero() else ring.parts(lowest)[0][2])
        while self.u.is_zero_of(coefficients[0]):
            del coefficients[0]
        while bits <= MOST_BITS:
            tick()
            value = Enclosure(ring, self.u.ball(bits), bits).of(ring.parts(f))
            if (side := ball_sign(value)) is not None:
                return side
            with ctx.workprec(bits):
                if not arb_poly([arb_poly(c)(self.u.ball(bits)) for c in coefficients])(value).contains(0):
                    return 0
            bits *= 4
        raise Undecided("a sign is too fine to settle")
