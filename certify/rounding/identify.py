"""The simplest algebraic number near a double, and the chance that so simple a one lies there by accident.

Each family of numbers proposes its simplest member in the interval, with a count of its members that are no more
complicated. That count, weighted for the choice of family, times twice the interval's width estimates the chance.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpz

from certify.notation.closed_forms import relation

FIELDS = (4, 5, 6, 7, 9, 8, 10, 12, 11, 15, 16)  # Q(cos(pi/q)); the first three are Q(√2), Q(√5) and Q(√3)
LARGEST_ANGLE_DENOMINATOR = 64
CERTAIN = 1e-7  # a match this unlikely ends the search


class Match(NamedTuple):
    chance: float
    square: str  # the number's square, as an entry


def _simplest(low: float, high: float) -> Fraction:
    """The fraction with the smallest denominator from low ≥ 0 to high.

    >>> _simplest(0.1666, 0.1667)
    Fraction(1, 6)
    """
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    p, q, p_before, q_before = 1, 0, 0, 1
    while (whole := -(-a // b)) * d > c:
        whole -= 1
        p, q, p_before, q_before = whole * p + p_before, whole * q + q_before, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(whole * p + p_before, whole * q + q_before)


def _in_field(y: float, error: float, q: int) -> Iterator[tuple[float, str]]:
    """y as an integer combination of 1 and the numbers 2·cos(k·pi/q), over an integer."""
    degree = int(fmpz(2 * q).euler_phi()) // 2
    basis = [1.0, *(2 * math.cos(k * math.pi / q) for k in range(1, degree))]
    divisor, *weights = found = relation(tuple(round(x / error) for x in (-y, *basis)))
    if divisor and abs(math.fsum(c * b for c, b in zip(weights, basis, strict=True)) / divisor - y) <= error:
        terms = [str(weights[0]), *(f"({2 * c})*cos({k}*pi/{q})" for k, c in enumerate(weights) if k and c)]
        yield (2 * max(map(abs, found))) ** (degree + 1) / 8, f"({'+'.join(terms)})/({divisor})"


def _quadratic(y: float, error: float) -> Iterator[tuple[float, str]]:
    """y as a root of a·y² + b·y + c."""
    c, b, a = found = relation(tuple(round(x / error) for x in (1, y, y * y)))
    if a and (discriminant := b * b - 4 * a * c) > 0:
        for side in (1, -1):
            if abs((side * math.sqrt(discriminant) - b) / (2 * a) - y) <= error:
                yield 2.0 * max(map(abs, found)) ** 3, f"(({side})*sqrt({discriminant})-({b}))/({2 * a})"


def _candidates(x: float, error: float) -> Iterator[tuple[float, str]]:
    """Weighted counts, and squares, of numbers within the error of x."""
    low, high = max(x - error, 0.0), x + error
    square = _simplest(low * low, high * high)
    yield square.denominator**2 * max(0.6 * x, 0.1), str(square)
    plain = _simplest(low, high)
    yield plain.denominator**2, str(plain**2)
    for y, reach, form in ((x, error, "({})**2"), (x * x, (2 * x + error) * error, "{}")):
        yield from ((16 * count, form.format(text)) for count, text in _quadratic(y, reach))
        for place, q in enumerate(FIELDS):
            yield from ((8 * (place + 1) * count, form.format(text)) for count, text in _in_field(y, reach, q))
    for q in range(5, LARGEST_ANGLE_DENOMINATOR + 1):
        for k in range(1, (q + 1) // 2):
            if math.gcd(k, q) == 1:
                cosine = math.cos(k * math.pi / q)
                factor = _simplest((low / cosine) ** 2, (high / cosine) ** 2)
                yield 4 * (q * max(factor.as_integer_ratio())) ** 2, f"{factor}*(1+cos({2 * k}*pi/{q}))/2"


def identify(x: float, error: float, allowed: float = 0.0) -> Match | None:
    """The best match for 0 ≤ x ≤ 1 if its chance is at most ∛error, kept between 1e-4 and 1e-2, or `allowed`.

    >>> identify(0.408248290, 1e-9).square, identify(0.418248290, 1e-9)
    ('1/6', None)
    """
    best = Match(math.inf, "")
    for count, square in _candidates(x, error):
        best = min(best, Match(4 * error * count, square))
        if best.chance < CERTAIN:
            break
    return best if best.chance <= max(min(max(error ** (1 / 3), 1e-4), 1e-2), allowed) else None
