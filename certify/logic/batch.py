"""Refute a statement about one partition for many integer dictionaries at once, by enclosures in doubles.

The formulas are those of `Fit`, for the support that the inliers are.
Only a sign that an enclosure proves is used, so ties and dependent inliers are left for the exact kernel.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from certify.exact.balls import Balls
from certify.exact.field import Number
from certify.exact.grammar import Operation, Tree
from certify.exact.tiers import FLOATS, UNKNOWN
from certify.kernel.cells import sign_vectors
from certify.kernel.conditions import CONDITIONS, IMPLICATIONS
from certify.kernel.partition.proof import PARTITION
from certify.kernel.proof import Standing
from certify.kernel.sparsity.margins import Fit
from certify.logic.laws import Sketch
from certify.logic.statement import RELATIONS, Statement, constant, words

MOST_INLIERS = 8


def _where(known: Any, x: Balls) -> Balls:
    return Balls(np.where(known, x.mid, np.nan), x.rad + np.zeros(np.shape(known)))


def _finite(x: Balls) -> Any:
    return np.isfinite(x.mid + x.rad)


def _values(batch: Any, inliers: int, normalize: bool) -> tuple[dict[str, Balls], Any]:
    """The values of each dictionary, and whether its inliers are proved independent; if not, they mean nothing."""
    products, count = batch @ batch.mT, batch.shape[1]
    gram = Balls.of(products)
    if normalize:
        squares = np.einsum("bii->bi", products)
        gram = gram / Balls.of(squares[:, :, None] * squares[:, None, :]).sqrt()
    g, u = gram[:, :inliers, inliers:], Balls.of(sign_vectors(inliers))
    q = gram[:, :inliers, :inliers].solve(Balls.of(np.eye(inliers, dtype=int)))
    fit = Fit(g, q, q @ g, np.ones((1, count - inliers), np.intp))  # g has the outliers' columns alone
    lengths = fit.norms(FLOATS, u).sqrt()
    disjoint = _finite(gram.solve(Balls.of(np.ones((count, 1), int)))).all((1, 2))  # since all atoms are independent
    return {
        "inradius": 1 / lengths.maximum(),
        "coherence": abs(gram * (1 - np.eye(count, dtype=int))).maximum().maximum(),
        "subspace_coherence": fit.shadows().maximum().sqrt(),
        "dual_coherence": (fit.reach(FLOATS, u) / lengths).maximum(),
        "omp_ratio": fit.costs(FLOATS).maximum(),
        "bp_ratio": _where(disjoint, Balls.of(0)),
    }, _finite(q).all((1, 2))


def _number(x: Number) -> Balls:
    return FLOATS.lift(np.array([x], object))  # type: ignore[no-any-return]


def _enclosure(tree: Tree, values: dict[str, Balls]) -> Balls:
    """Not finite where the number is unknown or may be undefined."""
    if not any(words(tree)):
        return _number(constant(tree))
    if not isinstance(tree, Operation):
        return values.get(str(tree)) or _where(False, Balls.of(0))  # a value with no formula here is unknown
    name, (x, *rest) = tree.operator, (_enclosure(operand, values) for operand in tree.operands)
    if name in ("+", "*"):
        return reduce(operator.add if name == "+" else operator.mul, rest, x)
    if name == "**" and (n := constant(tree.operands[1])) in range(1, 9):
        return reduce(operator.mul, [x] * int(str(n)))
    if name == "sqrt":
        return _where(FLOATS.signs(x) == 1, x.sqrt())
    return {"-": -x, "/": 1 / x, "abs": abs(x)}.get(name) or _where(False, x)


def _compared(tree: Tree) -> Iterator[tuple[Tree, Tree]]:
    if isinstance(tree, Operation) and tree.operator in RELATIONS:
        yield tree.operands[0], tree.operands[1]
    elif isinstance(tree, Operation):
        for operand in tree.operands:
            yield from _compared(operand)


def _signs(left: Balls, right: Balls, count: int) -> Any:
    difference = left - right
    return np.broadcast_to(np.where(_finite(difference), FLOATS.signs(difference), UNKNOWN), count)


def refuted(statement: Statement, like: Sketch, batch: Any, counts: dict[str, int]) -> Any:
    """Where the statement is proved false. `batch` has the axes (dictionary, atom, coordinate), inliers first."""
    inliers, total = counts["inliers"], len(batch)
    if inliers > min(MOST_INLIERS, counts["dimension"]) or counts["outliers"] == 0:
        return np.zeros(total, bool)
    counts = counts | {"rank": inliers, "dual_points": 2**inliers}
    pairs = list(_compared(statement.tree))
    with np.errstate(all="ignore"):
        values, independent = _values(batch, inliers, like.dictionary.normalize)
        values |= {name: Balls.of(count) for name, count in counts.items()}
        sides = {name: CONDITIONS[name].sides(values.__getitem__, _number, inliers) for name in PARTITION}
        signs = {name: _signs(left, right, total) for name, (left, right) in sides.items()}
        for law in IMPLICATIONS:
            if law.ties:  # the others may need unit atoms
                signs[law.weak] = np.where(signs[law.strong] == -1, -1, signs[law.weak])
        compared = [_signs(_enclosure(a, values), _enclosure(b, values), total) for a, b in pairs]
    table = np.stack([*signs.values(), *compared], 1).astype(np.int8)
    _, first, which = np.unique(table.view(f"V{table.shape[1]}").ravel(), return_index=True, return_inverse=True)

    def false(row: list[int]) -> bool:
        proved = {key: sign for key, sign in zip([*signs, *pairs], row, strict=True) if sign != UNKNOWN}
        sketch = like.given({name: proved[name] for name in signs if name in proved}, counts)
        known = {pair: Standing(proved[pair], proved[pair]) for pair in pairs if pair in proved}
        return statement.decide(sketch, known=known) is False

    return np.array([false(row) for row in table[first].tolist()])[which] & independent
