"""About how many seconds a sweep takes on one core. A fixed sample shows how much the bounds will prune."""

from __future__ import annotations

import math

import numpy as np

from certify.exact.decide import Rows
from certify.kernel.sparsity.duals import PatternSweep
from certify.kernel.sparsity.spark import work_of
from certify.kernel.sparsity.sweep import Sweep
from certify.search.precision import scatter
from certify.search.sparsity.patterns import MOST_HINTS

AT_ONCE = 0.05  # a sweep this short is not worth estimating or avoiding
SECONDS_AN_ENTRY = 1.5e-8
SECONDS_A_RESIDUE = 1e-8
SAMPLE = 2**19  # entries


def _bounded(count: int) -> float:
    return float(min(count, 10**100))


def spark_seconds(count: int, size: int) -> float:
    return _bounded(work_of(count, size)) * SECONDS_A_RESIDUE


def _seconds_each(entries: int, size: int) -> float:
    return SECONDS_AN_ENTRY * (entries + 100 + 8 * size**2 + size**3 / 8)


def unpruned_seconds(work: Sweep) -> float:
    return _bounded(math.comb(work.dictionary.count, work.size)) * _seconds_each(work.entries, work.size)


def _sample(work: Sweep, depth: int) -> Rows:
    """Arbitrary prefixes of this length."""
    draws = scatter(int(np.clip(SAMPLE // work.entries, 8, 256)), work.dictionary.count - work.size + depth)
    return np.sort(np.argsort(draws)[:, :depth])


def sweep_seconds(work: Sweep, program: float = 0) -> float:
    """`program` is the time that each listed pattern takes."""
    count, size, total, share = work.dictionary.count, work.size, 0.0, 1.0
    if unpruned_seconds(work) < AT_ONCE:
        return unpruned_seconds(work)
    if count - size < 3:  # few families are large enough to be bounded
        return unpruned_seconds(work) * min(size, 8)
    for depth in range(1, size):
        entries = 3 * count * depth
        total += share * _bounded(math.comb(count - size + depth, depth)) * _seconds_each(entries, depth)
        share = min(share, float(work.unproved(work.bound, _sample(work, depth), entries).mean()))
        if share == 0 or total > 1e9:
            break
    total += share * unpruned_seconds(work)
    if not isinstance(work, PatternSweep) or total > 1e9:
        return total
    supports = _sample(work, size)
    hints = len(work.doubtful(supports)) / len(supports) * math.comb(count, size)
    return 2 * total + hints * program if hints < MOST_HINTS else math.inf
