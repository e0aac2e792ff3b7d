"""Which sizes to try, and in what order: small and cheap ones first, and only a few of the large ones early."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from certify.search.hunt.target import Goal, Shape

MOST_SHAPES = 3000
_ROUND = (8, 12, 16, 24, 32, 48)


def _grids(target: Goal) -> Iterator[tuple[Any, list[Any], list[Any]]]:
    """Arrays of dimensions, of the groups' sizes and of their ranks. Classes after the first are alike."""
    sizes, question = target.box.sizes, target.box.question
    if question == "sparsity":
        d, n = np.ix_(sizes["dimension"], sizes["atoms"])
        yield d, [n], [d]
    elif question == "check":
        d, s, m, k = np.ix_(sizes["dimension"], sizes["rank"], sizes["inliers"], sizes["outliers"])
        yield d, [m, k], [s, d]
    else:
        ranks, points = sizes["rank"][:6], range(1, min(sizes["atoms"][-1], 33) + 1)
        d, s, t, m, k = np.ix_(sizes["dimension"], ranks, ranks, points, points)
        for classes in sizes["classes"]:
            yield d, [m, *[k] * (classes - 1)], [s, *[t] * (classes - 1)]


def _weight(question: str, d: Any, groups: list[Any], ranks: list[Any]) -> Any:
    """Roughly the logarithm of the effort that a shape takes, with a penalty if it can only be degenerate."""
    if question == "sparsity":
        return d + groups[0] + 2 * (groups[0] < d)
    pairs = list(zip(groups, ranks, strict=True))[: 1 if question == "check" else None]
    weight = d + sum(
        s * (0.5 + 0.7 * np.log2(m / s)) + 2 * ((m > s + 4) & ~np.isin(m, _ROUND)) + 1.5 * (s == d) for m, s in pairs
    )
    if question == "check":
        return weight + np.where(groups[1] > 0, 1.3 * np.log2(groups[1] + 0.01) + 0.2 * groups[1], 3)
    return weight + sum(4 * (m == s) + 2 * (s == d) + (m - s) / s for m, s in pairs) + 8 * (len(groups) == 1)


def shapes(target: Goal) -> list[Shape]:
    found: dict[Shape, float] = {}
    for d, groups, ranks in _grids(target):
        fits = target.allowed(d, groups, ranks)
        for m, s in list(zip(groups, ranks, strict=True))[: {"check": 1, "sparsity": 0}.get(target.box.question)]:
            fits = fits & (s <= m) & (s <= d)
        fits, weight, *columns = np.broadcast_arrays(
            fits, _weight(target.box.question, d, groups, ranks), d, *groups, *ranks
        )
        best = np.argsort(weight[fits], kind="stable")[:MOST_SHAPES]
        rows = np.stack([column[fits][best] for column in columns], 1).tolist()
        for (dimension, *rest), score in zip(rows, weight[fits][best].tolist(), strict=True):
            found[Shape(dimension, tuple(rest[: len(groups)]), tuple(rest[len(groups) :]))] = score
    return sorted(found, key=found.__getitem__)[:MOST_SHAPES]
