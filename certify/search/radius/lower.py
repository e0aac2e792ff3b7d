"""Lower bounds on a radius: a large tolerance of two digits at which the tolerant proof still gives the verdict."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import arb, fmpq

from certify.exact.clock import tick
from certify.exact.errors import Rejected, Undecided
from certify.exact.tiers import ARBS
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON, Node
from certify.kernel.proof import Proof
from certify.kernel.tolerance.proof import Tolerant
from certify.kernel.tolerance.section import widen
from certify.notation.decimals import decimal
from certify.rounding.allowance import SPARE, TIER, widest_gap
from certify.search.tolerance import complete

DECADE = 90  # the decimals of two digits are numbered in order, and there are so many from 1 to 9.9
DROPS = (1, 2, 3, 4, 8, 16, 32, 64, 128, 256)  # decades below the longest atom at which a first proof is tried
COARSE = 0.1  # decades: each trial in `cluster` goes through all the points, and a flip is some times farther anyway


def _text(place: int) -> str:
    power, step = divmod(place, DECADE)
    return decimal((10 + step) * fmpq(10) ** (power - 1), 2, up=False)


def _logarithm(place: int) -> float:
    power, step = divmod(place, DECADE)
    return power + math.log10(1 + step / 10)


def _place(logarithm: float) -> int:
    power = math.floor(logarithm)
    return DECADE * power + math.ceil(10 ** (logarithm - power + 1)) - 10


def _place_above(x: arb) -> int:
    return _place(float(x.upper().log()) / math.log(10))


def distance(a: Dictionary, b: Dictionary) -> arb:
    """A little more than the largest difference between the entries of two dictionaries."""
    gap: arb = TIER.run(widest_gap, a.matrix.ravel(), b.matrix.ravel())
    return gap * (1 + 1e-9)


class Bisection:
    """One proof at each tolerance serves all the verdicts, except in `sparsity`, where each has its own sweep."""

    def __init__(self, centre: Proof, data: Dictionary, verdicts: Mapping[str, str]) -> None:
        self.centre, self.data, self.verdicts = centre, data, verdicts
        self._proofs: dict[str, Tolerant] = {}
        self._top = _place_above(ARBS.run(lambda t: t.maximum(data.norms(t))) * 2)
        # A tolerance must hold the centre.
        self._floor = None if data is centre.dictionary else _place_above(distance(centre.dictionary, data) * SPARE)

    def _proof(self, name: str, tolerance: str) -> Tolerant:
        """Evidence that costs time is offered only for the verdict that needs it."""
        nearby = self._proofs.get(tolerance)
        if nearby is None:
            nearby = widen(self.centre, self.data, Node({"entries": tolerance, "evidence": []}, "radius"))
        if nearby.command == "sparsity":
            from certify.search.radius.sparsity import offer_sweeps

            offer_sweeps(nearby, name, self.verdicts[name])
            return nearby
        if name == "bp" and nearby.standing(name).verdict == "undecided":
            complete(nearby)
        return self._proofs.setdefault(tolerance, nearby)

    def claim(self, name: str, tolerance: str) -> JSON | None:
        """The lower bound with its evidence, if the verdict is proved at this tolerance."""
        tick()
        with suppress(Rejected, Undecided):
            if (nearby := self._proof(name, tolerance)).standing(name).verdict == self.verdicts[name]:
                return {"lower": tolerance, "evidence": nearby.evidence}
        return None

    def bounds(self, name: str) -> Iterator[JSON]:
        """Ever larger proved bounds."""
        places, high = [self._top - DECADE * drop for drop in DROPS], self._top
        if self._floor is not None:
            places = [*(place for place in places if place > self._floor), self._floor]
        for low in places:
            if found := self.claim(name, _text(low)):
                break
            high = low
        else:
            return
        yield found
        enough = COARSE if self.centre.command == "cluster" else 0
        while high - low > 1 and _logarithm(high) - _logarithm(low) > enough:
            middle = min(_place((_logarithm(low) + _logarithm(high)) / 2), high - 1)
            if found := self.claim(name, _text(middle)):
                low = middle
                yield found
            else:
                high = middle
