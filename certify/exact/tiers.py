"""The three tiers of arithmetic behind one interface, so that each formula is written once.

A formula takes a tier and computes with that tier's arrays: `Balls`, or NumPy arrays of Arb balls or of exact
numbers. All have + − * /, indexing, `.mT` and `.sum`, and mix with integer arrays; the tier has the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat, ctx, fmpq
from numpy.typing import NDArray

from certify.exact import linalg, surd
from certify.exact.balls import Balls
from certify.exact.clock import afford, tick
from certify.exact.field import Varying

Array: TypeAlias = Any
Signs: TypeAlias = NDArray[np.int8]
UNKNOWN = 2  # in an array of signs


class Singular(ZeroDivisionError):
    """A matrix is exactly singular. `row` counts within its batch, or within the whole list once `placed`."""

    def __init__(self, row: int, placed: bool = False) -> None:
        self.row, self.placed = row, placed


def _each(function: Callable[[Any], Any]) -> Callable[[Array], Array]:
    each: Callable[[Array], Array] = np.frompyfunc(function, 1, 1)
    return each


def _known_sign(x: arb) -> int:
    side = surd.ball_sign(x)
    return UNKNOWN if side is None else side


def _larger_of(x: Any, y: Any) -> Any:
    either = x if isinstance(x, Varying) else y
    return either.larger(x, y) if isinstance(either, Varying) else x if surd.sign(x - y) >= 0 else y


_fractions = _each(lambda x: fmpq(x) if isinstance(x, int) else x)
_sizes = _each(lambda x: x.size() if isinstance(x, Varying) else -x if surd.sign(x) < 0 else x)
_roots, _signs, _balls = _each(surd.sqrt), _each(surd.sign), _each(surd.ball)
_ball_roots = _each(lambda x: x.nonnegative_part().sqrt())
_larger = np.frompyfunc(_larger_of, 2, 1)
_larger_ball = np.frompyfunc(arb.max, 2, 1)
_ball_signs, _radii = _each(_known_sign), _each(arb.rad)


class Tier:
    """Exact arithmetic. The other tiers enclose its results, and override what they do differently."""

    def run(self, formula: Callable[..., Any], *arguments: Any) -> Any:
        """Evaluate a formula in this tier."""
        return formula(self, *arguments)

    def lift(self, x: Array) -> Array:
        """Integers or exact numbers, as this tier's."""
        return _fractions(x)

    def abs(self, x: Array) -> Array:
        return _sizes(x)

    def sqrt(self, x: Array) -> Array:
        """The roots of entries known not to be negative."""
        return _roots(x)

    def maximum(self, x: Array) -> Array:
        """The largest entry along the last axis, which must not be empty."""
        return _larger.reduce(x, axis=-1)

    def join(self, arrays: Sequence[Array], axis: int = 0) -> Array:
        return np.concatenate(arrays, axis)

    def dot(self, a: Array, b: Array) -> Array:
        """a @ b for matrices or batches. A formula must not use `@` itself: see `linalg.product`."""
        return linalg.product(a, b)

    def solve(self, a: Array, b: Array) -> Array:
        """A⁻¹b for one square matrix A or a batch; b is one matrix or a batch. Finite only if A is invertible."""
        if a.ndim == 2:
            return self.solve(a[None], b)[0]
        x = np.empty(a.shape[:2] + b.shape[-1:], object)
        for row, matrix in enumerate(a):
            tick()
            try:
                x[row] = self._solve(matrix, b if b.ndim == 2 else b[row])
            except ZeroDivisionError:
                raise Singular(row) from None
        return x

    def _solve(self, a: Array, b: Array) -> Array:
        return linalg.solve(a, b)

    def signs(self, x: Array) -> Signs:
        """−1, 0, 1, or UNKNOWN."""
        return np.array(_signs(x), np.int8)


