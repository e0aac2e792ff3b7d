"""The Lasso and stopped OMP, for every member of a tolerance. None of this rests on the rank of a class."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.exact.balls import Balls
from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.cells import signs_of
from certify.kernel.node import JSON
from certify.kernel.noise.cluster import NoisyCluster, PointLassos
from certify.kernel.noise.lasso import Solution
from certify.kernel.noise.pursuit import NoisyPursuit
from certify.kernel.noise.signal import Lassos
from certify.kernel.proof import Bound, Standing, Value
from certify.kernel.pursuit.proof import HOLDS, STRICTLY_FAILS
from certify.kernel.tolerance.cluster import TolerantCluster
from certify.kernel.tolerance.members import Members, doubles
from certify.kernel.tolerance.omp import Choices, Runs, sizes_after
from certify.kernel.tolerance.proof import between
from certify.kernel.tolerance.pursuit import Outcomes, TolerantPursuit, to_arb
from certify.kernel.tolerance.signal import Projection, Signals, above_zero


def _level(centre: Lassos, unit: arb) -> Balls:
    """λ, for the signal divided by `unit`."""
    level: Balls = FLOATS.run(lambda t: t.lift(np.array([centre.level], object)) / doubles(unit))
    return level


class Carried(NamedTuple):
    """What is true of the Lasso in every member. `top` bounds the λ from which its minimiser is zero."""

    standing: Standing
    facts: JSON
    top: Bound

    def bounds(self, name: str) -> list[Bound]:
        return [self.top] if name == "lambda_trivial" else [Bound(name, upper=self.top.upper)]


class _Minimiser:
    """The centre's x and its residual r. It must be made in tier 1."""

    def __init__(self, solution: Solution, signals: Signals, level: Balls, unit: arb) -> None:
        self.solution, self.signals, self.level = solution, signals, level
        self.atoms, self.unit = self.solution.piece.atoms, doubles(unit)
        self.x = self.solution.coefficients(FLOATS) / self.unit
        self.mass = self.x[None].sum(-1)
        own = (self.x * signals.products[self.atoms] * signs_of(self.solution.piece.codes))[None].sum(-1)
        self.residual = (signals.square - own - self.level * self.mass).sqrt()
        self.miss = signals.error + self.error(self.atoms) * self.mass  # bounds ‖ξ′ − Φ′x − r‖

    def error(self, atoms: Rows) -> Balls:
        return doubles(self.signals.members.error(atoms))

    def slack(self, atoms: Rows, drift: Balls) -> bool:
        """Whether none of these atoms is tight, or beyond, at any residual within `drift` of r."""
        members, sizes = self.signals.members, abs(self.solution.correlations(FLOATS, atoms) / self.unit)
        return above_zero(self.level - sizes - members.float_size * drift - members.float_errors[atoms] * self.residual)

    def firm(self) -> bool:
        """Lemma E18: the same signed atoms meet the KKT conditions strictly in every member."""
        fit = Projection(self.signals, self.atoms)
        drift = self.miss + fit.error * fit.m / fit.room * self.residual
        kept = fit.independent and above_zero(self.x - fit.reaches() * drift)
        return kept and self.slack(np.setdiff1d(self.signals.atoms, self.atoms), drift)

    def keeps_to(self, inliers: Rows, outliers: Rows) -> bool:
        """Lemma E19: if x uses only inliers, this bounds the change of their residual, whichever of them are used."""
        reach = self.residual + self.miss
        masses = 2 * self.mass + reach * reach / (2 * self.level)
        return self.slack(outliers, self.miss + (self.error(inliers) * self.residual * masses).sqrt())


