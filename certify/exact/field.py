"""One real number field Q(θ): exact arithmetic, signs, enclosures and square roots.

The arguments are in proofs/soundness/fields.md.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, cast

from flint import arb, arb_poly, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_poly

from certify.exact.clock import afford, tick

_RATIONAL_TYPES = (int, fmpz, fmpq)


class Field:
    """Q(θ), where θ is the root of the irreducible `modulus` in a ball on which its derivative has no zero.

    Made by `field_of`. The ball's middle and radius are each a mantissa and a binary exponent.
    """

    def __init__(self, modulus: list[fmpz], middle: tuple[int, int], radius: tuple[int, int]) -> None:
        self._arguments = modulus, middle, radius
        self._isolating = arb(middle, radius)
        self._roots: dict[int, arb] = {}
        self.modulus = fmpq_poly(modulus)
        self.degree: int = self.modulus.degree()

    def __eq__(self, other: object) -> bool:
        # The modulus is monotone on the union of two such balls that meet, so they hold the same root.
        return isinstance(other, Field) and self.modulus == other.modulus and self._isolating.overlaps(other._isolating)

    def __hash__(self) -> int:
        return self.degree

    def __reduce__(self) -> tuple[type[Field], tuple[object, ...]]:
        return Field, self._arguments  # FLINT's polynomials cannot be pickled.

    def __repr__(self) -> str:
        return f"Field({self.modulus}, {self._isolating.str(10)})"

    def element(self, poly: fmpq_poly) -> Number:
        """The value of a polynomial at θ."""
        if poly.degree() >= self.degree:
            tick()
            poly %= self.modulus
        return Algebraic(self, poly) if poly.degree() > 0 else poly[0]

    def from_coordinates(self, coefficients: list[fmpq]) -> Number:
        """The element with these coefficients of 1, θ, θ², …"""
        return self.element(fmpq_poly(coefficients))

    @property
    def generator(self) -> Number:
        """θ."""
        return self.element(fmpq_poly([0, 1]))

    def root(self, bits: int) -> arb:
        """An enclosure of θ with about `bits` correct bits.

        Lemma (interval Newton): if f(θ) = 0 and the interval X holds θ and m, then θ is in m − f(m)/f′(X).
        """
        if bits not in self._roots:
            f, known, precision = self.modulus.numer(), self._isolating, bits + 64
            while known.rel_accuracy_bits() < bits:
                tick()
                with ctx.workprec(precision):
                    better = known.mid() - _enclose(f, known.mid()) / _enclose(f.derivative(), known)
                    if 2 * better.rad() < known.rad():  # A division by zero gives an infinite radius.
                        known = better
                    else:
                        precision *= 2
            self._roots[bits] = known
        return self._roots[bits]


def field_of(polynomial: fmpz_poly, enclose: Callable[[], arb]) -> Field:
    """Q(θ), for the real root θ of the non-zero polynomial that `enclose` encloses at every precision."""
    factors = [factor for factor, _ in polynomial.factor()[1]]
    precision = 64
    while True:
        tick()
        with ctx.workprec(precision):
            found = enclose()
            middle, radius = found.mid().man_exp(), found.rad().man_exp()
            theta = arb(middle, radius)  # The very ball that the field will keep.
            factors = [f for f in factors if _enclose(f, theta).contains(0)]
            # A derivative known to many bits has no zero in the ball, and makes Newton's method converge.
            if len(factors) == 1 and _enclose(factors[0].derivative(), theta).rel_accuracy_bits() > 32:
                return Field(factors[0].coeffs(), middle, radius)
        precision *= 2


def _enclose(f: fmpz_poly, x: arb) -> arb:
    return arb_poly(f)(x)


class Algebraic:
    """An irrational element poly(θ), with 0 < deg poly < deg θ; so never zero. Made by `Field.element`."""

    __slots__ = ("_hash", "field", "poly")

    def __init__(self, field: Field, poly: fmpq_poly) -> None:
        self.field = field
        self.poly = poly
        self._hash: int | None = None

    def _operand(self, other: object) -> fmpq_poly | Rational | None:
        if isinstance(other, Algebraic):
            if other.field is not self.field and other.field != self.field:
                raise TypeError("numbers of two different fields cannot be combined")
            return other.poly
        return other if isinstance(other, _RATIONAL_TYPES) else None

    def _inverse(self) -> Algebraic:
        field = self.field
        afford(200 * field.degree, field.degree * height(self))
        if field.degree <= 16:  # The modulus is irreducible, so the monic gcd is 1.
            return Algebraic(field, self.poly.xgcd(field.modulus)[1])
        # Euclid pays for the worst case, many seconds at high degree; a linear solve pays only for the answer.
        one = fmpq_mat(field.degree, 1, coordinates(fmpq(1), field.degree))
        return Algebraic(field, fmpq_poly(multiplication_matrix(self, field).transpose().solve(one).entries()))

    def __add__(self, other: Number | int) -> Number:
        operand = self._operand(other)
        return NotImplemented if operand is None else self.field.element(self.poly + operand)

    def __sub__(self, other: Number | int) -> Number:
        operand = self._operand(other)
        return NotImplemented if operand is None else self.field.element(self.poly - operand)

    def __rsub__(self, other: Number | int) -> Number:
        operand = self._operand(other)
        return NotImplemented if operand is None else self.field.element(operand - self.poly)

    def __mul__(self, other: Number | int) -> Number:
        operand = self._operand(other)
        return NotImplemented if operand is None else self.field.element(self.poly * operand)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Number | int) -> Number:
        if isinstance(other, Algebraic):
            return self * other._inverse()
        return self * (1 / fmpq(other)) if isinstance(other, _RATIONAL_TYPES) else NotImplemented

    def __rtruediv__(self, other: Number | int) -> Number:
        return self._inverse() * other if isinstance(other, _RATIONAL_TYPES) else NotImplemented

    def __neg__(self) -> Algebraic:
        return Algebraic(self.field, -self.poly)

    def __pow__(self, exponent: int) -> Number:
        if not isinstance(exponent, (int, fmpz)):
            return NotImplemented
        base = self if exponent >= 0 else self._inverse()
        result: Number = fmpq(1)
        for bit in f"{abs(int(exponent)):b}":
            result = result * result * base if bit == "1" else result * result
        return result

    def __eq__(self, other: object) -> bool:
        operand = self._operand(other)
        return NotImplemented if operand is None else self.poly == operand

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.poly.numer()(1_000_003), self.poly.denom()))
        return self._hash

    def __reduce__(self) -> tuple[Callable[[list[fmpq]], Number], tuple[list[fmpq]]]:
        return self.field.from_coordinates, (self.poly.coeffs(),)

    def __repr__(self) -> str:
        return f"Algebraic({self.poly}, {self.field})"


class Varying:
    """A function of a parameter, from kernel/family. It has methods for what this package does to a number."""

    sign = ball = sqrt = size = larger = echelon = cast(Any, NotImplemented)


Rational: TypeAlias = int | fmpz | fmpq
Number: TypeAlias = fmpq | Algebraic

RATIONALS = field_of(fmpz_poly([0, 1]), arb)


def ball(x: Number | int) -> arb:
    """An enclosure of x, with about the current precision as its relative accuracy."""
    if not isinstance(x, Algebraic):
        return +arb(x)
    extra = 64
    while True:  # Ends, because x is not zero.
        bits = -(-ctx.prec // 64) * 64 + extra
        root = x.field.root(bits)
        with ctx.workprec(bits):
            value = _enclose(x.poly.numer(), root) / x.poly.denom()
        if value.rel_accuracy_bits() >= max(ctx.prec, 8):
            return +value
        tick()
        extra *= 2


def sign(x: Number | int) -> int:
    """−1, 0 or 1, exactly."""
    if not isinstance(x, Algebraic):
        return 0 if not x else 1 if x.numerator > 0 else -1
    with ctx.workprec(32):
        return 1 if ball(x) > 0 else -1  # With 32 correct bits the ball lies on one side of zero.


def height(x: Number) -> int:
    """The bits of the longest integer in x."""
    if isinstance(x, Algebraic):
        return int(max(x.poly.numer().height_bits(), x.poly.denom().bit_length()))
    return int(x.height_bits())


def coordinates(x: Number, degree: int) -> list[fmpq]:
    """The coefficients of 1, θ, …, θ^(degree − 1) in x."""
    known = x.poly.coeffs() if isinstance(x, Algebraic) else [x]
    return [*known, *[fmpq(0)] * (degree - len(known))]


def substitute(poly: fmpq_poly | fmpz_poly, x: Number) -> Number:
    """poly(x), by Horner's rule."""
    value: Number = fmpq(0)
    for coefficient in reversed(poly.coeffs()):
        tick()
        value = value * x + coefficient
    return value


