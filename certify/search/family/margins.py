"""Each condition's margin at many values of the parameter, for a picture. These are doubles, and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Collection
from contextlib import suppress
from itertools import combinations

import numpy as np
from flint import arb

from certify.exact.clock import remaining
from certify.exact.errors import Rejected, Undecided
from certify.exact.tiers import ARBS, FLOATS
from certify.kernel.cells import sign_vectors
from certify.kernel.conditions import CONDITIONS
from certify.kernel.dictionary import Dictionary
from certify.kernel.family.diagram import Span
from certify.kernel.family.dictionary import Undefined
from certify.kernel.family.places import Place
from certify.kernel.family.proof import Family
from certify.kernel.partition.proof import Partition
from certify.logic.family.marks import algebraic_near
from certify.runtime import progress
from certify.search.basis import span_of
from certify.search.family.evidence import for_partition
from certify.search.precision import DOUBLES, Stuck

SAMPLES = 128
MOST_PATTERNS = 2**14  # of signs on supports, at one sample


def _of_partition(proof: Partition, names: Collection[str]) -> dict[str, float]:
    """The right side less the left."""
    for_partition(proof, {value for name in names for value in CONDITIONS[name].values})
    sides = {name: proof.sides(name) for name in names}
    return {name: float((right.lower - left.lower).at(ARBS)) for name, (left, right) in sides.items()}


def _of_level(d: Dictionary, size: int, names: Collection[str]) -> dict[str, float]:
    """The same for Theorem 14, and for the others the margin of the worst support, as the sweeps measure it."""
    from certify.kernel.sparsity.sweep import Sweep
    from certify.search.sparsity.patterns import solve

    found = {"theorem14": 1 / (2 * size - 1) - float(d.coherence.at(ARBS))} if "theorem14" in names else {}
    if d.zeros or size > d.dimension or math.comb(d.count, size) << size > MOST_PATTERNS:
        return found
    supports = np.array(list(combinations(range(d.count), size)))
    for name in {"prc", "drc", "omp"} & {*names}:
        found[name] = -FLOATS.run(Sweep(d, name, size, FLOATS).margin, supports).mid.max()
    if "bp" in names:
        space = span_of(d, d.atoms)
        patterns = (2 * supports[:, None] + (sign_vectors(size) < 0)).reshape(-1, size)
        share = 0 if space.independent else DOUBLES.run(lambda p: solve(p, space, patterns))[1].max()
        found["bp"] = 1 - 2 * share
    return found


def margins(family: Family, names: Collection[str]) -> dict[str, tuple[list[float], list[float]]]:
    """The samples are taken coarse to fine, for as long as there is time. A margin that is not known is NaN."""
    first, last = (float(end.ball(64)) for end in (family.first, family.last))
    found: dict[float, dict[str, float]] = {}
    for k in sorted(range(SAMPLES + 1), key=lambda k: -math.gcd(k, SAMPLES)):
        if remaining() < 2:
            break
        t = first + (last - first) * min(max(k, 0.02), SAMPLES - 0.02) / SAMPLES
        point, found[t] = algebraic_near(family.parameter, arb(t), 1), {}
        with suppress(Undefined, Undecided, Rejected, Stuck), progress.silent():
            proof = family.begun(Place(family.line, family.ends(Span(point, point))[1]), point.chart)
            if isinstance(proof, Partition):
                found[t] = _of_partition(proof, names)
            else:
                found[t] = _of_level(proof.dictionary, family.question["level"], names)
    ts = sorted(found)
    known = [name for name in names if any(name in each for each in found.values())]
    return {name: (ts, [found[t].get(name, math.nan) for t in ts]) for name in known}
