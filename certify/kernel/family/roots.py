"""Real algebraic numbers, each in a field of its own, and the real roots of a polynomial."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, total_ordering
from itertools import pairwise

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly

from certify.exact import field
from certify.exact.clock import afford, tick
from certify.exact.field import Algebraic, Number


@total_ordering
class Root:
    """A rational number, or the generator of a field. Unlike elements of two fields, any two can be compared."""

    def __init__(self, number: Number | int) -> None:
        if not isinstance(number, Algebraic):
            number = fmpq(number)
        elif not number.poly.is_gen():
            number = field.field_of(field.minimal_polynomial(number), partial(field.ball, number)).generator
        self.number: Number = number
        self.rational: fmpq | None = None if isinstance(number, Algebraic) else number
        self._key = number.field if isinstance(number, Algebraic) else (number.p, number.q)
        self._balls: dict[int, arb] = {}
        self._bounds: dict[int, tuple[fmpq, fmpq]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Root) and self._key == other._key

    def __reduce__(self) -> tuple[type[Root], tuple[Number]]:
        return Root, (self.number,)

    def __hash__(self) -> int:
        return hash(self._key)

    def __lt__(self, other: Root) -> bool:
        if self.rational is not None and other.rational is not None:
            return bool(self.rational < other.rational)
        if self == other:
            return False
        bits = 128
        while self.ball(bits).overlaps(other.ball(bits)):
            tick()
            bits *= 2
        return bool(self.ball(bits) < other.ball(bits))

    def ball(self, bits: int) -> arb:
        if bits not in self._balls:
            with ctx.workprec(bits):
                self._balls[bits] = field.ball(self.number)
        return self._balls[bits]

    def bounds(self, bits: int = 128) -> tuple[fmpq, fmpq]:
        """Fractions that enclose it. Those of a fraction are itself."""
        if self.rational is not None:
            return self.rational, self.rational
        if bits not in self._bounds:
            middle, radius = self.ball(bits).mid().fmpq(), self.ball(bits).rad().fmpq()
            self._bounds[bits] = middle - radius, middle + radius
        return self._bounds[bits]

    @property
    def polynomial(self) -> fmpz_poly:
        """Its minimal polynomial."""
        x = self.number
        return x.field.modulus.numer() if isinstance(x, Algebraic) else field.minimal_polynomial(x)

    def is_zero_of(self, f: fmpq_poly) -> bool:
        """Lemma (Gauss): the minimal polynomial divides, over the integers, every integer polynomial with this root."""
        afford(f.degree() * self.polynomial.degree(), f.numer().height_bits())
        return bool((f.numer() % self.polynomial).is_zero())


def inner_bounds(low: Root, high: Root) -> tuple[fmpq, fmpq]:
    """Fractions with low ≤ a < b ≤ high. `low` must be less than `high`."""
    bits = 128
    while (a := low.bounds(bits)[1]) >= (b := high.bounds(bits)[0]):
        tick()
        bits *= 2
    return a, b


def simplest(a: fmpq, b: fmpq) -> fmpq:
    """A fraction with the least denominator in [a, b]."""
    wholes = []
    while a.ceil() > b:
        wholes.append(a.floor())
        a, b = 1 / (b - wholes[-1]), 1 / (a - wholes[-1])
    x = fmpq(0 if a <= 0 <= b else a.ceil() if a > 0 else b.floor())
    for whole in reversed(wholes):
        x = whole + 1 / x
    return x


def between(low: Root, high: Root) -> Root:
    """A short fraction strictly between the two."""
    a, b = inner_bounds(low, high)
    return Root(simplest((2 * a + b) / 3, (a + 2 * b) / 3))


def _variations(f: fmpz_poly, a: fmpq, b: fmpq) -> int:
    """Lemma (Descartes): this is the number of roots in (a, b), plus an even number that is not negative."""
    afford(f.degree() ** 2, f.height_bits() + f.degree() * max(a.height_bits(), b.height_bits()) ** 0.5)
    on_unit = fmpq_poly(f)(fmpq_poly([a, b - a])).numer()
    sides = [c > 0 for c in fmpz_poly(on_unit.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs() if c]
    return sum(1 for x, y in pairwise(sides) if x != y)


def _only_root(f: fmpz_poly, a: fmpq, b: fmpq) -> Root:
    """The root of an irreducible f that has just one in (a, b), where it changes sign."""
    rising = f(b) > 0

    def enclose() -> arb:
        nonlocal a, b
        while (b - a) * 2 ** (ctx.prec // 2) > 1:
            tick()
            middle = (a + b) / 2
            value = arb_poly(f)(arb(middle))
            positive = (f(middle) if value.contains(0) else value) > 0
            a, b = (a, middle) if positive == rising else (middle, b)
        return arb(a).union(arb(b))

    return Root(field.field_of(f, enclose).generator)


def real_roots(f: fmpz_poly, low: fmpq, high: fmpq, known: list[Root]) -> Iterator[Root]:
    """The roots in [low, high] of an irreducible polynomial. `known` keeps those of its roots that have been met."""
    if f.degree() == 1:
        yield from (Root(x) for x in [fmpq(-f[0], f[1])] if low <= x <= high)
        return
    waiting = [(low, high)] if low < high else []  # no fraction is a root
    while waiting:
        a, b = waiting.pop()
        count = _variations(f, a, b)
        if count > 1:
            waiting += [((a + b) / 2, b), (a, (a + b) / 2)]
        elif count == 1:
            if (root := next((x for x in known if Root(a) < x < Root(b)), None)) is None:
                known.append(root := _only_root(f, a, b))
            yield root
