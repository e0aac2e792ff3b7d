"""Claimed values in a few digits."""

from __future__ import annotations

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from flint import arb

from certify.exact.entries import as_fraction
from certify.exact.errors import Undecided
from certify.kernel.node import JSON
from certify.notation.decimals import decimal
from certify.notation.words import printable


def decimals(claim: JSON) -> tuple[str, str]:
    """A claim's two bounds. A certificate from elsewhere may give them as fractions, which are rounded outward."""
    lower, upper = (
        decimal(as_fraction(text), len(text) + 30, up) if "/" in text else text
        for text, up in ((claim["lower"], False), (claim["upper"], True))
    )
    return lower, upper


def _rounded(text: str, digits: int, rounding: str) -> Decimal:
    return Context(digits, rounding, Emin=-(10**9), Emax=10**9).create_decimal(text)


def _plain(number: Decimal) -> str:
    return f"{number:f}" if number.is_finite() and -7 < number.adjusted() < 7 else f"{number:g}"


def approximate(claim: JSON, digits: int = 6) -> str:
    """The leading digits that both bounds share, or else the bounds, rounded outward.

    >>> approximate({"lower": "0.86602540", "upper": "0.86602541"}), approximate({"lower": "0.25", "upper": "1"})
    ('0.866025...', '[0.25, 1]')
    """
    lower, upper = decimals(claim)
    low = _rounded(lower, digits, ROUND_FLOOR)
    if low == _rounded(upper, digits, ROUND_FLOOR):
        if low == Decimal(upper):
            return _plain(low)
        # Zeros that only fill places before the point would pass for digits.
        figures, e, exponent = (f"{low:e}" if low.adjusted() >= digits else _plain(low)).partition("e")
        return f"{figures}...{e}{exponent}"
    return f"[{_plain(low)}, {_plain(_rounded(upper, digits, ROUND_CEILING))}]"


def signed(value: JSON) -> str:
    """An entry of a vector in few characters: exact, or cut off, or rounded and marked ~, or an interval."""
    if value["exact"] and len(value["exact"]) <= 24:
        return str(value["exact"])
    if value["upper"].startswith("-"):
        size = signed({"lower": value["upper"][1:], "upper": value["lower"][1:], "exact": None})
        return f"-{size}".replace("-~", "~-")
    figures = approximate(value)
    low, high = (_rounded(value[end], 6, ROUND_HALF_EVEN) for end in ("lower", "upper"))
    return f"~{_plain(low.normalize())}" if figures.startswith("[") and low == high else figures


def rough(ball: arb, digits: int) -> str:
    """An entry of a `Constant`, rounded. Its error is tiny, so it is next to 0 if its leading digits are unknown."""
    if ball.rel_one_accuracy_bits() < 4 * digits:
        raise Undecided("the atoms are too close to dependent")
    if ball.is_zero() or ball.rel_accuracy_bits() < 4 * digits:
        return "0"
    return _plain(Decimal(ball.mid().str(digits, radius=False)).normalize())


def shown(claim: JSON, digits: int = 6) -> str:
    """A value with its closed form, where it has one that says more than its digits."""
    figures = approximate(claim, digits)
    relation = "in" if figures.startswith("[") else "="
    return figures if claim["exact"] in (None, figures) else f"{printable(claim['exact'])} {relation} {figures}"


def below(low: JSON, high: JSON, digits: int = 60) -> bool:
    """Whether so many digits of two enclosures show that the first value is at most the second."""
    return _rounded(decimals(low)[1], digits, ROUND_CEILING) <= _rounded(decimals(high)[0], digits, ROUND_FLOOR)


def telling_digits(left: JSON, right: JSON, least: int = 6) -> int:
    """Enough digits to show two different values apart, where their enclosures allow it."""
    return next((n for n in range(least, 61, 3) if below(left, right, n) or below(right, left, n)), least)
