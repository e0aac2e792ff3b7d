"""Evidence on Lasso-SSC: each point at one λ, and as little of each point's path as settles the windows of λ."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from certify.exact.real import Real
from certify.kernel.noise.cluster import MEASURES, VERDICTS, NoisyCluster, PointLassos
from certify.kernel.noise.path import strays
from certify.kernel.proof import ZERO
from certify.notation.decimals import enclosure
from certify.runtime import progress
from certify.search.homotopy import Gram
from certify.search.lasso import decide_lasso, offer_knot

NEAR = 1e-9  # heights that differ by less may belong to equal numbers


def _height(level: Real) -> float:
    """A logarithm, since λ may be too large or too small for a double."""
    return -math.inf if level is ZERO else float(enclosure(level, 40).log())


@dataclass(eq=False)
class Path:
    """How far one point's path has been followed: the heights of its knots, and of the intervals where it strays."""

    proof: PointLassos
    heights: dict[Real, float] = field(default_factory=dict)
    floor: float = math.inf
    straying: bool = False
    bad: list[tuple[float, float]] = field(default_factory=list)

    def extend(self, gram: Gram) -> None:
        offer_knot(self.proof, gram)
        knots = self.proof.knots
        self.floor = self.heights[knots[-1].level] = _height(knots[-1].level)
        self.straying = knots[-1].strays_above
        self.bad = [(self.heights[high], self.heights[low]) for low, high in strays(knots)]


def _gaps(paths: list[Path]) -> Iterator[float]:
    """The lower end of each range in which no path is known to stray, from the top down."""
    top = math.inf
    for high, low in sorted((interval for path in paths for interval in path.bad), reverse=True):
        if high < top + NEAR and top > -math.inf:
            yield high
        top = min(top, low)
    if top > -math.inf:
        yield -math.inf


def _follow(proof: NoisyCluster, gram: Gram, windows: bool) -> None:
    """Every path must pass below the highest gap, and with `windows` below each gap in which no point is trivial.

    The highest path goes first, so that none is followed far beyond need. But one that strays may close a gap.
    """
    paths = [Path(proof.lasso(j)) for j in range(proof.dictionary.count)]
    for path in paths:
        path.extend(gram)
    trivial = min(path.floor for path in paths)
    while True:
        first, *lower = _gaps(paths)
        unfinished = [path for path in paths if path.floor > -math.inf]
        waiting = [path for path in unfinished if path.floor > first - NEAR and not path.bad]
        if not waiting and windows and trivial > -math.inf:
            bottom = min((gap for gap in (first, *lower) if gap < trivial + NEAR), default=math.inf)
            waiting = [path for path in unfinished if path.floor > bottom - NEAR]
            if straying := [path for path in waiting if path.straying]:
                waiting = [min(straying, key=lambda path: path.floor)]
        if not waiting:
            return
        progress.report(f"following the Lasso's paths: {sum(len(path.heights) for path in paths):,} knots")
        max(waiting, key=lambda path: path.floor).extend(gram)


def search(proof: NoisyCluster, asked: Collection[str], each: bool, ties: bool) -> None:
    """Offer evidence on the names that are asked. Without `each`, one failure settles `ssc_lasso`."""
    gram, points = Gram(proof.dictionary), range(proof.dictionary.count)
    if "lambda_trivial" in asked or "lambda_safe" in asked:
        for j in points:
            proof.lasso(j).accept({"rule": "lasso-zero"})
    if names := {*VERDICTS, *MEASURES} & set(asked):
        for j in points:
            progress.report(f"the Lasso of point {j}")
            decide_lasso(proof.lasso(j), gram, ties)
            if not each and names == {"ssc_lasso"} and proof.preserves(j).least >= (1 if ties else 0):
                break
    if "lambda_safe" in asked:
        _follow(proof, gram, windows="lambda_trivial" in asked)
