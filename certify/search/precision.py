"""Approximate arithmetic for search: doubles first, then ever longer Arb midpoints in arrays of objects."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from flint import arb, arb_mat, ctx

from certify.exact import linalg
from certify.exact.balls import approximate_inverse
from certify.exact.clock import tick
from certify.exact.errors import Rejected
from certify.exact.tiers import FLOATS, Arbs, Array, Tier

T = TypeVar("T")


class Stuck(Exception):
    """This precision is not enough."""


@dataclass(frozen=True)
class Arithmetic:
    """Rounding noise lies well below `tolerance`, and that well below `offset`, the size of a tie-breaking nudge."""

    bits: int

    @property
    def doubles(self) -> bool:
        return self.bits == 53

    @property
    def tier(self) -> Tier:
        return FLOATS if self.doubles else Arbs(self.bits)

    @property
    def tolerance(self) -> Any:
        return 2.0**-40 if self.doubles else arb(2) ** -(self.bits // 2)

    @property
    def offset(self) -> Any:
        return 2.0**-30 if self.doubles else arb(2) ** -(self.bits * 3 // 8)

    def run(self, work: Callable[[Arithmetic], T]) -> T:
        with ctx.workprec(self.bits), np.errstate(all="ignore"):
            return work(self)

    def of(self, formula: Callable[[Tier], Array]) -> Array:
        """The value of one of the kernel's formulas."""
        x = self.tier.run(formula)
        if not ((np.isfinite(x.mid) & np.isfinite(x.rad)).all() if self.doubles else all(map(arb.is_finite, x.flat))):
            raise Stuck
        return x.mid if self.doubles else np.frompyfunc(arb.mid, 1, 1)(x)

    def array(self, x: Any) -> Array:
        """Doubles or integers, in this arithmetic."""
        x = np.asarray(x, float)
        return x if self.doubles else np.frompyfunc(arb, 1, 1)(x)

    def dot(self, a: Array, b: Array) -> Array:
        """a @ b for a batch of rows or matrices a and one matrix b."""
        rows = a.reshape(math.prod(a.shape[:-1]), len(b))
        return (rows @ b if self.doubles else self.tier.dot(rows, b)).reshape(*a.shape[:-1], b.shape[1])

    def inverse(self, batch: Array) -> Array:
        if self.doubles:
            return approximate_inverse(batch)
        s = batch.shape[-1]
        identity = arb_mat(s, s, 1)
        try:
            inverses = [linalg.to_flint(arb_mat, a).solve(identity, algorithm="approx") for a in batch]
        except ZeroDivisionError:
            raise Stuck from None
        return np.array([linalg.from_flint(inverse) for inverse in inverses])


DOUBLES = Arithmetic(53)
FINER = tuple(Arithmetic(384 << 2 * k) for k in range(4))


def refine(attempt: Callable[[Arithmetic], bool]) -> bool:
    """Repeat an attempt ever more precisely until it returns True. Return whether it did."""
    for precision in (DOUBLES, *FINER):
        tick()
        with suppress(Stuck, Rejected):
            if precision.run(attempt):
                return True
    return False


def hopefully(work: Callable[..., object], *arguments: object) -> None:
    """Run a heuristic in doubles, which may come to nothing."""
    with suppress(Stuck, Rejected, np.linalg.LinAlgError):
        DOUBLES.run(lambda _: work(*arguments))


@lru_cache(maxsize=32)
def scatter(*shape: int) -> Array:
    """The same arbitrary numbers in [0, 1) on every machine, without the start-up cost of numpy.random."""
    x = np.arange(1, 1 + math.prod(shape), dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        x = (x ^ (x >> 31)) * np.uint64(multiplier)
    numbers = (x >> 11).reshape(shape) * 2.0**-53
    numbers.flags.writeable = False
    return numbers
