"""Evidence on the constants: a bad support by local search, then a sweep that shows that none is worse.

Where that sweep is out of reach, a cheaper one gives a looser upper bound.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from flint import fmpq

from certify.exact.clock import remaining
from certify.exact.decide import Rows
from certify.exact.errors import Rejected, Undecided
from certify.exact.real import ROUGH
from certify.exact.tiers import ARBS
from certify.kernel.node import JSON, Node
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.sparsity.constants import RIC_SIDES
from certify.kernel.sparsity.erc import MOST_DEPENDENT, Ratios
from certify.kernel.sparsity.ric import MOST_ATOMS, SIDES
from certify.runtime import progress
from certify.search.partition import PartitionSearch
from certify.search.precision import Stuck, hopefully
from certify.search.sparsity import costs, failures
from certify.search.sparsity.isometry import Stretched
from certify.search.sparsity.patterns import Patterns

MOMENT = 0.5  # seconds for finding one support, or for a sweep that settles nothing
LOOSER = (1.001, 1.03, 1.06, 1.1, 1.15, 1.2, 1.3, 1.4, 1.6, 2, 3)  # upper bounds to try, over the lower bound


class Attempt(NamedTuple):
    """A sweep, and the seconds that it takes on one core."""

    seconds: float
    run: Callable[[], None]


def _fraction(x: float) -> fmpq:
    """A fraction of about seven digits, a little below x, or 0."""
    return fmpq(*float(np.float32(np.clip(x * (1 - 2e-7), 0, 1e18))).as_integer_ratio())


@dataclass
class ConstantSearch:
    """Offer evidence until the constants are exact, or out of reach.

    `wanted` maps a name and a size to the seconds that settling it may take. `patient` spends the rest on narrowing.
    """

    proof: Sparsity
    wanted: Mapping[tuple[str, int], float]
    patient: bool = False
    cores: int = 1
    notes: list[str] = field(default_factory=list)  # why something is left open

    def run(self) -> None:
        goals: dict[tuple[str, int], float] = {}
        for (name, size), seconds in sorted(self.wanted.items(), key=lambda item: item[0][1]):
            for part in RIC_SIDES if name == "ric" else () if name == "babel_function" else (name,):
                goals[part, size] = max(seconds, goals.get((part, size), 0))
        if any(name == "nsc" for name, _ in goals):
            self._rank()
        for name, size in goals:
            if not self._settled(name, size):
                progress.report(f"{name}: looking for a bad support of {size} atoms")
                hopefully(self._witness, name, size)
        long: dict[tuple[str, int], Attempt] = {}
        for name, size in (goal for goal in goals if not self._settled(*goal)):
            if (attempt := self._attempt(name, size, size, 1)).seconds < 2 * MOMENT:
                self._try(name, size, [attempt], remaining())
            else:
                long[name, size] = attempt
        for name, size in (goal for goal in goals if not self._settled(*goal)):  # in case time ends a long sweep
            self._try(name, size, self._looser(name, size), min(MOMENT, remaining()))
        for goal in (goal for goal in long if not self._settled(*goal)):
            self._try(*goal, [long[goal]], min(goals[goal], remaining()))
        left = [goal for goal in goals if not self._settled(*goal)]
        for k, (name, size) in enumerate(left if self.patient else ()):
            self._try(name, size, self._looser(name, size), remaining() / (len(left) - k + 1))
        left = [goal for goal in left if not self._settled(*goal)]
        for name in dict.fromkeys(name for name, _ in left):
            sizes = ", ".join(str(size) for other, size in left if other == name)
            self.notes.append(f"{name} has only bounds for M = {sizes}. A longer --time-limit narrows them.")

    def _ends(self, name: str, size: int) -> tuple[float, float]:
        value = self.proof.constant(name, size)
        return float(value.lower.at(ROUGH)), math.inf if value.upper is None else float(value.upper.at(ROUGH))

    def _settled(self, name: str, size: int) -> bool:
        value = self.proof.constant(name, size)
        if value.upper is None or value.upper is value.lower:
            return value.upper is not None
        return bool((value.upper - value.lower).at(ARBS) <= value.lower.at(ARBS) * 2.0**-160)

    def _rank(self) -> None:
        d, (least, most) = self.proof.dictionary, self.proof.spark_bounds()
        if most is None and least <= d.count and not failures.offer_dependence(self.proof, d.atoms):
            self.proof.accept({"rule": "independent", "size": d.count})

    # Lower bounds

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self.proof)

    @cached_property
    def _stretched(self) -> dict[str, Stretched]:
        return {name: Stretched(self.proof.dictionary, side) for name, side in SIDES.items()}

    @cached_property
    def _beam(self) -> failures.Beam:
        return failures.Beam(self.proof, "omp", surely=True)

    @cached_property
    def _ratios(self) -> dict[int, list[JSON]]:
        """By size, the supports that are listed for `erc`."""
        return {}

    def _witness(self, name: str, size: int) -> None:
        if name == "nsc":
            if self._patterns.seconds < min(8 * MOMENT, remaining() / 8):
                pattern, cell, share = self._patterns.heavy(size, MOMENT / 2)
                if not (share > 1 - failures.NEARLY and failures.offer_dependence(self.proof, pattern >> 1)):
                    self._patterns.offer_listed(None, pattern[None], cell[None])
        elif name == "erc":
            beam, d = self._beam, self.proof.dictionary
            while (reached := beam.supports.shape[1]) < min(size, d.dimension) and beam.entries < failures.MOST_ENTRIES:
                beam.grow(polish=reached + 1 == size, enough=math.inf)
            support = np.union1d(beam.supports[0], np.setdiff1d(d.atoms, beam.supports[0])[: size - reached])
            self._ratios[size] = [self._proved(support)]
            self.proof.accept({"rule": "erc", "size": size, "bound": None, "supports": self._ratios[size]})
        else:
            support = self._stretched[name].worst(size)
            if name == "ric_upper" or not failures.offer_dependence(self.proof, support):
                self.proof.accept({"rule": "ric", "side": name, "support": support.tolist(), "bound": None})

    def _proved(self, support: Rows) -> JSON:
        """A support with the proof of its own `omp_ratio`."""
        partition = self.proof.partition_kind(self.proof.dictionary, Node({"inliers": support.tolist()}, "question"))
        with progress.silent():
            PartitionSearch(partition, (), ("omp_ratio",)).run()
        return {"atoms": support.tolist(), "evidence": partition.evidence}

    # Upper bounds

    def _attempt(self, name: str, size: int, swept: int, factor: float) -> Attempt:
        """The sweep at the size `swept`, whose bound is this multiple of the best lower bound there."""
        d, lower = self.proof.dictionary, self._ends(name, swept)[0]
        if name == "nsc":
            patterns, bound = self._patterns, _fraction(max(lower * factor, 1e-3) * (1 - 2.0**-14))
            tables = remaining() / 3 if self.patient else min(4 * MOMENT, remaining() / 3)
            seconds = costs.tree_seconds(patterns.space, swept, float(bound), patterns.seconds, tables)
            return Attempt(seconds, partial(self._shares, swept, bound))
        bound = _fraction(lower * factor)
        if name == "erc":
            if size > d.rank(d.atoms):  # every support is dependent, and needs a proof of its own
                seconds = 0.01 * math.comb(d.count, size) if math.comb(d.count, size) < MOST_DEPENDENT else math.inf
            else:
                seconds = self._ratio_seconds(size, bound)
            return Attempt(seconds, partial(self._ratio_sweep, size, bound))
        seconds = costs.definite_seconds(d.count, swept) if d.count <= MOST_ATOMS else math.inf
        return Attempt(seconds, partial(self._definite, name, swept, factor))

    def _ratio_seconds(self, size: int, bound: fmpq) -> float:
        if not (d := self.proof.dictionary).is_complex:
            return costs.sweep_seconds(Ratios(d, size, str(bound)))
        from certify.kernel.complex.sweeps import ComplexRatios

        return costs.COMPLEX * costs.sweep_seconds(ComplexRatios(d, size, str(bound)))

    def _shares(self, size: int, bound: fmpq) -> None:
        """In a frame with many ties, M times the constant of one atom is often the answer."""
        if size > 1 and not self._settled("nsc", 1) and self._ends("nsc", size)[0] > 0.97 * self._single() * size:
            self._witness("nsc", 1)
            self._attempt("nsc", 1, 1, 1).run()
        if not self._settled("nsc", size):
            self._patterns.sweep(size, bound)

    def _single(self) -> float:
        return float(self._patterns.space.shares.singles[0])

    def _ratio_sweep(self, size: int, bound: fmpq) -> None:
        step = {"rule": "erc", "size": size, "bound": str(bound), "supports": self._ratios.get(size, [])}
        try:
            self.proof.accept(step)
        except Counterexample as dependent:
            self.proof.accept(step | {"supports": [*self._ratios.get(size, []), *map(self._proved, dependent.atoms)]})

    def _definite(self, name: str, size: int, factor: float) -> None:
        support, stretch = self._stretched[name].worst(size), self._stretched[name].stretch(size)
        bound = str(_fraction(stretch * factor))
        self.proof.accept({"rule": "ric", "side": name, "support": support.tolist(), "bound": bound})

    def _looser(self, name: str, size: int) -> Iterator[Attempt]:
        """Sweeps that would narrow the bounds, from the best to the cheapest."""
        lower, upper = self._ends(name, size)
        if name in SIDES:
            yield self._attempt(name, size, size, LOOSER[0])
            for swept in range(size - 1, 2, -1):
                if self._settled(name, swept):
                    return
                yield self._attempt(name, size, swept, 1)
        else:
            yield from (self._attempt(name, size, size, factor) for factor in LOOSER if 0 < lower * factor < upper)

    def _try(self, name: str, size: int, attempts: Iterator[Attempt] | list[Attempt], seconds: float) -> None:
        """Make the first attempt that fits the time and comes to something."""
        for attempt in attempts:
            if min(attempt.seconds, 1 + attempt.seconds / self.cores) < seconds:
                progress.report(f"{name}: bounding every support of {size} atoms")
                with suppress(Rejected, Undecided, Stuck, np.linalg.LinAlgError):
                    attempt.run()
                    return
