"""The values and verdicts of clustering for many small data sets at once, in doubles. They only guide the hunt."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import product
from math import comb

import numpy as np

from certify.search.hunt.measures import (
    NOISE,
    Doubles,
    Measures,
    face_points,
    gap,
    lengths,
    partition,
    partition_cost,
    ranks,
    subsets,
    top,
    unit,
)

_BY_PURSUIT = {kind: {f"ssc_{kind}", f"connected_{kind}", "connected"} for kind in ("bp", "omp")}
_BY_LASSO = {"ssc_lasso", "lambda_safe", "lambda_trivial"}


def cost(groups: Sequence[int], class_ranks: Sequence[int], dimension: int, names: Collection[str]) -> int:
    count = sum(groups)
    pairs = zip(groups, class_ranks, strict=True)
    own = sum(2 * m * partition_cost(m, s, count - m, dimension, ()) for m, s in pairs)
    supports = sum(comb(count, k) * k * (count + 5 * k) for k in range(min(dimension, count) + 1))
    signed = sum(comb(count, k) * count * count << k + 2 for k in range(min(dimension, count) + 1))
    return (
        own + supports * bool(_BY_PURSUIT["bp"].intersection(names)) + (signed if _BY_LASSO.intersection(names) else 0)
    )


def _direction(phi: Doubles, point: Doubles, rank: int) -> Doubles:
    """The least-norm maximiser of point·η over the polar."""
    points = np.concatenate([face_points(phi, size) for size in range(1, rank + 1)], 1)
    gains = abs(points @ point[..., None])[..., 0]
    best = np.where(gains > gains.max(1, keepdims=True) - NOISE, lengths(points), np.inf).argmin(1)
    return points[np.arange(len(points)), best]


def _class(points: Doubles, psi: Doubles, rank: int, names: Collection[str]) -> Measures:
    batch, count, dimension = points.shape
    if count <= rank:
        values = dict.fromkeys(("inradius", "dual_coherence", "direction_coherence"), np.full(batch, np.nan))
        return values | dict.fromkeys(("theorem15", "dual_directions", "drc", "spanned"), np.full(batch, -1.0))
    phi = points[:, subsets(count, count - 1)[::-1]].reshape(batch * count, count - 1, dimension)
    psi = psi.repeat(count, 0)
    each = partition(phi, psi, rank, ())
    found = {
        "inradius": each["inradius"].reshape(batch, -1).min(1),
        "dual_coherence": top(each["dual_coherence"].reshape(batch, -1)),
    }
    gaps = {
        "theorem15": gap(found["dual_coherence"], found["inradius"]),
        "drc": each["drc"].reshape(batch, -1).min(1),
        "spanned": np.ones(batch),
    }
    if "dual_directions" in names or "direction_coherence" in names:
        products = psi @ unit(_direction(phi, points.reshape(-1, dimension), rank))[..., None]
        found["direction_coherence"] = top(products.reshape(batch, -1))
        gaps["dual_directions"] = gap(found["direction_coherence"], found["inradius"])
    spanned = (ranks(phi) == rank).reshape(batch, -1).all(1)
    values = {name: np.where(spanned, value, np.nan) for name, value in found.items()}
    return values | {name: np.where(spanned, value, -1.0) for name, value in gaps.items()}


def _omp(atoms: Doubles, same: Doubles) -> tuple[Doubles, Doubles]:
    """The least lead of each point's own class along one path of OMP, and the atoms that tie for a step."""
    batch, count, dimension = atoms.shape
    residuals, across = atoms, np.repeat(atoms[:, None], count, 1)
    least, edges = np.ones((batch, count)), np.zeros((batch, count, count), bool)
    for _ in range(min(dimension, count - 1)):
        products = abs(residuals @ atoms.mT) * (1 - np.eye(count))
        live = products.max(2) > NOISE
        products /= lengths(residuals)[..., None]
        least = np.where(live, np.minimum(least, gap((products * ~same).max(2), (products * same).max(2))), least)
        edges |= live[..., None] & (products > products.max(2, keepdims=True) - NOISE)
        step = unit(np.take_along_axis(across, products.argmax(2)[..., None, None], 2)) * live[..., None, None]
        residuals = residuals - (residuals[:, :, None] @ step.mT @ step)[:, :, 0]
        across = across - across @ step.mT @ step
    return least.min(1), edges


