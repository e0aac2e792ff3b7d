"""One seeded attempt at one shape: structured or random integers, or an optimised margin that is then rounded.

Each group is a matrix of coefficients times a basis, so that it keeps its rank when both are moved or rounded.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from certify.logic.box import Example
from certify.search.hunt import structured
from certify.search.hunt.measures import Doubles, unit
from certify.search.hunt.target import MOST_COST, Goal, Order, Shape, split

BOUNDS = (1, 2, 3, 5, 9)
SCALES = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 50, 100, 300, 1000, 10_000)
PARENTS, CHILDREN = 6, 48
RANDOM, STRUCTURED = 0, -1


class Attempt(NamedTuple):
    """The result depends on these fields alone, and so not on who makes the attempt or when."""

    shape: Shape
    steps: int  # of optimisation; or RANDOM, or STRUCTURED
    seed: tuple[int, ...]
    below: Order | None = None


def _random_group(rng: np.random.Generator, batch: int, shape: Shape, k: int, bound: int) -> Any:
    """Sparse atoms, often in a coordinate subspace or including a basis, because ties and small entries live there."""
    count, rank, dimension = shape.groups[k], shape.ranks[k], shape.dimension

    def integers(rows: int, columns: int, most: Any) -> Any:
        kept = rng.random((batch, rows, columns)) > rng.uniform(-0.3, 0.7, (batch, 1, 1))
        x = rng.integers(1, most + 1, kept.shape) * rng.choice((-1, 1, 1), kept.shape)
        return x * (kept & (rng.random(kept.shape) > 0.5 / (1 + most)) | (np.arange(columns) == chosen(rows, columns)))

    def chosen(rows: int, columns: int) -> Any:
        return rng.integers(columns, size=(batch, rows, 1))

    def coin(chance: Any) -> Any:
        return rng.random((batch, 1, 1)) < chance

    aligned = coin(0.5 if rank < dimension else 1)
    start = np.where(coin(0.7), sum(shape.ranks[:k]), chosen(1, dimension))[:, 0]  # mostly apart from earlier groups
    axes = np.eye(dimension, dtype=int)[(start + np.arange(rank)) % dimension]
    coefficients = integers(count, rank, np.where(aligned, bound, 1))
    leading = coin(np.where(aligned, 0.3, 0.8)) & (np.arange(count)[:, None] < np.minimum(rank, count - chosen(1, 3)))
    coefficients = np.where(leading, np.eye(count, rank, dtype=int), coefficients)
    return coefficients @ np.where(aligned, axes, integers(rank, dimension, bound))


def _sampled(target: Goal, shape: Shape, rng: np.random.Generator, entry: int) -> Iterator[Any]:
    for bound in sorted({min(bound, entry) for bound in BOUNDS}):
        batch = min(max(MOST_COST // bound**2 // target.cost(shape), 4), 400)
        yield np.concatenate([_random_group(rng, batch, shape, k, bound) for k in range(len(shape.groups))], 1)


class _Parameters:
    """Dictionaries of one shape as arrays of parameters: the atoms' coefficients, then the bases that are free.

    The first group lies in a coordinate subspace, which a rotation could always arrange.
    """

    def __init__(self, shape: Shape, normalize: bool) -> None:
        self.shape, self.normalize, self.count = shape, normalize, sum(shape.groups)
        self.free = [rank if k > 0 and rank < shape.dimension else 0 for k, rank in enumerate(shape.ranks)]
        widths = [*np.repeat(shape.ranks, shape.groups), *[shape.dimension] * sum(self.free)]
        self.mask = np.arange(shape.dimension) < np.array(widths)[:, None]

    def atoms(self, x: Any) -> Any:
        groups, bases = split(x[:, : self.count], self.shape.groups), split(x[:, self.count :], self.free)
        pairs = zip(groups, bases, strict=True)
        return np.concatenate([c[..., : b.shape[1]] @ b if b.shape[1] else c for c, b in pairs], 1)

    def tidy(self, x: Doubles) -> Doubles:
        return unit(x * self.mask) if self.normalize else x * self.mask

    def start(self, rng: np.random.Generator, batch: int) -> Doubles:
        """Half have their first group spread out by repulsion: a large inradius is too rare to meet by chance."""
        x = self.tidy(rng.normal(size=(batch, *self.mask.shape)))
        count = self.shape.groups[0]
        lines = unit(x[: (batch + 1) // 2, :count])
        for step in np.geomspace(0.5, 0.02, 60) / count ** (1 / max(self.shape.ranks[0] - 1, 1)):
            cosines = (lines @ lines.mT) * (1 - np.eye(count))
            force = (cosines / (1 + 1e-9 - cosines**2) ** 1.5) @ lines
            force -= lines * (force * lines).sum(-1, keepdims=True)
            lines = unit(lines - 2 * step * unit(force))
        x[: len(lines), :count] = lines
        return x

    def rounded(self, x: Doubles, scale: int, rng: np.random.Generator) -> Any:
        """Atoms that will be normalised may each take a scale of their own."""
        own = rng.integers((scale + 1) // 2, scale + 1, (*x.shape[:2], 1)) / abs(x).max(2, keepdims=True)
        free = self.normalize & (np.arange(x.shape[1]) < self.count)[:, None]
        common = scale / abs(x).max((1, 2), keepdims=True) if self.normalize else scale / 3
        return self.atoms(np.rint(x * np.where(free, own, common)).astype(int))


def _optimised(target: Goal, attempt: Attempt, rng: np.random.Generator, entry: int) -> Iterator[Any]:
    """The margin is a minimum of maxima, so it is climbed by mutation and selection, which need no gradient."""
    family = _Parameters(attempt.shape, target.box.normalize)
    children = min(max(MOST_COST // 4 // target.cost(attempt.shape), 4), CHILDREN)
    x, scores = family.start(rng, children), np.empty(0)
    for step in range(attempt.steps):
        fresh = target.screen(family.atoms(x[len(scores) :]), attempt.shape.groups)[0]
        scores = np.concatenate([scores, fresh])
        best = np.argsort(-scores, kind="stable")[:PARENTS]
        x, scores = x[best], scores[best]
        if step + 1 == attempt.steps or np.ptp(scores) == 0 == np.ptp(fresh):
            break
        reach = 10 ** rng.uniform(-1 - 2.5 * step / attempt.steps, 0, (children, 1, 1))
        moved = rng.random((children, x.shape[1], 1)) < rng.uniform(1 / x.shape[1], 1, (children, 1, 1)) ** 2 + 0.1
        parents = x[rng.integers(len(x), size=children)]
        noise = rng.normal(size=parents.shape) * np.where(rng.random(reach.shape) < 0.3, abs(parents), 1)
        x = np.concatenate([x, family.tidy(parents + reach * moved * noise)])
    if scores[0] > 0:
        for scale in sorted({min(scale, entry) for scale in SCALES}):
            yield family.rounded(x[rng.integers((scores > 0).sum(), size=children)], scale, rng)


def batches(target: Goal, attempt: Attempt, rng: np.random.Generator, entry: int) -> Iterator[Any]:
    """The integer dictionaries of an attempt, in arrays. `entry` guides their size."""
    if attempt.steps == STRUCTURED:
        return structured.batches(target, attempt.shape, rng)
    if attempt.steps == RANDOM:
        return _sampled(target, attempt.shape, rng, entry)
    return _optimised(target, attempt, rng, entry)


def run(target: Goal, attempt: Attempt) -> Example | None:
    """The best example that the attempt certifies. It ends at the first that is not degenerate."""
    rng, below, best = np.random.default_rng(attempt.seed), attempt.below, None
    entry = target.box.entry
    if below and not below.degenerate and attempt.shape.size == (below.atoms, below.dimension):
        entry = below.entry
    elif below and attempt.steps == RANDOM:  # large random entries seldom improve on anything
        entry = min(entry, max(below.entry, 2))
    if attempt.steps > 0 and target.tree is None:  # there is no margin to climb
        return None
    with np.errstate(all="ignore"):
        for atoms in batches(target, attempt, rng, entry):
            hits = target.hits(atoms, attempt.shape.groups, below)
            # Where the screen is blind, the smallest hits are the same every time, so others get a turn.
            proper = sum(not order.degenerate for order, _ in hits) or len(hits)
            others = sorted(rng.permutation(range(2, proper))[:6].tolist())
            if found := target.certified([*hits[:2], *(hits[i] for i in others), *hits[proper : proper + 1]], below):
                best, below = found, target.order(found)
                if not below.degenerate:
                    break
    return best
