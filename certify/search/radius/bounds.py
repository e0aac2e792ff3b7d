"""The order of the work on radii: every lower bound, then every flip, each in a share of the time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from certify.exact.clock import remaining, tick, time_limit
from certify.exact.entries import as_fraction
from certify.exact.errors import OutOfTime
from certify.kernel.claims import INFINITY
from certify.kernel.conditions import follows_from
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.kernel.tolerance.radius import tie_breaks
from certify.runtime import progress
from certify.search.precision import Stuck
from certify.search.radius.lower import Bisection
from certify.search.radius.upper import Decide, Flips


@dataclass
class RadiusSearch:
    """`section` is true at every moment, so the search may be cut short. `stated` is a tolerance worth trying."""

    centre: Proof
    data: Dictionary
    verdicts: Mapping[str, str]
    decide: Decide
    stated: str | None = None
    section: JSON = field(init=False)
    hurried: list[str] = field(default_factory=list, init=False)  # the verdicts whose share of the time ran out

    def __post_init__(self) -> None:
        self.section = {name: {"lower": "0", "upper": INFINITY, "evidence": []} for name in self.verdicts}

    def run(self) -> None:
        bisection = Bisection(self.centre, self.data, self.verdicts)
        self._in_turn(lambda name: self._lower(bisection, name), 1 / 2)
        with suppress(Stuck), np.errstate(all="ignore"):
            flips = Flips(self.centre, self.data, self.verdicts, self.decide)
            self._in_turn(lambda name: self._upper(flips, name), 0.9)
            self._in_turn(lambda name: self._borrow(flips, name), 1)

    def _in_turn(self, work: Callable[[str], None], share: float) -> None:
        for done, name in enumerate(self.verdicts):
            tick()
            progress.report(f"the radius of {name}")
            try:
                with time_limit(remaining() / (len(self.verdicts) / share - done)):
                    work(name)
                    tick()  # a comparison that is cut short ends quietly
            except OutOfTime:
                self.hurried.append(name)

    def _lower(self, bisection: Bisection, name: str) -> None:
        claim = self.section[name]
        if tie_breaks(self.centre, self.data, name):
            claim["upper"] = "0"
        if self.centre.standing(name).tie:
            return
        known = [self.section[other]["lower"] for other in self._related(name)]
        likely = (bisection.claim(name, each) for each in (*known, self.stated or "0") if as_fraction(each) > 0)
        for found in chain(filter(None, likely), bisection.bounds(name)):
            if as_fraction(found["lower"]) > as_fraction(claim["lower"]):
                claim |= found

    def _related(self, name: str) -> list[str]:
        """The other verdicts that bring this one with them."""
        alike = [other for other, verdict in self.verdicts.items() if verdict == self.verdicts[name] and other != name]
        if self.verdicts[name] == "holds":
            return [other for other in alike if follows_from(name, other)]
        return [other for other in alike if follows_from(other, name)]

    def _nearer(self, flip: JSON, name: str) -> bool:
        known = self.section[name].get("flip")
        return known is None or as_fraction(flip["distance"]) < as_fraction(known["distance"])

    def _keep(self, name: str, flip: JSON | None) -> None:
        claim = self.section[name]
        if flip and self._nearer(flip, name):
            claim |= {"flip": flip, "upper": "0" if claim["upper"] == "0" else flip["distance"]}

    def _upper(self, flips: Flips, name: str) -> None:
        for flip in flips.found(name, self.section[name]["lower"]):
            self._keep(name, flip)

    def _borrow(self, flips: Flips, name: str) -> None:
        """A flip of one verdict is a flip of each that brings it."""
        for other, claim in self.section.items():
            if name in self._related(other) and "flip" in claim and self._nearer(claim["flip"], name):
                self._keep(name, flips.certified(name, claim["flip"]["dictionary"]))
