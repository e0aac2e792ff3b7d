"""Polynomials in the parameter u, in the generator θ of K and in square roots, and their quotients.

Each root is a variable whose square is a polynomial in the earlier ones. Nothing assumes that the roots are
independent, so a polynomial may be zero without looking so.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import copy
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from flint import arb_poly, ctx, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz

from certify.exact import field
from certify.exact.clock import afford, tick
from certify.exact.errors import Undecided
from certify.exact.field import Algebraic, Field, Number

Polynomial: TypeAlias = fmpq_mpoly
Parts: TypeAlias = list[tuple[list[int], int, fmpq_poly]]  # a sum of: some roots, times a power of θ, times f(u)
Balls: TypeAlias = dict[tuple[int, ...], arb_poly]  # the same, with an enclosure of θ put in

MOST_DEGREE = 1024  # in u
MOST_PRODUCTS = 2**24  # of terms, in one multiplication


class Quotient(NamedTuple):
    top: Polynomial
    bottom: Polynomial


class Ring:
    """The variables are `room` roots, the latest first, then θ and u. So a root's square leads its relation."""

    def __init__(self, constants: Field, room: int) -> None:
        self.field, self.room = constants, room
        self.context = fmpq_mpoly_ctx.get(("x", room + 2), "lex")
        *roots, self.theta, self.u = self.context.gens()
        self.roots: list[Polynomial] = roots[::-1]
        self.radicands: list[Polynomial] = []
        self.enclosed: list[Callable[[int], Balls]] = []  # each radicand, at a precision
        self.one = self.context.constant(1)
        self.modulus = self._in_theta(constants.modulus)
        self._relations = [(room, constants.degree, self.modulus)]  # a variable, its degree, and a polynomial that is 0

    def extended(self) -> Ring:
        """A copy, for roots that one calculation alone needs."""
        return copy(self)

    def _in_theta(self, f: fmpq_poly) -> Polynomial:
        return sum((c * self.theta**k for k, c in enumerate(f.coeffs())), 0 * self.one)

    def constant(self, x: Number | int) -> Polynomial:
        """An element of K."""
        if isinstance(x, Algebraic) and x.field != self.field:
            raise TypeError("the number does not belong to the field")
        return self._in_theta(x.poly) if isinstance(x, Algebraic) else self.context.constant(x)

    def number(self, f: Polynomial) -> Number | None:
        """The reverse of `constant`, or None."""
        *roots, _, in_u = f.degrees()
        if in_u > 0 or max(roots) > 0:
            return None
        return sum((self.field.generator**power * g[0] for _, power, g in self.parts(f)), fmpq(0))

    def parts(self, f: Polynomial) -> Parts:
        tick()
        found: dict[tuple[fmpz, ...], fmpq_poly] = {}
        for powers, c in f.terms():
            if (rest := powers[:-1]) not in found:
                found[rest] = fmpq_poly()
            found[rest][int(powers[-1])] = c
        return [([k for k in range(self.room) if key[-2 - k]], int(key[-1]), g) for key, g in found.items()]

    def in_balls(self, parts: Parts, bits: int) -> Balls:
        found: Balls = {}
        with ctx.workprec(bits):
            for roots, power, f in parts:
                g = arb_poly(f) * self.field.root(bits) ** power if power else arb_poly(f)
                found[(*roots,)] = g + found.get((*roots,), 0)
        return found

    def reduced(self, f: Polynomial) -> Polynomial:
        """The same function, with no root squared and no power of θ past its degree."""
        degrees = f.degrees()
        for variable, degree, relation in reversed(self._relations):
            if degrees[variable] >= degree:
                f %= relation
                degrees = f.degrees()
        if degrees[-1] > MOST_DEGREE:
            raise Undecided(f"a polynomial is past the limit of degree {MOST_DEGREE}")
        return f

    def times(self, f: Polynomial, g: Polynomial) -> Polynomial:
        """The product, not yet reduced."""
        if len(f) * len(g) > MOST_PRODUCTS:
            raise Undecided("two polynomials have too many terms to be multiplied")
        if len(f) * len(g) > 256:
            afford(len(f) * len(g), f.leading_coefficient().height_bits() + g.leading_coefficient().height_bits())
        return f * g

    def quotient(self, top: Polynomial, bottom: Polynomial) -> Quotient:
        """Lemma: a factor of a polynomial that is not zero at some u is not zero there, so it may be cancelled."""
        tick()
        top, bottom = self.reduced(top), self.reduced(bottom)
        if bottom.is_zero():
            raise ZeroDivisionError("division by zero")
        common = top.gcd(bottom)
        top, bottom = top / common, bottom / common
        if bottom.degrees()[-1] > 0 and max(top.degrees()[-2], bottom.degrees()[-2]) > 0:
            top, bottom = self._cancelled(top, bottom)
        lead = bottom.leading_coefficient()
        return Quotient(top / lead, bottom / lead)

    def _cancelled(self, top: Polynomial, bottom: Polynomial) -> Quotient:
        """Without the common factors that lie in K[u] but not in Q[θ, u]."""
        from certify.kernel.family.factors import without_common_factor

        grouped: dict[tuple[int, ...], dict[int, fmpq_poly]] = {}
        for half, f in enumerate((top, bottom)):
            for roots, power, g in self.parts(f):
                grouped.setdefault((half, *roots), {})[power] = g
        if (divided := without_common_factor(self.field, list(grouped.values()))) is None:
            return Quotient(top, bottom)
        halves = [0 * self.one, 0 * self.one]
        for (half, *roots), coefficients in zip(grouped, divided, strict=True):
            in_u = sum(self.constant(c) * self.u**k for k, c in enumerate(coefficients))
            halves[half] += math.prod((self.roots[k] for k in roots), start=in_u)
        return Quotient(*halves)

    def add(self, x: Quotient, y: Quotient) -> Quotient:
        common = x.bottom.gcd(y.bottom)
        left, right = y.bottom / common, x.bottom / common
        return self.quotient(self.times(x.top, left) + self.times(y.top, right), self.times(x.bottom, left))

    def multiply(self, x: Quotient, y: Quotient) -> Quotient:
        first, second = x.top.gcd(y.bottom), y.top.gcd(x.bottom)
        return self.quotient(self.times(x.top / first, y.top / second), self.times(x.bottom / second, y.bottom / first))

    def invert(self, x: Quotient) -> Quotient:
        """A root that is a factor of the new denominator goes above the line, and so does a constant."""
        if (number := self.number(x.top)) is not None:
            return self.quotient(x.bottom * self.constant(1 / number), self.one)
        shared = x.top.term_content().degrees()
        roots = math.prod((root for k, root in enumerate(self.roots) if shared[-3 - k]), start=self.one)
        return self.quotient(x.bottom * roots, x.top * roots)

    def square_root(self, x: Quotient, spare: int = 0) -> Quotient:
        """One of the two square roots of x. Lemma: if top·bottom = s²q, then x = (s√q/bottom)², and q > 0 if x > 0."""
        c, factors = self.reduced(self.times(x.top, x.bottom)).factor_squarefree()
        if not c:
            return x
        outside = math.prod((f ** (power // 2) for f, power in factors), start=self.one / c.q)
        whole = c.p * c.q
        for k in range(2, 50):
            while whole % k**2 == 0:
                whole, outside = whole // k**2, outside * k
        inside = math.prod((f for f, power in factors if power % 2), start=self.one * whole)
        return self.quotient(outside * self._root_of(inside, spare), x.bottom)

    def _root_of(self, radicand: Polynomial, spare: int) -> Polynomial:
        number = self.number(radicand)
        if number is not None and (root := field.square_root(number, self.field)) is not None:
            return self.constant(root)
        if radicand not in self.radicands:
            if (k := len(self.radicands)) + spare >= self.room:
                raise Undecided("there are too many different square roots")
            relation = self.room - 1 - k, 2, self.roots[k] ** 2 - radicand
            enclosed: Callable[[int], Balls] = cache(partial(self.in_balls, self.parts(radicand)))
            longer = [*self.radicands, radicand], [*self.enclosed, enclosed], [*self._relations, relation]
            self.radicands, self.enclosed, self._relations = longer
        return self.roots[self.radicands.index(radicand)]

    def split(self, f: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial] | None:
        """a, b and r with f = a + b√r, for the latest root in f; None if it has none."""
        degrees = f.degrees()
        for k in reversed(range(len(self.radicands))):
            if degrees[-3 - k] > 0:
                b, a = divmod(f, self.roots[k])
                return a, b, self.radicands[k]
        return None

    def norm(self, a: Polynomial, b: Polynomial, r: Polynomial) -> Polynomial:
        """(a + b√r)(a − b√r)."""
        return self.reduced(self.times(a, a) - self.times(self.reduced(self.times(b, b)), r))

    def over_rationals(self, f: Polynomial) -> Polynomial:
        """The product of f over the conjugates of θ."""
        if f.degrees()[-2] <= 0:
            return f
        if f.degrees()[-1] * self.field.degree > MOST_DEGREE:
            raise Undecided(f"a polynomial is past the limit of degree {MOST_DEGREE}")
        afford((len(f) * self.field.degree) ** 2, f.leading_coefficient().height_bits() * self.field.degree)
        return f.resultant(self.modulus, self.room)

    def critical(self, f: Polynomial) -> tuple[list[fmpq_poly], bool]:
        """Polynomials in u, none of them zero, and whether f may be 0 at a point where none of them is.

        Lemma: near such a point f is either 0 or not small, whichever square roots are taken, even complex ones. For
        f = a + b√r with n = a² − b²r, |f| is at least |n| over a bounded number; and where n = 0, f is 0 or 2a.
        """
        if (halves := self.split(f)) is None:
            return [self.parts(self.over_rationals(f))[0][2]] if f.degrees()[-1] > 0 else [], f.is_zero()
        a, b, r = halves
        common = a.gcd(b)
        of_common, common_vanishes = self.critical(common)
        of_norm, norm_vanishes = self.critical(self.norm(a / common, b / common, r))
        of_half = self.critical(a / common)[0] if norm_vanishes else []
        return of_common + of_norm + of_half, common_vanishes or norm_vanishes

    def echelon(self, matrix: list[list[Quotient]]) -> tuple[list[list[Polynomial]], list[int], Polynomial] | None:
        """A minor D, and D times the reduced row echelon form that the matrix has wherever D ≠ 0; or None.

        Lemma (Bareiss): each entry met is a minor of the matrix, so each division is exact, and where the last pivot
        is not zero the result has the matrix's row space. Its shape is checked at the end.
        """
        rows = []
        for row in matrix:
            scale = self.one
            for x in row:
                scale = self.times(scale, x.bottom / scale.gcd(x.bottom))
            rows.append([self.times(x.top, scale / x.bottom) for x in row])
        minor, pivots = self.one, list[int]()
        for column in range(len(rows[0])):
            top = len(pivots)
            if below := [i for i in range(top, len(rows)) if not self.reduced(rows[i][column]).is_zero()]:
                best = min(below, key=lambda i: len(rows[i][column]))
                rows[top], rows[best] = rows[best], rows[top]
                pivot = rows[top][column]
                for i in (*range(top), *range(top + 1, len(rows))):
                    tick()
                    lead, pairs = rows[i][column], zip(rows[i], rows[top], strict=True)
                    rows[i] = [(self.times(x, pivot) - self.times(y, lead)) / minor for x, y in pairs]
                minor = pivot
                pivots.append(column)
        rows = [[self.reduced(x) for x in row] for row in rows]
        shaped = all(x.is_zero() for i, row in enumerate(rows) for x in (row[: pivots[i]] if i < len(pivots) else row))
        return (rows, pivots, self.reduced(minor)) if shaped else None
