"""Exact numbers written as a person would write them. These are proposals: see `checked` for what may be shown."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from flint import arb, arb_poly, ctx, fmpq, fmpz, fmpz_mat, fmpz_poly

from certify.exact import field, surd
from certify.exact.entries import Entries
from certify.exact.errors import Undecided
from certify.exact.field import Number
from certify.exact.real import Real
from certify.exact.surd import Exact, Surd
from certify.exact.tiers import ARBS, EXACT, Arbs
from certify.kernel.proof import Value
from certify.notation.entry_text import entry_text, sum_text

LONGEST = 72  # characters; anything longer says less than its digits
FINE = Arbs(768)
MOST_DEGREE = 8  # of a value's square
# Ways to write x, each with the trigonometric value that it would make of x.
_SHAPES: dict[str, Callable[[arb], arb]] = {
    "{}": lambda x: x,
    "2*{}": lambda x: x / 2,
    "{}/2": lambda x: 2 * x,
    "sqrt(2)*{}": lambda x: x / arb(2).sqrt(),
    "{}/sqrt(2)": lambda x: x * arb(2).sqrt(),
    "1/{}": lambda x: 1 / x,
    "1/(2*{})": lambda x: 1 / (2 * x),
}


@lru_cache(maxsize=1024)  # a list of points has the same few radicands throughout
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


@lru_cache(maxsize=64)  # the search for a closed form and that for a polynomial ask the same
def relation(numbers: tuple[fmpz | int, ...]) -> tuple[int, ...]:
    """Small coefficients that nearly cancel these integers, by LLL."""
    lattice = fmpz_mat([[int(j == k) for j in range(len(numbers))] + [x] for k, x in enumerate(numbers)])
    return tuple(map(int, lattice.lll().tolist()[0][:-1]))


def likely_polynomial(number: Real, degree: int, tier: Arbs = FINE) -> fmpz_poly | None:
    """An irreducible polynomial of at most this degree, with small coefficients, that seems to have this root."""
    x, bits = number.at(tier), tier.bits * 5 // 6
    with ctx.workprec(tier.bits):
        scaled = [(x**k * 2**bits).mid().floor().unique_fmpz() for k in range(degree + 1)]
        if None in scaled:
            return None
        found = fmpz_poly(list(relation(tuple(scaled))))
        if found.height_bits() * (degree + 1) < bits * 3 // 4:
            for factor, _ in found.factor()[1]:
                if factor[0] and abs(arb_poly(factor)(x)) < arb(2) ** -(bits * 7 // 8):
                    return factor
    return None


def _angle(radians: float) -> Fraction | None:
    """The small multiple of π that an angle seems to be, unless square roots say the same more plainly."""
    angle = Fraction(radians / math.pi).limit_denominator(256)
    return angle if angle.denominator > 6 and abs(angle * math.pi - radians) < 1e-11 else None


def _call(name: str, angle: Fraction) -> str:
    return f"{name}({f'{angle.numerator}*' * (angle.numerator > 1)}pi/{angle.denominator})"


def _trigonometric(x: arb) -> Iterator[str]:
    """x as a small multiple of a cosine or of its reciprocal, or as a tangent."""
    for shape, undo in _SHAPES.items():
        cosine = undo(x)
        angle = _angle(math.acos(float(cosine))) if 0 < cosine < 1 else None
        if angle and arb.cos_pi_fmpq(fmpq(*angle.as_integer_ratio())).overlaps(cosine):
            name, angle = min(("cos", angle), ("sin", Fraction(1, 2) - angle), key=lambda f: f[1].numerator)
            yield shape.format(_call(name, angle))
    if (angle := _angle(math.atan(float(x)))) and (arb.pi() * fmpq(*angle.as_integer_ratio())).tan().overlaps(x):
        yield _call("tan", angle)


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


def _root_text(radicand: str, reciprocal: bool = False) -> str:
    """The root of a text, or of its reciprocal, with a square denominator taken out.

    >>> _root_text("(2 + sqrt(2))/4"), _root_text("(2 + sqrt(2))/4", True), _root_text("(2 + sqrt(2))/3", True)
    ('sqrt(2 + sqrt(2))/2', '2/sqrt(2 + sqrt(2))', 'sqrt(3/(2 + sqrt(2)))')
    """
    fraction = re.fullmatch(r"\((.*)\)/([0-9]+)", radicand)
    if fraction is None:
        return f"{'1/' * reciprocal}sqrt({radicand})"
    top, bottom = fraction[1], fmpz(fraction[2])
    if bottom.is_square():
        return f"{bottom.isqrt()}/sqrt({top})" if reciprocal else f"sqrt({top})/{bottom.isqrt()}"
    return f"sqrt({bottom}/({top}))" if reciprocal else f"sqrt({radicand})"


def _radicals(x: Exact, entries: Entries) -> Iterator[str]:
    yield exact_text(x, entries)
    if not isinstance(x, Surd):
        return
    if isinstance(square := surd.merged(x * x), fmpq):
        yield f"{square.p.isqrt()}/sqrt({square.q})" if square.p.is_square() else f"sqrt({square})"
    else:
        yield _root_text(exact_text(square, entries))
        with suppress(Undecided):
            if not isinstance(square, Surd) or len(square.terms) > 2:
                yield _root_text(exact_text(1 / square, entries), reciprocal=True)


def _clumsiness(text: str) -> int:
    """People take a few more characters to avoid an angle, a root within a root, or a root of a plain denominator."""
    below = re.search(r"/sqrt\([0-9]+\)$|^sqrt\([0-9]+/", text)
    angles = text.count("pi") * (6 if text.startswith(("cos", "sin", "tan")) else 10)
    return len(text) + angles + 8 * bool(re.search(r"sqrt\([^)]*sqrt", text)) + 3 * bool(below)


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
    found = ARBS.run(lambda _: list(_trigonometric(x)))
    polynomial = likely_polynomial(square, 2, ARBS) or likely_polynomial(square, MOST_DEGREE)
    if polynomial is not None and polynomial.degree() <= 2:
        found += (text for form in _quadratic_forms(square.at(ARBS), polynomial) for text in _radicals(form, entries))
    elif not found and (polynomial is not None or 1 < entries.field.degree <= 16):
        found += _radicals(value.lower.at(EXACT), entries)
    return sorted((text for text in found if len(text) <= LONGEST), key=lambda text: (_clumsiness(text), text))


def polynomial_text(polynomial: fmpz_poly) -> str:
    """In x, as SymPy reads it.

    >>> polynomial_text(fmpz_poly([1, -4, 0, 8]))
    '8*x**3 - 4*x + 1'
    """
    powers = ["", "x", *(f"x**{k}" for k in range(2, polynomial.degree() + 1))]
    return sum_text([(fmpq(c), power) for c, power in zip(polynomial.coeffs(), powers, strict=True)][::-1])
