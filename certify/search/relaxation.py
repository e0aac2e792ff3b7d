"""Upper bounds on R from the semidefinite relaxation: the weights λ, and the pruned tree of signs."""

from __future__ import annotations

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.cells import codes_of
from certify.kernel.node import JSON
from certify.kernel.partition.sign_tree import LARGEST_FACTOR
from certify.kernel.subspace import Subspace
from certify.notation.cells import write_cells
from certify.search.precision import DOUBLES, Stuck, scatter

MOST_WEIGHTS = 500  # Newton's method is cubic in their number


def _least_weights(x: Doubles, target: Doubles, gap: float) -> Doubles:
    """Positive λ with xᵀΛx ≻ target and Σλ within about the fraction `gap` of its least: a barrier method.

    The rows of x include the identity, and the target is semidefinite with norm at most 1.
    """
    lam = np.full(len(x), 2.0)
    barriers = sum(x.shape)
    mu = lam.sum() / barriers
    for _ in range(400):
        tick()
        leverage = x @ np.linalg.solve((x.T * lam) @ x - target, x.T)
        slope = 1 / mu - leverage.diagonal() - 1 / lam
        step = -np.linalg.solve(leverage * leverage + np.diag(lam**-2), slope)
        decrement = np.sqrt(max(-slope @ step, 0))
        length = 1.0
        while length > 1 / (1 + decrement):  # that length is always safe; try for more
            trial = lam + 1.25 * length * step
            if trial.min() > 0 and np.linalg.eigvalsh((x.T * trial) @ x - target)[0] > 0:
                break
            length *= 0.7
        lam = lam + length * step
        if decrement < 1.5:
            if mu * barriers < gap * lam.sum():
                break
            mu /= 3
    return lam


def _texts(numbers: Doubles) -> list[str]:
    if not np.isfinite(numbers).all():
        raise Stuck
    return [f"{number:.12g}" for number in numbers]


def weights(space: Subspace, gap: float) -> JSON:
    """Evidence for the rule `weights`."""
    inliers, metric = space.inliers, DOUBLES.of(space.metric)
    used = np.argsort(~np.isin(inliers, space.basis), kind="stable")[: max(MOST_WEIGHTS, space.rank)]
    scale = np.linalg.eigvalsh(metric)[-1]
    lam = np.zeros(len(inliers))
    lam[used] = _least_weights(DOUBLES.of(space.coordinates)[inliers[used]], metric / scale, gap) * scale
    return {"rule": "weights", "weights": _texts(lam * (1 + 1e-9))}


def best_signs(form: Doubles, starts: int) -> Doubles:
    """A vector u of signs with a large uᵀ·form·u, by tabu search. The form has a zero diagonal."""
    s = len(form)
    u = np.where((scatter(starts, s) - 0.5) @ form > 0, 1.0, -1.0)
    field, each = u @ form, np.arange(starts)
    barred = np.zeros((starts, s))
    best, record = u[0].copy(), -np.inf
    for step in range(6 * s):
        tick()
        values = (u * field).sum(1)
        if values.max() > record:
            best, record = u[values.argmax()].copy(), values.max()
        flip = np.where(barred > step, np.inf, u * field).argmin(1)
        u[each, flip] *= -1
        field += 2 * u[each, flip, None] * form[flip]
        barred[each, flip] = step + 2 + each % max(s // 4, 1)
    return np.asarray(best)


def _sorted_factor(matrix: Doubles) -> tuple[Rows, Doubles]:
    """An order, and a lower triangular L with LᵀL = the matrix in that order. Weak rows go last, to prune early."""
    s = len(matrix)
    order, rows, left = np.zeros(s, np.intp), np.zeros((s, s)), np.ones(s, bool)
    for k in reversed(range(s)):
        order[k] = j = np.where(left, matrix.diagonal(), np.inf).argmin()
        rows[k] = matrix[j] * left / np.sqrt(matrix[j, j])
        matrix = matrix - np.outer(rows[k], rows[k])
        left[j] = False
    return order, rows[:, order]


def _tree_size(factor: Doubles, budget: float) -> float:
    """About how many nodes survive, from a sample of each level."""
    u, total, stands_for, nodes = np.ones((1, 1)), factor[0, :1] ** 2, 1.0, 0.0
    for k in range(1, len(factor)):
        u = np.column_stack([np.tile(u, (2, 1)), np.repeat([1, -1], len(u))])
        total = np.tile(total, 2) + (u @ factor[k, : k + 1]) ** 2
        kept = np.flatnonzero(total <= budget)
        nodes += stands_for * len(kept)
        stands_for *= max(len(kept) / 2000, 1)
        kept = kept[np.argsort(scatter(len(kept)))[:2000]]
        u, total = u[kept], total[kept]
    return nodes


def sign_tree(space: Subspace) -> tuple[JSON, float]:
    """Evidence for the rule `sign-tree`, and about how many nodes the kernel will visit."""
    cross = DOUBLES.of(space.cross_terms)
    spectrum = np.linalg.eigvalsh(cross)
    low, scale, s = spectrum[0], spectrum[-1] - spectrum[0], space.rank
    if not scale > 0:
        raise Stuck
    form, identity = cross / scale, np.eye(s)
    u = best_signs(form, 128)
    lam = _least_weights(identity, form - low / scale * identity, 1e-3) + low / scale
    order, factor = _sorted_factor(np.diag(lam) - form)
    unit = np.abs(factor).max() / LARGEST_FACTOR
    factor = np.rint(factor / unit)
    lam = lam[order]
    lam += 1e-9 - np.linalg.eigvalsh(np.diag(lam) - form[np.ix_(order, order)] - unit**2 * factor.T @ factor)[0]
    evidence = {
        "rule": "sign-tree",
        "order": order.tolist(),
        "weights": _texts(lam * scale),
        "unit": _texts(np.array([unit**2 * scale]))[0],
        "factor": [row[: k + 1] for k, row in enumerate(factor.astype(int).tolist())],
        "cell": write_cells(codes_of(space.basis, u), space.dictionary.count),
    }
    return evidence, _tree_size(factor, (lam.sum() - u @ form @ u) / unit**2)
