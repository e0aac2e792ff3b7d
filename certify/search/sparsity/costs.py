"""About how many seconds a sweep takes on one core. A fixed sample shows how much the bounds will prune."""

from __future__ import annotations

import math

import numpy as np

from certify.exact.decide import Rows
from certify.kernel.sparsity.nsc import MOST_ATOMS
from certify.kernel.sparsity.shares import MOST_OPEN, STEPS, Prefixes, Tree
from certify.kernel.sparsity.span import Span
from certify.kernel.sparsity.spark import work_of
from certify.kernel.sparsity.sweep import Sweep
from certify.search.precision import scatter
from certify.search.sparsity.patterns import SPARE

AT_ONCE = 0.05  # a sweep this short is not worth estimating or avoiding
SECONDS_AN_ENTRY = 1.5e-8
SECONDS_A_RESIDUE = 1e-8
COMPLEX = 4  # how many times as long a sweep of `omp` takes for complex atoms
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


def sweep_seconds(work: Sweep) -> float:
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
    return total + share * unpruned_seconds(work)


def step_seconds(span: Span) -> float:
    """For one step of the iteration on one sign pattern."""
    return span.dictionary.count * (1e-9 + 3.5e-11 * span.rank)


def _some_children(tree: Tree, some: Prefixes) -> tuple[Prefixes, float]:
    """An even sample of the children of these prefixes, and how many each one stands for."""
    first, choices = tree.choices(some)
    ends = np.cumsum(choices)
    child = ((np.arange(taken := min(ends[-1], 512)) + scatter(taken)) * ends[-1] / max(taken, 1)).astype(np.intp)
    parent = np.searchsorted(ends, child, side="right")
    codes = first[parent] + child - (ends - choices)[parent]
    inherited = some.bounds[parent] + tree.shares.singles[codes >> 1]
    return Prefixes(np.column_stack([some.patterns[parent], codes]), inherited), ends[-1] / max(taken, 1)


def tree_seconds(span: Span, size: int, bound: float, program: float, tables: float) -> float:
    """To bound the shares of one size. Each open pattern takes `program`, and `tables` may go into preparing."""
    count, each = span.dictionary.count, step_seconds(span)
    if bound <= 0 or size > MOST_ATOMS or ("shares" not in vars(span) and count * STEPS[0] * each > tables):
        return math.inf
    by_singles = span.shares.singles[:size].sum()
    if size > 3 and by_singles >= bound - 2 * SPARE and "pairs" not in vars(span.shares):
        hopeless = by_singles > 1.6 * bound and math.comb(count, size - 2) > 1e10
        if hopeless or 8 * count**2 * each > tables:
            return math.inf
    tree, weight, total = Tree(span.shares, size, bound, SPARE), 0.5, 0.0
    some = tree.root
    for more in reversed(range(size)):
        some, stands_for = _some_children(tree, some)
        if stands_for == 0 or (weight := weight * stands_for) > 1e15:
            return total if stands_for == 0 else math.inf
        some = tree.tightened(some)
        going = (tree.choices(some)[1] > 0 if more else some.bounds >= bound - SPARE).sum()
        total += weight * each * (4 * len(some.bounds) + STEPS[min(more, 2)] * going)
    return total + 3 * weight * going * program if weight * going < MOST_OPEN else math.inf


def definite_seconds(count: int, size: int) -> float:
    """For one side of the restricted isometry constant."""
    prefixes = _bounded(math.comb(count - 2, size - 2)) if size > 2 else 1
    return 8e-9 * _bounded(math.comb(count, size)) + prefixes * (1e-6 + 1e-8 * size**2 * (count / size + size))
