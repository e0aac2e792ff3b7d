"""Real numbers held as formulas, and evaluated only as finely as a question needs."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb

from certify.exact import surd
from certify.exact.decide import Formula, Rows, evaluate, worth_floats
from certify.exact.errors import Undecided
from certify.exact.surd import Exact
from certify.exact.tiers import ARBS, EXACT, FLOATS, Arbs, Tier

ROUGH = Arbs(64)  # reuses what is already known of a maximum, so it costs next to nothing
MOST_CONTENDERS = 2**24  # rows of one maximum that doubles cannot tell apart; 24 bytes each


def _operation(function: Callable[[Any, Any], Any]) -> Callable[[Real, Real | Exact | int], Real]:
    def method(self: Real, other: Real | Exact | int) -> Real:
        right = Real.of(other)
        return Real(lambda t: function(self.at(t), right.at(t)))

    return method


class Real:
    """One exact real number. A divisor must be known not to be zero."""

    def __init__(self, formula: Callable[[Tier], Any]) -> None:
        self._formula = formula
        self._known: dict[Tier, Any] = {}

    @staticmethod
    def of(x: Real | Exact | int) -> Real:
        return x if isinstance(x, Real) else Real(lambda t: t.lift(x))

    def at(self, tier: Tier) -> Any:
        """The number itself in EXACT, an enclosure in an Arb tier."""
        if tier not in self._known:
            self._known[tier] = tier.run(self._formula)
        return self._known[tier]

    __add__ = _operation(operator.add)
    __sub__ = _operation(operator.sub)
    __mul__ = _operation(operator.mul)
    __truediv__ = _operation(operator.truediv)
    __rtruediv__ = _operation(lambda x, y: y / x)

    def __neg__(self) -> Real:
        return Real(lambda t: -self.at(t))

    def sqrt(self) -> Real:
        """The root of a number known not to be negative."""
        return Real(lambda t: t.sqrt(self.at(t)))

    def compare(self, other: Real | Exact | int, bits: int = 0) -> int:
        """The sign of self − other, or raise Undecided. `bits` is a guess at how closely the two agree."""
        if other is self:
            return 0
        right = Real.of(other)
        for tier in (ROUGH, ARBS, precision(max(bits, 768)), EXACT, Arbs(3 * 2**14)):
            with suppress(Undecided):
                x = tier.run(lambda t: self.at(t) - right.at(t))
                side = surd.sign(x) if tier is EXACT else surd.ball_sign(x)
                if side is not None:
                    return side
        raise Undecided("two numbers are too close to compare")


def precision(bits: int) -> Arbs:
    """An Arb tier of at least this precision, from a short series so that results are shared."""
    return Arbs(ARBS.bits << ((bits - 1) // ARBS.bits).bit_length())


class Maximum(Real):
    """The largest of formula(t, rows) over rows 0 to count − 1, of which there is at least one.

    Lemma: a row whose upper bound lies below another row's lower bound is not the largest, so each evaluation
    leaves fewer rows for the next. Every row is proved finite, or evaluated exactly, before this returns.
    """

    def __init__(self, formula: Formula, count: int, size: int) -> None:
        super().__init__(self._evaluate)
        self._rows_formula, self._size = formula, size
        self._rough = arb("nan")
        self._rows: Rows = self._screen(count) if worth_floats(count, size) else np.arange(count)
        for tier in (ARBS, Arbs(768), EXACT):
            if not self._rough.is_finite():
                self.at(tier)

    @property
    def row(self) -> int:
        """The row with the best lower bound so far; after an exact evaluation, a largest row."""
        return int(self._rows[0])

    def _screen(self, count: int) -> Rows:
        def bounds(t: Tier, rows: Rows) -> tuple[Rows, Any, Any]:
            x = self._rows_formula(t, rows)
            finite = np.isfinite(x.mid + x.rad)
            low = np.where(finite, np.nextafter(x.mid - x.rad, -np.inf), -np.inf)
            high = np.where(finite, np.nextafter(x.mid + x.rad, np.inf), np.inf)
            keep = high >= low.max()
            return rows[keep], low[keep], high[keep]

        parts, floor, held = [], -np.inf, 0
        for rows, low, high in evaluate(FLOATS, bounds, range(count), self._size):
            if high.max() >= floor:
                parts.append((rows, low, high))
                floor, held = max(floor, low.max()), held + len(rows)
                if held > MOST_CONTENDERS:
                    raise MemoryError
        rows, low, high = map(np.concatenate, zip(*parts, strict=True))
        self._rough = arb(low.max()).union(arb(high.max()))
        order = np.argsort(-low, kind="stable")
        kept: Rows = rows[order][high[order] >= low.max()]
        return kept

    def _evaluate(self, t: Tier) -> Any:
        if t == ROUGH:
            return self._rough
        values = np.concatenate(list(evaluate(t, self._rows_formula, self._rows, self._size)))
        best = t.maximum(values)
        if t is EXACT:
            self._rows = self._rows[[i for i, x in enumerate(values) if x is best][:1] or slice(None)]
            self._rough = ARBS.run(Arbs.lift, best)
        elif all(x.is_finite() for x in values):
            kept = [i for i, x in enumerate(values) if not x < best]
            self._rows = self._rows[sorted(kept, key=lambda i: values[i].lower(), reverse=True)]
            self._rough = best
        else:
            return arb("nan")
        return best


def largest(numbers: Sequence[Real]) -> Real:
    """The largest of some numbers. Those that are roughly smaller than another are never refined."""
    if len(numbers) == 1:
        return numbers[0]
    leader = max((x.at(ROUGH) for x in numbers), key=arb.lower)
    kept = [x for x in numbers if not x.at(ROUGH) < leader]
    if len(kept) == 1:
        return kept[0]
    return Real(lambda t: t.maximum(np.array([x.at(t) for x in kept], object)))


def smallest(numbers: Sequence[Real]) -> Real:
    """The smallest of some numbers."""
    return numbers[0] if len(numbers) == 1 else -largest([-x for x in numbers])
