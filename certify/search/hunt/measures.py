"""The values and verdicts of many small dictionaries at once, by brute force in doubles. They only guide the hunt.

Arrays of atoms have the axes (dictionary, atom, coordinate). A verdict is given as its gap: positive if it holds.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations, product
from math import comb
from typing import Any, TypeAlias

import numpy as np

from certify.kernel.partition import LADDER, LEFT_SIDES

Doubles: TypeAlias = Any
Measures: TypeAlias = dict[str, Any]
NOISE = 1e-9


def gap(left: Doubles, right: Doubles) -> Doubles:
    """How well `left < right` holds, from −1 to 1 whatever the scale."""
    return (right - left) / (abs(left) + abs(right) + 1e-4)


def unit(atoms: Doubles) -> Doubles:
    return atoms / np.sqrt(np.einsum("...i,...i", atoms, atoms) + 1e-300)[..., None]


def _lengths(vectors: Doubles) -> Doubles:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def _top(x: Doubles) -> Doubles:
    """The largest size within each dictionary; 0 if there is nothing."""
    return abs(x).reshape(len(x), -1).max(1, initial=0)


@cache
def _subsets(count: int, size: int) -> Any:
    return np.array(list(combinations(range(count), size)), int)


@cache
def _signs(size: int) -> Doubles:
    return np.array([(1, *rest) for rest in product((1, -1), repeat=size - 1)], float)


def ranks(atoms: Doubles) -> Any:
    return (np.linalg.eigvalsh(atoms.mT @ atoms) > NOISE / 100).sum(-1)


def _basis(atoms: Doubles, rank: int) -> Doubles:
    return np.linalg.eigh(atoms.mT @ atoms)[1][..., -rank:]


def _cosines(atoms: Doubles) -> Doubles:
    return abs(atoms @ atoms.mT) * (1 - np.eye(atoms.shape[1]))


def _face_points(phi: Doubles, size: int) -> Doubles:
    """The least-norm point of every set of `size` independent signed atoms if it lies in the polar, and else 0."""
    faces = phi[:, _subsets(phi.shape[1], size)]
    gram = faces @ faces.mT
    sound = np.linalg.det(gram) > NOISE / 1e4
    points = _signs(size) @ (np.linalg.inv(np.where(sound[..., None, None], gram, np.eye(size))) @ faces)
    points = (points * sound[..., None, None]).reshape(len(phi), -1, phi.shape[2])
    return points * (abs(phi @ points.mT).max(1) < 1 + NOISE)[..., None]


def _bp_ratio(points: Doubles, psi: Doubles, basis: Doubles) -> Doubles:
    """The largest ω·Ψz/‖z‖₁ with Ψz in S. It is reached at a z that is the only one on its support."""
    across = psi - psi @ basis @ basis.mT
    best = np.zeros(len(psi))
    for size in range(1, min(psi.shape[1], psi.shape[2] - basis.shape[2] + 1) + 1):
        chosen = _subsets(psi.shape[1], size)
        scales, vectors = np.linalg.eigh(across[:, chosen] @ across[:, chosen].mT)
        z = vectors[..., 0] * (scales[..., :1] < NOISE / 1e4) / abs(vectors[..., 0]).sum(-1, keepdims=True)
        best = np.maximum(best, _top(np.einsum("bck,bckd->bcd", z, psi[:, chosen]) @ points.mT))
    return best


def partition_cost(inliers: int, rank: int, outliers: int, dimension: int, names: Collection[str]) -> int:
    """About how many entries `partition` works out for each dictionary."""
    circuits = sum(comb(outliers, k) for k in range(min(outliers, dimension - rank + 1) + 1))
    rivals = circuits if "bp" in names or "bp_ratio" in names else outliers
    return comb(inliers, rank) * (2 ** (rank - 1) * (inliers + rivals + dimension) + 20 * rank**2) + 100 * rivals


def partition(phi: Doubles, psi: Doubles, rank: int, names: Collection[str]) -> Measures:
    basis, points = _basis(phi, rank), _face_points(phi, rank)
    lengths = _lengths(points)
    products = abs(psi @ points.mT).max(1, initial=0)
    found = {
        "inradius": 1 / lengths.max(1),
        "subspace_coherence": _top(_lengths(psi @ basis)),
        "dual_coherence": _top(products / (lengths + 1e-300)),
        "omp_ratio": _top(products),
    }
    if "bp" in names or "bp_ratio" in names:
        found["bp_ratio"] = _bp_ratio(points, psi, basis)
    if "theorem14" in names or "coherence" in names:
        found["coherence"] = _top(_cosines(np.concatenate([phi, psi], 1)))
    if "dual_points" in names:  # cells that share a point share its count
        tight = (products := phi @ points.mT).round() * (abs(products) > 1 - NOISE)
        marks = np.sort(abs(np.sqrt(np.pi + np.arange(phi.shape[1])) ** 3 @ tight), 1)
        found["dual_points"] = 2.0 * (np.diff(marks, prepend=0) > NOISE).sum(1)
    right = {"theorem14": 1 / (2 * phi.shape[1] - 1), "prc": found["inradius"], "drc": found["inradius"]}
    return found | {name: gap(found[left], right.get(name, 1)) for name, left in LEFT_SIDES.items() if left in found}


def _at_size(atoms: Doubles, size: int, names: Collection[str], spark: Doubles) -> Measures:
    """The gap of the worst support of one size."""
    count, dimension = atoms.shape[1:]
    babel = np.sort(_cosines(atoms))[..., ::-1].cumsum(-1).max(1)
    found = {
        "theorem14": gap(babel[:, 0], 1 / (2 * size - 1)),
        "babel": gap(babel[:, size - 1] + babel[:, size - 2] * (size > 1), 1),
        "unique": gap(2 * size, spark),
    }
    if (wanted := [name for name in LADDER if name in names]) and size <= dimension:
        inside, outside = _subsets(count, size), _subsets(count, count - size)[::-1]
        phi, psi = (atoms[:, part].reshape(len(atoms) * len(inside), -1, dimension) for part in (inside, outside))
        each = partition(phi, psi, size, wanted)
        found |= {name: each[name].reshape(len(atoms), -1).min(1) for name in wanted}
    return {name: np.where(spark > size, found.get(name, -1.0), -1.0) for name in (*found, *wanted)}


def sparsity_cost(count: int, dimension: int, names: Collection[str]) -> int:
    sizes = range(1, min(count, dimension) + 1)
    return sum(comb(count, m) * (100 + partition_cost(m, m, count - m, dimension, names)) for m in sizes)


def sparsity(atoms: Doubles, level: int | None, names: Collection[str]) -> Measures:
    """`level(name)` is a list: the gap of the statement that the level is 0, that it is 1, and so on."""
    count, dimension = atoms.shape[1:]
    spark = np.full(len(atoms), dimension + 1 if count > dimension else 1e9)
    for size in range(min(count, dimension), 1, -1):
        chosen = atoms[:, _subsets(count, size)]
        spark[(np.linalg.det(chosen @ chosen.mT) < NOISE / 1e4).any(1)] = size
    found: Measures = {"spark": spark, "coherence": _top(_cosines(atoms))}
    if "level" not in names:
        return found | (_at_size(atoms, level, names, spark) if level else {})
    sizes = [_at_size(atoms, size, names, spark) for size in range(1, count + 1)]
    for name in sizes[0]:
        gaps = np.array([np.ones(len(atoms)), *(at[name] - NOISE for at in sizes), -np.ones(len(atoms))])
        found[f"level({name})"] = list(np.minimum(np.minimum.accumulate(gaps)[:-1], -gaps[1:]))
    return found | (sizes[level - 1] if level else {})


def _direction(phi: Doubles, point: Doubles, rank: int) -> Doubles:
    """The least-norm maximiser of point·η over the polar."""
    points = np.concatenate([_face_points(phi, size) for size in range(1, rank + 1)], 1)
    gains = abs(points @ point[..., None])[..., 0]
    best = np.where(gains > gains.max(1, keepdims=True) - NOISE, _lengths(points), np.inf).argmin(1)
    return points[np.arange(len(points)), best]


def _omp_gap(phi: Doubles, psi: Doubles, residual: Doubles, rank: int) -> Doubles:
    """The least lead of the inliers along one path of OMP."""
    rows, least = np.arange(len(phi)), np.ones(len(phi))
    across = phi
    for _ in range(rank):
        own = abs(phi @ residual[..., None])[..., 0]
        lead = gap(_top(psi @ unit(residual)[..., None]), own.max(1) / _lengths(residual))
        least = np.where(_lengths(residual) > NOISE, np.minimum(least, lead), least)
        step = unit(across[rows, own.argmax(1)])
        residual = residual - step * (step * residual).sum(-1, keepdims=True)
        across = across - (across @ step[..., None]) * step[:, None]
    return least


def _class(points: Doubles, psi: Doubles, rank: int, names: Collection[str]) -> Measures:
    batch, count, dimension = points.shape
    if count <= rank:
        return dict.fromkeys(("theorem15", "dual_directions", "ssc_bp", "ssc_omp"), np.full(batch, -1.0))
    phi = points[:, _subsets(count, count - 1)[::-1]].reshape(batch * count, count - 1, dimension)
    left_out, psi = points.reshape(-1, dimension), psi.repeat(count, 0)
    each = partition(phi, psi, rank, ())
    found = {
        "inradius": each["inradius"].reshape(batch, -1).min(1),
        "dual_coherence": _top(each["dual_coherence"].reshape(batch, -1)),
    }
    gaps = {"theorem15": gap(found["dual_coherence"], found["inradius"])}
    if "dual_directions" in names or "direction_coherence" in names:
        products = psi @ unit(_direction(phi, left_out, rank))[..., None]
        found["direction_coherence"] = _top(products.reshape(batch, -1))
        gaps["dual_directions"] = gap(found["direction_coherence"], found["inradius"])
    if "ssc_omp" in names:
        gaps["ssc_omp"] = _omp_gap(phi, psi, left_out, rank).reshape(batch, -1).min(1)
    spanned = (ranks(phi) == rank).reshape(batch, -1).all(1)
    values = {name: np.where(spanned, value, np.nan) for name, value in found.items()}
    return values | {name: np.where(spanned, value, -1.0) for name, value in gaps.items()}


def cluster(classes: Sequence[Doubles], class_ranks: Sequence[int], names: Collection[str]) -> Measures:
    parts = [
        _class(points, np.concatenate([points[:, :0], *classes[:k], *classes[k + 1 :]], 1), rank, names)
        for k, (points, rank) in enumerate(zip(classes, class_ranks, strict=True))
    ]
    found = {f"{name}({k})": value for k, part in enumerate(parts, 1) for name, value in part.items()}
    for name in set.intersection(*map(set, parts)):
        found[name] = (np.max if name.endswith("coherence") else np.min)([part[name] for part in parts], 0)
    return found


def degenerate(question: str, groups: Sequence[Doubles], group_ranks: Sequence[int]) -> Any:
    """A guess at `kernel.box.flaw`, for unit atoms."""
    found = np.full(len(groups[0]), question != "sparsity" and sum(g.shape[1] > 0 for g in groups) < 2)
    for k, atoms in enumerate(groups):
        if question != "cluster" or group_ranks[k] > 1:
            found |= _top(_cosines(atoms)) > 1 - NOISE / 1e3
        if question == "cluster" or k == 0:
            others = np.concatenate([atoms[:, :0], *groups[:k], *groups[k + 1 :]], 1)
            found |= _top(_lengths(others @ _basis(atoms, group_ranks[k]))) > 1 - NOISE / 1e3
        if question == "cluster":
            rest = atoms[:, _subsets(atoms.shape[1], atoms.shape[1] - 1)]
            found |= (ranks(rest) < group_ranks[k]).any(1)
    return found
