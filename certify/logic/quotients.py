"""Exact numbers as quotients that are not divided out.

The reciprocal of a sum of k independent square roots has about 2^k terms. The inradius of k atoms of doubles is such
a reciprocal, so only as a quotient can it be written down or compared exactly.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from certify.exact import surd
from certify.exact.errors import Undecided
from certify.exact.real import Maximum, Real
from certify.exact.surd import Exact, Surd
from certify.exact.tiers import EXACT, Arbs, Array, Tier


@dataclass(frozen=True, eq=False)
class Quotient:
    """top/bottom, where bottom is not 0."""

    top: Exact
    bottom: Exact = fmpq(1)

    @staticmethod
    def of(x: Quotient | Exact) -> Quotient:
        return x if isinstance(x, Quotient) else Quotient(x)

    def __add__(self, other: Quotient | Exact) -> Quotient:
        x = Quotient.of(other)
        return Quotient(self.top * x.bottom + x.top * self.bottom, self.bottom * x.bottom)

    def __mul__(self, other: Quotient | Exact) -> Quotient:
        x = Quotient.of(other)
        return Quotient(self.top * x.top, self.bottom * x.bottom)

    def __truediv__(self, other: Quotient | Exact) -> Quotient:
        x = Quotient.of(other)
        return Quotient(self.top * x.bottom, self.bottom * x.top)

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: Quotient | Exact) -> Quotient:
        return self + -other

    def __rsub__(self, other: Exact) -> Quotient:
        return -self + other

    def __rtruediv__(self, other: Exact) -> Quotient:
        return Quotient(other) / self

    __radd__, __rmul__ = __add__, __mul__

    def sign(self) -> int:
        return surd.sign(self.top) * surd.sign(self.bottom)


def _size(x: Quotient | Exact) -> Quotient | Exact:
    return -x if Quotient.of(x).sign() < 0 else x


def _larger(x: Quotient | Exact, y: Quotient | Exact) -> Quotient | Exact:
    return x if (Quotient.of(x) - y).sign() >= 0 else y


def _root(x: Quotient | Exact) -> Quotient | Exact:
    """The root of a sum of roots becomes a Quotient, so that dividing by it expands nothing."""
    if isinstance(x, Quotient):
        side = surd.sign(x.bottom)
        return Quotient(surd.sqrt(x.top * side), surd.sqrt(x.bottom * side))
    return Quotient(surd.sqrt(x)) if isinstance(x, Surd) else surd.sqrt(x)


class _Undivided(Tier):
    """Exact arithmetic, in which the operations on a `Real` and the formula of a `Maximum` work on quotients."""

    def run(self, formula: Callable[..., Any], *arguments: Any) -> Any:
        if isinstance(maximum := getattr(formula, "__self__", None), Maximum):
            maximum.at(Arbs(768))  # leaves few rows besides those that tie
            found = self.maximum(maximum._rows_formula(self, maximum._rows))
        else:  # the kernel's other formulas choose their method by the tier, so they get the exact one
            found = formula(self if formula.__module__ == Real.__module__ else EXACT, *arguments)
        return found if isinstance(found, np.ndarray) else Quotient.of(found)

    def abs(self, x: Array) -> Array:
        return np.frompyfunc(_size, 1, 1)(x)

    def sqrt(self, x: Array) -> Array:
        return np.frompyfunc(_root, 1, 1)(x)

    def maximum(self, x: Array) -> Array:
        return np.frompyfunc(_larger, 2, 1).reduce(x, axis=-1)


_UNDIVIDED = _Undivided()


def quotient(x: Real) -> Quotient:
    """The same number, or raise Undecided. It is compared with the kernel's own enclosure, to some 200 digits."""
    found: Quotient = x.at(_UNDIVIDED)
    if not Arbs(768).run(lambda t: (t.lift(found.top) / t.lift(found.bottom)).overlaps(x.at(t))):
        raise Undecided("a quotient was not confirmed")
    return found
