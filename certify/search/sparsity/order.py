"""The order of the work: pairs of atoms, then failures, then always the cheapest sweep that would narrow something."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from certify.exact.clock import remaining
from certify.exact.errors import Undecided
from certify.kernel.conditions import LADDER
from certify.kernel.node import JSON
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import BY_COHERENCE, Counterexample
from certify.kernel.sparsity.margins import MARGINS
from certify.kernel.sparsity.sweep import Sweep, largest_size
from certify.kernel.tolerance.proof import Tolerant
from certify.results.breaks import breaking
from certify.runtime import progress
from certify.search.precision import hopefully
from certify.search.sparsity import costs, failures
from certify.search.sparsity.patterns import Patterns

if TYPE_CHECKING:
    from certify.search.symmetry.sweeps import SymmetricSweeps

QUICK = 2.0  # seconds for one step that cannot settle anything, or for a leap past the smaller sizes
WIDE = 30.0  # seconds for a step that narrows wide bounds on the level of `bp`
FEW_SIGNS = 12  # for a failing support up to this size, it is cheap to tell a tie


class Task(NamedTuple):
    """A sweep for a condition or for "spark"."""

    name: str
    size: int
    ties: bool = False


@dataclass
class SparsitySearch:
    """Offer evidence to `proof` until the named levels and verdicts are settled, or plainly out of reach.

    "spark" may be among the `levels`. `ties` also settles whether each failing verdict is a tie. `signals` adds to
    each failure its own support and signal. `patient` spends spare time on narrowing bounds.
    If the proof is about a tolerance, the sweeps go to it alone, and the failures to its centre.
    """

    proof: Sparsity
    levels: Collection[str]
    verdicts: Collection[str] = ()
    ties: bool = False
    signals: bool = False
    patient: bool = False
    cores: int = 1
    notes: list[str] = field(default_factory=list, init=False)  # why something is left open
    _seconds: dict[Task, float] = field(default_factory=dict, init=False)
    _tried: set[Task] = field(default_factory=set, init=False)
    _stuck: set[Task] = field(default_factory=set, init=False)  # the tolerance lets them neither hold nor fail
    _announced: set[str] = field(default_factory=set, init=False)
    _symmetry: SymmetricSweeps | None = field(default=None, init=False)

    @property
    def centre(self) -> Sparsity:
        return cast(Sparsity, self.proof.centre) if isinstance(self.proof, Tolerant) else self.proof

    @property
    def withheld(self) -> list[str]:
        """What is left open by the tolerance, and not for want of time."""
        proof = self.proof
        if proof is self.centre:
            return []
        stuck = {name for name, tasks in self._goals() if self._stuck & {*tasks}}
        if self._stuck:
            stuck |= {name for name in BY_COHERENCE if name in self.levels and len({*proof.level_bounds(name)}) > 1}
        decided = {name for name in self.verdicts if proof.standing(name).verdict != "undecided"}
        return [name for name in (*proof.names, "spark") if name in stuck - decided]

    def run(self) -> None:
        proof, d = self.proof, self.proof.dictionary
        if d.zeros:
            failures.offer_dependence(self.centre, d.atoms[d.zeros[:1]])
            return
        self.centre.accept({"rule": "coherence"})
        if d.normalize and {*self.levels, *self.verdicts} - {"theorem14"}:
            for each in {self.centre, proof}:
                each.accept({"rule": "babel"})
        if proof is not self.centre:
            self._stuck |= {Task(name, proof.size or 0) for name in BY_COHERENCE}
        if self._open(*LADDER, "unique", "spark"):
            self._rank()
        for name in ("omp", "drc", "prc"):
            self._by_beam(name)
        if self._open("bp", "unique", "spark"):
            hopefully(self._by_programs)
        while task := min(self._worthwhile(), key=self._cost, default=None):
            self._announce()
            self._tried.add(task)
            progress.report(f"{task.name}: all {math.comb(d.count, task.size):,} sets of {task.size} atoms")
            try:
                self._sweep(task)
            except Undecided as error:
                self.notes.append(f"The sweep for {task.name} at size {task.size} ended early: {error}.")
        self._announce()
        self._say_why()
        if self.signals:
            self._explain()

    # What is open

    def _goals(self) -> Iterator[tuple[str, list[Task]]]:
        """Each open matter, with the sweeps that would narrow it, from the next to the one that would settle it."""
        proof, count, size = self.proof, self.proof.dictionary.count, self.proof.size or 0
        least, most = proof.spark_bounds()
        for name in self.levels:
            if name == "spark":
                if least != most and least <= count:
                    yield name, [Task(name, m) for m in range(least, most or count + 1)]
                continue
            lower, upper = proof.level_bounds(name)
            if lower < upper and name == "unique":
                yield name, [Task("spark", min(2 * m, count)) for m in range(lower + 1, upper + 1)]
            elif lower < upper and name in LADDER:
                yield name, [Task(name, min(m, count - 1)) for m in range(lower + 1, upper + 1)]
        for name in self.verdicts:
            standing = proof.standing(name)
            ties = standing.verdict == "fails"
            if standing.verdict == "undecided" or (self.ties and standing.tie is None):
                yield name, [Task("spark", min(2 * size - ties, count)) if name == "unique" else Task(name, size, ties)]

    def _open(self, *names: str) -> list[Task]:
        return [tasks[-1] for name, tasks in self._goals() if name in names]

    def _announce(self) -> None:
        for name in {*self.levels, *self.verdicts} - {"spark"} - self._announced if progress.watched() else ():
            if not self._open(name):
                self._announced.add(name)
                said = self.proof.standing(name).verdict if name in self.verdicts else self.proof.level_bounds(name)[0]
                progress.report(f"{name} {said}", lasting=True)

    # Failures

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.centre, self.proof)

    def _rank(self) -> None:
        """Settle whether the atoms are independent. If they outnumber the dimension, that goes without saying."""
        proof, d = self.proof, self.proof.dictionary
        if proof.spark_bounds()[0] <= d.count:
            rank = d.rank(d.atoms)
            if rank == d.count:
                self._sweep(Task("spark", rank))
            elif rank < d.dimension:
                failures.offer_dependence(self.centre, d.atoms[: rank + 1])

    def _by_programs(self) -> None:
        seconds = min(QUICK * (4 if self.patient else 1), remaining() / 6)
        if self._dependent and self.patterns.seconds < seconds / 4:
            progress.report("looking for sparse null vectors")
            self.patterns.witnesses(seconds / 4, self.proof.size if self.ties and "bp" in self.verdicts else None)

    @property
    def _dependent(self) -> bool:
        """Whether the centre's atoms are."""
        return self.centre.spark_bounds()[1] is not None

    def _offer(self, name: str, support: np.ndarray, ties: bool) -> None:
        failures.offer_support(self.centre, name, support, ties or len(support) <= FEW_SIGNS, self.signals)

    def _by_beam(self, name: str, surely: bool = False) -> None:
        """Grow bad supports until one fails, unless the sweep itself would find it at once."""
        proof, d = self.proof, self.proof.dictionary
        beam = failures.Beam(proof if surely else self.centre, name, surely)
        while beam.entries < failures.MOST_ENTRIES * (4 if self.patient else 1):
            size, goals = beam.supports.shape[1] + 1, self._open(name)
            last = max((task.size for task in goals), default=0)
            at_once = (costs.unpruned_seconds(Sweep(d, name, m)) < costs.AT_ONCE for m in range(1, last + 1))
            if size > min(last, d.dimension) or (not surely and all(at_once)):
                return
            progress.report(f"{name}: looking for a failing support of {size} atoms")
            ties = Task(name, size, True) in goals
            wanted = ties or proof.standing_at(name, size).verdict == "undecided"
            if beam.grow(polish=wanted) and wanted:
                self._offer(name, beam.supports[0], ties)

    # Sweeps

    def _with_symmetry(self, task: Task, seconds: float) -> float:
        """The cost of a sweep that takes so long without it."""
        if seconds <= costs.AT_ONCE or task.name == "bp" or self.proof is not self.centre:
            return seconds
        from certify.search.symmetry.sweeps import SymmetricSweeps

        self._symmetry = self._symmetry or SymmetricSweeps(self.proof.dictionary)
        return self._symmetry.seconds(task.name, task.size, seconds)

    def _accept(self, sweep: JSON) -> None:
        self.proof.accept(self._symmetry.step(sweep) if self._symmetry else sweep)

    def _estimate(self, task: Task) -> float:
        """Seconds on one core."""
        d, (name, size, _) = self.proof.dictionary, task
        if name == "spark":
            return costs.spark_seconds(d.count, size) * (1 if self.proof is self.centre else 2)
        if name == "bp" and self._dependent:
            if self.patterns.safe_bound(size) <= 0:
                self._stuck.add(Task(name, size))
            tables = remaining() / 3 if self.patient else min(2 * QUICK, remaining() / 3)
            bound = float(self.patterns.safe_bound(size))
            return costs.tree_seconds(self.patterns.space, size, bound, self.patterns.seconds, tables)
        if name not in MARGINS or not 0 < size <= largest_size(name, d):
            return math.inf
        return costs.sweep_seconds(self.proof.sweep(name, size))

    def _cost(self, task: Task) -> float:
        """Seconds, on all the cores together."""
        if task not in self._seconds:
            seconds = self._with_symmetry(task, self._estimate(task))
            self._seconds[task] = min(seconds, 1 + seconds / self.cores)
        return self._seconds[task]

    def _worthwhile(self) -> Iterator[Task]:
        reach = min(2 * remaining(), 1e6)
        for name, every in self._goals():
            if not (tasks := [task for task in every if task not in self._stuck]):
                if name != "bp" or self.proof.standing_at("omp", every[0].size).verdict != "undecided":
                    continue
                tasks = [Task("omp", every[0].size)]  # enough for `bp`
            first, last = tasks[0], tasks[-1]
            leap = name != "drc" and last not in self._tried and self._cost(last) < max(QUICK, 2 * self._cost(first))
            task = last if leap else first
            allowed = reach if self.patient or self._cost(last) < reach else min(QUICK, reach)
            if name == "bp" and 2 < len(tasks) <= 4:  # a step or two would leave the bounds close
                allowed = max(allowed, min(reach / 4, WIDE))
            options = [task]
            if name == "bp" and self.proof.standing_at("omp", task.size).verdict == "undecided":
                options.append(Task("omp", task.size))  # enough for `bp`, and it needs no hints
            yield from (option for option in options if option not in self._tried and self._cost(option) < allowed)

    def _sweep(self, task: Task) -> None:
        (name, size, ties), proof, centre = task, self.proof, self.centre
        try:
            if name == "spark":
                if proof is not centre and size > failures.offer_span(centre).rank:
                    raise Counterexample("the centre has too low a rank", proof.dictionary.atoms[:size])
                self._accept({"rule": "independent", "size": size})
            elif name == "bp":
                self.patterns.sweep(size, self.patterns.safe_bound(size), ties)
            else:
                self._accept({"rule": "sweep", "condition": name, "size": size, "ties": ties})
        except Counterexample as found:
            if name == "spark":
                failures.offer_dependence(centre, found.atoms)
            else:
                self._offer(name, found.atoms, ties=True)
        if proof is not centre and self._is_open(task):
            self._get_stuck(task)

    def _is_open(self, task: Task) -> bool:
        if task.name == "spark":
            least, most = self.proof.spark_bounds()
            return least <= task.size and (most is None or most > task.size)
        standing = self.proof.standing_at(task.name, task.size)
        return standing.verdict == "undecided" or (task.ties and standing.tie is None)

    def _get_stuck(self, task: Task) -> None:
        """The first set that a sweep cannot prove need not fail throughout the tolerance, though another may."""
        count = self.proof.dictionary.count
        if task.name == "spark":
            self._stuck |= {Task("spark", size) for size in range(task.size, count + 1)}
            if not self._dependent:  # members may have null vectors, and the centre has none to bound them by
                self._stuck |= {Task("bp", size) for size in range(1, count + 1)}
            return
        first = not any(other.name == task.name for other in self._stuck)
        self._stuck.add(task)
        if first and task.name in MARGINS:
            self._by_beam(task.name, surely=True)

    # Explanations

    def _say_why(self) -> None:
        notes = [self._left_open(name, tasks[-1]) for name, tasks in self._goals() if not self._stuck & {*tasks}]
        self.notes += dict.fromkeys(notes)

    def _left_open(self, name: str, task: Task) -> str:
        sets = math.comb(self.proof.dictionary.count, task.size)
        many = f"{sets:,}" if sets < 10**12 else f"about 10^{math.log10(sets):.0f}"
        matter = f"Whether {name} is a tie" if task.ties else "The spark" if name == "spark" else name
        signs = " and their signs" if task.name in ("prc", "drc", "bp") else ""
        return (
            f"{matter} is left open: settling it can take all {many} sets of {task.size} atoms{signs}, "
            "which is out of reach."
        )

    def _offer_heavy(self, support: np.ndarray, z: Signal) -> None:
        spread = np.full(z.dictionary.count, 0 * z.coefficients[0])
        spread[z.atoms] = z.coefficients
        failures.offer_heavy(self.centre, support, spread)

    def _explain(self) -> None:
        """Where a failure only follows from another, give it a null vector or a signal of its own."""
        proof, d = self.proof, self.proof.dictionary
        least, most = proof.spark_bounds()
        asked = {*self.levels, *self.verdicts}
        if most and not proof.null_vectors and (least == most or d.dimension <= 64):
            failures.offer_dependence(self.centre, d.atoms[:most])
        for name in (name for name in reversed(LADDER) if name in asked):
            sizes: list[int | None] = [proof.level_bounds(name)[1] + 1] if name in self.levels else []
            if name in self.verdicts:
                sizes.append(proof.size)
            for size in sizes:
                found = breaking(proof, name, size) if size and size <= d.count else None
                if found and not found.own and not found.dependent:
                    support = np.array(found.support)
                    if name == "bp" and found.null_vector:
                        self._offer_heavy(support, found.null_vector)
                    else:
                        self._offer(name, support, ties=False)
