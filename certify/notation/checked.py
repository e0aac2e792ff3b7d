"""Exact numbers as texts that may be shown: `closed_forms` proposes each, and trusted code reads it back."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import arb_poly, fmpq, fmpz_poly

from certify.exact.entries import Entries, read_numbers
from certify.exact.errors import InputError, Undecided
from certify.exact.surd import Exact
from certify.exact.tiers import ARBS, EXACT
from certify.kernel.proof import Value
from certify.logic.written import means
from certify.notation import closed_forms
from certify.notation.closed_forms import LONGEST, MOST_DEGREE, likely_polynomial


def checked_text(x: Exact, entries: Entries) -> str:
    """The text of x, or raise Undecided."""
    text = closed_forms.exact_text(x, entries)
    if not means(text, x, entries):
        raise Undecided("a closed form was not confirmed, so it is not shown")
    return text


def add_polynomials(claim: Any, proved: Any) -> None:
    """Give each claimed value that has no closed form its minimal `polynomial`, where that is short."""
    if isinstance(proved, Value):
        if claim["exact"] is None and (polynomial := short_polynomial(proved)):
            claim["polynomial"] = polynomial
    elif isinstance(proved, dict | list):
        for key in claim if isinstance(proved, dict) else range(len(claim)):
            add_polynomials(claim[key], proved.get(key) if isinstance(proved, dict) else proved[key])


def long_form(value: Value, entries: Entries) -> str | None:
    """The value itself, however long, or None if its bounds do not meet."""
    return None if (exact := value.exact) is None else checked_text(exact.at(EXACT), entries)


def short_polynomial(value: Value) -> str | None:
    """The minimal polynomial, if it is short. It is irreducible, and proved to vanish by exact substitution."""
    x = value.lower.at(ARBS)
    if value.upper is None or not (x > 0 and x.overlaps(value.upper.at(ARBS))):
        return None
    if (of_square := likely_polynomial(value.lower * value.lower, MOST_DEGREE)) is None:
        return None
    for factor, _ in of_square(fmpz_poly([0, 0, 1])).factor()[1]:
        text = closed_forms.polynomial_text(factor)
        likely = len(text) <= LONGEST and ARBS.run(lambda _, p: arb_poly(p)(x), factor).contains(0)
        if likely and (exact := value.exact) and means(text, fmpq(0), Entries(), x=exact.at(EXACT)):
            return text
    return None


@lru_cache(maxsize=1024)
def simplified(text: str) -> str:
    """The same number as people write it, or the text itself if it cannot be read in one field."""
    with suppress(InputError, Undecided):
        entries, (x,) = read_numbers([text], str)
        return checked_text(x, entries)
    return text
