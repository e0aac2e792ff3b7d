"""The fastest tier: arrays of doubles with radii, and a priori bounds on rounding.

Contract: wherever `mid` and `rad` are both finite, the true entry lies within `rad` of `mid`; anywhere else nothing
is claimed. The bounds hold for any order of summation, with or without fused multiply-add or flush-to-zero.
They are derived in proofs/soundness/floats.md.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Doubles: TypeAlias = NDArray[np.floating[Any]]

EPS = 2.0**-52  # the relative error of one operation, in any rounding mode
GROW = 1 + 2.0**-20  # covers the rounding of the radius itself, for sums of up to 2^28 terms
TINY = 2.0**-300  # the least radius; covers underflow


def _frobenius(x: Doubles) -> Doubles:
    """An upper bound on the Frobenius norm of each matrix."""
    norms: Doubles = np.sqrt(np.einsum("...ij,...ij->...", x, x)) * GROW + TINY
    return norms[..., None, None]


def _columns(x: Doubles) -> Doubles:
    """An upper bound on the length of each column."""
    norms: Doubles = np.sqrt(np.einsum("...ij,...ij->...j", x, x)) * GROW + TINY
    return norms[..., None, :]


def approximate_inverse(a: Doubles) -> Doubles:
    """Any guess will do, because `Balls.solve` checks it."""
    try:
        return np.linalg.inv(a)
    except np.linalg.LinAlgError:  # one singular matrix must not spoil its batch
        singular = np.linalg.slogdet(a).sign == 0
        return np.linalg.inv(np.where(singular[..., None, None], np.nan, a))


class Balls:
    """An array of intervals. Integers below 2^53 in size, and arrays of them, mix in exactly."""

    __slots__ = ("mid", "rad")
    __array_ufunc__ = None  # NumPy then leaves mixed operations to this class

    def __init__(self, mid: Doubles, rad: Doubles) -> None:
        self.mid, self.rad = mid, rad

    @staticmethod
    def rounded(mid: Doubles, error: Any) -> Balls:
        """The result of one rounded operation, whose operands' radii can move it by at most `error`."""
        rad = np.abs(mid)
        rad *= EPS
        rad += error
        rad *= GROW
        rad += TINY
        return Balls(mid, rad)

    @staticmethod
    def of(x: Any) -> Balls:
        """x itself, or integers as balls."""
        if isinstance(x, Balls):
            return x
        mid = np.asarray(x).astype(np.int64, casting="safe").astype(np.float64)
        return Balls(mid, np.full(mid.shape, TINY))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.mid.shape

    @property
    def mT(self) -> Balls:
        return Balls(self.mid.mT, self.rad.mT)

    def __getitem__(self, index: Any) -> Balls:
        if isinstance(index, np.ndarray) and index.dtype != bool:  # the same, but quicker
            return Balls(self.mid.take(index, axis=0), self.rad.take(index, axis=0))
        return Balls(self.mid[index], self.rad[index])

    def __neg__(self) -> Balls:
        return Balls(-self.mid, self.rad)

    def __abs__(self) -> Balls:
        return Balls(np.abs(self.mid), self.rad)

    def __add__(self, other: Any) -> Balls:
        other = Balls.of(other)
        return Balls.rounded(self.mid + other.mid, self.rad + other.rad)

    def __sub__(self, other: Any) -> Balls:
        other = Balls.of(other)
        return Balls.rounded(self.mid - other.mid, self.rad + other.rad)

    def __rsub__(self, other: Any) -> Balls:
        return Balls.of(other) - self

    def __mul__(self, other: Any) -> Balls:
        other = Balls.of(other)
        error = np.abs(self.mid) * other.rad + self.rad * (np.abs(other.mid) + other.rad)
        return Balls.rounded(self.mid * other.mid, error)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Balls:
        other = Balls.of(other)
        least = np.abs(other.mid) - other.rad
        mid = self.mid / other.mid
        return Balls.rounded(mid, (self.rad + np.abs(mid) * other.rad) / np.where(least > 0, least, np.nan))

    def __rtruediv__(self, other: Any) -> Balls:
        return Balls.of(other) / self

    def __matmul__(self, other: Balls) -> Balls:
        size = np.abs(other.mid)
        error = np.abs(self.mid) @ (other.rad + self.shape[-1] * EPS * size) + self.rad @ (size + other.rad)
        return Balls.rounded(self.mid @ other.mid, error)

    def sum(self, axis: int) -> Balls:
        error = self.rad + self.shape[axis] * EPS * np.abs(self.mid)
        return Balls.rounded(self.mid.sum(axis), error.sum(axis))

    def maximum(self) -> Balls:
        """The largest entry along the last axis. NumPy's `max` passes NaN on."""
        return Balls(self.mid.max(-1), self.rad.max(-1))

    def sqrt(self) -> Balls:
        """The roots of entries known not to be negative. |√x − √m| ≤ min(r/√m, √r) when |x − m| ≤ r."""
        mid = np.maximum(self.mid, 0)
        return Balls.rounded(np.sqrt(mid), self.rad / np.sqrt(np.maximum(mid, self.rad)))

    def solve(self, b: Balls) -> Balls:
        """A⁻¹b for each square matrix A. A finite result proves that A is invertible.

        Lemma: if ‖I − RA‖ ≤ α < 1 then A is invertible, and ‖A⁻¹b − x‖ ≤ ‖R‖‖b − Ax‖/(1 − α) for every x.
        """
        n = self.shape[-1]
        r = approximate_inverse(self.mid)
        x = r @ b.mid
        size = _frobenius(r)
        blur = _frobenius(self.rad) + n * EPS * _frobenius(self.mid)  # ‖Ay − fl(mid·y)‖ ≤ blur·‖y‖
        alpha = (_frobenius(r @ self.mid - np.eye(n)) + size * blur) * GROW
        residual = _columns(b.mid - self.mid @ x) + _columns(b.rad) + blur * _columns(x)
        return Balls.rounded(x, size * residual / np.where(alpha < 0.5, 1 - alpha, np.nan))
