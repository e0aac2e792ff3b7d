"""The pieces of a family's range, as Python sees them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from certify.exact.errors import Undecided
from certify.kernel.node import JSON
from certify.notation.digits import decimals
from certify.notation.family.points import figures
from certify.results.answers import Verdict


class Threshold:
    """An exact value of the parameter. If `exact` is None, its function `variable` is a root of `polynomial`."""

    def __init__(self, claim: JSON) -> None:
        self.lower, self.upper = decimals(claim)
        self.exact: str | None = claim["exact"]
        self.polynomial: str | None = claim.get("polynomial")
        self.variable: str | None = claim.get("variable")
        self._claim = claim

    @property
    def expr(self) -> Any:
        """The closed form as a SymPy expression, or None."""
        from certify.notation.symbolic import expression

        return None if self.exact is None else expression(self.exact)

    def __float__(self) -> float:
        return (float(self.lower) + float(self.upper)) / 2

    def __repr__(self) -> str:
        return self.exact or figures(self._claim)


class Piece(NamedTuple):
    """`includes` says whether each end belongs to it. A verdict's piece has a `verdict`, and a value's a `formula`."""

    from_: Threshold
    to: Threshold
    includes: tuple[bool, bool]
    verdict: str | None = None
    formula: str | None = None

    @staticmethod
    def of(claim: JSON) -> Piece:
        first, last = claim["includes"]
        ends = Threshold(claim["from"]), Threshold(claim["to"])
        return Piece(*ends, (first, last), claim.get("verdict"), claim.get("formula"))

    @property
    def expr(self) -> Any:
        """The formula as a SymPy expression, or None."""
        from certify.notation.symbolic import expression

        return None if self.formula in (None, "undefined") else expression(str(self.formula))


class Pieces(list[Piece]):
    """A verdict's maximal pieces, in order. As a bool: whether it holds on the whole range, or it raises Undecided."""

    def __init__(self, claims: Sequence[JSON], sentence: str, index: Callable[[object], int]) -> None:
        super().__init__(map(Piece.of, claims))
        self._sentence, self._index = sentence, index

    def at(self, value: object) -> str:
        """The verdict at one value of the parameter, such as 0.5 or "pi/4"; "undefined" if there is no dictionary."""
        return Verdict(str(self[self._index(value)].verdict))

    def __bool__(self) -> bool:
        verdicts = {piece.verdict for piece in self}
        if "undecided" in verdicts and verdicts <= {"holds", "undecided"}:
            raise Undecided("this verdict is undecided on a part of the range")
        return verdicts == {"holds"}

    def __repr__(self) -> str:
        return self._sentence
