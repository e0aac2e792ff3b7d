"""Dual points and signals, written out exactly."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.decide import Rows
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.surd import Surd
from certify.exact.tiers import ARBS, EXACT, Array, Constant, Tier
from certify.kernel.cells import cell_text, signs_of
from certify.kernel.node import JSON
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.notation.closed_forms import exact_text
from certify.report.numbers import rough, vector

LONGEST = 90  # characters of a vector within a sentence


def coordinates(t: Tier, points: Points, rows: Rows) -> Array:
    """Dual points in the dictionary's coordinates or, for a Gram matrix, as coefficients on all its atoms."""
    space, d = points.subspace, points.subspace.dictionary
    # With the first atom's length taken out, atoms of one length need no root until the last step.
    scales = d.scales(t)[space.basis]
    coefficients = t.dot(points.at(t, rows), space.metric(t)) * (scales * d.lengths(t)[space.basis[0]])
    atoms = (d.atoms == space.basis[:, None]).astype(int) if d.is_gram else d.matrix[space.basis]
    return t.dot(coefficients, t.lift(atoms)) * scales[:1]


@dataclass(frozen=True)
class ListedPoint:
    """A dual point: its exact coordinates as texts, a cell whose point it is, and Lemma 2's u where that applies."""

    coordinates: list[str]
    cell: str
    u: list[int] | None
    on_atoms: bool = False  # the coordinates are coefficients on the atoms of a Gram matrix

    @property
    def expr(self) -> Any:
        """The coordinates as a SymPy matrix."""
        from certify.report.symbolic import column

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


def listed_points(proof: Partition) -> Iterator[ListedPoint]:
    """Every dual point, each followed by its negative."""
    points: Points = proof.fact("dual points")
    d = proof.dictionary

    @lru_cache(maxsize=1024)  # a symmetric dictionary has the same few coordinates throughout
    def texts(key: Any) -> tuple[str, str]:
        x = Surd(dict(key)) if isinstance(key, tuple) else key
        return exact_text(x, d.entries), exact_text(-x, d.entries)

    for rows in _batches(points.count):
        for exact, cell in zip(coordinates(EXACT, points, rows), np.sort(points.cells(rows)), strict=True):
            both = [texts(tuple(x.terms.items()) if isinstance(x, Surd) else x) for x in exact]
            for written, codes in zip(zip(*both, strict=True), (cell, cell ^ 1), strict=True):
                u = signs_of(codes).tolist() if points.subspace.independent else None
                yield ListedPoint(list(written), cell_text(codes), u, d.is_gram)


def point_phrase(points: Points, row: int) -> str:
    """A dual point, by its cell and, where they are short, its coordinates."""
    d, rows = points.subspace.dictionary, np.array([row])
    cell = cell_text(np.sort(points.cells(rows)[0]))
    name = f"the dual point of cell {cell if len(cell) < LONGEST else cell[:LONGEST].rpartition(' ')[0] + ' ...'}"
    if d.is_gram or d.dimension > 8:
        return name
    point = Constant(lambda t: coordinates(t, points, rows)[0])
    with suppress(OutOfTime, Undecided), time_limit(1):
        short = all(len(text) < 24 for j in points.subspace.inliers for text in d.texts[j])
        if short and len(exact := vector(point(EXACT), d.entries)) <= LONGEST:
            return f"{name}, {exact}"
    return f"{name}, about ({', '.join(rough(x, 5) for x in point(ARBS))})"


def combination_text(signal: Signal) -> str:
    """Σ c_j a_j, on the atoms as written."""
    terms = []
    for c, atom in zip(signal.coefficients, signal.atoms, strict=True):
        text = exact_text(c, signal.dictionary.entries)
        factor = {"1": "", "-1": "-"}.get(text, f"({text})*" if set(text[1:]) & set("+-") else f"{text}*")
        terms.append(f"{factor}a{atom}")
    return " + ".join(terms).replace("+ -", "- ")


def signal_phrase(signal: Signal) -> str:
    """A signal as `pursue --signal` reads it, and as a combination of the atoms."""
    d, combination = signal.dictionary, combination_text(signal)
    forms = [combination] if d.is_gram else [vector(signal.row, d.entries), combination]
    if short := [form for form in forms if len(form) <= LONGEST]:
        return " = ".join(short)
    return shortest if len(shortest := min(forms, key=len)) < 2000 else "in the certificate (see pursue --from)"
