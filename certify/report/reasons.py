"""Why a condition fails on a partition: the atoms, the dual point or the signal to blame."""

from __future__ import annotations

from contextlib import suppress
from typing import cast

import numpy as np
from flint import arb

from certify.exact.clock import time_limit
from certify.exact.decide import Rows
from certify.exact.entries import Entries
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import Maximum, Real
from certify.exact.tiers import ARBS, EXACT, Array, Constant, Tier
from certify.kernel.cells import cell_text
from certify.kernel.conditions import CONDITIONS
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.proof import Bound, Value
from certify.logic.vectors import dual_points
from certify.notation.checked import checked_text
from certify.notation.closed_forms import FINE
from certify.notation.digits import rough
from certify.report.common import Report
from certify.report.terms import SUFFICIENT, TITLES
from certify.report.typeset.document import Code, Line, line
from certify.results.lengths import coordinates

LONGEST = 90  # characters of a vector within a sentence


def _vector(numbers: Array, entries: Entries) -> str:
    return f"({', '.join(checked_text(x, entries) for x in numbers)})"


def point_phrase(points: Points, row: int) -> str:
    """A dual point, by its cell and, where they are short, its coordinates."""
    d, rows = points.subspace.dictionary, np.array([row])
    cell = cell_text(np.sort(points.cells(rows)[0]))
    name = f"the dual point of cell {cell if len(cell) < LONGEST else cell[:LONGEST].rpartition(' ')[0] + ' ...'}"
    if d.is_gram or d.dimension > 8:
        return name
    point = Constant(lambda t: dual_points(t, points, rows)[0])
    with suppress(OutOfTime, Undecided), time_limit(1):
        short = all(len(text) < 24 for j in points.subspace.inliers for text in d.texts[j])
        if short and len(exact := _vector(point(EXACT), d.entries)) <= LONGEST:
            return f"{name}, {exact}"
    return f"{name}, about ({', '.join(rough(x, 5) for x in point(ARBS))})"


def signal_phrase(report: Report, signal: Signal) -> Code | str:
    """A signal as `pursue --signal` reads it, and as a combination of the atoms."""
    d, combination = signal.dictionary, report.lengths.sum(signal)
    forms = [combination] if d.is_gram else [f"({', '.join(coordinates(signal))})", combination]
    if short := [form for form in forms if len(form) <= LONGEST]:
        return Code(" = ".join(short))
    if len(shortest := min(forms, key=len)) <= 2 * LONGEST:
        return Code(shortest)
    replay = "" if d.is_complex else " (pursue runs it exactly, with --from)"
    return f"that is about {report.lengths.rough_sum(signal)}{replay}"


def _best(findings: list[Bound], kind: type, upper: bool = False) -> Bound | None:
    """The finding with the best lower (or upper) bound among those that come with a witness of this kind.

    Bounds that fine balls cannot tell apart are nearly always equal, and proving that can take seconds.
    """
    best: tuple[arb, Bound] | None = None
    for found in findings:
        bound = found.upper if upper else found.lower
        if bound is not None and isinstance(found.witness, kind):
            ball = bound.at(FINE)
            if best is None or (ball < best[0] if upper else ball > best[0]):
                best = ball, found
    return best[1] if best else None


def _largest_row(maximum: Real | None) -> int:
    """A rough evaluation, which may be all that a verdict needed, can leave a near rival in front."""
    cast(Maximum, maximum).at(FINE)
    return cast(Maximum, maximum).row


def _nearest(atoms: Rows, products: Array) -> int:
    """The atom with the largest of the products that a formula gives as one row."""

    def size(t: Tier, rows: Rows) -> Array:
        return t.abs(products(t, atoms[rows])[0])

    return int(atoms[_largest_row(Maximum(size, len(atoms), 1))])


def _witness(report: Report, proof: Partition, name: str) -> Line:
    d, outliers, left = proof.dictionary, proof.outliers, CONDITIONS[name].left
    if name == "theorem14":
        pair = _best(proof.found("coherence"), np.ndarray)  # its witness holds the only atoms that were compared
        i = int(cast(Rows, pair.witness)[_largest_row(pair.lower)]) if pair else _largest_row(d.coherence)
        j = _nearest(np.delete(d.atoms, i), lambda t, atoms: d.moduli(t, d.atoms[[i]], atoms))
        return line("Atoms @ and @ are the closest pair.", *map(report.named, sorted((i, j))))
    if name == "prc" and (found := _best(proof.found("inradius"), Points, upper=True)):
        outlier = report.named(outliers[_largest_row(proof.found(left)[0].lower)])
        points = cast(Points, found.witness)
        point = point_phrase(points, _largest_row(points.longest))
        return [f"Outlier {outlier} is nearest to the subspace. The inradius is limited by {point}."]
    if name == "drc" and (found := _best(proof.found(left), Points)):
        if Value(cast(Real, found.lower)).against(proof.value("inradius")).least < 0:
            return []
        points, row = cast(Points, found.witness), _largest_row(found.lower)
        rows = np.array([row])
        nearest = _nearest(outliers, lambda t, atoms: points.subspace.correlations(t, points.at(t, rows), atoms))
        return [f"Outlier {report.named(nearest)} is too close to {point_phrase(points, row)}."]
    if name in ("omp", "bp") and (found := _best(proof.found(left), Signal)):
        side, signal = found.lower.compare(1) if found.lower else -1, cast(Signal, found.witness)
        if name == "omp" and side >= 0:
            verb = "selects" if side else "meets a tie and may select"
            outlier = report.named(_nearest(outliers, signal.correlations))
            return line("OMP @ outlier @ first on the signal @.", verb, outlier, signal_phrase(report, signal))
        if side >= 0:
            how = "more cheaply than" if side else "as cheaply as"
            return line(
                "BP goes wrong on the signal @: outliers give it @ inliers can.", signal_phrase(report, signal), how
            )
    return []


def along_the_ladder(cause: str, holds: bool) -> str:
    outcome = "holds" if holds else "is not met" if cause in SUFFICIENT else "fails"
    return f"This follows along the ladder: {'the ' if cause in ('prc', 'drc') else ''}{TITLES[cause]} {outcome}."


def reason(report: Report, proof: Partition, name: str) -> Line:
    """The witness of a failure, in a sentence or two; empty unless the proof has one that is quickly written."""
    with suppress(OutOfTime, Undecided), time_limit(2):
        return _witness(report, proof, name)
    return []
