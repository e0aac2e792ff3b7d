"""Supports whose Gram matrices have an eigenvalue far from 1, by a beam search in doubles."""

from __future__ import annotations

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.kernel.dictionary import Dictionary
from certify.results.inner import gram_values
from certify.search.precision import DOUBLES

WIDTH = 48  # supports kept of each small size
CHOICES = 6  # atoms tried on each


class Stretched:
    """The worst supports known of each size: for `side` 1 by the largest eigenvalue, and for −1 by the least."""

    def __init__(self, dictionary: Dictionary, side: int) -> None:
        self.dictionary, self.side = dictionary, side
        self._beams: list[tuple[Rows, Doubles]] = []

    def _rows(self, supports: Rows) -> Doubles:
        """For each support, its rows of G."""
        d, (atoms, at) = self.dictionary, np.unique(supports, return_inverse=True)
        rows: Doubles = gram_values(d, atoms, d.atoms, DOUBLES.of)[at.reshape(supports.shape)]
        return rows

    def _spectra(self, supports: Rows, rows: Doubles) -> tuple[Doubles, Doubles]:
        """The stretch of each support, and its eigenvector."""
        values, vectors = np.linalg.eigh(self.side * np.take_along_axis(rows, supports[:, None], axis=2))
        return values[:, -1] - self.side, vectors[:, :, -1]

    def _best(self, supports: Rows) -> tuple[Rows, Doubles]:
        supports = np.unique(np.sort(supports), axis=0)
        parts = np.array_split(supports, 1 + supports.size * self.dictionary.count // 2**22)
        stretches = np.concatenate([self._spectra(part, self._rows(part))[0] for part in parts if len(part)])
        order = np.argsort(-stretches, kind="stable")
        kept = order[: max(WIDTH * 64 // max(supports.shape[1], 8) ** 2, 1)] if supports.shape[1] > 1 else order[:256]
        return supports[kept], stretches[kept]

    def _grown(self, supports: Rows) -> tuple[Rows, Doubles]:
        """The atoms most likely to help are those nearest to the combination that the eigenvector makes."""
        tick()
        rows = self._rows(supports)
        pull = np.abs((self._spectra(supports, rows)[1][:, None].conj() @ rows)[:, 0])
        np.put_along_axis(pull, supports, -1, axis=1)
        choices = min(CHOICES, self.dictionary.count - supports.shape[1])
        added = np.argsort(-pull, kind="stable")[:, :choices]
        return self._best(np.column_stack([supports.repeat(choices, axis=0), added.ravel()]))

    def _beam(self, size: int) -> tuple[Rows, Doubles]:
        while len(self._beams) < size:
            beam = self._grown(self._beams[-1][0]) if self._beams else self._best(self.dictionary.atoms[:, None])
            while 2 <= len(self._beams) < 16:  # swap one atom while that helps
                parents = [np.delete(support, k) for support in beam[0][:4] for k in range(len(support))]
                if not (swapped := self._grown(np.array(parents)))[1][0] > beam[1][0] + 1e-12:
                    break
                beam = self._best(np.vstack([swapped[0], beam[0]]))
            self._beams.append(beam)
        return self._beams[size - 1]

    def worst(self, size: int) -> Rows:
        support: Rows = self._beam(size)[0][0]
        return support

    def stretch(self, size: int) -> float:
        return float(self._beam(size)[1][0])
