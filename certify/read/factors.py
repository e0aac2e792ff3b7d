"""A factor beside a matrix, multiplied into the entries once their precision as written is known."""

import math
from dataclasses import replace
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, Inexact

from certify.exact.entries import read_numbers
from certify.exact.errors import InputError
from certify.exact.field import ball
from certify.read.cells import PLAIN, is_zero
from certify.read.entries import EntryTexts, formula_error
from certify.read.precision import of_texts
from certify.read.table import Table, quote
from certify.rounding.digits import written
from certify.rounding.tolerance import UPWARD, Rounding, Stated, largest, own_error, tolerance

_EXACTLY = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)


def approximate(text: str) -> float:
    """The float nearest to an entry, or NaN if it is none; it is then refused later, with its place."""
    try:
        return float(text) if PLAIN.fullmatch(text) else float(ball(read_numbers([text], str)[1][0]))
    except InputError:
        return math.nan


def multiplied(table: Table, entries: EntryTexts) -> EntryTexts:
    """The entries times the table's factor, if it has one."""
    if (factor := table.factor) is None:
        return entries
    if not 1e-300 < abs(approximate(factor)) < 1e300:
        raise InputError(f"{table.name}: the factor {quote(factor)} is not a number of a size from 1e-300 to 1e300.")
    rounding = of_texts({factor})
    size, slack = size_of(factor), tolerance([factor], rounding) or formula_error(factor)

    def times(text: str) -> str:
        # If a and b are off by e and f, then ab is off by at most e·(|b| + f) + f·|a|.
        error = UPWARD.multiply(tolerance([text], entries.rounding), UPWARD.add(size, slack))
        if slack:
            error = UPWARD.fma(slack, size_of(text), error)
        exact = not error and entries.rounding == rounding == Rounding()
        own = UPWARD.multiply(own_error([text]), size)
        return _product(factor, text) if exact else Stated.of(_product(factor, text), error, own)

    texts = [list(map(times, row)) for row in entries.texts]
    return replace(entries, texts=texts, rounding=rounding if entries.rounding == Rounding() else entries.rounding)


def size_of(text: str) -> Decimal:
    """The absolute value, rounded up."""
    size = largest([text]) or UPWARD.abs(Decimal(approximate(text) * 1.001))
    return size if size.is_finite() else Decimal(0)


def _product(factor: str, text: str) -> str:
    """A decimal times a decimal stays one, and a power of ten adds no digit to it."""
    if is_zero(text):
        return "0"
    if all(PLAIN.fullmatch(x) and len(x.lower().partition("e")[2]) < 9 for x in (factor, text)):
        return str(_EXACTLY.multiply(_EXACTLY.normalize(Decimal(factor)), Decimal(text))).lower()
    return factor if text == "1" else f"{factor}*({text})"


def as_typed(factor: str, text: str) -> str | None:
    """The entry that the factor was multiplied into; None if the text is no such product."""
    if text in ("0", factor):
        return "0" if text == "0" else "1"
    if PLAIN.fullmatch(factor) and PLAIN.fullmatch(text):
        division = Context(len(text), Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
        quotient = division.divide(Decimal(text), Decimal(factor))
        return None if division.flags[Inexact] else str(quotient).lower()
    return text[len(factor) + 2 : -1] if text.startswith(f"{factor}*(") else None


def is_tenths(factor: str | None) -> bool:
    """Whether it is a power of ten below 1. That only moves the point, so that whole numbers become decimals."""
    return bool(factor and (number := written(factor)) and number.digits.rstrip("0") == "1" and number.places > 0)
