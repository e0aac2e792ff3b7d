"""Whether the symmetries of a partition are worth using, and which: those of the inliers, or those of all the atoms.

The first are more, and give the inradius and the number of dual points. Only the second spare a visit to every dual
point where outliers matter.
"""

from __future__ import annotations

from contextlib import suppress

from certify.exact.clock import remaining, tick, time_limit
from certify.exact.errors import OutOfTime, Rejected
from certify.kernel.partition.images import MOST_IMAGES
from certify.kernel.partition.split import COUNT, LEADERS, Split
from certify.runtime import progress
from certify.search.enumeration import Enumeration
from certify.search.precision import DOUBLES, Stuck
from certify.search.symmetry.orbits import SECONDS_AN_ORBIT, OrbitSearch
from certify.search.symmetry.tables import table_seconds

FEW_POINTS = 2**18  # so many are quickly gone through
SECONDS_A_POINT = 1e-5
COMPARABLE = 64  # a group so many times smaller leaves about so many times more orbits


def _seconds(plan: Enumeration) -> float:
    """What symmetry may cost: half of the time left, and not much more than the walk. Ties slow the walk tenfold."""
    return min(remaining() / 2, 0.5 + 10 * plan.seconds if plan.within_reach else 1e4)


def _group(plan: Enumeration, whole: bool) -> OrbitSearch | None:
    proof = plan.proof
    if table_seconds(proof.dictionary, proof.dictionary.atoms if whole else proof.inliers) > _seconds(plan) / 2:
        return None
    return OrbitSearch(proof, whole)


def _offer(search: OrbitSearch, points: float, seconds: float) -> None:
    if points / search.group.order * SECONDS_AN_ORBIT < seconds:
        step = search.evidence(seconds)
        progress.report(f"checking {len(step['points']):,} orbits of dual points")
        search.proof.accept(step)


def _orbits(plan: Enumeration, outliers: bool) -> None:
    proof, seconds = plan.proof, _seconds(plan)
    progress.report("looking for symmetries")
    if (own := _group(plan, whole=False)) is None:
        return
    # Ties can leave far fewer dual points than general position would, so the estimate counts for little.
    points = 2 * plan.cells * (10 if plan.within_reach else 1e-3)
    shared = _group(plan, whole=True) if outliers else None
    if shared and shared.group.order * COMPARABLE >= own.group.order:
        _offer(shared, points, seconds)
        return
    _offer(own, points, seconds)
    if shared and (count := proof.fact(COUNT) or 0) > FEW_POINTS:
        _offer(shared, count, min(seconds, count * SECONDS_A_POINT))


def use_symmetry(plan: Enumeration, outliers: bool) -> None:
    """Have the kernel count the dual points by their orbits, if that pays, and list them if they are not too many.

    `outliers` says that a value is wanted that depends on the outliers.
    """
    proof: Split = plan.proof
    outliers = outliers and len(proof.outliers) > 0 and len(proof.rivals) > 0
    with suppress(Stuck, Rejected, OutOfTime, MemoryError), time_limit(remaining() * 3 / 4):
        DOUBLES.run(lambda _: _orbits(plan, outliers))
    tick()
    if (count := proof.fact(COUNT)) and count <= MOST_IMAGES:
        needed = outliers and proof.fact(LEADERS) is None and count * SECONDS_A_POINT < remaining()
        if needed or count <= FEW_POINTS or plan.within_reach:
            proof.accept({"rule": "images"})
