"""Dual points and signals, written out exactly."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.tiers import ARBS, EXACT, Constant
from certify.kernel.cells import cell_text
from certify.kernel.partition.points import Points
from certify.kernel.partition.signal_rules import Signal
from certify.notation.checked import vector
from certify.notation.closed_forms import exact_text
from certify.notation.digits import rough
from certify.results.points import coordinates

LONGEST = 90  # characters of a vector within a sentence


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