def _bp(atoms: Doubles, same: Doubles) -> tuple[Doubles, Doubles]:
    """The lead of each point's own class over every basic representation, and the atoms of the cheapest ones."""
    count, dimension = atoms.shape[1:]
    gram, costs, members = atoms @ atoms.mT, [], []
    for size in range(1, min(dimension, count) + 1):
        chosen = subsets(count, size)
        inner, products = gram[:, chosen[:, :, None], chosen[:, None]], gram[:, chosen]
        sound = np.linalg.det(inner) > NOISE / 1e4
        x = np.linalg.inv(np.where(sound[..., None, None], inner, np.eye(size))) @ products
        members.append(np.eye(count, dtype=bool)[chosen].any(1))
        exact = abs(np.einsum("bii->bi", gram)[:, None] - (x * products).sum(2)) < NOISE / 100
        usable = exact & sound[..., None] & (abs(x).min(2) > 100 * NOISE) & ~members[-1]
        costs.append(np.where(usable, abs(x).sum(2), 1e9))
    price, used = np.concatenate(costs, 1), np.concatenate(members)
    foreign = used @ ~same
    lead = gap(*(np.where(side, price, 1e9).min(1) for side in (~foreign, foreign)))
    return lead.min(1), ((price < price.min(1, keepdims=True) + NOISE) & (price < 1e9)).mT @ used


def _stretches(gram: Doubles, size: int) -> tuple[Doubles, Doubles]:
    """The least and the largest λ at which each signed support of one size is that of each point's Lasso.

    The axes are (dictionary, support, signs, point). Each KKT condition is written as a + λb ≥ 0.
    """
    count, signs = gram.shape[1], np.array(list(product((1.0, -1.0), repeat=size)))
    chosen = subsets(count, size)
    inner, products = gram[:, chosen[:, :, None], chosen[:, None]], gram[:, chosen]
    sound = np.linalg.det(inner) > NOISE / 1e4
    inverse = np.linalg.inv(np.where(sound[..., None, None], inner, np.eye(size)))
    u, v = (inverse @ products).mT, signs @ inverse
    alpha, beta = ((gram[:, None] - u @ products) * (1 - np.eye(count)))[:, :, None], (v @ products)[..., None, :]
    beta = beta * (1 - np.eye(count))
    low, high = np.zeros((*v.shape[:3], count)), np.full((*v.shape[:3], count), np.inf)
    for a, b in ((u[:, :, None] * signs[:, None], -(v * signs)[..., None, :]), (alpha, 1 + beta), (-alpha, 1 - beta)):
        ends = -a / np.where(abs(b) > NOISE, b, np.nan)
        low = np.fmax(low, ends.max(-1, where=b > NOISE, initial=0))
        high = np.fmin(high, ends.min(-1, where=b < -NOISE, initial=np.inf))
        high = np.where(((abs(b) <= NOISE) & (a < -NOISE)).any(-1), 0, high)
    usable = sound[..., None, None] & ~np.eye(count, dtype=bool)[chosen].any(1)[:, None] & (high > low + NOISE)
    return np.where(usable, low, 0), np.where(usable, high, 0)


def _lasso(atoms: Doubles, same: Doubles, level: float | None) -> Measures:
    gram, (count, dimension) = atoms @ atoms.mT, atoms.shape[1:]
    trivial = (abs(gram) * (1 - np.eye(count))).max(2).min(1)
    safe, lead = np.zeros(len(atoms)), gap(level or 0, trivial)
    for size in range(1, min(dimension, count - 1) + 1):
        foreign = (np.eye(count, dtype=bool)[subsets(count, size)].any(1) @ ~same)[:, None]
        low, high = (ends * foreign for ends in _stretches(gram, size))
        safe = np.maximum(safe, top(high))
        lead = np.minimum(lead, np.maximum(gap(high, level or 0), gap(level or 0, low)).min((1, 2, 3)))
    return {"lambda_safe": safe, "lambda_trivial": trivial, "ssc_lasso": lead}


def _connected(edges: Doubles, same: Doubles) -> Doubles:
    reach = (edges | edges.mT | np.eye(len(same), dtype=bool)) & same
    for _ in range(len(same).bit_length()):
        reach = reach @ reach
    return np.where((reach == same).all((1, 2)), 1.0, -1.0)


def cluster(
    classes: Sequence[Doubles], class_ranks: Sequence[int], names: Collection[str], level: float | None = None
) -> Measures:
    parts = [
        _class(points, np.concatenate([points[:, :0], *classes[:k], *classes[k + 1 :]], 1), rank, names)
        for k, (points, rank) in enumerate(zip(classes, class_ranks, strict=True))
    ]
    found = {f"{name}({k})": value for k, part in enumerate(parts, 1) for name, value in part.items()}
    for name in set(parts[0]).intersection(*parts):
        found[name] = (np.max if name.endswith("coherence") else np.min)([part[name] for part in parts], 0)
    labels = np.repeat(np.arange(len(classes)), [points.shape[1] for points in classes])
    same = labels[:, None] == labels
    for kind, pursue in (("bp", _bp), ("omp", _omp)):
        if _BY_PURSUIT[kind].intersection(names):
            lead, edges = pursue(np.concatenate(classes, 1), same)
            found[f"ssc_{kind}"] = np.minimum(lead, found["spanned"])
            found[f"connected_{kind}"] = _connected(edges, same)
    if _BY_LASSO.intersection(names):
        found |= _lasso(np.concatenate(classes, 1), same, level)
    if "connected" in names:
        found["connected"] = np.minimum(found["connected_bp"], found["connected_omp"])
    return found
