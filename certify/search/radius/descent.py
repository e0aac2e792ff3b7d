"""Look, in doubles, for a near dictionary of the same ranks on the other side of a condition.

Each step moves every entry by the sign of the gradient, which is the steepest way in a box. The box grows until the
verdict seems to flip. From then on it shrinks after each flip and grows after each miss, by ever smaller factors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from certify.exact.clock import tick
from certify.search.hunt.measures import Doubles, lengths, unit
from certify.search.precision import Stuck, scatter
from certify.search.radius.excess import Excess, Group
from certify.search.radius.slopes import TINY, Gauge

GROWING, NARROWING = 60, 40  # steps
FINEST = 1e-11  # of the longest atom: the smallest move whose effect doubles show
CLEAR = 1e-13  # an excess nearer to 0 has no reliable sign


def with_ranks(atoms: Doubles, groups: Sequence[Group]) -> Doubles:
    """Each group in turn is projected onto the subspace of its rank that fits it best."""
    atoms = atoms.copy()
    for rows, rank in groups:
        if rank < min(len(rows), atoms.shape[1]):
            frame = np.linalg.svd(atoms[rows], full_matrices=False)[2][:rank]
            atoms[rows] = atoms[rows] @ frame.T @ frame
    return atoms


@dataclass(frozen=True)
class Box:
    """The dictionaries around `data` whose groups have their ranks. `centre` is one of them."""

    data: Doubles
    centre: Doubles
    groups: Sequence[Group]
    normalize: bool

    def distance(self, atoms: Doubles) -> float:
        return float(np.abs(atoms - self.data).max())

    def nearly_within(self, atoms: Doubles, reach: float) -> Doubles:
        """Near these atoms, with the ranks. What each projection undoes is added back, so that it is not lost."""
        owed = np.zeros_like(atoms)
        for _ in range(6):
            clipped = np.clip(atoms + owed, self.data - reach, self.data + reach)
            owed += atoms - clipped
            atoms = with_ranks(clipped, self.groups)
        return atoms

    def shaken(self, reach: float) -> Doubles:
        """The centre with its coincidences broken, other than the ranks."""
        return with_ranks(self.centre + reach * (2 * scatter(*self.data.shape) - 1), self.groups)

    def along(self, atoms: Doubles, gradient: Doubles) -> Doubles:
        """The part of a gradient that keeps the ranks, to first order."""
        for rows, rank in self.groups:
            if rank < min(len(rows), atoms.shape[1]):
                left, _, right = np.linalg.svd(atoms[rows], full_matrices=False)
                off = gradient[rows] - gradient[rows] @ right[:rank].T @ right[:rank]
                gradient[rows] -= off - left[:, :rank] @ (left[:, :rank].T @ off)
        return gradient


class Descent:
    """The search for a dictionary on which a verdict that `holds` fails, or one that does not hold holds."""

    def __init__(self, box: Box, excess: Excess, holds: bool) -> None:
        self.box, self.excess, self.sense = box, excess, -1 if holds else 1
        self.longest = float(lengths(box.data).max())
        middle = max(float(np.median(lengths(box.data))), FINEST * self.longest)
        self.typical = middle / np.sqrt(box.data.shape[1])  # the size of an entry

    def _left(self, atoms: Doubles, softness: float) -> tuple[float, Doubles]:
        """How much of the way to a flip is left, and its gradient in the entries as written."""
        gauge = Gauge(unit(atoms) if self.box.normalize else atoms, softness)
        slope = self.excess(gauge)
        slope.pull(self.sense)
        gradient = np.nan_to_num(gauge.gradient)
        if self.box.normalize:
            radial = (gradient * gauge.atoms).sum(1, keepdims=True) * gauge.atoms
            gradient = (gradient - radial) / (lengths(atoms)[:, None] + TINY)
        return self.sense * slope.value, self.box.along(atoms, gradient)

    def flips(self, atoms: Doubles) -> bool:
        with suppress(Stuck, np.linalg.LinAlgError):
            return self.sense * self.excess(Gauge(unit(atoms) if self.box.normalize else atoms, 1)).value < -CLEAR
        return False

    def ever_nearer(self, least: float) -> Iterator[Doubles]:
        """Dictionaries that seem to flip the verdict. None lies nearer than `least`."""
        box, reach = self.box, max(1.5 * least, FINEST * self.longest, self.box.distance(self.box.centre))
        atoms, heading, best = box.shaken(reach / 2), np.zeros_like(box.data), np.inf
        steps, fineness = GROWING, 1.0
        while steps > 0:
            tick()
            stride = min(reach, self.typical * (0.05 + 0.4 * (steps / GROWING) ** 2)) * (0.04 + 0.6 * fineness)
            try:
                left, gradient = self._left(atoms, stride / self.typical * 0.7)
            except (Stuck, np.linalg.LinAlgError):
                left, gradient = np.inf, scatter(*atoms.shape) - 0.5
            if left < -CLEAR and box.distance(atoms) < best:
                steps = NARROWING if best == np.inf else steps
                best = box.distance(atoms)
                yield atoms
            if best < 2 * FINEST * self.longest:
                return
            size = np.abs(gradient).sum() + TINY
            if best == np.inf:
                reach *= np.clip(left / size / reach / 2, 1.2, 30 if reach < 1e-4 * self.longest else 1.6)
                reach = min(reach, 2 * self.longest)
            else:
                fineness = (steps / NARROWING) ** 1.5
                change = 1 + 0.01 + 0.25 * fineness
                reach = reach / change if left < -CLEAR else min(reach * change**0.5, best)
            heading = heading / 2 + gradient / size
            atoms = box.nearly_within(atoms - stride * np.sign(heading), reach)
            steps -= 1
