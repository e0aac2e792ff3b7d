"""Split the supports of a sweep by orbits, until each branch is cheap or has no symmetry left.

The largest orbit of free atoms goes first, because every later branch is rid of it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certify.exact.clock import tick
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.kernel.sparsity.spark import work_of
from certify.kernel.symmetry.angles import Angles
from certify.kernel.symmetry.branches import Branch
from certify.kernel.symmetry.group import orbit_tree
from certify.notation.cells import write_cells
from certify.search.precision import scatter
from certify.search.symmetry.automorphisms import automorphisms
from certify.search.symmetry.likeness import looks_symmetric, ties_are_exact
from certify.search.symmetry.tables import table_seconds

WORTH = 0.2  # seconds: a shorter sweep is left as it is
CHEAP = 0.02  # and a shorter branch
SECONDS_A_BRANCH = 2e-3
PROBES = 6
RULES = {"sweep": "orbit-sweep", "independent": "orbit-independent"}


class _Split(NamedTuple):
    evidence: JSON
    parts: list[Branch]


class SymmetricSweeps:
    """The splits of one dictionary's supports. They depend on neither size nor condition, so all sweeps share them."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._root = Branch((), tuple(range(dictionary.count)))
        self._splits: dict[Branch, _Split | None] = {}
        self._costs: dict[tuple[str, int], Callable[[Branch], float]] = {}  # for the sweeps that gain

    @cached_property
    def _angles(self) -> Angles | None:
        d = self.dictionary
        if d.is_complex:  # the symmetries that are sought move signs, and not phases
            return None
        if not (looks_symmetric(d, d.atoms) and ties_are_exact(d, d.atoms) and table_seconds(d, d.atoms) < 2):
            return None
        angles = Angles(d, d.atoms, d.atoms[:0])
        return angles if len(angles.atoms) == d.count else None

    def _find_split(self, angles: Angles, branch: Branch) -> _Split | None:
        colours = np.zeros(angles.count, int)
        colours[list(branch.chosen)], colours[list(branch.free)] = 1, 2
        images = automorphisms(angles.table, colours.repeat(2)).generators[:, ::2]
        orbits, seen = [], set[int]()
        for atom in branch.free:
            if atom not in seen:
                orbits.append(orbit := orbit_tree(atom, images >> 1))
                seen.update(orbit)
        orbits = sorted((orbit for orbit in orbits if len(orbit) > 1), key=len, reverse=True)
        if not orbits:
            return None
        images = images[sorted({k for orbit in orbits for k, _ in orbit.values() if k >= 0})]
        atoms = [next(iter(orbit)) for orbit in orbits]
        evidence = {"symmetries": write_cells(images, angles.count), "atoms": atoms}
        return _Split(evidence, branch.split(atoms, images >> 1))

    def _split(self, branch: Branch, size: int, cost: Callable[[Branch], float]) -> _Split | None:
        tick()
        if self._angles is None or len(branch.chosen) + 1 >= size or (branch.chosen and cost(branch) < CHEAP):
            return None
        if len(branch.chosen) + len(branch.free) < size:
            return None
        if branch not in self._splits:
            self._splits[branch] = self._find_split(self._angles, branch)
        return self._splits[branch]

    def _probe(self, size: int, cost: Callable[[Branch], float], draws: list[float]) -> float:
        """Knuth's estimate of the whole tree's cost, from one path down it. Larger branches are taken more often."""
        branch, stands_for, total = self._root, 1.0, 0.0
        while split := self._split(branch, size, cost):
            total += stands_for * SECONDS_A_BRANCH * len(split.parts)
            weights = np.sqrt([cost(part) for part in split.parts])
            if not weights.any():
                return total
            k = int(np.searchsorted(np.cumsum(weights), draws[len(branch.chosen)] * weights.sum(), side="right"))
            branch, stands_for = split.parts[k], stands_for * weights.sum() / weights[k]
        return total + stands_for * (cost(branch) if branch.chosen else cost(self._root))

    def seconds(self, name: str, size: int, plain: float) -> float:
        """What a sweep costs, which takes `plain` seconds without symmetry. `name` is a condition or "spark"."""
        if not WORTH < plain < 1e40:
            return plain
        count = work_of if name == "spark" else math.comb
        each = plain / count(self.dictionary.count, size)

        def cost(branch: Branch) -> float:
            more = size - len(branch.chosen)
            return each * count(len(branch.free), more) if more <= len(branch.free) else 0

        seconds = sum(self._probe(size, cost, draws) for draws in scatter(PROBES, size).tolist()) / PROBES
        if seconds > plain / 2:
            return plain
        self._costs[name, size] = cost
        return seconds

    def step(self, plain: JSON) -> JSON:
        """A step `sweep` or `independent` with the branches that serve it, if `seconds` has found that they pay."""
        size = plain["size"]
        if (cost := self._costs.get((plain.get("condition", "spark"), size))) is None:
            return plain
        waiting, tree = [self._root], []
        while waiting:
            split = self._split(waiting.pop(), size, cost)
            tree.append(split.evidence if split else None)
            waiting += reversed(split.parts) if split else ()
        return plain | {"rule": RULES[plain["rule"]], "branches": tree}
