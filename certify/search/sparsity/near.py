"""Sets of atoms that are dependent up to rounding: the sweep for the spark, in doubles."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.sparsity.spark import Family, families, suspects
from certify.kernel.workers import each
from certify.rounding.rounded import DOUBLE, Rounded

LEVER = 32  # a pivot is the least singular value over the last coefficient of the null vector


def _reflect(x: Doubles, least: float) -> Doubles:
    """In each matrix, the later rows' parts orthogonal to the first, by Householder; zeros if the first is short."""
    tick()
    v, rest = x[:, 0].copy(), x[:, 1:]
    length = np.sqrt(np.einsum("ni,ni->n", v, v))
    v[:, 0] += np.copysign(length, v[:, 0])
    along = np.einsum("nji,ni->nj", rest, v / np.maximum(length * abs(v[:, 0]), least**2)[:, None])
    parts: Doubles = rest[:, :, 1:] - along[:, :, None] * v[:, None, 1:]
    parts[length <= least] = 0
    return parts


def _nearly_singular(images: Doubles, weighted: Doubles, least: float, family: Family) -> Rows:
    """The sets of one family that are dependent at the data's precision, as far as doubles can tell."""
    sets = np.array(suspects(partial(_reflect, least=least), least, images, family), np.intp)
    for start in range(0, len(sets), 1024):
        tick()
        some = sets[start : start + 1024]
        if (low := np.linalg.svd(weighted[some], compute_uv=False)[:, -1] <= math.sqrt(sets.shape[1])).any():
            return np.vstack([some[low], sets[start + 1024 :]])
    return sets[:0]


def _circuit(data: Rounded, atoms: Rows) -> Rows:
    """A minimal dependent subset."""
    for atom in atoms:
        tick()
        if len(rest := atoms[atoms != atom]) and data.rank(rest) < len(rest):
            atoms = rest
    return atoms


def near_dependence(data: Rounded, size: int) -> Rows | None:
    """At most `size` atoms that are dependent at the data's precision, if there are any."""
    (units, errors), count = data.frame, data.dictionary.count
    if data.rank(data.dictionary.atoms) < size:
        return _circuit(data, np.arange(size))
    if size == count:
        return None
    errors = np.maximum(errors, DOUBLE)
    # A projection only shortens pivots, and an arbitrary one seldom does so by much.
    mixing = np.linalg.qr(np.random.default_rng(0).standard_normal((units.shape[1], size)))[0]
    least = max(LEVER * math.sqrt(size) * errors.max(), 1e-7)
    for sets in each(partial(_nearly_singular, units @ mixing, units / errors[:, None], least), families(count, size)):
        for atoms in sets:
            tick()
            if data.rank(atoms) < size:
                return _circuit(data, atoms)
    return None
