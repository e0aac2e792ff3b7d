"""The evidence that a lower bound on a radius needs in `sparsity`."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from certify.exact.errors import Rejected
from certify.kernel.conditions import LADDER, follows_from
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import BY_NULL_SPACE
from certify.search.hunt.measures import unit
from certify.search.precision import hopefully
from certify.search.radius.excess import Supports
from certify.search.radius.upper import coordinates, scale_of
from certify.search.sparsity import failures
from certify.search.sparsity.constants import ConstantSearch

SECONDS = 5.0  # for the null space constant


def _offer_worst(centre: Sparsity, name: str, size: int) -> None:
    d = centre.dictionary
    atoms = coordinates(d, scale_of(d))
    atoms = unit(atoms) if d.normalize else atoms
    for support in Supports(name, atoms, size, ()).worst(atoms, 1):
        failures.offer_support(centre, name, np.sort(support), ties=False, signals=True)


def sharpen(centre: Sparsity, verdicts: list[str]) -> None:
    """The support that fails worst fails farthest, and `bp` is carried over by its constant."""
    d, size = centre.dictionary, centre.size or 1
    if d.zeros or d.is_complex:  # the estimates below, and the null space constant, are for real atoms
        return
    failures.offer_span(centre)
    failing = [name for name in verdicts if centre.standing(name).verdict == "fails"]
    weaker = [name for name in LADDER if any(follows_from(name, other) for other in failing)]  # and may fail too
    for name in weaker:
        if name != "bp" and size < d.count and size <= d.dimension:
            hopefully(_offer_worst, centre, name, size)
    if "bp" in (*verdicts, *weaker):
        ConstantSearch(centre, {("nsc", size): SECONDS if "bp" in verdicts else 0}).run()


def offer_sweeps(nearby: Proof, name: str, verdict: str) -> None:
    """Offer steps to a proof about a tolerance, the cheapest first, until the verdict is decided."""
    size, count = nearby.question["level"], nearby.dictionary.count
    steps: list[JSON] = [{"rule": "babel"}]
    if verdict == "holds" and (name in BY_NULL_SPACE or size == count):
        steps.append({"rule": "independent", "size": min(2 * size, count) if name == "unique" else count})
    if verdict == "holds" and name in LADDER:
        steps.append({"rule": "sweep", "condition": "omp" if name == "bp" else name, "size": size, "ties": False})
    for step in steps:
        if nearby.standing(name).verdict == "undecided":
            with suppress(Rejected):
                nearby.accept(step)
