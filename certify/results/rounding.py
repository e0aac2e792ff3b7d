"""Round and format a value as Python does a number. Every digit given is a digit of the value itself."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from certify.exact.errors import Undecided

T = TypeVar("T")


def agreed(bounds: Iterable[tuple[Decimal, Decimal]], rounded: Callable[[Decimal], T]) -> T:
    """Lemma: rounding is monotone, so if two bounds round alike, all the numbers between them do."""
    for lower, upper in bounds:
        if upper.is_finite() and (found := rounded(lower)) == rounded(upper):
            return found
    raise Undecided("the proved bounds are too far apart to give these digits")


def to_places(x: Decimal, places: int) -> float:
    return float(round(Fraction(x), places))


def formatted(x: Decimal, spec: str) -> str:
    """As a float would be, which Decimal differs from in details. Its own digits are used where a float has too few."""
    before, places, kind = re.fullmatch(r"(.*?)(?:\.([0-9]+))?([a-zA-Z%]?)", spec, re.S).groups()  # type: ignore[union-attr]
    precision = int(places or 6)
    digits = Decimal(format(x, f".{precision}{kind or 'g'}".replace("n", "g")).rstrip("%"))
    near = float(digits.scaleb(-2) if kind == "%" else digits)
    if len(digits.as_tuple().digits) <= 15 and math.isfinite(near) and (near > 1e-300 or not digits):
        return format(near, spec)
    return re.sub("([eE][-+])([0-9])\\b", "\\g<1>0\\2", format(x, f"{before}.{precision}{kind}"))
