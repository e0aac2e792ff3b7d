"""Verdicts and values as Python sees them."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Context, Decimal
from functools import cached_property, partial
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.entries import Entries
from certify.exact.errors import OutOfTime, Undecided
from certify.kernel.claims import INFINITY
from certify.kernel.node import JSON
from certify.kernel.proof import Value
from certify.notation import checked, claims
from certify.notation.digits import decimals, shown
from certify.results import rounding
from certify.results.packed import Packed

if TYPE_CHECKING:
    from certify.results.comparison import Operand

SECONDS = 60  # for one closed form, comparison or rounding
FINER = (40, 400, 4000, 40_000)  # digits, to which bounds are worked out in turn until they round alike


class Verdict(str):
    """The text "holds", "fails" or "undecided". As a bool it is True, False, or raises Undecided.

    `tie` is True for a failure because the two sides are equal, and None where that is not known.
    """

    tie: bool | None

    def __new__(cls, text: str, tie: bool | None = None) -> Verdict:
        verdict = super().__new__(cls, text)
        verdict.tie = tie
        return verdict

    @staticmethod
    def of(truth: bool | None) -> Verdict:
        return Verdict({True: "holds", False: "fails", None: "undecided"}[truth])

    def __bool__(self) -> bool:
        if self == "undecided":
            raise Undecided("this verdict is undecided, which is neither true nor false")
        return self == "holds"

    def __eq__(self, other: object) -> bool:
        """With a text, as a text. With True, False or a number, as a bool."""
        if isinstance(other, Number | np.bool_) or type(other).__module__ == "sympy.logic.boolalg":
            return bool(other == bool(self))
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def _comparison(relation: Callable[[Any, Any], bool], symbol: str) -> Callable[[Quantity, object], bool]:
    def compared(self: Quantity, other: object) -> bool:
        if (signs := self._signs(other)) is None:
            return NotImplemented  # type: ignore[no-any-return]
        if len(truths := {relation(sign, 0) for sign in signs}) > 1:
            raise Undecided(f"neither a proof nor a refutation was found of: {self} {symbol} the other number")
        return truths.pop()

    return compared


class Quantity(Packed):
    """A proved value: `lower` and `upper` are decimals rounded outward; `exact` is a closed form or None.

    It compares exactly with numbers, SymPy expressions and other values, and it rounds and formats as a number does.
    Where what is proved does not settle the answer, these raise Undecided.

    Under a tolerance the bounds and comparisons hold for every dictionary within it. `centre` is then the value of the
    one at its centre, whose digits are those that `float`, `round` and formatting give.
    """

    __sympy__ = False  # or SymPy would turn it into a float, and compare that

    def __init__(self, claim: JSON, value: Value, entries: Entries, centre: Quantity | None = None) -> None:
        self.centre = centre
        self.lower, self.upper = decimals(claim)
        self.exact: str | None = claim["exact"]
        self._claim, self._value, self._entries = claim, value, entries

    @property
    def polynomial(self) -> str | None:
        """The minimal polynomial in x, if it is short; it is proved by exact substitution."""
        with suppress(OutOfTime, Undecided), time_limit(SECONDS):
            return checked.short_polynomial(self._value)
        return None

    @cached_property
    def _text(self) -> str | None:
        """The closed form, however long."""
        from certify.logic.quotients import quotient

        with suppress(OutOfTime, Undecided), time_limit(SECONDS):
            if self.exact is None and (number := self._value.exact) is not None:
                parts = quotient(number)
                top, bottom = (checked.long_form(Value.point(x), self._entries) for x in (parts.top, parts.bottom))
                return top if bottom == "1" else f"({top})/({bottom})"
        return self.exact

    @cached_property
    def expr(self) -> Any:
        """The value as a SymPy expression, however long; None if only bounds are proved."""
        from certify.notation.symbolic import expression

        return None if self._text is None else expression(self._text)

    @property
    def interval(self) -> Any:
        """The enclosure as an mpmath interval."""
        from mpmath import iv, libmp

        def rounded(text: str, direction: str) -> Any:
            if Decimal(text).is_infinite():
                return libmp.finf
            return libmp.from_rational(*Decimal(text).as_integer_ratio(), 4 * len(text) + 128, direction)

        return iv.make_mpf((rounded(self.lower, libmp.round_floor), rounded(self.upper, libmp.round_ceiling)))

    def narrow(self, digits: int) -> bool:
        """Whether the enclosure has about this many correct digits. Under a tolerance, only the centre's can."""
        if self.centre is not None:
            return self.upper != INFINITY and self.centre.narrow(digits)
        lower, upper = Decimal(self.lower), Decimal(self.upper)
        return lower == upper or (lower > 0 and (upper - lower).scaleb(digits - 1 - upper.adjusted()) <= 2)

    @property
    def _operand(self) -> Operand:
        from certify.results.comparison import Operand

        field = self._entries.field
        return Operand(self._value, field if field.degree > 1 else None, lambda: self._text)

    def _signs(self, other: object) -> Iterable[float] | None:
        """The signs that self − other may have, for all that is proved; None if the other is no real number."""
        from certify.results.comparison import operand, standing

        if other is self or (other is not None and other is vars(self).get("expr")):
            return [0]
        with time_limit(SECONDS):
            right = other._operand if isinstance(other, Quantity) else operand(other)
            if right is None:
                return None
            if isinstance(right, float):  # an infinity or NaN
                return [-right]
            least, most = standing(self._operand, right)
        return range(least, most + 1)

    __eq__, __ne__ = _comparison(operator.eq, "=="), _comparison(operator.ne, "!=")
    __lt__, __le__ = _comparison(operator.lt, "<"), _comparison(operator.le, "<=")
    __gt__, __ge__ = _comparison(operator.gt, ">"), _comparison(operator.ge, ">=")

    def __bool__(self) -> bool:
        return self != 0

    def _bounds(self) -> Iterator[tuple[Decimal, Decimal]]:
        """Ever closer ones. A value such as 1/8 may lie just where rounding changes, so it is tried exactly."""
        if self.centre is not None:
            yield from self.centre._bounds()
            return
        yield Decimal(self.lower), Decimal(self.upper)
        for digits in FINER:
            with time_limit(SECONDS):
                lower, upper = map(Decimal, decimals(claims.enclose(self._value, digits)))
            yield lower, upper
            if not upper.is_finite() or (short := Context(digits - 5).plus(lower)) != Context(digits - 5).plus(upper):
                return
            with suppress(Undecided):
                if self == short:
                    yield short, short

    def __float__(self) -> float:
        if self.centre is not None:
            return float(self.centre)
        with suppress(Undecided):
            return rounding.agreed(self._bounds(), float)
        lower, upper = Decimal(self.lower), Decimal(self.upper)
        written = max(len(bound.as_tuple().digits) for bound in (lower, upper))
        if not self.narrow(min(max(written, 6), 15)):  # short bounds, such as 0.5 and 1, may be wide
            raise Undecided(f"only bounds are proved: {self}")
        return float((lower + upper) / 2)

    def __round__(self, places: int | None = None) -> float:
        if places is None:
            return rounding.agreed(self._bounds(), lambda x: round(x))
        return rounding.agreed(self._bounds(), partial(rounding.to_places, places=places))

    def __floor__(self) -> int:
        return rounding.agreed(self._bounds(), math.floor)

    def __ceil__(self) -> int:
        return rounding.agreed(self._bounds(), math.ceil)

    __int__ = __trunc__ = __floor__  # no value is negative

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        if not re.search(r"(\.[0-9]+|[a-zA-Z%])$", spec):  # no number of digits is asked
            return format(float(self), spec)
        return rounding.agreed(self._bounds(), partial(rounding.formatted, spec=spec))

    def __dir__(self) -> list[str]:
        return ["centre", "exact", "expr", "interval", "lower", "polynomial", "upper"]

    def __repr__(self) -> str:
        return shown(self._claim)

    def _repr_latex_(self) -> str:
        from certify.notation.tex import value

        return f"${value(self._claim).tex.strip()}$"
