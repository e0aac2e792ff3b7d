"""The shortest vector that meets linear conditions on signed atoms, by Goldfarb and Idnani's dual method."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import Array
from certify.kernel.cells import signs_of
from certify.kernel.dictionary import Dictionary
from certify.search.precision import Arithmetic, Stuck


class Nearest(NamedTuple):
    """The vector is Σ multipliers·active, where `active` are independent codes that start with the equalities.

    If there is no such vector, `blocked` is a code in the span of the active ones whose condition contradicts theirs.
    """

    active: Rows
    multipliers: Array
    blocked: int | None = None


def signed_gram(p: Arithmetic, d: Dictionary, rows: Rows, columns: Rows) -> Array:
    """The inner products of signed atoms."""
    return p.of(lambda t: d.gram(t, rows >> 1, columns >> 1)) * np.outer(signs_of(rows), signs_of(columns))


def nearest(p: Arithmetic, d: Dictionary, equal: Rows, level: int, above: Rows, bound: int) -> Nearest:
    """The shortest v with n·v = level for the independent codes `equal`, at least one, and n·v ≥ bound for `above`.

    The most violated condition enters, and on the way any whose multiplier would turn negative leaves. Each entry
    lengthens v, so no active set comes back.
    """
    codes, fixed = np.concatenate([equal, above]), len(equal)
    bounds = p.array([level] * fixed + [bound] * len(above))
    active, columns = list(range(fixed)), signed_gram(p, d, codes, equal)
    for _ in range(50 + 10 * len(codes)):
        lam = p.inverse(columns[None, active])[0] @ bounds[active]
        gaps = bounds - columns @ lam
        gaps[active] *= 0
        q = int(gaps.argmax())
        if not gaps[q] > p.tolerance * (1 + abs(lam).sum()):
            return Nearest(codes[active], lam)
        gap, column = gaps[q], signed_gram(p, d, codes, codes[[q]])[:, 0]
        while True:
            tick()
            r = p.inverse(columns[None, active])[0] @ column[active]
            curve, size = column[q] - column[active] @ r, 1 + abs(r).sum()
            blocking = [k for k in range(fixed, len(active)) if r[k] > p.tolerance * size]
            k = min(blocking, key=lambda k: lam[k] / r[k], default=None)
            if curve > p.tolerance * size * column[q] and (k is None or gap / curve < lam[k] / r[k]):
                break
            if k is None:
                return Nearest(codes[active], lam, int(codes[q]))
            length = lam[k] / r[k]
            gap, lam, columns = gap - length * curve, np.delete(lam - length * r, k), np.delete(columns, k, axis=1)
            del active[k]
        active.append(q)
        columns = np.column_stack([columns, column])
    raise Stuck
