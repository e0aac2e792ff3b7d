"""An upper bound on `bp_ratio` that is checked in doubles, for many outliers. See proofs/soundness/rules.md."""

from __future__ import annotations

import numpy as np

from certify.exact.balls import Balls
from certify.exact.decide import Rows, evaluate
from certify.exact.errors import InputError
from certify.exact.real import Real
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.large.arrays import read_matrix
from certify.kernel.node import Node
from certify.kernel.partition.residuals import residual_products
from certify.kernel.partition.split import Split
from certify.kernel.proof import Bound, Finding, Rules


def _matrix(node: Node, shape: tuple[int, int]) -> Balls:
    try:
        matrix = read_matrix(node)
    except InputError as error:
        node.reject(str(error))
    return matrix.floats if matrix.shape == shape else node.expected(f"a matrix of {shape[0]} rows of {shape[1]}")


def bp_shifts(proof: Split, step: Node) -> list[Finding]:
    """Rule C18 `bp-shifts`: for each dual point ω, a vector v ⊥ S that is stated outright.

    Lemma: as for `bp-duals`, any v will do. A dual point's products w with the basis are at most 1 in size, so if v is
    linear in w, each outlier's product with ω + v is at most the ℓ1 norm of its coefficients on w.
    """
    step.keys("rule", "complement", "linear", "points", "shifts", "bound")
    space, outliers, bound = proof.subspace(step), proof.outliers, step["bound"].rational()
    chosen = step["complement"].indices(proof.dictionary.count, outliers)
    linear = _matrix(step["linear"], (space.rank, len(chosen)))
    products = FLOATS.run(residual_products, space, outliers, chosen).mT
    table = FLOATS.run(lambda t: space.coordinates(t)[outliers].mT + linear @ products)

    def within(t: Tier, sizes: Balls) -> bool:
        return bool((t.signs(t.lift(np.array([bound], object)) - sizes) == 1).all())

    if "points" not in step and "shifts" not in step:
        proved = FLOATS.run(lambda t: within(t, abs(table).sum(0)))
    else:
        points = proof.dual_points or step.reject("all the dual points must be known first")
        listed = step["points"].indices(points.count)
        shifts, places = _matrix(step["shifts"], (len(listed), len(chosen))), {j: k for k, j in enumerate(listed)}

        def each(t: Tier, rows: Rows) -> bool:
            w, at = points.at(t, rows), np.array([places.get(row, -1) for row in rows])
            shifted = w[at >= 0] @ table + shifts[at[at >= 0]] @ products
            return within(t, abs(shifted).maximum()) and within(t, abs(w[at < 0] @ table).maximum())

        proved = all(evaluate(FLOATS, each, range(points.count), 1 + len(outliers) // 4))
    if not proved:
        step.reject("an outlier's product with a dual vector is not proved to be below the bound")
    return [Bound("bp_ratio", upper=Real.of(bound))]


RULES: Rules = {"bp-shifts": bp_shifts}
