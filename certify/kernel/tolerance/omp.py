"""Every run of OMP that any member can make."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from certify.exact.balls import Balls
from certify.exact.clock import remaining
from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS
from certify.kernel.proof import Standing
from certify.kernel.pursuit.proof import HOLDS, STRICTLY_FAILS
from certify.kernel.tolerance.signal import Projection, Signals, above_zero


class Choices(NamedTuple):
    """The atoms that some member may select next, the likeliest first, and whether some member may stop instead."""

    atoms: list[int]
    may_stop: bool


def sizes_after(signals: Signals, fit: Projection | None, atoms: Rows) -> tuple[Balls, Balls]:
    """The centre's |φ_j·r|, where r is what an independent `fit` leaves, and the most by which a member's can differ.

    Lemma E11: the product of atom j with the residual changes by at most L‖r′ − r‖ + ε_j‖r‖.
    """
    members = signals.members
    correlations, residual, drift = signals.products, signals.square.sqrt(), signals.error
    if fit:
        correlations, residual, drift = fit.correlations, fit.residual, fit.drift
    return abs(correlations[atoms]), members.float_size * drift + members.float_errors[atoms] * residual


def _choices(signals: Signals, chosen: Rows, rest: Rows) -> Choices:
    fit = Projection(signals, chosen) if len(chosen) else None
    if fit and not fit.independent:
        return Choices(rest.tolist(), True)
    sizes, change = sizes_after(signals, fit, rest)
    best = (sizes - change)[None].maximum()
    order = np.argsort(-sizes.mid, kind="stable")
    possible = FLOATS.signs(best - sizes - change) != 1
    return Choices(rest[order[possible[order]]].tolist(), not above_zero(best))


class Runs:
    """The steps of OMP in the members, each worked out at most once."""

    def __init__(self, signals: Signals) -> None:
        self.signals = signals
        self._known: dict[frozenset[int], Choices] = {}

    def _last_step(self, chosen: Rows, found: Choices, rest: Rows) -> Choices:
        """Lemma E12: if one more atom would span a group that holds the signal and the chosen atoms, the residual is
        a multiple of that of any atom of the group. So it is zero, or it has the same leaders, however small it is.
        """
        signals, d = self.signals, self.signals.members.centre
        holders = [d.atoms] if len(chosen) + 1 == signals.members.dimension else []
        for group in signals.groups if signals.home is not None else ():
            if len(chosen) + 1 == group.rank and np.isin(np.r_[chosen, signals.home], group.atoms).all():
                holders.append(group.atoms)
        for atom in [atom for atom in found.atoms if any(atom in holder for holder in holders)][:1]:
            other = _choices(Signals.of_atom(signals.members, atom, signals.atoms, signals.groups), chosen, rest)
            if not other.may_stop:
                return Choices([each for each in found.atoms if each in other.atoms], found.may_stop)
        return found

    def _step(self, chosen: Rows) -> Choices:
        signals = self.signals
        spanned = signals.spanned(chosen)
        rest = signals.atoms[~spanned[signals.atoms]]
        if len(rest) == 0 or (signals.home is not None and spanned[signals.home].all()):
            return Choices([], True)
        found = _choices(signals, chosen, rest)
        if found.may_stop and signals.lie_in(chosen):
            return Choices([], True)
        return self._last_step(chosen, found, rest) if len(found.atoms) > 1 else found

    def after(self, chosen: frozenset[int]) -> Choices:
        """What can follow in a member that has selected these atoms."""
        if chosen not in self._known:
            if remaining() < 0:  # with no time to look, anything may
                return Choices([atom for atom in self.signals.atoms.tolist() if atom not in chosen], True)
            self._known[chosen] = FLOATS.run(lambda _: self._step(np.array(sorted(chosen), np.intp)))
        return self._known[chosen]

    @cached_property
    def common(self) -> frozenset[int]:
        """The atoms with which every run in every member begins, in the same order."""
        chosen = frozenset[int]()
        while len((step := self.after(chosen)).atoms) == 1 and not step.may_stop:
            chosen |= {step.atoms[0]}
        return chosen

    @property
    def single(self) -> bool:
        """Whether those are the whole of every run."""
        return not self.after(self.common).atoms

    def standing(self, outliers: frozenset[int], most_states: int) -> Standing:
        """OMP holds if no run can select an outlier, and fails if no run can stop before it has."""
        waiting, seen, may_hold, may_fail = [frozenset[int]()], set[frozenset[int]](), False, False
        while waiting:
            step = self.after(chosen := waiting.pop())
            may_hold, may_fail = may_hold or step.may_stop, may_fail or not outliers.isdisjoint(step.atoms)
            following = {chosen | {atom} for atom in step.atoms if atom not in outliers} - seen
            seen |= following
            waiting += following
            if (may_hold and may_fail) or len(seen) > most_states + self.signals.members.dimension:
                return Standing()
        return STRICTLY_FAILS if may_fail else HOLDS
