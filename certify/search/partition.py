"""The order in which evidence on one partition is sought: cheap and decisive first, enumeration when it pays."""

from __future__ import annotations

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from certify.exact.clock import remaining
from certify.exact.errors import Rejected
from certify.kernel.conditions import CONDITIONS, LADDER
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.sign_tree import MOST_IN_TREE
from certify.kernel.partition.split import COUNT, LEADERS
from certify.kernel.proof import Value
from certify.kernel.subspace import Subspace
from certify.notation.cells import write_cells
from certify.notation.decimals import enclosure
from certify.runtime import progress
from certify.search import relaxation, walk, witnesses
from certify.search.basis import extend
from certify.search.basis_pursuit import BasisPursuit
from certify.search.enumeration import Enumeration, expected_cells
from certify.search.precision import DOUBLES, Arithmetic, hopefully, refine
from certify.search.symmetry.likeness import CLOSE, looks_symmetric, ties_are_exact

AT_ONCE = 0.05  # seconds: an enumeration this short is not worth avoiding
TRIFLING = 1e-4  # seconds: one this short costs less than asking whether it is needed
SECONDS_A_NODE = 1.5e-7
MANY_INLIERS, MANY_CELLS = 48, 150  # with fewer, the coherence and the walk are quick in spite of ties
MOST_INDEPENDENT = 64  # inliers; the group of more can take long to check


def tight(value: Value, digits: int) -> bool:
    """Whether the bounds seem to meet, looking beyond the significant digits asked for."""
    if value.upper is None or value.lower is value.upper:
        return value.upper is not None
    return all(enclosure(value.lower, bits).overlaps(enclosure(value.upper, bits)) for bits in (16, 4 * digits + 32))


