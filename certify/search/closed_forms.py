"""Exact numbers written as a person would write them. The kernel proves a closed form before it is shown."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, arb_poly, ctx, fmpq, fmpz, fmpz_mat, fmpz_poly

from certify.exact import field, surd
from certify.exact.entries import Entries
from certify.exact.errors import Undecided
from certify.exact.field import Number
from certify.exact.real import Real
from certify.exact.surd import Exact, Surd
from certify.exact.tiers import ARBS, EXACT, Arbs
from certify.kernel.proof import Value
from certify.search.entry_text import entry_text, sum_text

LONGEST = 72  # characters; anything longer says less than its digits
FINE = Arbs(768)


def _square_free(x: fmpq) -> tuple[fmpq, fmpz]:
    """c and n with √x = c·√n. Only small primes are tried, so n may keep a large square."""
    outside, inside = fmpq(1, x.q), fmpz(1)
    for factor, power in (x.p * x.q).factor_smooth(bits=12, proved=0) if x.height_bits() < 400 else [(x.p * x.q, 1)]:
        factor, power = (factor.isqrt(), 2 * power) if factor.is_square() else (factor, power)
        outside, inside = outside * factor ** (power // 2), inside * factor ** (power % 2)
    return outside, inside


def _term(monomial: surd.Monomial, c: Number, entries: Entries) -> tuple[fmpq, str]:
    """One term, as a fraction times a text."""
    flat = math.prod((root.radicand for root in monomial if root.depth == 1), start=fmpq(1))
    factors = sorted(f"sqrt({exact_text(root.radicand, entries)})" for root in monomial if root.depth > 1)
    if isinstance(c, fmpq) and isinstance(flat, fmpq):
        outside, inside = _square_free(flat)
        return c * outside, "*".join([f"sqrt({inside})"] * (inside != 1) + factors)
    side = field.sign(c)
    if flat == 1:
        text = entry_text(side * c, entries)
        return fmpq(side), "*".join([f"({text})" if " " in text else text, *factors])
    return fmpq(side), "*".join([f"sqrt({entry_text(c * c * flat, entries)})", *factors])


def exact_text(x: Exact, entries: Entries) -> str:
    """Any exact number in the grammar of entries.

    >>> exact_text(1 / (1 + surd.sqrt(fmpq(12))), Entries())
    '(2*sqrt(3) - 1)/11'
    """
    x = surd.merged(x)
    if not isinstance(x, Surd):
        return entry_text(x, entries)
    terms = [_term(monomial, c, entries) for monomial, c in x.terms.items()]
    return sum_text(sorted(terms, key=lambda term: (len(term[1]), term[1])))


def long_form(value: Value, entries: Entries) -> str | None:
    """The value itself, however long, or None if its bounds do not meet."""
    return None if (exact := value.exact) is None else exact_text(exact.at(EXACT), entries)


def likely_polynomial(number: Real, degree: int, tier: Arbs = FINE) -> fmpz_poly | None:
    """An irreducible polynomial of at most this degree, with small coefficients, that seems to have this root."""
    x, bits = number.at(tier), tier.bits * 5 // 6
    with ctx.workprec(tier.bits):
        scaled = [(x**k * 2**bits).mid().floor().unique_fmpz() for k in range(degree + 1)]
        if None in scaled:
            return None
        lattice = fmpz_mat([[int(j == k) for j in range(degree + 1)] + [scaled[k]] for k in range(degree + 1)])
        found = fmpz_poly(lattice.lll().tolist()[0][:-1])
        if found.height_bits() * (degree + 1) < bits * 3 // 4:
            for factor, _ in found.factor()[1]:
                if factor[0] and abs(arb_poly(factor)(x)) < arb(2) ** -(bits * 7 // 8):
                    return factor
    return None


def _cosines(x: arb) -> Iterator[str]:
    """x as a small multiple of a cosine, or of its reciprocal."""
    for form, cosine in (("{}", x), ("2*{}", x / 2), ("1/{}", 1 / x), ("1/(2*{})", 1 / (2 * x))):
        if 0 < cosine < 1:
            angle = Fraction(math.acos(float(cosine)) / math.pi).limit_denominator(256)
            if angle.denominator > 6 and arb.cos_pi_fmpq(fmpq(*angle.as_integer_ratio())).overlaps(cosine):
                name, angle = min(("cos", angle), ("sin", Fraction(1, 2) - angle), key=lambda f: f[1].numerator)
                yield form.format(f"{name}({f'{angle.numerator}*' * (angle.numerator > 1)}pi/{angle.denominator})")


def _quadratic_forms(square: arb, polynomial: fmpz_poly) -> Iterator[Exact]:
    """The root of a number of degree 1 or 2. √(a ± √(a² − c²)) = √((a + c)/2) ± √((a − c)/2)."""
    if polynomial.degree() == 1:
        yield surd.sqrt(fmpq(-polynomial[0], polynomial[1]))
        return
    a, norm = fmpq(-polynomial[1], 2 * polynomial[2]), fmpq(polynomial[0], polynomial[2])
    side = 1 if square > a else -1
    c = field.square_root(norm, None)
    if c is None:
        yield surd.sqrt(a + side * surd.sqrt(a * a - norm))
    else:
        yield surd.sqrt((a + c) / 2) + side * surd.sqrt((a - c) / 2)


def _radicals(x: Exact, entries: Entries) -> Iterator[str]:
    yield exact_text(x, entries)
    if isinstance(x, Surd) and isinstance(square := surd.merged(x * x), Surd | field.Algebraic):
        yield f"sqrt({exact_text(square, entries)})"
        with suppress(Undecided):
            if not isinstance(square, Surd) or len(square.terms) > 2:
                yield f"1/sqrt({exact_text(1 / square, entries)})"


def guesses(value: Value, entries: Entries) -> list[str]:
    """Short closed forms that the value seems to have, the best first.

    Exact arithmetic starts only once the digits suggest a short form, so ordinary float data costs next to nothing.
    """
    x = value.lower.at(ARBS)
    if value.upper is None or not x.overlaps(value.upper.at(ARBS)):
        return []
    if not 1e-30 < x < 1e30:
        return ["0"] if x.contains(0) else []
    square = value.lower * value.lower
    found = ARBS.run(lambda _: list(_cosines(x)))
    polynomial = likely_polynomial(square, 2, ARBS) or likely_polynomial(square, 8)
    if polynomial is not None and polynomial.degree() <= 2:
        found += (text for form in _quadratic_forms(square.at(ARBS), polynomial) for text in _radicals(form, entries))
    elif not found and (polynomial is not None or 1 < entries.field.degree <= 16):
        found += _radicals(value.lower.at(EXACT), entries)
    return sorted((text for text in found if len(text) <= LONGEST), key=lambda text: len(text) + 6 * text.count("pi"))
