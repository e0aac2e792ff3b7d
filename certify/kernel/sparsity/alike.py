"""Lists of atoms that have the same Gram matrix, up to the atoms' signs. One of each kind stands for the others."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from certify.exact import surd
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node

FEW = 16  # lists, which are not worth comparing
MOST_KINDS = 2**13  # each of which is evaluated by itself


class Kinds:
    """`rows` holds one list of every kind that has been added, and perhaps a few more."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.rows: list[Rows] = []
        self._seen: set[bytes] = set()

    @cached_property
    def _codes(self) -> Rows:
        """An integer for each a_i·a_j, with its sign. Products whose codes have one size have one size themselves."""
        d, sizes = self.dictionary, {"0": 0}
        codes = np.zeros((d.count, d.count), np.intp)
        for i in d.atoms:
            tick()
            for j, x in enumerate(d.products(EXACT, d.atoms[[i]], d.atoms)[0]):
                side = surd.sign(x)
                codes[i, j] = side * sizes.setdefault(str(getattr(side * x, "poly", side * x)), len(sizes))
        return codes

    def admit(self, rows: Rows, step: Node) -> None:
        """Add any number of lists, in little memory, or reject the step that leaves too many kinds."""
        for start in range(0, len(rows), MOST_KINDS):
            self.add(rows[start : start + MOST_KINDS].copy())
            if len(self.rows) > MOST_KINDS:
                step.reject("too many supports come near the bound")

    def add(self, rows: Rows) -> None:
        """Lemma: negating an atom changes neither a support's `omp_ratio` nor its eigenvalues."""
        if len(self.rows) + len(rows) <= FEW:
            self.rows += list(rows)
            return
        tick()
        gram, each = self._codes[rows[:, :, None], rows[:, None]], np.arange(len(rows))
        for k in range(1, rows.shape[1]):  # make atom k's first product with an earlier atom positive
            flips = np.where(gram[each, k, (gram[:, k, :k] != 0).argmax(1)] < 0, -1, 1)[:, None]
            gram[:, k] *= flips
            gram[:, :, k] *= flips
        for row, matrix in zip(rows, gram, strict=True):
            if (key := matrix.tobytes()) not in self._seen:
                self._seen.add(key)
                self.rows.append(row)
