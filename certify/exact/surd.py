"""The exact tier: sums of square roots over the field K, and the test for zero.

The arguments are in proofs/soundness/signs.md.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from certify.exact import field
from certify.exact.clock import tick
from certify.exact.errors import Undecided
from certify.exact.field import Algebraic, Number, Varying

_NUMBERS = (int, fmpz, fmpq, Algebraic)
_ZERO = arb(0)
MOST_PRODUCTS = 2**18  # of terms, in one multiplication
MOST_BITS = 2**20


class Root:
    """The positive square root of a positive radicand. `depth` is 1 if the radicand lies in K."""

    __slots__ = ("_hash", "depth", "radicand")

    def __init__(self, radicand: Exact) -> None:
        self.radicand = radicand
        self.depth: int = 1 + max((root.depth for root in _roots(radicand)), default=0)
        self._hash = hash(frozenset(_terms(radicand).items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Root) and _terms(self.radicand) == _terms(other.radicand)


Monomial: TypeAlias = frozenset[Root]
_ONE: Monomial = frozenset()


class Surd:
    """A sum of products of roots with coefficients in K. It may be zero without looking so: ask `sign`."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, Number]) -> None:
        self.terms = terms

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, (Surd, *_NUMBERS)):
            return NotImplemented
        if len(self.terms) > 64:  # a sum of many roots takes quadratic time
            tick()
        return _collect([*self.terms.items(), *_terms(other).items()])

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, _NUMBERS):
            return Surd({m: c * other for m, c in self.terms.items()}) if other else fmpq(0)
        if not isinstance(other, Surd):
            return NotImplemented
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS:
            raise Undecided("too many square roots to compare exactly")
        products: list[tuple[Monomial, Number]] = []
        for m, c in self.terms.items():
            tick()
            for n, d in other.terms.items():
                factor = math.prod([root.radicand for root in m & n], start=c * d)
                if isinstance(factor, Surd):  # the square of a nested root
                    products += _terms(factor * Surd({m ^ n: fmpq(1)})).items()
                else:
                    products.append((m ^ n, factor))
        return _collect(products)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * inverse(other) if isinstance(other, (Surd, *_NUMBERS)) else NotImplemented

    def __rtruediv__(self, other: Any) -> Any:
        return inverse(self) * other

    def __bool__(self) -> bool:
        return sign(self) != 0

    def __eq__(self, other: object) -> bool:
        raise TypeError("compare surds by the sign of their difference")

    def __repr__(self) -> str:
        return f"Surd({ball(self)})"


Exact: TypeAlias = Number | Surd


def _terms(x: Exact) -> dict[Monomial, Number]:
    return x.terms if isinstance(x, Surd) else {_ONE: x if isinstance(x, Algebraic) else fmpq(x)}


def _roots(x: Exact) -> list[Root]:
    return [root for monomial in _terms(x) for root in monomial]


def _collect(terms: Iterable[tuple[Monomial, Number]]) -> Exact:
    total: dict[Monomial, Number] = {}
    for monomial, c in terms:
        total[monomial] = total[monomial] + c if monomial in total else c
    total = {monomial: c for monomial, c in total.items() if c}
    return Surd(total) if any(total) else total.get(_ONE, fmpq(0))


def _split(x: Surd) -> tuple[Exact, Exact, Root]:
    """Write x as a + b·root, for a deepest root; then neither a, b nor the radicand involves that root."""
    root = max(_roots(x), key=lambda root: root.depth)
    a = _collect((m, c) for m, c in x.terms.items() if root not in m)
    b = _collect((m - {root}, c) for m, c in x.terms.items() if root in m)
    return a, b, root


def sqrt(x: Exact) -> Exact:
    """The non-negative square root."""
    if isinstance(x, Varying):
        return x.sqrt()
    x = merged(x)
    if (side := sign(x)) < 0:
        raise ArithmeticError("square root of a negative number")
    if side == 0:
        return fmpq(0)
    if isinstance(x, fmpq) and (root := field.square_root(x, None)) is not None:
        return root
    return Surd({frozenset([Root(x)]): fmpq(1)})


def inverse(x: Exact) -> Exact:
    """1/x. Lemma: 1/(a + b√r) = (a − b√r)/(a² − b²r), and where that denominator is 0, a + b√r is 2a or 0."""
    x = merged(x)
    if not isinstance(x, Surd):
        return fmpq(1) / x
    a, b, root = _split(x)
    if denominator := a * a - b * b * root.radicand:
        return (2 * a - x) * inverse(denominator)
    if sign(x) == 0:
        raise ZeroDivisionError("division by zero")
    return inverse(2 * a)


def merged(x: Exact) -> Exact:
    """The same number, with √m written as (√(mn)/n)·√n wherever mn is a square in K, counting 1 as a radicand."""
    if not isinstance(x, Surd):
        return x
    numbers = [*x.terms.values(), *(root.radicand for root in _roots(x))]
    home = next((number.field for number in numbers if isinstance(number, Algebraic)), None)
    kinds: dict[Monomial, Number] = {_ONE: fmpq(1)}
    terms = []
    for monomial, c in x.terms.items():
        tick()
        flat = frozenset(root for root in monomial if root.depth == 1)
        m = math.prod((root.radicand for root in flat), start=fmpq(1))
        for kind, n in kinds.items():
            if (root := field.square_root(m * n, home)) is not None:
                terms.append((kind | (monomial - flat), c * root / n))
                break
        else:
            kinds[flat] = m
            terms.append((monomial, c))
    return _collect(terms)


def ball(x: Exact | int) -> arb:
    """An enclosure of x at the current precision."""
    if not isinstance(x, Surd):
        return x.ball() if isinstance(x, Varying) else field.ball(x)
    roots = {root: ball(root.radicand).nonnegative_part().sqrt() for root in set(_roots(x))}
    return sum(math.prod((roots[root] for root in m), start=field.ball(c)) for m, c in x.terms.items())


def ball_sign(x: arb) -> int | None:
    """The sign of every number in the ball, or None. An Arb comparison is True only when it is certain."""
    return 1 if x > _ZERO else -1 if x < _ZERO else 0 if x.is_zero() else None


def sign(x: Exact | int) -> int:
    """−1, 0 or 1, or raise Undecided.

    Lemma: a + b√r has the sign that a and b share; where their signs differ, that of a times that of a² − b²r.
    This removes nested roots. Once merged, the others are linearly independent over K, so a sum that keeps a term
    is not zero and a fine enough ball shows its sign. A missed merge could only end in Undecided.
    """
    bits = 128
    while isinstance(x, Surd):
        with ctx.workprec(bits):
            if (side := ball_sign(ball(x))) is not None:
                return side
        if bits == 128:
            x = merged(x)
        elif any(root.depth > 1 for root in _roots(x)):
            a, b, root = _split(x)
            first, second = sign(a), sign(b)
            return first * sign(a * a - b * b * root.radicand) if first * second < 0 else first or second
        elif bits > MOST_BITS:
            raise Undecided("a sign is too fine to settle")
        tick()
        bits *= 4
    return int(x.sign()) if isinstance(x, Varying) else field.sign(x)
