"""The inradius of many independent inliers, by a pruned search. The argument is in proofs/soundness/rules.md."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certify.exact.clock import tick
from certify.exact.semidefinite import semidefinite
from certify.exact.tiers import ARBS, Array, Tier
from certify.kernel.cells import Cells
from certify.kernel.node import Node
from certify.kernel.partition.point_rules import dual_point
from certify.kernel.partition.sign_rules import SignPoints, independent_span
from certify.kernel.partition.split import Split
from certify.kernel.proof import Finding, Rules, exactly

MOST_IN_TREE = 1024
MOST_LEAVES = 2**18
LARGEST_FACTOR = 2**20
PREFIXES = 2**14  # of sign vectors, extended at a time


def _leaves(factor: Cells, budget: int) -> Iterator[Cells]:
    """Every u with u_0 = 1 and ‖Lu‖² ≤ budget. Entry k of Lu needs only u_0 to u_k, so partial sums prune.

    No integer overflows: each square is at most (2^10·2^20)², and a sum goes on only while it is below 2^62.
    """
    n = min(PREFIXES, 2**27 // len(factor) ** 2)  # the stack holds about n·s² bytes
    stack = [(np.ones((1, 1), np.int8), factor[0, :1] ** 2)]
    while stack:
        tick()
        u, total = stack.pop()
        k = u.shape[1]
        if k == len(factor):
            yield u
            continue
        known = u @ factor[k, :k]
        total = np.concatenate([total + (known + factor[k, k]) ** 2, total + (known - factor[k, k]) ** 2])
        kept = np.flatnonzero(total <= budget)
        u = np.column_stack([u[kept % len(u)], np.where(kept < len(u), 1, -1).astype(np.int8)])
        stack += [(u[i : i + n], total[kept[i : i + n]]) for i in range(0, len(u), n)]


def sign_tree(proof: Split, step: Node) -> list[Finding]:
    """Rule C9 `sign-tree`: find R without visiting every u. Let C be Q without its diagonal, in the given order.

    Lemma: if diag(λ) − C − c·LᵀL ⪰ 0 with c > 0, then uᵀCu ≤ Σλ − c‖Lu‖². So a u that is at least as good as the
    given one has ‖Lu‖² ≤ (Σλ − its uᵀCu)/c.
    """
    step.keys("rule", "order", "weights", "unit", "factor", "cell")
    space = independent_span(proof, step, MOST_IN_TREE)
    s = space.rank
    step["order"].items(s)
    order = step["order"].indices(s)
    lam = np.array([node.rational() for node in step["weights"].items(s)], object)
    unit = step["unit"].rational()
    factor = np.zeros((s, s), np.int64)
    for k, row in enumerate(step["factor"].items(s)):
        factor[k, : k + 1] = [node.integer(-LARGEST_FACTOR, LARGEST_FACTOR) for node in row.items(k + 1)]

    def excess(t: Tier) -> Array:
        exact = np.diag(lam) - unit * (factor.T @ factor).astype(object)
        return t.lift(exact) - space.cross_terms(t)[np.ix_(order, order)]

    if unit <= 0 or not semidefinite(excess):
        step.reject("the weights and the factor do not bound the quadratic form")
    start = dual_point(proof, step)

    def allowance(t: Tier) -> Array:
        u = start.at(t, np.arange(1))
        return (t.lift(lam.sum()) - (t.dot(u, space.cross_terms(t)) * u).sum()) / t.lift(unit)

    budget = ARBS.run(allowance).upper()
    if not budget < 2**62:
        step.reject("the bound leaves too much room")
    parts, count = [], 0
    for found in _leaves(factor, int(budget.fmpq().floor())):
        parts.append(found[:, np.argsort(order)])
        if (count := count + len(found)) > MOST_LEAVES:
            step.reject(f"more than {MOST_LEAVES} sign vectors survive")
    if (known := proof.value("inradius")).lower is known.upper:  # as in `lemma2`
        return []
    points = SignPoints(space, count, np.vstack(parts).__getitem__)
    return [exactly("inradius", 1 / points.radius, points)]


RULES: Rules = {"sign-tree": sign_tree}
