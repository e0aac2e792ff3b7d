"""The numbers of a worked example: each a closed form that is proved, or else rounded and marked as such."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from certify.exact.clock import remaining, tick, time_limit
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.real import Real
from certify.exact.tiers import ARBS, Array, Constant, Tier
from certify.kernel.claims import equals
from certify.kernel.dictionary import Dictionary
from certify.kernel.proof import Value
from certify.notation.claims import enclose
from certify.notation.closed_forms import guesses
from certify.notation.digits import rough
from certify.notation.formula import Math
from certify.notation.tex import LONGEST_IN_WORKING, brief, figures, written
from certify.report.common import Report, stated
from certify.report.terms import SYMBOLS
from certify.report.typeset.document import Block, Line, say
from certify.results.lengths import times

SECONDS = 0.5  # for one closed form
SHARE = 8  # the closed forms of one matrix may take one part in this many of the time that is left


def _closed_form(size: Real, d: Dictionary, seconds: float) -> str | None:
    with suppress(OutOfTime, Undecided, InputError), time_limit(seconds):
        for text in guesses(Value.point(size), d.entries):
            if len(text) <= LONGEST_IN_WORKING and equals(Value.point(size), read_numbers([text], str)[1][0]):
                return text
    return None


def _entry(number: Real, d: Dictionary, seconds: float) -> Math:
    tick()
    ball = number.at(ARBS)
    text = _closed_form(-number if ball < 0 else number, d, seconds) if seconds > 0 else None
    if text is None or re.search(r"sqrt\([^)]*[0-9]{5}", text):  # such a root says less than its digits
        return figures(f"~{rough(ball, 6)}")
    return written(times(text, "-1") if ball < 0 else text)


def worked(d: Dictionary, formula: Callable[[Tier], Array]) -> list[list[Math]]:
    """The entries of a matrix. Once its share of the time is spent, the rest are rounded."""
    known, kept = Constant(formula), min(remaining(), 3600) * (1 - 1 / SHARE)

    def at(place: tuple[int, int], t: Tier) -> Array:
        return known(t)[place]

    def entry(i: int, j: int) -> Math:
        return _entry(Real(partial(at, (i, j))), d, min(SECONDS, remaining() - kept))

    height, width = np.shape(known(ARBS))
    return [[entry(i, j) for j in range(width)] for i in range(height)]


def worked_vector(d: Dictionary, formula: Callable[[Tier], Array]) -> list[Math]:
    return worked(d, lambda t: formula(t)[None])[0]


def worked_value(d: Dictionary, value: Value | Real) -> Math:
    """A number, or its bounds if they do not meet."""
    if isinstance(value, Value) and value.lower is not value.upper:
        return brief(enclose(value, 30))
    return _entry(value if isinstance(value, Real) else value.lower, d, min(SECONDS, remaining() / SHARE))


def result(report: Report, lead: str, name: str) -> list[Block]:
    """A certified value, after the words that lead to it."""
    claim = report.values.get(name)
    return [say(lead + " @.", stated(SYMBOLS[name], claim))] if claim else []


def by_columns(columns: Sequence[Sequence[Math]]) -> list[list[Line]]:
    """The rows of a table."""
    return [[[entry] for entry in row] for row in zip(*columns, strict=True)]
