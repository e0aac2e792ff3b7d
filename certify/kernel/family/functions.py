"""The numbers on which the rules are replayed: functions that are defined and continuous on one place.

Whatever a rule learns of such a number is true at each point of the place. So is whatever the rule then concludes.
"""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from certify.exact.field import Varying
from certify.exact.linalg import Objects
from certify.kernel.family.places import Place
from certify.kernel.family.terms import Term


class Function(Varying):
    __slots__ = ("place", "term")

    def __init__(self, place: Place, term: Term) -> None:
        self.place, self.term = place, term

    def _term(self, other: Any) -> Term:
        if isinstance(other, Function) and other.place is self.place:
            return other.term
        if isinstance(other, fmpq | fmpz | Integral):
            return self.place.line.constant(other if isinstance(other, fmpq) else int(other))
        raise TypeError("a function combines only with fractions, and with functions on the same place")

    def _applied(self, operator: str, *operands: Any) -> Function:
        return Function(self.place, self.place.line.apply(operator, *map(self._term, operands)))

    def __add__(self, other: Any) -> Any:
        return NotImplemented if isinstance(other, np.ndarray) else self._applied("+", self, other)

    def __mul__(self, other: Any) -> Any:
        return NotImplemented if isinstance(other, np.ndarray) else self._applied("*", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        if not self:
            raise ZeroDivisionError("division by zero")
        return self._applied("/", self) * other

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __eq__(self, other: object) -> bool:
        return not self - other

    def sign(self) -> int:
        return self.place.sign(self.term)

    def ball(self) -> arb:
        return self.place.ball(self.term)

    def larger(self, x: Any, y: Any) -> Function:
        """max(x, y), which is left undone: which of the two is larger may change within the place."""
        return self._applied("max", x, y)

    def size(self) -> Function:
        return self.larger(self, -self)

    def sqrt(self) -> Function:
        """The root of a function known not to be negative. It is left undone, unless `root` has found it."""
        known = self.place.square_roots.get(self.term)
        return self._applied("sqrt", self) if known is None else Function(self.place, known)

    def root(self) -> Function:
        """The root as a quotient, for an entry or a length. The function must have the sign 0 or 1."""
        either = Function(self.place, self.place.line.square_root(self.term)) if self else self * 0
        found: Function = either * either.sign()
        self.place.square_roots[self.term] = found.term
        return found

    def echelon(self, matrix: Objects) -> tuple[Objects, list[int]] | None:
        """As `linalg.echelon`, but it tests one minor where that would test every entry. None if the minor is zero."""
        found = self.place.line.echelon(tuple(tuple(map(self._term, row)) for row in matrix))
        if found is None or self.place.sign(found[2]) == 0:
            return None
        rows = np.fromiter((Function(self.place, term) for row in found[0] for term in row), object)
        return rows.reshape(matrix.shape), [*found[1]]
