"""The few atoms whose span holds a rounded signal, as it does when the signal was computed as A @ x."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.rounding.rounded import DOUBLE, Rounded
from certify.search.precision import DOUBLES, Stuck
from certify.search.simplex import least_l1

MOST_CHANCE = 0.05  # that a signal in general position lies as near to the span of so few atoms


class SparseFit:
    """`signal` has length 1, and is known to within `error`."""

    def __init__(self, data: Rounded, signal: Doubles, error: float) -> None:
        self.units, self.errors, self.signal, self.error = data.units, data.errors, signal, error

    def coefficients(self, support: Rows) -> Doubles:
        return np.linalg.lstsq(self.units[support].T, self.signal, rcond=0)[0]

    def miss(self, support: Rows, x: Doubles) -> float:
        return float(np.linalg.norm(self.signal - x @ self.units[support]))

    def _allowed(self, support: Rows, x: Doubles) -> float:
        """The distance that the errors of the signal and of these atoms can explain."""
        return self.error + float(abs(x) @ np.maximum(self.errors[support], DOUBLE))

    def _fits(self, support: Rows) -> bool:
        x = self.coefficients(support)
        return self.miss(support, x) <= self._allowed(support, x)

    def _greedy(self, pool: Rows) -> Rows:
        """The atoms that OMP selects from the pool until only rounding is left."""
        atoms, residual, chosen = self.units[pool], self.signal, list[int]()
        basis, floor = np.zeros((0, len(residual))), self.error + max(float(self.errors[pool].min()), DOUBLE)
        while len(chosen) < min(atoms.shape) and np.linalg.norm(residual) > floor:
            tick()
            pick = int(abs(atoms @ residual).argmax())
            new = atoms[pick] - basis.T @ (basis @ atoms[pick])
            if np.linalg.norm(new := new - basis.T @ (basis @ new)) <= 4 * max(self.errors[pool[pick]], DOUBLE):
                break
            basis = np.vstack([basis, new / np.linalg.norm(new)])
            residual, chosen = residual - basis[-1] * (basis[-1] @ residual), [*chosen, pick]
        return pool[chosen]

    def _least_l1(self, pool: Rows, start: Rows) -> Rows:
        """The basis that BP takes from the pool, if `start` is a basis of it."""
        frame = np.linalg.qr(self.units[start].T)[0]
        atoms, signal = self.units[pool] @ frame, self.signal @ frame
        found = DOUBLES.run(lambda p: least_l1(p, atoms, signal[None], np.searchsorted(pool, start)))
        return np.asarray(pool[found.cells[0] >> 1])

    def _pruned(self, support: Rows) -> Rows | None:
        """The fewest of the atoms with the largest coefficients that still fit, or None if all of them do not."""
        if len(support) == 0 or not self._fits(support):
            return None
        order, fewest, enough = support[np.argsort(-abs(self.coefficients(support)))], 0, len(support)
        while enough - fewest > 1:
            middle = (fewest + enough) // 2
            fewest, enough = (fewest, middle) if self._fits(order[:middle]) else (middle, enough)
        return np.sort(order[:enough])

    def _candidates(self, pool: Rows, thorough: bool) -> Iterator[Rows]:
        greedy = self._greedy(pool)
        if (found := self._pruned(greedy)) is not None:
            yield found
            # Few atoms in general position are the only sparse fit, and otherwise BP may find a sparser one.
            if 1 < len(greedy) < len(pool) and (thorough or 2 * len(found) > len(self.signal)):
                with suppress(Stuck, np.linalg.LinAlgError):
                    if (found := self._pruned(self._least_l1(pool, greedy))) is not None:
                        yield found

    def _is_no_accident(self, support: Rows, choices: int) -> bool:
        dimension, miss = len(self.signal), self.miss(support, self.coefficients(support))
        nearness = max(miss, DOUBLE) * math.sqrt(dimension)
        return math.log(choices) + (dimension - len(support)) * math.log(nearness) <= math.log(MOST_CHANCE)

    def support(self, inliers: Rows | None) -> Rows | None:
        """The fewest atoms that are found, and inliers if they do as well; None if only an accident would fit."""
        count, found = len(self.units), list[Rows]()
        if inliers is not None:  # the user has singled their span out
            found += [atoms for atoms in self._candidates(inliers, True) if self._is_no_accident(atoms, 1)]
        candidates = self._candidates(np.arange(count), False)
        found += [atoms for atoms in candidates if self._is_no_accident(atoms, math.comb(count, len(atoms)))]
        return min(found, key=len, default=None)
