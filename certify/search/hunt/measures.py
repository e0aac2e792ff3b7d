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

from certify.kernel.conditions import CONDITIONS, LADDER
from certify.kernel.partition.proof import PARTITION

Doubles: TypeAlias = Any
Measures: TypeAlias = dict[str, Any]
NOISE = 1e-9


def gap(left: Doubles, right: Doubles) -> Doubles:
    """How well `left < right` holds, from −1 to 1 whatever the scale."""
    return (right - left) / (abs(left) + abs(right) + 1e-4)


def unit(atoms: Doubles) -> Doubles:
    return atoms / np.sqrt(np.einsum("...i,...i", atoms, atoms) + 1e-300)[..., None]


def lengths(vectors: Doubles) -> Doubles:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def top(x: Doubles) -> Doubles:
    """The largest size within each dictionary; 0 if there is nothing."""
    return abs(x).reshape(len(x), -1).max(1, initial=0)


@cache
def subsets(count: int, size: int) -> Any:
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


def face_points(phi: Doubles, size: int) -> Doubles:
    """The least-norm point of every set of `size` independent signed atoms if it lies in the polar, and else 0."""
    faces = phi[:, subsets(phi.shape[1], size)]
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
        chosen = subsets(psi.shape[1], size)
        scales, vectors = np.linalg.eigh(across[:, chosen] @ across[:, chosen].mT)
        z = vectors[..., 0] * (scales[..., :1] < NOISE / 1e4) / abs(vectors[..., 0]).sum(-1, keepdims=True)
        best = np.maximum(best, top(np.einsum("bck,bckd->bcd", z, psi[:, chosen]) @ points.mT))
    return best


def partition_cost(inliers: int, rank: int, outliers: int, dimension: int, names: Collection[str]) -> int:
    """About how many entries `partition` works out for each dictionary."""
    circuits = sum(comb(outliers, k) for k in range(min(outliers, dimension - rank + 1) + 1))
    rivals = circuits if "bp" in names or "bp_ratio" in names else outliers
    return comb(inliers, rank) * (((inliers + rivals + dimension) << rank - 1) + 20 * rank * rank) + 100 * rivals


def partition(phi: Doubles, psi: Doubles, rank: int, names: Collection[str]) -> Measures:
    basis, points = _basis(phi, rank), face_points(phi, rank)
    norms = lengths(points)
    products = abs(psi @ points.mT).max(1, initial=0)
    found = {
        "inradius": 1 / norms.max(1),
        "subspace_coherence": top(lengths(psi @ basis)),
        "dual_coherence": top(products / (norms + 1e-300)),
        "omp_ratio": top(products),
    }
    if "bp" in names or "bp_ratio" in names:
        found["bp_ratio"] = _bp_ratio(points, psi, basis)
    if not {"noise_gain", "lambda_safe"}.isdisjoint(names):
        margins = 1 - abs(psi @ points.mT).max(2)
        gains = lengths(psi - psi @ basis @ basis.mT) / np.maximum(margins, NOISE)
        found["noise_gain"] = top(np.where(margins > NOISE, gains, 1 / NOISE**2))
    if "theorem14" in names or "coherence" in names:
        found["coherence"] = top(_cosines(np.concatenate([phi, psi], 1)))
    if "dual_points" in names:  # cells that share a point share its count
        tight = (products := phi @ points.mT).round() * (abs(products) > 1 - NOISE)
        marks = np.sort(abs(np.sqrt(np.pi + np.arange(phi.shape[1])) ** 3 @ tight), 1)
        found["dual_points"] = 2.0 * (np.diff(marks, prepend=0) > NOISE).sum(1)
    for name in PARTITION:
        if CONDITIONS[name].left in found:
            found[name] = gap(*CONDITIONS[name].sides(found.__getitem__, float, phi.shape[1]))
    return found


def babel_sums(atoms: Doubles) -> Doubles:
    """The Babel function at the sizes 1, 2 and so on."""
    return np.sort(_cosines(atoms))[..., ::-1].cumsum(-1).max(1)


def on_supports(atoms: Doubles, size: int, names: Collection[str]) -> Measures:
    """The measures of every support of one size, with the axes (dictionary, support)."""
    batch, count, dimension = atoms.shape
    inside, outside = subsets(count, size), subsets(count, count - size)[::-1]
    phi, psi = (atoms[:, part].reshape(batch * len(inside), -1, dimension) for part in (inside, outside))
    return {name: each.reshape(batch, -1) for name, each in partition(phi, psi, size, names).items()}


def _at_size(atoms: Doubles, size: int, names: Collection[str], spark: Doubles) -> Measures:
    """The gap of the worst support of one size."""
    babel = babel_sums(atoms)
    found = {
        "theorem14": gap(*CONDITIONS["theorem14"].sides(lambda _: babel[:, 0], float, size)),
        "babel": gap(babel[:, size - 1] + (babel[:, size - 2] if size > 1 else 0), 1),
        "unique": gap(2 * size, spark),
    }
    if (wanted := [name for name in LADDER if name in names]) and size <= atoms.shape[2]:
        each = on_supports(atoms, size, wanted)
        found |= {name: each[name].min(1) for name in wanted}
    return {name: np.where(spark > size, found.get(name, -1.0), -1.0) for name in (*found, *wanted)}


def sparsity_cost(count: int, dimension: int, names: Collection[str]) -> int:
    sizes = range(1, min(count, dimension) + 1)
    return sum(comb(count, m) * (100 + partition_cost(m, m, count - m, dimension, names)) for m in sizes)


def sparsity(atoms: Doubles, level: int | None, names: Collection[str]) -> Measures:
    """`level(name)` is a list: the gap of the statement that the level is 0, that it is 1, and so on."""
    count, dimension = atoms.shape[1:]
    spark = np.full(len(atoms), dimension + 1 if count > dimension else 1e9)
    for size in range(min(count, dimension), 1, -1):
        chosen = atoms[:, subsets(count, size)]
        spark[(np.linalg.det(chosen @ chosen.mT) < NOISE / 1e4).any(1)] = size
    found: Measures = {"spark": spark, "kruskal_rank": np.minimum(spark - 1, count), "coherence": top(_cosines(atoms))}
    if "level" not in names:
        return found | (_at_size(atoms, level, names, spark) if level else {})
    sizes = [_at_size(atoms, size, names, spark) for size in range(1, count + 1)]
    for name in sizes[0]:
        gaps = np.array([np.ones(len(atoms)), *(at[name] - NOISE for at in sizes), -np.ones(len(atoms))])
        found[f"level({name})"] = list(np.minimum(np.minimum.accumulate(gaps)[:-1], -gaps[1:]))
    return found | (sizes[level - 1] if level else {})


def degenerate(question: str, groups: Sequence[Doubles], group_ranks: Sequence[int]) -> Any:
    """A guess at `logic.box.flaw`, for unit atoms."""
    found = np.full(len(groups[0]), question != "sparsity" and sum(g.shape[1] > 0 for g in groups) < 2)
    for k, atoms in enumerate(groups):
        if question != "cluster" or group_ranks[k] > 1:
            found |= top(_cosines(atoms)) > 1 - NOISE / 1e3
        if question == "cluster" or k == 0:
            others = np.concatenate([atoms[:, :0], *groups[:k], *groups[k + 1 :]], 1)
            found |= top(lengths(others @ _basis(atoms, group_ranks[k]))) > 1 - NOISE / 1e3
        if question == "cluster":
            rest = atoms[:, subsets(atoms.shape[1], atoms.shape[1] - 1)]
            found |= (ranks(rest) < group_ranks[k]).any(1)
    return found
