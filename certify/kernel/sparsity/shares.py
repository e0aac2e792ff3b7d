"""Upper bounds on the shares of all the patterns of one size, without a hint for each.

The share of a pattern u is the largest u·z/‖z‖₁ over the null vectors z. It is at most ‖u − Yw‖∞ for every w, if the
columns of Y are orthogonal to the null vectors. So the iteration that finds w needs no proof, and only that norm does.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certify.exact.balls import GROW, Balls, Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.cells import signs_of

SINGLE = 2.0**-23  # the relative error of one operation in single precision
MOST_OPEN = 2**18  # patterns that a sweep may leave open
BATCH = 2**16  # entries worked on at once
STEPS = 96, 6, 24  # of the iteration, for a pattern that lacks no atom, one atom, or more


class Shares:
    """Bounds on single patterns. Their atoms are numbered by `order`, which puts the largest shares first."""

    def __init__(self, images: Balls) -> None:
        count, rank = images.shape
        with np.errstate(all="ignore"):
            self._y = images.mid.astype(np.float32)
            errors = np.linalg.norm(images.rad, axis=1) + (rank + 2) * SINGLE * np.linalg.norm(images.mid, axis=1)
        self._blur = 2 * float(errors.max()) + 2.0**-60  # |Yw − fl(Yw)| ≤ blur·(‖w‖ + 1), entry by entry
        singles = self.bounds(2 * np.arange(count)[:, None], np.zeros(count), STEPS[0])
        self.order = np.argsort(-singles, kind="stable")
        self.singles, self._y = singles[self.order], self._y[self.order]

    def bounds(self, patterns: Rows, enough: Doubles, steps: int, spare: float = 0) -> Doubles:
        """A bound on each pattern's share. The work on one stops once it is `spare` below `enough`."""
        found, most = np.ones(len(patterns)), 64 + BATCH // len(self._y)
        with np.errstate(all="ignore"):
            for start in range(0, len(patterns), most):
                part = slice(start, start + most)
                found[part] = self._iterate(patterns[part], enough[part], steps, spare)
        return found

    def _iterate(self, patterns: Rows, enough: Doubles, steps: int, spare: float) -> Doubles:
        """Alternating projection, with momentum, between the vectors u − Yw and a cube. A column is a pattern."""
        tick()
        y, live, best = self._y, np.arange(len(patterns)), np.ones(len(patterns))
        u = np.zeros((len(y), len(patterns)), np.float32)
        u[patterns >> 1, live[:, None]] = signs_of(patterns)
        w = y.T @ u * np.float32(1.4)
        move = np.zeros_like(w)
        for step in range(steps):
            h = u - y @ w
            size = np.maximum(h.max(0), -h.min(0)).astype(float) * GROW
            size += self._blur * (np.sqrt(np.einsum("ij,ij->j", w, w)).astype(float) + 1)
            best[live] = now = np.fmin(best[live], size)  # fmin passes over NaN
            going = np.flatnonzero(now >= enough[live] - spare)
            if len(going) == 0:
                break
            if 4 * len(going) < 3 * len(live):
                live, now = live[going], now[going]
                u, h, w, move = (x.take(going, axis=1) for x in (u, h, w, move))
            edge = np.maximum(now * (1 - 1 / (1.5 + 0.4 * step)), 0.8 * enough[live]).astype(np.float32)
            h -= np.minimum(np.maximum(h, -edge), edge)
            move = np.float32(0.7) * move + np.float32(1.4) * (y.T @ h)
            w += move
        return best

    @cached_property
    def pairs(self) -> Doubles:
        """For each atom, a bound on the shares of all the patterns of two atoms from that one on."""
        count = len(self._y)
        pairs = np.zeros(count + 1)
        for atom in reversed(range(count - 1)):
            later = np.arange(2 * atom + 2, 2 * count)
            patterns = np.column_stack([np.full(len(later), 2 * atom), later])
            enough = max(pairs[atom + 1], 1.6 * self.singles[atom])  # less is seldom worth the work
            worst = self.bounds(patterns, np.full(len(later), enough), 2 * STEPS[2]).max()
            pairs[atom] = max(worst, pairs[atom + 1])
        return pairs


