"""Dictionaries on which conditions fail by a coincidence, to which no gradient leads.

Basis pursuit, for one, succeeds with a ratio of 0 until the outliers' span meets the subspace exactly.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certify.search.hunt.measures import Doubles, lengths, unit
from certify.search.radius.descent import Box, with_ranks
from certify.search.radius.excess import Group, likely_supports

Collapse = tuple[Doubles, list[Group]]


def _flattened(atoms: Doubles, group: Group) -> Collapse:
    return with_ranks(atoms, [group]), [group]


def _through(line: Doubles, points: Doubles, rank: int) -> Doubles:
    """The points in the subspace of this rank that holds the line and fits them best."""
    along = np.outer(points @ line, line)
    frame = np.linalg.svd(points - along, full_matrices=False)[2][: rank - 1]
    return along + (points - along) @ frame.T @ frame


def twins(box: Box) -> Iterator[Collapse]:
    """Two atoms that are not of one group are put on one line. If lengths count, the stranger is made the longer."""
    atoms, home = box.centre.copy(), -1 - np.arange(len(box.centre))
    for k, group in enumerate(box.groups):
        home[group.atoms] = k
    cosines = unit(atoms) @ unit(atoms).T
    apart = np.sqrt(np.abs(1 - cosines**2)) * np.minimum.outer(lengths(atoms), lengths(atoms))
    allowed = (home[:, None] != home) & ((home[:, None] >= 0) | (not box.groups))
    if allowed.any():
        i, j = np.unravel_index(np.where(allowed, apart, np.inf).argmin(), apart.shape)
        pair = np.array([i, j])
        if not box.normalize:
            atoms[j] = np.copysign(1.1, cosines[i, j]) * atoms[i]
        line = unit(atoms[i] + np.copysign(1, cosines[i, j]) * atoms[j])
        atoms[pair] = _through(line, atoms[pair], 1)
        for rows, rank in box.groups:
            if rank < len(rows) and np.isin(pair, rows).any():
                atoms[rows] = _through(line, atoms[rows], rank)
        yield atoms, [Group(pair, 1), *box.groups]


def intruder(box: Box) -> Iterator[Collapse]:
    """The nearest outlier is put into the span of the inliers, where no unit atom costs less than 1."""
    (inliers, rank), atoms = box.groups[0], box.centre
    if len(outliers := np.delete(np.arange(len(atoms)), inliers)):
        frame = np.linalg.svd(atoms[inliers], full_matrices=False)[2][:rank]
        nearest = outliers[lengths(atoms[outliers] - atoms[outliers] @ frame.T @ frame).argmin()]
        yield _flattened(atoms, Group(np.append(inliers, nearest), rank))


def dependence(box: Box, size: int) -> Iterator[Collapse]:
    """The most nearly dependent atoms, so many of them, are made dependent."""
    atoms = box.centre
    if 1 < size <= min(atoms.shape):
        supports = likely_supports(unit(atoms), size, 2**21 // (size * atoms.shape[1]))
        least = np.linalg.svd(atoms[supports], compute_uv=False)[:, -1]
        yield _flattened(atoms, Group(supports[least.argmin()], size - 1))
