"""Two rules for `bp` that work in every tier. `family` uses the first; `sparsity` offers the faster rule `nsc`."""

from __future__ import annotations

from typing import Any

import numpy as np

from certify.exact.decide import Rows, evaluate, signs
from certify.exact.real import Maximum
from certify.exact.tiers import Array, Constant, Tier
from certify.kernel.cells import cell_text, codes_of, read_cells, sign_vectors, signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import Bound, Finding, Proof, Rules
from certify.kernel.sparsity.babel import greatest
from certify.kernel.sparsity.conditions import Counterexample, swept
from certify.kernel.sparsity.constants import Measured
from certify.kernel.sparsity.margins import omp
from certify.kernel.sparsity.residuals import multipliers, residuals
from certify.kernel.sparsity.sweep import Sweep, largest_size
from certify.kernel.subspace import Subspace
from certify.kernel.workers import each


class PatternSweep(Sweep):
    """The patterns of one size, each with its least-squares dual vector.

    Lemma: H = X(XᵀX)⁻¹Xᵀ is the Gram matrix of a dictionary with the same null vectors. If a pattern's dual point in
    that dictionary has every |ψ·ω| < 1, then u·z < ‖z‖₁/2; so `omp` there settles all the patterns of a support.
    """

    def __init__(self, dictionary: Dictionary, basis: list[int], size: int) -> None:
        super().__init__(dictionary, "bp", size)
        self.space = Subspace(dictionary, dictionary.atoms, Node(basis, "basis"))
        x = self.space.coordinates
        self._whitened = Constant(lambda t: t.solve(t.dot(x(t).mT, x(t)), x(t).mT), direct=True)

    def _arguments(self) -> tuple[Any, ...]:
        return self.space.basis.tolist(), self.size

    def _products(self, t: Tier, atoms: Rows) -> Array:
        return t.dot(self.space.coordinates(t)[atoms], self._whitened(t))

    def margin(self, t: Tier, supports: Rows) -> Array:
        """Here each row is a pattern, and a negative margin is only sufficient."""
        return self.fit(t, supports >> 1).reach(t, t.lift(signs_of(supports)[:, None]))[:, 0] - 1

    def doubtful(self, supports: Rows) -> Rows:
        """The patterns left unproved, each with its first atom positive."""
        u = sign_vectors(self.size)
        supports = supports[self.unproved(lambda t, s: omp(t, self.fit(t, s)), supports, self.entries // len(u))]
        if len(supports) == 0:
            return supports
        unproved = self.unproved(lambda t, s: self.fit(t, s).reach(t, t.lift(u)) - 1, supports, self.entries)
        patterns: Rows = codes_of(supports[:, None], u)[unproved]
        return patterns

    def describe(self, row: Rows) -> str:
        return f"the sign pattern {cell_text(row)}"


def bp_sweep(proof: Proof, step: Node) -> list[Finding]:
    """Rule S7 `bp-sweep`: each listed pattern has a cell with ‖u − Xw‖∞ < 1/2, and least squares settles the others."""
    step.keys("rule", "size", "ties", "basis", "patterns", "cells")
    d, ties = proof.dictionary, step["ties"].flag()
    size = step["size"].integer(1, largest_size("bp", d))
    work = PatternSweep(d, step["basis"].indices(d.count).tolist(), size)
    patterns = read_cells(step["patterns"], d.count, size, d.atoms).astype(np.intp)
    cells = read_cells(step["cells"], d.count, work.space.rank + 1, d.atoms, len(patterns))

    def margin(t: Tier, rows: Rows) -> Array:
        return t.maximum(t.abs(residuals(t, work.space, patterns[rows], cells[rows]))) * 2 - 1

    if len(patterns):
        sides = signs(margin, np.arange(len(patterns)), d.count + work.space.rank**2)
        if len(failing := patterns[sides > 0 if ties else sides >= 0]):
            raise Counterexample(f"{step.place}: the cell does not settle {work.describe(failing[0])}", failing[0])
    listed = {row.tobytes() for row in patterns}
    for doubtful in each(work, work.parts()):
        work.decide(doubtful[[row.tobytes() not in listed for row in doubtful.astype(np.intp)]], ties, step)
    return [swept("bp", size, ties)]


def bp_atoms(proof: Proof, step: Node) -> list[Finding]:
    """Rule S8 `bp-atoms`: a cell for each single atom, which settles every support at once.

    Lemma: with C_i the residual of the pattern +i, every null vector has z_i = C_i·z, so on any M atoms its ℓ1 norm
    is at most ‖z‖₁ times the largest sum of M of the |C_ij| in one column j.
    """
    step.keys("rule", "size", "basis", "cells")
    d = proof.dictionary
    size, space = step["size"].integer(1, d.count), Subspace(d, d.atoms, step["basis"])
    cells = read_cells(step["cells"], d.count, space.rank + 1, d.atoms, d.count)

    def rows(t: Tier, atoms: Rows) -> Array:
        return multipliers(t, space, 2 * atoms[:, None], cells[atoms])

    w = Constant(lambda t: t.join(list(evaluate(t, rows, d.atoms, d.count + space.rank**2))), direct=True)

    def sums(t: Tier, columns: Rows) -> Array:
        c = t.lift((columns[:, None] == d.atoms).astype(int)) - space.correlations(t, w(t), columns).mT
        return greatest(t, t.abs(c), size).sum(-1)

    worst = Maximum(sums, d.count, d.count)
    if (worst * 2).compare(1) >= 0:
        step.reject("these dual vectors do not prove the null space property at this size")
    return [swept("bp", size, ties=False), Measured(size, Bound("nsc", upper=worst)).finding]


RULES: Rules = {"bp-sweep": bp_sweep, "bp-atoms": bp_atoms}
