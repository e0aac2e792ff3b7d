"""Random dictionaries that are pleasant to work by hand: short atoms, most of whole length, in plain subspaces."""

from __future__ import annotations

from typing import Any

import numpy as np

from certify.search.hunt.target import Shape

# The sizes of an atom's entries, and how often they are drawn. The first two rows have whole lengths.
PATTERNS = {
    **{(1,): 8, (3, 4): 6, (1, 2, 2): 6, (1, 1, 1, 1): 6, (2, 3, 6): 4, (1, 2, 2, 4): 3, (1, 1, 3, 5): 2},
    **{(1, 4, 8): 2, (4, 4, 7): 2, (2, 4, 5, 6): 1, (2, 6, 9): 1, (6, 6, 7): 1, (5, 12): 1, (3, 4, 12): 1},
    **{(1, 1): 3, (1, 2): 2, (1, 1, 1): 2, (1, 1, 2): 1, (1, 3): 1},
}
MOST_ENTRY = 12
BATCH = 200


def _atoms(rng: np.random.Generator, count: int, width: int, entry: int) -> Any:
    fitting = [pattern for pattern in PATTERNS if len(pattern) <= width and max(pattern) <= entry]
    weights = np.array([PATTERNS[pattern] for pattern in fitting])
    table = np.array([[*pattern, *[0] * (width - len(pattern))] for pattern in fitting])
    atoms = table[rng.choice(len(table), (BATCH, count), p=weights / weights.sum())]
    return rng.permuted(atoms, axis=2) * rng.choice((1, 1, -1), atoms.shape)


def tidy_batch(shape: Shape, rng: np.random.Generator, entry: int) -> Any:
    """Each group lies in a coordinate subspace. A later class may be reflected out of it, which keeps lengths whole."""
    groups, dimension = [], shape.dimension
    for k, (count, rank) in enumerate(zip(shape.groups, shape.ranks, strict=True)):
        atoms = np.pad(_atoms(rng, count, rank, entry), ((0, 0), (0, 0), (0, dimension - rank)))
        if k > 0 and rank < dimension:
            atoms, mirror = np.roll(atoms, dimension - rank, 2), _atoms(rng, 1, dimension, 2)
            atoms = atoms * (mirror @ mirror.mT) - 2 * atoms @ mirror.mT @ mirror
            atoms //= np.gcd.reduce(atoms, 2, keepdims=True)
        groups.append(atoms)
    batch = np.concatenate(groups, 1)
    return batch[abs(batch).max((1, 2)) <= min(entry, MOST_ENTRY)]


def varied(known: Any, shape: Shape, rng: np.random.Generator, entry: int) -> Any:
    """Known examples, each with one atom drawn afresh, or with some coordinates of all its atoms stretched."""
    batch, rows = known[rng.integers(len(known), size=4 * BATCH)], np.arange(BATCH)
    if len(fresh := tidy_batch(shape, rng, entry)):
        atoms = rng.integers(batch.shape[1], size=BATCH)
        batch[rows, atoms] = fresh[rows % len(fresh), atoms]
    scales = rng.integers(1, 5, (3 * BATCH, 2))
    batch[BATCH:] *= np.where(rng.random((3 * BATCH, shape.dimension)) < 0.3, scales[:, :1], scales[:, 1:])[:, None]
    batch //= np.gcd.reduce(batch, 2, keepdims=True)
    return batch[abs(batch).max((1, 2)) <= entry]
