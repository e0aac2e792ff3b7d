"""The question `pursue`, for every member of a tolerance."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import ClassVar

import numpy as np
from flint import arb

from certify.exact.balls import Balls
from certify.exact.decide import Rows
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.node import JSON, Node
from certify.kernel.partition.proof import Partition
from certify.kernel.proof import ZERO, Bound, Fact, Finding, Rules, Standing, exactly
from certify.kernel.pursuit.omp import MOST_STATES
from certify.kernel.pursuit.proof import HOLDS, STRICTLY_FAILS, Pursuit, Pursuits, truth
from certify.kernel.tolerance.bp import NearbyMinimiser
from certify.kernel.tolerance.members import UNKNOWN, Members, doubles, farthest, read_tolerance
from certify.kernel.tolerance.omp import Runs
from certify.kernel.tolerance.partition import TolerantPartition
from certify.kernel.tolerance.proof import Tolerant, between
from certify.kernel.tolerance.signal import Group, Projection, Signals, above_zero


class Outcomes:
    """What both pursuits do in every member, as far as it follows from a proof about the centre."""

    def __init__(self, centre: Pursuits, signals: Signals, most_states: int = MOST_STATES) -> None:
        self.centre, self.signals, self.most_states = centre, signals, most_states
        self.runs = Runs(signals)
        bases = (np.array(step["basis"], np.intp) for step in centre.evidence if step["rule"] == "span")
        self._basis = next(bases, None)  # of the span of all the atoms

    @cached_property
    def minimiser(self) -> NearbyMinimiser | None:
        found = self.centre.minimisers
        if found is not None and found.unique and found.used:
            with suppress(OutOfTime):
                return FLOATS.run(lambda _: NearbyMinimiser(self.signals, found))  # type: ignore[no-any-return]
        return None

    @cached_property
    def distance(self) -> tuple[Balls, Balls] | None:
        """The centre's distance from the span of all the atoms, and how far a member's can differ from it."""
        signals, basis = self.signals, self._basis
        if basis is None or len(basis) == 0:
            return None
        fit = FLOATS.run(lambda _: Projection(signals, basis))
        spans = signals.spanned(basis)[signals.atoms].all() or signals.members.fixed(signals.atoms)
        return (fit.residual, fit.drift) if fit.independent and spans else None

    @cached_property
    def in_span(self) -> bool | None:
        signals, home = self.signals, self.signals.home
        if (home is not None and np.isin(home, signals.atoms).all()) or (self.minimiser and self.minimiser.most):
            return True
        if self.distance is None or self._basis is None:
            return None
        if signals.lie_in(self._basis):
            return True
        return False if FLOATS.run(lambda _, x, y: above_zero(x - y), *self.distance) else None

    @cached_property
    def support(self) -> list[int] | None:
        """The atoms that minimisers use, if they are the same in every member."""
        if self.in_span is False or (self.signals.home is not None and len(self.signals.home) == 0):
            return []
        return self.centre.facts()["support"] if self.minimiser and self.minimiser.firm else None

    @cached_property
    def omp(self) -> Standing:
        """Only what was asked of the centre is worked out."""
        known = self.centre.standing("omp").verdict != "undecided"
        return self.runs.standing(self.centre.outliers, self.most_states) if known else Standing()

    @cached_property
    def bp(self) -> Standing:
        if self.support is None:
            best = self.minimiser
            return HOLDS if best and FLOATS.run(lambda _: best.keeps_to(self.centre.inliers)) else Standing()
        return HOLDS if self.in_span and self.centre.outliers.isdisjoint(self.support) else STRICTLY_FAILS

    @property
    def selected(self) -> list[int] | None:
        return sorted(self.runs.common) if self.centre.branches and self.runs.single else None

    def facts(self) -> JSON:
        """Whatever may differ among the members is left out."""
        facts: JSON = {} if self.in_span is None else {"in_span": self.in_span}
        if self.selected is not None:
            facts |= {"branch_count": 1, "selected": self.selected}
        if self.support is not None:
            facts |= {"support": self.support, "unique": self.in_span}
        return facts


PARTITION = Fact[TolerantPartition]()


def inliers(proof: TolerantPursuit, step: Node) -> list[Finding]:
    """Rule T2 `inliers`: a basis of the inliers, which gives their rank and bounds on their values."""
    step.keys("rule", "basis")
    if "inliers" not in proof.question or proof.dictionary.zeros or PARTITION.among(proof.findings):
        step.reject("this rule needs inliers and no zero atom, and occurs once")
    partition = Partition(proof.dictionary, Node({"inliers": proof.question["inliers"]}, "question"))
    partition.accept({"rule": "basis", "atoms": step["basis"].value}, step.place)
    return [PARTITION.proved(TolerantPartition(partition, proof.members))]


def to_arb(x: Balls) -> arb:
    return arb(float(x.mid[0]), float(x.rad[0])) if np.isfinite(x.mid + x.rad).all() else UNKNOWN


class TolerantPursuit(Tolerant, Pursuit):
    """If the tolerance has no `signal`, a member's is the same sum of its own atoms, or the same coordinates.

    Otherwise it is any signal whose coordinates are within that tolerance of those read. If the centre's signal is a
    sum of atoms, it must also lie in the span of those atoms of the member.
    """

    rules: ClassVar[Rules] = {"inliers": inliers}
    centre: Pursuit

    def __init__(self, centre: Pursuit, members: Members) -> None:
        Tolerant.__init__(self, centre, members)
        self._error: arb = members.tier.run(self._signal_error)
        self._square: arb = members.tier.run(self._signal_square)
        self._unit = self._square.sqrt().mid() if self._square > 0 else arb(1)  # its scale may not suit doubles

    def _signal_error(self, t: Tier) -> arb:
        members, combination = self.members, self.centre.combination
        if "signal" not in members.section:
            if combination is None:
                return arb(0)
            return (t.abs(t.lift(combination.coefficients)) * members.moves[combination.atoms]).sum() + arb(0)
        node = members.section["signal"]
        node.keys("entries", "read")
        if self.dictionary.is_gram:
            node.reject("a Gram matrix has no coordinates")
        try:
            read = read_numbers([item.text() for item in node["read"].items(members.dimension)], str)[1]
        except InputError as error:
            node.reject(str(error))
        return farthest(t, np.array(read, object), self.centre.target.row, read_tolerance(node["entries"]), node)

    def _signal_square(self, t: Tier) -> arb:
        row, combination = t.lift(self.centre.target.row), self.centre.combination
        if self.dictionary.is_gram and combination:
            return (t.lift(combination.coefficients) * row[combination.atoms]).sum() + arb(0)
        return (row * row).sum()

    @property
    def home(self) -> Rows | None:
        """The atoms whose span holds the signal of every member, if there are such."""
        if combination := self.centre.combination:
            return combination.atoms[np.flatnonzero(combination.coefficients.astype(bool))]
        return self.dictionary.atoms[:0] if self._error.is_zero() and not any(self.centre.target.row) else None

    @cached_property
    def outcomes(self) -> Outcomes:
        d, partition = self.dictionary, self.fact(PARTITION)
        groups = [Group(partition.inliers, partition.centre.subspace().rank)] if partition else []

        def scaled(t: Tier) -> Signals:
            products = self.centre.target.products(t, d.atoms) * d.scales(t) / self._unit
            square, error = doubles(self._square / self._unit**2), doubles(self._error / self._unit)
            rounded = FLOATS.run(lambda _: FLOATS.round(products))
            return Signals(self.members, d.atoms, groups, rounded, square, error, self.home)

        return Outcomes(self.centre, self.members.tier.run(scaled))

    def standing(self, name: str) -> Standing:
        """Lemma: a pursuit that succeeds on every signal in the inliers' span succeeds on this one."""
        if name not in ("omp", "bp"):
            return truth(self.facts().get(name))
        partition, home = self.fact(PARTITION), self.home
        inside = partition and home is not None and np.isin(home, partition.inliers).all()
        if partition and inside and partition.standing("omp") == HOLDS:
            return HOLDS
        return self.outcomes.omp if name == "omp" else self.outcomes.bp

    def found(self, name: str) -> list[Bound]:
        outcomes = self.outcomes
        if outcomes.in_span and (name == "residual_norm" or outcomes.support == []):
            return [exactly(name, ZERO)]
        if name == "residual_norm" and outcomes.distance:
            distance, drift = outcomes.distance
            lower, upper = FLOATS.run(lambda _: (distance - drift, distance + drift))
            return [between(name, to_arb(lower) * self._unit, to_arb(upper) * self._unit)]
        if name == "l1_norm" and (best := outcomes.minimiser):
            return [
                between(name, to_arb(best.least) * self._unit, to_arb(best.most) * self._unit if best.most else UNKNOWN)
            ]
        return []

    def facts(self) -> JSON:
        return self.outcomes.facts()
