"""Verdicts and values as Python sees them."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from certify.exact.errors import Undecided
from certify.kernel.node import JSON
from certify.notation.digits import decimals, shown


class Verdict(str):
    """The text "holds", "fails" or "undecided". As a bool it is True, False, or raises Undecided.

    `tie` is True for a failure by exact equality, and None where that is not known.
    """

    tie: bool | None

    def __new__(cls, text: str, tie: bool | None = None) -> Verdict:
        verdict = super().__new__(cls, text)
        verdict.tie = tie
        return verdict

    def __bool__(self) -> bool:
        if self == "undecided":
            raise Undecided("this verdict is undecided, which is neither true nor false")
        return self == "holds"


class Quantity:
    """A proved value: `lower` and `upper` are decimals rounded outward; `exact` is a closed form or None."""

    def __init__(self, claim: JSON, long_form: Callable[[], str | None], polynomial: Callable[[], str | None]) -> None:
        self.lower, self.upper = decimals(claim)
        self.exact: str | None = claim["exact"]
        self._claim, self._long_form, self._polynomial = claim, long_form, polynomial

    @property
    def polynomial(self) -> str | None:
        """The minimal polynomial in x, if it is short; it is proved by exact substitution."""
        return self._polynomial()

    @property
    def expr(self) -> Any:
        """The value as a SymPy expression, however long; None if only bounds are proved."""
        from certify.notation.symbolic import expression

        text = self.exact or self._long_form()
        return None if text is None else expression(text)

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
        """Whether the enclosure has about this many correct digits."""
        lower, upper = Decimal(self.lower), Decimal(self.upper)
        return lower == upper or (lower > 0 and (upper - lower).scaleb(digits - 1 - upper.adjusted()) <= 2)

    def __float__(self) -> float:
        lower, upper = Decimal(self.lower), Decimal(self.upper)
        written = max(len(bound.as_tuple().digits) for bound in (lower, upper))
        if self.narrow(min(max(written, 6), 15)):  # short bounds, such as 0.5 and 1, may be wide
            return float((lower + upper) / 2)
        if (number := self.expr) is None:
            raise Undecided(f"only bounds are proved: {self}")
        return float(number)

    def __dir__(self) -> list[str]:
        return ["exact", "expr", "interval", "lower", "polynomial", "upper"]

    def __repr__(self) -> str:
        return shown(self._claim)

    def _repr_latex_(self) -> str:
        from certify.notation.tex import value

        return f"${value(self._claim).tex.strip()}$"
