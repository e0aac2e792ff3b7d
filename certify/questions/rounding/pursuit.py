"""What the rounding decides about the pursuits of one signal. These are estimates: they only ever withhold.

Both pursuits are followed in doubles. A residual or a coefficient that rounding can make is taken for zero, and
correlations that it can reorder for a tie. A result is firm if the proved one comes out that way too.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import ARBS
from certify.kernel.pursuit.omp import MOST_STATES
from certify.kernel.pursuit.proof import Pursuits
from certify.rounding.rounded import DOUBLE, SAFETY, Rounded

FACTS = {"omp": ("selected", "branch_count"), "bp": ("support", "unique")}
OMP_LEFTOVER = "OMP goes on to represent a residual that is no larger than the rounding"
OMP_TIE = "OMP meets a tie, up to the data's precision"
BP_LEFTOVER = "BP's minimiser has coefficients that are no larger than the rounding"
BP_TIE = "other atoms represent the signal as cheaply, up to the data's precision"
NEAR_SPAN = "the rounding decides whether the signal lies in the span of the atoms"


class Atoms:
    """The atoms in doubles with the longest of length 1, and how far each may be off."""

    def __init__(self, data: Rounded) -> None:
        self.data, self.unit = data, ARBS.maximum(data.sizes)
        self.lengths, (self.units, errors) = data.lengths(self.unit), data.frame
        self.rows: Doubles = self.units * self.lengths[:, None]
        self.relative: Doubles = np.maximum(errors, DOUBLE)
        self.errors: Doubles = self.relative * self.lengths

    def inverse(self, atoms: Rows) -> tuple[Doubles, int]:
        """The map from a vector to its least-squares coefficients on these atoms, and their rank at this precision."""
        if len(atoms) == 0:
            return self.rows[:0], 0
        errors = self.errors[atoms, None]
        mixes, values, basis = np.linalg.svd(self.rows[atoms] / errors, full_matrices=False)
        rank = int((values > math.sqrt(len(atoms))).sum())
        return (mixes[:, :rank] / values[:rank]) @ basis[:rank] / errors, rank


class Fit(NamedTuple):
    """Least squares on some atoms. `noise` is the size of the residual that rounding can make."""

    coefficients: Doubles
    residual: Doubles
    noise: float
    inverse: Doubles

    @property
    def exact(self) -> bool:
        return bool(np.linalg.norm(self.residual) <= self.noise)

    @property
    def firm(self) -> Rows:
        """Where the coefficients are larger than rounding can make them."""
        return np.flatnonzero(abs(self.coefficients) > self.noise * np.linalg.norm(self.inverse, axis=1))


@dataclass(frozen=True)
class Outcome:
    """The atoms that a pursuit uses for `sure`, those that it may use, and the reason for each result in doubt."""

    sure: frozenset[int]
    possible: frozenset[int]
    doubts: dict[str, str]


class PursuitGuard:
    """The signal is `length` times `direction`, a unit vector that may be off by `error`."""

    def __init__(self, proof: Pursuits, atoms: Atoms, direction: Doubles, length: arb, error: float) -> None:
        self.proof, self.atoms, self.direction, self.length = proof, atoms, direction, length
        self.error, self.among = max(error, DOUBLE), proof.target.atoms

    def fit(self, chosen: Rows) -> Fit:
        atoms, inverse = self.atoms, self.atoms.inverse(chosen)[0]
        x = inverse @ self.direction
        x += inverse @ (self.direction - x @ atoms.rows[chosen])
        residual = self.direction - x @ atoms.rows[chosen]
        tilt = atoms.errors[chosen] @ np.linalg.norm(inverse, axis=1)
        noise = self.error + abs(x) @ atoms.errors[chosen] + min(tilt, 0.1) * np.linalg.norm(residual)
        return Fit(x, residual, SAFETY * float(noise), inverse)

    def span_doubt(self) -> str | None:
        proved = self.proof.in_span
        return None if proved is None or proved == self.fit(self.among).exact else NEAR_SPAN

    def _choices(self, chosen: frozenset[int]) -> list[int]:
        """The atoms that may come next; none if rounding can make every correlation."""
        tick()
        found, atoms = self.fit(np.array(sorted(chosen), np.intp)), self.atoms
        rest = np.setdiff1d(self.among, list(chosen), assume_unique=True)
        sizes = abs(atoms.rows[rest] @ found.residual)
        slack = found.noise * atoms.lengths[rest] + SAFETY * atoms.errors[rest] * np.linalg.norm(found.residual)
        floor = (sizes - slack).max(initial=0)
        return rest[sizes + slack >= floor].tolist() if floor > 0 else []

    @cached_property
    def runs(self) -> tuple[Counter[frozenset[int]], bool]:
        """The sets on which OMP may end, each with its number of orders; or, with False, those it was followed to."""
        ends: Counter[frozenset[int]] = Counter()
        layer, followed = Counter([frozenset[int]()]), 0
        while layer and (followed := followed + len(layer)) <= MOST_STATES:
            following: Counter[frozenset[int]] = Counter()
            for chosen, orders in layer.items():
                choices = self._choices(chosen)
                following.update({chosen | {atom}: orders for atom in choices})
                ends.update({} if choices else {chosen: orders})
            layer = following
        return ends + layer, not layer

    @cached_property
    def omp(self) -> Outcome:
        (ends, whole), proof = self.runs, self.proof
        possible = frozenset[int]().union(*ends) if whole else frozenset(self.among.tolist())
        clean = {proof.outliers.isdisjoint(end) for end in ends}
        verdict, branches = proof.standing("omp").verdict, proof.branches
        selected = {atom for choices in proof.greedy.known.values() for atom in choices}
        firm = {
            "omp": verdict == "undecided" or (clean == {False} if verdict == "fails" else whole and clean == {True}),
            "selected": not branches or (whole and possible == selected),
            "branch_count": not branches or (whole and possible == selected and ends.total() == branches.count),
        }
        reason = OMP_TIE if selected <= possible else OMP_LEFTOVER
        return Outcome(frozenset.intersection(*ends), possible, {name: reason for name in firm if not firm[name]})

    def _tight(self, pinned: Rows, levels: Doubles, support: Rows, signs: Doubles) -> set[int]:
        """The atoms whose bound may be met by the shortest η with these products; all, if it is no dual certificate."""
        atoms, among = self.atoms, self.among
        eta = levels @ atoms.inverse(pinned)[0]
        shifts = SAFETY * atoms.errors * np.linalg.norm(eta)
        # Meeting the support's bounds again moves η.
        slack = shifts + abs(atoms.rows @ atoms.inverse(support)[0].T) @ shifts[support]
        products = atoms.rows @ eta
        meets = (abs(products[support] - signs) <= slack[support]).all() and (abs(products) <= 1 + slack)[among].all()
        return set((among[(abs(products) + slack >= 1)[among]] if meets else among).tolist())

    @cached_property
    def bp(self) -> Outcome:
        proof, atoms, found = self.proof, self.atoms, self.proof.minimisers
        sure, possible, doubts = set[int](), set(self.among.tolist()), {}
        if found:
            x = ARBS.run(lambda t: found.normalised(t) * atoms.unit / self.length).astype(float)
            inverse, rank = atoms.inverse(found.atoms)
            noise = SAFETY * (self.error + abs(x) @ atoms.errors[found.atoms])
            firm = Fit(x, x[:0], noise, inverse).firm
            support, signs = found.atoms[firm], np.sign(x[firm])
            levels = np.nan_to_num(ARBS.run(found.dual.correlations, found.dual.atoms).astype(float))
            if self.fit(support).exact:  # otherwise the minimiser rests on a near-dependence
                sure, possible = set(support.tolist()), self._tight(support, signs, support, signs)
                possible &= self._tight(found.dual.atoms, levels, support, signs)
            if not sure == possible == set(found.used) or found.unique != (rank == len(x)):
                doubts = dict.fromkeys(FACTS["bp"], BP_TIE if len(firm) == len(x) else BP_LEFTOVER)
        elif reason := self.span_doubt():
            doubts = dict.fromkeys(FACTS["bp"], reason)
        verdict, inliers = proof.standing("bp").verdict, np.array(sorted(possible - proof.outliers), np.intp)
        if verdict == "holds":
            thin = not proof.outliers.isdisjoint(possible) or not self.fit(inliers).exact
        else:
            thin = verdict == "fails" and self.fit(inliers).exact
        if thin:
            doubts = {"bp": doubts.get("support", BP_TIE)} | doubts
        return Outcome(frozenset(sure), frozenset(possible), doubts)