@dataclass(frozen=True)
class Arbs(Tier):
    """Arb balls at a working precision. The precision decides how wide results are, never whether they are right."""

    bits: int

    def run(self, formula: Callable[..., Any], *arguments: Any) -> Any:
        before, ctx.prec = ctx.prec, self.bits
        try:
            return formula(self, *arguments)
        finally:
            ctx.prec = before

    def lift(self, x: Array) -> Array:
        return _balls(x)

    def abs(self, x: Array) -> Array:
        return abs(x)

    def sqrt(self, x: Array) -> Array:
        return _ball_roots(x)

    def maximum(self, x: Array) -> Array:
        return _larger_ball.reduce(x, axis=-1)

    def dot(self, a: Array, b: Array) -> Array:
        if a.ndim + b.ndim > 4 or 0 < a.size * b.shape[1] < 128:  # too small to pay for the conversion
            return a @ b  # Arb's arithmetic does not raise
        afford(2 * a.size * b.shape[1], self.bits)
        return linalg.from_flint(linalg.to_flint(arb_mat, a) * linalg.to_flint(arb_mat, b))

    def _solve(self, a: Array, b: Array) -> Array:
        afford(len(a) * (a.size + b.size), self.bits)
        return linalg.from_flint(linalg.to_flint(arb_mat, a).solve(linalg.to_flint(arb_mat, b), nonstop=True))

    def signs(self, x: Array) -> Signs:
        return np.array(_ball_signs(x), np.int8)


class Floats(Tier):
    """Doubles with radii."""

    def run(self, formula: Callable[..., Any], *arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return formula(self, *arguments)

    def lift(self, x: Array) -> Array:
        x = np.asarray(x)
        return self.round(Arbs(64).run(Arbs.lift, x)) if x.dtype == object else Balls.of(x)

    def round(self, x: Array) -> Balls:
        """Arb balls as doubles. Each conversion errs by at most one unit in the last place."""
        return Balls.rounded(x.astype(np.float64), _radii(x).astype(np.float64))

    def abs(self, x: Array) -> Array:
        return abs(x)

    def sqrt(self, x: Array) -> Array:
        return x.sqrt()

    def maximum(self, x: Array) -> Array:
        return x.maximum()

    def join(self, arrays: Sequence[Array], axis: int = 0) -> Array:
        return Balls(np.concatenate([x.mid for x in arrays], axis), np.concatenate([x.rad for x in arrays], axis))

    def dot(self, a: Array, b: Array) -> Array:
        return a @ b

    def solve(self, a: Array, b: Array) -> Array:
        return a.solve(b)

    def signs(self, x: Array) -> Signs:
        found: Signs = UNKNOWN - (x.mid > x.rad).view(np.int8) - 3 * (x.mid < -x.rad).view(np.int8)
        return found


FLOATS = Floats()
ARBS = Arbs(192)
EXACT = Tier()


class Constant:
    """An array that is computed at most once in each tier, and as accurately as that tier can hold it.

    Arb works at whatever precision that takes, and doubles are rounded from Arb's result, so an ill-conditioned
    formula does not blunt everything built on it. With `direct`, for arrays too large for that, doubles go first.
    """

    def __init__(self, formula: Callable[[Tier], Array], direct: bool = False) -> None:
        self._formula, self._direct = formula, direct
        self._known: dict[Tier, Array] = {}

    def __call__(self, tier: Tier) -> Array:
        if tier not in self._known:
            self._known[tier] = self._compute(tier)
        return self._known[tier]

    def _compute(self, tier: Tier) -> Array:
        if tier is FLOATS:
            if self._direct and np.all((x := tier.run(self._formula)).rad < 1e-6):
                return x
            return tier.run(Floats.round, self(ARBS))
        x = tier.run(self._formula)
        if isinstance(tier, Arbs) and tier.bits < 2**16:
            accuracy = min(map(arb.rel_one_accuracy_bits, x.flat), default=tier.bits)
            if accuracy < tier.bits * 2 // 3:
                afford(20 * x.size, 4 * tier.bits)
                return self(Arbs(4 * tier.bits))
        return x
