"""Smaller neighbours of an example. Each goes through the screen and the kernel like any other candidate."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from certify.logic.box import Example
from certify.search.hunt.target import Goal, matrix

MOST_JUDGED = 40  # of each kind of neighbour


def _changed(atoms: Any, rows: Any, values: Any) -> Any:
    batch = np.repeat(atoms[None], len(rows), 0)
    batch[np.arange(len(rows)), rows] = values
    return batch


def _neighbours(example: Example) -> Iterator[tuple[Any, tuple[int, ...]]]:
    """Batches with their groups' sizes, the boldest changes first."""
    atoms, groups = matrix(example), tuple(map(len, example))
    (count, dimension), axes = atoms.shape, np.eye(atoms.shape[1], dtype=int)
    for k, end in enumerate(np.cumsum(groups)):
        if groups[k]:
            fewer = tuple(n - (i == k) for i, n in enumerate(groups))
            if count > 1:
                yield np.array([np.delete(atoms, j, 0) for j in range(end - groups[k], end)]), fewer
    if dimension > 1:
        yield np.array([np.delete(atoms, i, 1) for i in range(dimension)]), groups
    tops = abs(atoms).max(1, keepdims=True)
    scales = np.unique(np.geomspace(1, tops.max(), 24).round())[:, None, None]
    scaled = np.rint(atoms * np.minimum(scales / tops, 1)).astype(int)
    yield scaled, groups
    shears = [
        axes + sign * np.outer(axes[i], axes[j]) for i, j in permutations(range(dimension), 2) for sign in (1, -1)
    ]
    yield atoms @ np.array([*shears, *(axes - k * np.diag(axis) for axis in axes for k in (1, 2))]), groups
    steps = np.concatenate([axes, -axes, *([a - b, a + b, -a - b] for a, b in permutations(axes[:4], 2))])
    options = np.concatenate(
        [scaled, atoms + steps[:, None], atoms * (1 - axes[:, None]), atoms * (1 - 2 * axes[:, None])]
    )
    which, rows = np.nonzero((abs(options).max(2) <= tops.T) & (abs(options).sum(2) <= abs(atoms).sum(1)))
    yield _changed(atoms, rows, options[which, rows]), groups


def smaller(target: Goal, example: Example) -> Example | None:
    below = target.order(example)
    with np.errstate(all="ignore"):
        for atoms, groups in _neighbours(example):
            if found := target.certified(target.hits(atoms, groups, below)[:MOST_JUDGED], below):
                return found
    return None
