"""Candidates with structure: some axes, or a classical frame, and up to two sparse atoms beside them.

Sharp examples often look like this, and a random dictionary of six or more atoms hardly ever does.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from certify.search.hunt.target import MOST_COST, Goal, Shape

MOST_ADDED = 2
ENTRIES = (1, 2, 3)
MOST_SHAPES, MOST_ATOMS = 40, 9  # for which axes are tried


@cache
def _sparse_atoms(used: int, dimension: int) -> Any:
    """The simplest first: one value on some of the `used` axes, another on one more, and a part beyond them all."""
    found = set()
    beyond = (*ENTRIES, 4, 5) if used < dimension else ()
    for run, first, second, last in product(range(used + 1), ENTRIES, (0, *ENTRIES), (0, *beyond)):
        inside = ([first] * run + [second] + [0] * used)[:used]
        found.add((*inside, last, *[0] * dimension)[:dimension])
    atoms = sorted((atom for atom in found if np.count_nonzero(atom) > 1), key=lambda atom: (sum(atom), atom))
    return np.array(atoms, int).reshape(-1, dimension)


def _beside(core: Any, added: int, dimension: int, most: int, rng: np.random.Generator) -> Any:
    """A batch of the core followed by so many sparse atoms. A second one takes its coordinates at random."""
    atoms, core = _sparse_atoms(core.shape[1], dimension), np.pad(core, ((0, 0), (0, dimension - core.shape[1])))
    if added == 0:
        return core[None]
    extra = atoms[:most, None]
    if added == 2 and len(atoms):
        first, second = atoms[(len(atoms) * rng.random((2, most)) ** 2).astype(int)]
        extra = np.stack([first, rng.permuted(second, axis=1) * rng.choice((1, -1), second.shape)], 1)
    return np.concatenate([np.broadcast_to(core, (len(extra), *core.shape)), extra], 1)


def _frames(frames: Sequence[Any], shape: Shape) -> list[Any]:
    """Those that can begin a dictionary of this shape: all of it, its inliers, or all but one atom."""
    count, dimension = shape.size
    counts = {count, count - 1, shape.groups[0]} & {*range(count - MOST_ADDED, count + 1)}
    return [frame for frame in frames if len(frame) in counts and dimension - 1 <= frame.shape[1] <= dimension]


def _axes(shape: Shape) -> list[Any]:
    count, dimension = shape.size
    sizes = range(max(count - MOST_ADDED, dimension - MOST_ADDED, 1), min(count - 1, dimension) + 1)
    return [np.eye(size, dtype=int) for size in reversed(sizes)] if count <= MOST_ATOMS else []


def batches(target: Goal, shape: Shape, rng: np.random.Generator) -> Iterator[Any]:
    """Where there are outliers, the sparse atoms take a turn among them and a turn among the inliers."""
    count, dimension = shape.size
    most = min(MOST_COST // target.cost(shape), 200)
    for core in (*_axes(shape), *_frames(target.frames, shape)):
        if (most or len(core) == count) and len(atoms := _beside(core, count - len(core), dimension, most, rng)):
            yield np.concatenate([atoms, atoms[:, ::-1]]) if len(shape.groups) > 1 else atoms


def shapes_for(target: Goal, shapes: Sequence[Shape]) -> list[Shape]:
    """One shape for each size that has such candidates. They never span the classes of a clustering."""
    if target.box.question == "cluster":
        return []
    sizes = list({(shape.dimension, shape.groups): shape for shape in reversed(shapes)}.values())
    sizes.sort(key=lambda shape: shape.size)
    by_axes = [shape for shape in sizes if _axes(shape)][:MOST_SHAPES]
    return by_axes + [shape for shape in sizes if shape not in by_axes and _frames(target.frames, shape)][:MOST_SHAPES]
