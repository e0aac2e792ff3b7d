"""Dual points, as Python users hold them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np

from certify.exact.decide import Rows
from certify.exact.surd import Surd
from certify.exact.tiers import EXACT
from certify.kernel.cells import cell_text, signs_of
from certify.kernel.node import JSON
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.logic.vectors import dual_points
from certify.notation.checked import checked_text
from certify.results.lengths import Lengths, times
from certify.results.packed import Packed


@dataclass(frozen=True)
class ListedPoint(Packed):
    """A dual point: its exact coordinates as texts, a cell whose point it is, and Lemma 2's u where that applies."""

    coordinates: list[str]
    cell: str
    u: list[int] | None
    on_atoms: bool = False  # the coordinates are coefficients on the atoms of a Gram matrix

    @property
    def expr(self) -> Any:
        """The coordinates as a SymPy matrix."""
        from certify.notation.symbolic import column

        return column(self.coordinates)

    def to_json(self) -> JSON:
        return {"coefficients" if self.on_atoms else "coordinates": self.coordinates, "cell": self.cell, "u": self.u}

    def __str__(self) -> str:
        name = f"u = ({', '.join(f'{sign:+}' for sign in self.u)})" if self.u else f"cell {self.cell}"
        return f"  {name}:  {'coefficients on the atoms ' * self.on_atoms}({', '.join(self.coordinates)})"


def _batches(count: int) -> Iterator[Rows]:
    """They grow slowly, so that the first points come at once and a time limit loses few."""
    first = 0
    while first < count:
        rows = np.arange(first, min(first + 1 + min(first // 16, 127), count))
        yield rows
        first += len(rows)


def listed_points(proof: Partition, lengths: Lengths) -> Iterator[ListedPoint]:
    """Every dual point, each followed by its negative."""
    points = cast(Points, proof.dual_points)
    d = proof.dictionary
    factors = [lengths.factor(d, j, inverse=True) for j in range(d.count)] if d.is_gram else ["1"] * d.dimension

    @lru_cache(maxsize=1024)  # a symmetric dictionary has the same few coordinates throughout
    def texts(key: Any) -> tuple[str, str]:
        x = Surd(dict(key)) if isinstance(key, tuple) else key
        return checked_text(x, d.entries), checked_text(-x, d.entries)

    for rows in _batches(points.count):
        for exact, cell in zip(dual_points(EXACT, points, rows), np.sort(points.cells(rows)), strict=True):
            both = [texts(tuple(x.terms.items()) if isinstance(x, Surd) else x) for x in exact]
            for written, codes in zip(zip(*both, strict=True), (cell, cell ^ 1), strict=True):
                u = signs_of(codes).tolist() if points.subspace.independent else None
                yield ListedPoint(list(map(times, written, factors)), cell_text(codes), u, d.is_gram)