def _carry(_: Tier, centre: Lassos, signals: Signals, unit: arb) -> Carried:
    """Lemma E17: the largest |φ_j·ξ| changes by no more than any of them can."""
    if len(signals.atoms) == 0:
        return Carried(centre.lasso_standing(), centre.lasso_facts(), Bound("lambda_trivial"))
    sizes, change = sizes_after(signals, None, signals.atoms)
    least, most = (sizes - change)[None].maximum(), (sizes + change)[None].maximum()
    top = between("lambda_trivial", to_arb(least) * unit, to_arb(most) * unit)
    if centre.lassos is None:
        return Carried(Standing(), {}, top)
    level = _level(centre, unit)
    if above_zero(level - most):
        return Carried(HOLDS, {"lasso_support": [], "lasso_unique": True}, top)
    found = _Minimiser(centre.lassos.solution, signals, level, unit)
    holds = centre.lasso_standing() == HOLDS
    if len(found.atoms) and found.firm():
        return Carried(HOLDS if holds else STRICTLY_FAILS, centre.lasso_facts(), top)
    outside = np.isin(signals.atoms, list(centre.outliers))
    kept = holds and found.keeps_to(signals.atoms[~outside], signals.atoms[outside])
    return Carried(HOLDS if kept else Standing(), {}, top)


class StoppedRuns(Runs):
    """Lemma E20: OMP may go on only with an atom whose product may exceed λ, and may stop unless one must."""

    def __init__(self, signals: Signals, level: Balls | None, steps: int | None) -> None:
        super().__init__(signals)
        self.level, self.steps = level, steps

    def _step(self, chosen: Rows) -> Choices:
        if len(chosen) == self.steps:
            return Choices([], True)
        found = super()._step(chosen)
        if self.level is None or not found.atoms:
            return found
        atoms, fit = np.array(found.atoms), Projection(self.signals, chosen) if len(chosen) else None
        if fit and not fit.independent:
            return Choices(found.atoms, True)
        sizes, change = sizes_after(self.signals, fit, atoms)
        going = FLOATS.signs(self.level - sizes - change) != 1
        return Choices(atoms[going].tolist(), not above_zero((sizes - change)[None].maximum() - self.level))


class TolerantNoisyPursuit(TolerantPursuit):
    centre: NoisyPursuit

    @cached_property
    def outcomes(self) -> Outcomes:
        centre, outcomes = self.centre, super().outcomes
        level = None if centre.level is None else _level(centre, self._unit)
        outcomes.runs = StoppedRuns(outcomes.signals, level, centre.steps)
        return outcomes

    @cached_property
    def carried(self) -> Carried:
        found: Carried = FLOATS.run(_carry, self.centre, self.outcomes.signals, self._unit)
        return found

    def standing(self, name: str) -> Standing:
        return self.carried.standing if name == "lasso" else super().standing(name)

    def found(self, name: str) -> list[Bound]:
        return self.carried.bounds(name) if name in Lassos.value_names else super().found(name)

    def facts(self) -> JSON:
        return super().facts() | self.carried.facts


class TolerantPoint(PointLassos):
    def __init__(self, whole: NoisyCluster, point: int, members: Members) -> None:
        super().__init__(whole, point)
        signals = Signals.of_atom(members, point, self.target.atoms, ())
        self.carried: Carried = FLOATS.run(_carry, whole.lassos[point], signals, arb(1))

    def lasso_standing(self) -> Standing:
        return self.carried.standing

    def lasso_facts(self) -> JSON:
        return self.carried.facts

    def found(self, name: str) -> list[Bound]:
        return self.carried.bounds(name)

    def preserves(self) -> Standing:
        """A minimiser that keeps to the class must also be proved not to be zero."""
        own = super().preserves()
        if own != HOLDS or self.level is None or self.carried.facts:
            return own
        return own if Value.point(self.level).against(self.value("lambda_trivial")) == HOLDS else Standing()


class TolerantNoisyCluster(TolerantCluster, NoisyCluster):
    centre: NoisyCluster

    def __init__(self, centre: NoisyCluster, members: Members) -> None:
        TolerantCluster.__init__(self, centre, members)
        self.level, self._values = centre.level, {}
        written = [j for j, proof in centre.lassos.items() if proof.evidence]  # a replay knows of no others
        self.lassos = {j: TolerantPoint(centre, j, members) for j in written}

    def of_centre(self) -> JSON:
        return super().of_centre() | {"values": {name: self.centre.value(name) for name in self.value_names}}