def multiplication_matrix(x: Number, field: Field) -> fmpq_mat:
    """The matrix whose row i holds the coordinates of x·θ^i."""
    rows = []
    for _ in range(field.degree):
        rows.append(coordinates(x, field.degree))
        x = x * field.generator
    return fmpq_mat(rows)


def minimal_polynomial(x: Number) -> fmpz_poly:
    """The primitive irreducible polynomial with root x and a positive leading coefficient.

    Lemma: the characteristic polynomial of multiplication by x is a power of it.
    """
    if not isinstance(x, Algebraic):
        return fmpz_poly([-x.p, x.q])
    afford(6 * x.field.degree**2, x.field.degree * height(x))
    power = multiplication_matrix(x, x.field).charpoly()
    return (power // power.gcd(power.derivative())).numer()


def square_root(x: Number, field: Field | None) -> Number | None:
    """The non-negative square root of x if the field holds it, else None. A field of None means Q."""
    if not isinstance(x, Algebraic):
        if x < 0:
            return None
        if x.p.is_square() and x.q.is_square():
            return fmpq(x.p.isqrt(), x.q.isqrt())
    elif x.field != field:
        raise TypeError("the number does not belong to the field")
    if field is None or field.degree == 1:
        return None
    from certify.exact.square_roots import root_in_field  # rational dictionaries seldom load it

    return root_in_field(x, field)
