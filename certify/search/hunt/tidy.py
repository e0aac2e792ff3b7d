"""Random dictionaries that are pleasant to work by hand: short atoms, most of whole length, in plain subspaces."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from certify.logic.box import Example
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


def _nudged(batch: Any, rng: np.random.Generator) -> Any:
    """One atom of each is lengthened, and then one or two of its entries change a little, mostly non-zero ones."""
    rows, atoms = np.arange(len(batch)), rng.integers(batch.shape[1], size=len(batch))
    moved = batch[rows, atoms] * rng.integers(1, 7, (len(batch), 1))
    for chance in (1, 0.5):
        entries = (rng.random(moved.shape) + 0.5 * (moved != 0)).argmax(1)
        moved[rows, entries] += rng.choice((-2, -1, -1, 1, 1, 2), len(batch)) * (rng.random(len(batch)) < chance)
    batch[rows, atoms] = moved
    return batch


def varied(known: Any, shape: Shape, rng: np.random.Generator, entry: int) -> Any:
    """Known examples, each with one atom drawn afresh or nudged, or with some coordinates of all atoms stretched."""
    redrawn, nudged, stretched = (known[rng.integers(len(known), size=n * BATCH)] for n in (1, 2, 2))
    if len(fresh := tidy_batch(shape, rng, entry)):
        rows, atoms = np.arange(BATCH), rng.integers(redrawn.shape[1], size=BATCH)
        redrawn[rows, atoms] = fresh[rows % len(fresh), atoms]
    scales = rng.integers(1, 5, (len(stretched), 2))
    stretched *= np.where(rng.random((len(stretched), shape.dimension)) < 0.3, scales[:, :1], scales[:, 1:])[:, None]
    batch = np.concatenate([redrawn, _nudged(nudged, rng), stretched])
    batch = batch[abs(batch).max(2).min(1) > 0]
    batch //= np.gcd.reduce(batch, 2, keepdims=True)
    return rng.permutation(batch[abs(batch).max((1, 2)) <= entry])


def grown(example: Example, copies: int) -> Iterator[Example]:
    """The example with a further coordinate, whose axis joins each group in turn. That leaves more room to vary it."""
    padded = [tuple((*atom, 0) for atom in group) for group in example]
    axes = ((*[0] * len(example[0][0]), 1),) * copies
    for k in range(len(padded)):
        yield tuple(group + axes * (i == k) for i, group in enumerate(padded))
