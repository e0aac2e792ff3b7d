"""The largest `omp_ratio` of a support of one size. Tropp's exact recovery coefficient is 1 less this."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from flint import fmpq

from certify.exact.clock import tick
from certify.exact.decide import Rows, tier_signs
from certify.exact.real import Maximum, largest
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ZERO, Finding, Rules, Value
from certify.kernel.sparsity.alike import Kinds
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.constants import Measured, attained, read_bound
from certify.kernel.sparsity.proof import proved_partition
from certify.kernel.sparsity.sweep import Sweep
from certify.kernel.workers import each

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity

MOST_DEPENDENT = 2**10  # supports that a rejection names


class Ratios(Sweep):
    """The supports of one size, compared with a bound on `omp_ratio` in place of 1."""

    def __init__(self, dictionary: Dictionary, size: int, bound: str) -> None:
        super().__init__(dictionary, "omp", size, FLOATS)
        self._bound, self.limit = bound, FLOATS.lift(np.array([fmpq(bound)], object))

    def _arguments(self) -> tuple[Any, ...]:
        return self.size, self._bound

    def margin(self, t: Tier, supports: Rows) -> Array:
        return t.maximum(self.excess(t, supports))

    def excess(self, t: Tier, supports: Rows) -> Array:
        """‖X_j‖₁ less the bound, for each atom j. It is negative for an inlier."""
        return self.fit(t, supports).costs(t) - self.limit


class Contenders(NamedTuple):
    """Independent supports, each followed by an outlier, and the largest ‖X_j‖₁ among them."""

    rows: Rows
    ratio: Maximum


def _contenders(d: Dictionary, rows: Rows) -> Contenders:
    def ratio(t: Tier, some: Rows) -> Array:
        """The atoms as written keep the elimination within K."""
        atoms, at = np.unique(rows[some], return_inverse=True)
        at = at.reshape(len(some), -1)
        products = d.products(t, atoms, atoms)[at[:, :-1, None], at[:, None]]
        x = t.solve(products[:, :, :-1], products[:, :, -1:])[:, :, 0]
        return (t.abs(x) * d.lengths(t)[rows[some, :-1]]).sum(-1) * d.scales(t)[rows[some, -1]]

    return Contenders(rows, Maximum(ratio, len(rows), rows.shape[1] ** 2))


def _sweep(work: Ratios, kinds: Kinds, listed: set[tuple[int, ...]], step: Node) -> Rows:
    """One of each kind of the unlisted supports with an outlier that doubles do not put below the bound."""
    d, dependent = work.dictionary, []
    for doubtful in filter(len, each(work, work.parts())):
        if len(supports := doubtful[[tuple(row) not in listed for row in doubtful.tolist()]]) == 0:
            continue
        unproved = tier_signs(FLOATS, work.excess, supports, work.entries) != -1
        for k in np.flatnonzero(np.take_along_axis(unproved, supports, axis=1).any(1)):  # Q is not proved finite
            tick()
            if d.rank(supports[k]) < work.size:
                dependent.append(supports[k])
                unproved[k] = False
            if len(dependent) > MOST_DEPENDENT:
                step.reject("too many supports are dependent")
        np.put_along_axis(unproved, supports, False, axis=1)
        which, outliers = np.nonzero(unproved)
        kinds.admit(np.column_stack([supports[which], outliers]), step)
    if dependent:
        raise Counterexample(f"{step.place}: {work.describe(dependent[0])} is dependent", np.array(dependent))
    return np.array(kinds.rows, np.intp)


def erc(
    proof: Sparsity, step: Node, ratios: Any = Ratios, alike: Any = Kinds, evaluated: Any = _contenders
) -> list[Finding]:
    """Rule S11 `erc`: the listed supports bring their own proofs. Every other is independent, and either has a ratio
    below `bound` or is evaluated.
    """
    step.keys("rule", "size", "bound", "supports")
    d, rest = proof.dictionary, read_bound(step)
    size = step["size"].integer(1, d.count - 1)
    terms: list[tuple[Value, Partition | Contenders]] = []
    listed = set()
    for node in step["supports"].items():
        node.keys("atoms", "evidence")
        partition = proved_partition(proof, node)
        if len(partition.inliers) != size:
            node.reject(f"expected {size} atoms")
        terms.append((partition.value("omp_ratio"), partition))
        listed.add(tuple(sorted(partition.inliers.tolist())))
    if rest is not None and len(rows := _sweep(ratios(d, size, str(rest)), alike(d), listed, step)):
        found = evaluated(d, rows)
        terms.append((Value.point(found.ratio), found))
    lower = upper = largest([value.lower for value, _ in terms] or [ZERO])
    if any(value.upper is None for value, _ in terms):
        rest = None
    elif any(value.lower is not value.upper for value, _ in terms):
        upper = largest([value.upper or ZERO for value, _ in terms])
    return [Measured(size, attained("erc", lower, upper, rest, terms)).finding]


RULES: Rules = {"erc": erc}
