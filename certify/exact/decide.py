"""Signs of whole batches. Each tier passes on only the rows that it cannot decide."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from certify.exact.clock import tick
from certify.exact.tiers import ARBS, EXACT, FLOATS, UNKNOWN, Arbs, Array, Signs, Singular, Tier

Rows: TypeAlias = NDArray[np.intp]
Formula: TypeAlias = Callable[[Tier, Rows], Array]  # entry i of the result belongs to rows[i]
T = TypeVar("T")

FLOATS_FROM = 600  # doubles are skipped for fewer entries than this, where their overhead outweighs their speed
MOST_THREADS = 8


def worth_floats(count: int, size: int) -> bool:
    """Whether to use doubles on `count` rows that each take about `size` entries to work out."""
    return count * size >= FLOATS_FROM


def in_parts(work: Callable[[Rows], T], rows: Rows | range, step: int, threads: bool = False) -> Iterator[T]:
    """work(part) for consecutive parts of `rows`, in order. Threads suit NumPy alone: Arb's precision is global."""

    def part(start: int) -> T:
        some = rows[start : start + step]
        return work(np.arange(some.start, some.stop, some.step) if isinstance(some, range) else some)

    starts = range(0, len(rows), step)
    alone = 1 if threads and len(starts) > 3 else len(starts)  # the first part fills every cache
    for start in starts[:alone]:
        tick()
        yield part(start)
    if alone < len(starts):
        from concurrent.futures import ThreadPoolExecutor  # slow to load, and small problems never need it

        workers = min(os.cpu_count() or 1, MOST_THREADS)
        with ThreadPoolExecutor(workers) as pool:
            for first in range(alone, len(starts), 16 * workers):
                tick()
                yield from pool.map(part, starts[first : first + 16 * workers])


def evaluate(tier: Tier, formula: Callable[[Tier, Rows], T], rows: Rows | range, size: int) -> Iterator[T]:
    """The formula on consecutive parts of `rows`, each small enough to stay in the cache and to end soon."""

    def work(part: Rows) -> Any:
        try:
            return tier.run(formula, part)
        except Singular as error:
            raise Singular(error.row if error.placed else int(part[error.row]), placed=True) from None

    entries = 2**17 if tier is FLOATS else 2**13 // (1 + tier.bits // 2048 if isinstance(tier, Arbs) else 1)
    return in_parts(work, rows, 1 + entries // max(size, 1), threads=tier is FLOATS)


def tier_signs(tier: Tier, formula: Formula, rows: Rows, size: int) -> Signs:
    """The signs that one tier can prove, and UNKNOWN elsewhere. `rows` must not be empty."""
    return np.concatenate(list(evaluate(tier, lambda t, part: t.signs(formula(t, part)), rows, size)))


def signs(formula: Formula, rows: Rows, size: int) -> Signs:
    """The exact signs of a formula whose rows each take about `size` entries to work out."""
    first, *later = [FLOATS, ARBS, EXACT] if worth_floats(len(rows), size) else [ARBS, EXACT]
    found = tier_signs(first, formula, rows, size)
    for tier in later:
        doubtful = np.flatnonzero((found == UNKNOWN).reshape(len(rows), -1).any(1))
        if len(doubtful):
            found[doubtful] = tier_signs(tier, formula, rows[doubtful], size)
    return found
