"""The null space constant α_M: the largest share u·z/‖z‖₁ of a pattern u of M signed atoms in a null vector z."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from flint import fmpq

from certify.exact.decide import Rows, signs
from certify.exact.errors import Undecided
from certify.exact.real import Maximum, Real
from certify.exact.tiers import ARBS, FLOATS, Array, Tier
from certify.kernel.cells import Cells, cell_text, read_cells, signs_of
from certify.kernel.node import Node
from certify.kernel.proof import ZERO, Bound, Finding, Rules, Value
from certify.kernel.sparsity.conditions import Counterexample, Known
from certify.kernel.sparsity.constants import Measured, attained, read_bound
from certify.kernel.sparsity.residuals import residuals, spread_out
from certify.kernel.sparsity.span import Span, span_of

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity

MOST_ATOMS = 2**10  # in a pattern
HALF = Value.point(fmpq(1, 2))


class Listed(NamedTuple):
    """Patterns with a cell each."""

    span: Span
    patterns: Cells
    cells: Cells

    def weights(self, t: Tier) -> Array:
        """The λ with sum 1 that makes zero of the signed atoms of the first cell. It names a null vector z."""
        cell = self.cells[0]
        equations = t.join([self.span.signed(t)[cell], t.lift(np.ones((len(cell), 1), int))], axis=-1)
        return t.solve(equations.mT, t.lift(np.eye(len(cell), dtype=int)[:, -1:])).mT

    def first_share(self, t: Tier, _: Rows) -> Array:
        """|u·z|/‖z‖₁ for the first pattern and the null vector of its cell."""
        cell, weights = self.cells[0], self.weights(t)
        u = spread_out(self.patterns[:1], self.span.dictionary.count)[:, cell >> 1] * signs_of(cell)
        return t.abs((weights * u).sum(-1)) / t.abs(weights).sum(-1)

    def sizes(self, t: Tier, rows: Rows) -> Array:
        """|u − Xw|, entry by entry."""
        return t.abs(residuals(t, self.span, self.patterns[rows], self.cells[rows]))

    def first_is_largest(self, share: Real, entries: int) -> bool:
        """Lemma: if λ ≥ 0, the first share is the size of the first residual on its cell. No other may exceed it."""
        first, doubles = np.arange(1), FLOATS.run(lambda _: FLOATS.round(np.array([share.at(ARBS)], object)))
        elsewhere = np.ones((1, self.span.dictionary.count), int)
        elsewhere[0, self.cells[0] >> 1] = 0

        def excess(t: Tier, rows: Rows) -> Array:
            counted = np.where(rows[:, None] == 0, elsewhere, 1)
            return t.maximum(self.sizes(t, rows) * counted) - (doubles if t is FLOATS else share.at(t))

        with suppress(Undecided):
            if (signs(lambda t, _: self.weights(t), first, entries) >= 0).all():
                return bool((signs(excess, np.arange(len(self.cells)), entries) <= 0).all())
        return False


def nsc(proof: Sparsity, step: Node) -> list[Finding]:
    """Rule S10 `nsc`: a listed pattern's share is at most its residual's ‖u − Xw‖∞, and every other is below `bound`.

    The null vector of the first cell bounds α from below. Lemma: `bp` has the sign of α − 1/2.
    """
    step.keys("rule", "size", "bound", "patterns", "cells")
    d, span, rest = proof.dictionary, span_of(proof, step), read_bound(step)
    size = step["size"].integer(1, min(d.count, MOST_ATOMS))
    patterns = read_cells(step["patterns"], d.count, size, d.atoms).astype(np.intp)
    if (np.diff(patterns >> 1) <= 0).any():
        step["patterns"].reject("the atoms of each pattern must ascend")
    listed = Listed(span, patterns, read_cells(step["cells"], d.count, span.rank + 1, d.atoms, len(patterns)))
    if rest is not None:
        given = {row.tobytes() for row in patterns}
        for row in span.open_patterns(size, rest):
            if row.tobytes() not in given:
                raise Counterexample(f"{step.place}: the sign pattern {cell_text(row)} needs a cell", row[None])
    bound = _bound(listed, rest)
    return [Measured(size, bound).finding, Known("bp", size, Value.of([bound]).against(HALF)).finding]


def _bound(listed: Listed, rest: fmpq | None) -> Bound:
    if len(listed.cells) == 0:
        return attained("nsc", ZERO, ZERO, rest, None)
    entries = listed.span.dictionary.count + listed.span.rank**2
    lower = upper = Maximum(listed.first_share, 1, entries)
    if rest is not None and not listed.first_is_largest(lower, entries):
        upper = Maximum(lambda t, rows: t.maximum(listed.sizes(t, rows)), len(listed.cells), entries)
    return attained("nsc", lower, upper, rest, listed)


RULES: Rules = {"nsc": nsc}