class Prefixes(NamedTuple):
    """Ascending patterns whose first sign is +, each with a bound on its share."""

    patterns: Rows
    bounds: Doubles


class Tree:
    """The patterns of one size whose shares are not shown to be below `goal`.

    Lemma: the share of a pattern is at most the sum of the shares of its parts. `tails[r][j]` bounds the share of
    any r signed atoms from atom j on, so a prefix needs no next atom j for which the sum is below the goal.
    """

    def __init__(self, shares: Shares, size: int, goal: float, spare: float = 0) -> None:
        self.shares, self.size, self.goal, self.spare = shares, size, goal - 2.0**-40, spare
        self.count = count = len(shares.singles)
        padded = np.concatenate([shares.singles, np.zeros(size)])
        self.tails = [np.zeros(count + 1)]
        for r in range(size):
            self.tails.append((self.tails[r] + padded[r : r + count + 1]) * GROW)
        if size > 3 and self.tails[size][0] >= self.goal - spare:  # each atom lies in r − 1 of the r(r − 1)/2 pairs
            self.tails[2:] = [np.minimum(self.tails[r], shares.pairs * (r / 2) * GROW) for r in range(2, size + 1)]
        self.root = Prefixes(np.zeros((1, 0), np.intp), np.zeros(1))

    def tightened(self, some: Prefixes) -> Prefixes:
        """These prefixes with their own bounds, where those are better than what they inherit."""
        more = self.size - some.patterns.shape[1]
        enough = self.goal - self.tails[more][(some.patterns[:, -1] >> 1) + 1]
        own = self.shares.bounds(some.patterns, enough, STEPS[min(more, 2)], self.spare)
        return Prefixes(some.patterns, np.minimum(own, some.bounds))

    def choices(self, some: Prefixes) -> tuple[Rows, Rows]:
        """For each prefix, the first code that can come next, and how many codes from there on are needed."""
        depth = some.patterns.shape[1]
        first = (some.patterns[:, -1] >> 1) + 1 if depth else np.zeros(1, np.intp)
        tail = self.tails[self.size - depth][: self.count - self.size + depth + 1]  # it never grows
        needed = np.searchsorted(-tail, some.bounds + self.spare - self.goal, side="right")
        return 2 * first, 2 * np.maximum(needed - first, 0)

    def children(self, some: Prefixes, most: int) -> Iterator[Prefixes]:
        """Each prefix with each signed atom that is needed next, in batches. Of ±u, one is enough."""
        first, choices = self.choices(some)
        ends, stride = np.cumsum(choices), 1 if some.patterns.shape[1] else 2
        for start in range(0, ends[-1], most * stride):
            child = np.arange(start, min(start + most * stride, ends[-1]), stride)
            parent = np.searchsorted(ends, child, side="right")
            codes = first[parent] + child - (ends - choices)[parent]
            inherited = (some.bounds[parent] + self.shares.singles[codes >> 1]) * GROW
            yield Prefixes(np.column_stack([some.patterns[parent], codes]), inherited)

    def _descend(self, start: Iterator[Prefixes], depth: int, most: int) -> Iterator[Prefixes]:
        stack = [start]
        while stack:
            if (batch := next(stack[-1], None)) is None:
                stack.pop()
            elif batch.patterns.shape[1] == depth:
                yield batch
            else:
                stack.append(self.children(self.tightened(batch), most))

    def parts(self) -> Iterator[Prefixes]:
        most = 2**14 if self.size < 4 else 2**12 if self.size == 4 else 2**10
        return self._descend(self.children(self.root, most), min(self.size, 3), most)

    def __call__(self, part: Prefixes) -> Rows:
        """What stays open in one part, with the atoms' own numbers. A list longer than MOST_OPEN is cut short."""
        found = [np.zeros((0, self.size), np.intp)]
        for batch in self._descend(iter([part]), self.size, 2**14):
            found.append(batch.patterns[self.tightened(batch).bounds >= self.goal - self.spare])
            if sum(map(len, found)) > MOST_OPEN:
                break
        codes = np.vstack(found)
        codes = np.sort(2 * self.shares.order[codes >> 1] + (codes & 1))
        return codes ^ (codes[:, :1] & 1)
