"""Common factors of polynomials in u over a number field, which FLINT does not see. They would swell every formula."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from typing import TypeAlias

from flint import fmpq, fmpq_poly, nmod_poly

from certify.exact.clock import tick
from certify.exact.field import Field, Number
from certify.exact.square_roots import places

ByPower: TypeAlias = dict[int, fmpq_poly]  # the polynomial in u that goes with each power of θ
Coefficients: TypeAlias = list[Number]  # of 1, u, u², …; the last is not zero


def _seem_coprime(field: Field, polynomials: list[ByPower]) -> bool:
    """By their images modulo a prime. A wrong answer costs only time."""
    for p, theta in reversed(places(field)):
        zero = nmod_poly([], p)
        with suppress(ZeroDivisionError):
            images = (
                sum((nmod_poly(f.numer(), p) * pow(theta, k, p) / int(f.denom() % p) for k, f in each.items()), zero)
                for each in polynomials
            )
            return bool(reduce(nmod_poly.gcd, images).degree() == 0)
    return False


def _coefficients(field: Field, f: ByPower) -> Coefficients:
    rows = [f.get(k, fmpq_poly()) for k in range(field.degree)]
    return [field.from_coordinates([row[j] for row in rows]) for j in range(1 + max(row.degree() for row in rows))]


def _divide(f: Coefficients, g: Coefficients) -> tuple[Coefficients, Coefficients]:
    """The quotient and the remainder."""
    rest, scale, quotient = [*f], fmpq(1) / g[-1], []
    while len(rest) >= len(g):
        tick()
        quotient.append(c := rest.pop() * scale)
        for k, x in enumerate(g[:-1], len(rest) + 1 - len(g)):
            rest[k] -= c * x
    while rest and not rest[-1]:
        rest.pop()
    return quotient[::-1], rest


def without_common_factor(field: Field, polynomials: list[ByPower]) -> list[Coefficients] | None:
    """Each, divided by their greatest common divisor (Euclid); or None if that seems to be 1. None of them is zero."""
    if _seem_coprime(field, polynomials):
        return None
    listed = [_coefficients(field, f) for f in polynomials]
    common: Coefficients = []
    for f in sorted(listed, key=len):
        while f:
            scale = fmpq(1) / f[-1]
            common, f = [c * scale for c in f], _divide(common, f)[1]
    return [_divide(f, common)[0] for f in listed]