@dataclass
class PartitionSearch:
    """Offer evidence to `proof` until the named verdicts and values are settled, or plainly out of reach.

    `ties` also settles whether each failure is a tie. `signals` adds a signal to each failure of `omp` or `bp`.
    `points` and `rank` want those for their own sake. `patient` spends spare time on narrowing bounds.
    """

    proof: Partition
    verdicts: Collection[str]
    values: Collection[str] = ()
    ties: bool = False
    signals: bool = False
    points: bool = False
    rank: bool = False
    patient: bool = False
    thrifty: bool = False  # whether bp_ratio may keep to bounds where it would take long
    engine: str = "auto"
    digits: int = 30
    precision: float = 0  # of rounded data, relative to each atom's largest entry
    method: str = field(default="", init=False)  # who listed the dual points
    notes: list[str] = field(default_factory=list, init=False)  # why something is left open
    _settled: set[str] = field(default_factory=set, init=False)
    _open_at: dict[str, int] = field(default_factory=dict, init=False)  # after how many steps each was last open

    def _open(self, verdict: str) -> bool:
        if verdict not in self._settled:
            if self._open_at.get(verdict) == (steps := len(self.proof.evidence)):
                return True
            standing = self.proof.standing(verdict)
            if standing.verdict == "undecided" or (self.ties and standing.tie is None):
                self._open_at[verdict] = steps
                return True
            self._settled.add(verdict)
            progress.report(f"{verdict} {standing.verdict}", lasting=True)
        return False

    def _needs(self, *values: str) -> bool:
        """Whether better bounds on any of these values would help."""

        def deciding(value: str) -> bool:
            return any(value in CONDITIONS[name].values and self._open(name) for name in self.verdicts)

        return any(
            (name in self.values and not tight(self.proof.value(name), self.digits))
            or (deciding(name) and self.proof.value(name).exact is None)
            for name in values
        )

    def _needs_points(self) -> bool:
        return not (self.proof.dual_points or self.proof.fact(LEADERS)) and (
            (self.points and not self.proof.fact(COUNT))
            or self._needs("inradius", "dual_coherence")
            or (self._needs("bp_ratio") and not self._pursuit.disjoint)
        )

    @cached_property
    def _space(self) -> Subspace:
        if not self.proof.has_basis:
            self.proof.accept({"rule": "basis", "atoms": extend(self.proof.dictionary, self.proof.inliers).tolist()})
        return self.proof.subspace()

    @cached_property
    def _pursuit(self) -> BasisPursuit:
        return BasisPursuit(self.proof)

    @cached_property
    def _symmetric(self) -> bool | None:
        """Whether the inliers' products repeat exactly, or only nearly; None if they do not repeat."""
        d, inliers, within = self.proof.dictionary, self.proof.inliers, max(CLOSE, 4 * self.precision)
        if self.engine == "auto" and looks_symmetric(d, inliers, within):
            return ties_are_exact(d, inliers, within)
        return None

    def _coherence(self) -> None:
        """In a symmetric dictionary most rows tie, and a table of integers is the quickest way to compare them."""
        proof = self.proof
        if len(proof.inliers) >= MANY_INLIERS and self._symmetric:
            from certify.search.symmetry.tables import table_seconds, tables_of

            if table_seconds(proof.dictionary, proof.inliers) < len(proof.inliers) ** 2 * 2e-5:
                tables_of(proof, whole=False)
                return
        proof.accept({"rule": "coherence"})

    def _is_large(self, plan: Enumeration) -> bool:
        """Whether the dual points are wanted and many. Lemma 2 counts them, and is used while it can list them."""
        if self._space.independent:
            small = self._space.rank <= MOST_INDEPENDENT
            return small and not plan.within_reach and self._needs("inradius", "dual_coherence")
        return plan.cells >= MANY_CELLS and self._needs_points()

    def _by_symmetry(self, plan: Enumeration) -> None:
        if self._is_large(plan) and self._symmetric:
            from certify.search.symmetry.plan import use_symmetry

            use_symmetry(plan, self._needs("dual_coherence", "omp_ratio", "bp_ratio"))
            self.method = "symmetry" if self.proof.fact(COUNT) else self.method

    def _allow_for_near_ties(self, plan: Enumeration) -> None:
        """Rounding turns a symmetric dictionary's ties into near ties, which the walk must settle in Arb."""
        if self._symmetric is False:
            progress.report("--recognize may be far quicker: the inliers look symmetric, but are not quite", True)
            self.notes.append(
                "The inliers look symmetric, but rounding has broken the symmetry. --recognize looks for the exact "
                "dictionary behind the data, which is far quicker to answer."
            )
            hopefully(plan.allow_for_near_ties)

    def run(self) -> None:
        if self.proof.dictionary.is_complex:
            from certify.search.complex.partition import complete

            complete(self)
            return
        asked = {*self.verdicts, *self.values}
        if asked & {"theorem14", "coherence"}:
            self._coherence()
        if not self.points and not self.rank and asked <= {"theorem14", "coherence"}:
            return
        if "theorem14" in self.verdicts:
            self._open("theorem14")
        space = self._space
        plan = Enumeration(self.proof, self.engine)
        if not space.independent and self._is_large(plan):
            self._allow_for_near_ties(plan)
        needed = not space.independent and (self.points or "inradius" in self.values)
        bounds_may_do = plan.seconds > AT_ONCE and not needed
        if not bounds_may_do:
            self._by_symmetry(plan)
        if plan.seconds > AT_ONCE and (self._needs_points() or not self.method):
            if plan.within_reach and not self.verdicts and not space.independent:
                hopefully(self._bound_inradius, 1)
            else:
                self._without_enumeration(plan.within_reach)
        if bounds_may_do:
            self._by_symmetry(plan)
        trifling = plan.method == "Lemma 2" and plan.seconds < TRIFLING and {"prc", "drc"} <= {*self.verdicts}
        if (trifling and not self.proof.dual_points) or self._worth_listing(plan):
            self._enumerate(plan)
        self._omp()
        self._bp()
        if self.signals:
            self._add_signals()
        if self.patient and not self.proof.dual_points:
            self._narrow(plan)
        for verdict in self.verdicts:
            self._open(verdict)  # announces it

    def _worth_listing(self, plan: Enumeration) -> bool:
        return self._needs_points() or (plan.seconds <= AT_ONCE and self._needs("omp_ratio"))

    def _enumerate(self, plan: Enumeration) -> None:
        listed = self.points and not (self._space.independent and self.engine == "auto" and not plan.within_reach)
        if total := self.proof.fact(COUNT):
            self.notes.append(f"The {total:,} dual points are too many to list, so some values have bounds only.")
            return
        if plan.within_reach:
            plan.run()
        if self.proof.dual_points:
            self.method = plan.method
        elif plan.within_reach:
            self.notes.append(
                f"No list of the dual points was found by {plan.method}, so some values have bounds only."
            )
        elif plan.slowed:
            self.notes.append(
                f"As they are, listing their dual points would take about {plan.seconds:,.0f} s, so some values have "
                "bounds only. --time-limit allows more."
            )
        elif listed or self._needs("inradius", "dual_coherence", "bp_ratio"):
            guess = f"Inliers in general position would have about {2 * plan.cells:.1g}"
            count = f"There are 2^{self._space.rank}" if self._space.independent else guess
            self.notes.append(f"{count} dual points, too many to list, so some values have bounds only.")

    def _without_enumeration(self, listable: bool) -> None:
        proof, space = self.proof, self._space
        if space.independent:
            with suppress(Rejected):
                proof.accept({"rule": "orthogonal"})
                self.method = "Lemma 2 for orthogonal inliers"
        self._omp(for_ladder=True)
        if self._needs("inradius", "dual_coherence"):
            hopefully(self._bound_inradius, 2)
        if space.independent and space.rank <= MOST_IN_TREE and self._needs("inradius"):
            hopefully(self._sign_tree)
        if self._needs("bp_ratio"):
            if self._pursuit.disjoint:
                proof.accept({"rule": "disjoint"})
            elif not self._bp_in_doubles() and not (self._pursuit.costly and listable):
                hopefully(self._pursuit.witness, 16)

    def _bound_inradius(self, effort: int) -> None:
        progress.report("bounding the inradius")
        witnesses.good_points(self.proof, 4**effort)
        if self._needs("inradius"):
            self.proof.accept(relaxation.weights(self._space, 0.1 ** min(effort, 6)))

    def _sign_tree(self) -> None:
        evidence, nodes = relaxation.sign_tree(self._space)
        if nodes * SECONDS_A_NODE < min(2 * remaining(), 1e6):
            progress.report(f"pruning the tree of signs, about {nodes:,.0f} nodes")
            self.proof.accept(evidence)
            self.method = "Lemma 2 with the pruned tree"

    def _omp(self, for_ladder: bool = False) -> None:
        """Settle `omp` by one program for each outlier. Its verdict can settle the other rungs too."""

        def wanted() -> bool:
            rungs = for_ladder and any(self._open(name) for name in self.verdicts if name in LADDER)
            return self._needs("omp_ratio") or (rungs and self.proof.standing("omp").verdict == "undecided")

        def attempt(p: Arithmetic) -> bool:
            programs.offer(p)
            return not wanted()

        programs = witnesses.Representations(self.proof)
        if len(self.proof.outliers) and wanted():
            progress.report("representing each outlier")
            refine(attempt)

    def _bp_in_doubles(self) -> bool:
        """Where the programs are large and only the verdict is asked for by name, try to settle it without them."""

        def is_open() -> bool:
            return "bp" in self.verdicts and self._open("bp")

        if not (self.thrifty and self._pursuit.costly):
            return False
        hopefully(self._pursuit.settle, is_open)
        return not is_open()

    def _bp(self) -> None:
        shown = not (self.signals and "bp" in self.verdicts) or self.proof.standing("bp").verdict != "fails"
        if not self._needs("bp_ratio") and (shown or self.proof.found("bp_ratio")):
            return
        points, verdict_only = self.proof.fact(LEADERS) or self.proof.dual_points, "bp_ratio" not in self.values
        if self._pursuit.disjoint:
            self.proof.accept({"rule": "disjoint"})
        elif self._bp_in_doubles():
            self.notes.append("bp_ratio has bounds only, as its linear programs are large. --only bp_ratio seeks it.")
        elif points:

            def attempt(p: Arithmetic) -> bool:
                self._pursuit.offer_all(p, verdict_only, one_side=verdict_only and not self.ties and p.doubles)
                return self._pursuit.unsolved > 0 or not self._needs("bp_ratio")

            refine(attempt)
            if left := self._pursuit.unsolved:
                self.notes.append(f"bp_ratio needs up to {left:,} more linear programs, too many for the time limit.")

    def _add_signals(self) -> None:
        if "omp" in self.verdicts and (standing := self.proof.standing("omp")).verdict == "fails":
            witnesses.omp_signal(self.proof, strict=standing.least > 0)

    def _narrow(self, plan: Enumeration) -> None:
        """Search harder in rounds, and cover ever larger subsets of the inliers, while anything is open."""
        for effort in range(3, 8):
            if self._needs("inradius", "dual_coherence"):
                hopefully(self._bound_inradius, effort)
            if self._needs("bp_ratio") and not self._pursuit.disjoint:
                hopefully(self._pursuit.witness, 4 ** (effort - 1))
            if self._needs("inradius"):
                hopefully(self._subcover, plan, min(remaining() / 4, 4.0 ** (effort - 4)))

    def _subcover(self, plan: Enumeration, seconds: float) -> None:
        """Cover the basis and as many more inliers as the time allows, each far from those before it."""
        space, d = self._space, self.proof.dictionary
        budget = min(seconds * plan.cells / plan.seconds, walk.MOST_CELLS / 2)
        atoms = space.basis.tolist()
        while len(atoms) < len(plan.atoms) and expected_cells(space.rank, len(atoms) + 1) < budget:
            nearness = np.abs(DOUBLES.of(lambda t: d.gram(t, plan.atoms, np.array(atoms)))).max(1)
            atoms.append(int(plan.atoms[np.where(np.isin(plan.atoms, atoms), math.inf, nearness).argmin()]))
        if len(atoms) > 2 * space.rank:  # with fewer, the weights do better
            with suppress(walk.TooLarge):
                if (cells := next(walk.covers(space, np.sort(atoms)), None)) is not None:
                    self.proof.accept({"rule": "subcover", "cells": write_cells(cells, d.count)})
