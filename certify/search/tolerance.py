"""Evidence that carries a proof about the centre over to every dictionary within a tolerance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.node import JSON
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.proof import Tolerant
from certify.search.basis import extend
from certify.search.precision import DOUBLES, hopefully

if TYPE_CHECKING:
    from certify.kernel.tolerance.sparsity import TolerantSparsity

RESOLVED = 1e-7  # the least distance from a span that inner products in doubles can show


def clear_outliers(proof: TolerantPartition) -> Rows:
    """Outliers that stay independent of the inliers, and of each other, with room to spare.

    Each pick is the one farthest from the span so far. A direction that the tolerance could close is left out, since
    a dual vector would have to be very long to gain anything from it.
    """
    d, outliers, space = proof.dictionary, proof.outliers, proof.centre.subspace()
    shadows, to_basis = DOUBLES.of(space.coordinates)[outliers], DOUBLES.of(lambda t: d.gram(t, space.basis, outliers))
    squares = np.ones(len(outliers)) if d.normalize else DOUBLES.of(d.norms)[outliers] ** 2
    left = squares - (shadows * to_basis.T).sum(1)
    floor = max(2 * float(proof.tilt.shift), RESOLVED * np.sqrt(squares.max())) ** 2
    columns, picks = np.zeros((min(len(outliers), proof.members.dimension - space.rank), len(outliers))), []
    for k in range(len(columns)):
        tick()
        if not left[pick := int(left.argmax())] > floor:
            break
        row = DOUBLES.of(lambda t, pick=pick: d.gram(t, outliers[[pick]], outliers))[0] - shadows[pick] @ to_basis  # type: ignore[misc]
        columns[k] = (row - columns[:k, pick] @ columns[:k]) / np.sqrt(left[pick])
        left = left - columns[k] ** 2
        picks.append(pick)
    return np.sort(outliers[picks])


def offer_complement(proof: TolerantPartition) -> None:
    """Basis pursuit needs this, unless OMP settles it."""
    if proof.centre.has_basis and len(proof.outliers) and proof.centre.found("bp_ratio"):
        hopefully(lambda: proof.accept({"rule": "complement", "atoms": clear_outliers(proof).tolist()}))


def complete(proof: Tolerant, earlier: Sequence[JSON] = ()) -> None:
    """Offer whatever evidence the question's own rules can use. `earlier` served another tolerance of this centre."""
    if isinstance(proof, TolerantPartition):
        offer_complement(proof)
    elif proof.command == "sparsity":
        from certify.search.sparsity.widening import offer_again

        offer_again(cast("TolerantSparsity", proof), earlier)
    elif proof.command == "pursue" and "inliers" in proof.question and not proof.dictionary.zeros:
        if "in_span" not in proof.centre.facts():  # the Lasso and stopped OMP rest on no rank
            return
        inliers = np.array(sorted(proof.question["inliers"]), np.intp)
        proof.accept({"rule": "inliers", "basis": extend(proof.dictionary, inliers).tolist()})
