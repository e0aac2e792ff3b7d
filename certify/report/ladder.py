"""The report of `check`: the ladder of the paper's Figure 2, with the reason for each failure."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

import numpy as np
from flint import arb

from certify.exact.clock import time_limit
from certify.exact.decide import Rows, tier_signs
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import Maximum, Real
from certify.exact.tiers import EXACT, FLOATS, Array, Tier
from certify.kernel.node import JSON
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import LEFT_SIDES, Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.proof import Bound, Value
from certify.kernel.subspace import Subspace
from certify.notation.claims import enclose, fraction_claim
from certify.notation.closed_forms import FINE
from certify.notation.digits import shown, telling_digits
from certify.notation.words import index_list
from certify.report.common import SUFFICIENT, Report, notes, paragraph, value_table
from certify.report.geometry import opening
from certify.report.points import point_phrase, signal_phrase

TITLES = {"theorem14": "Theorem 14", "prc": "PRC", "drc": "DRC", "omp": "OMP", "bp": "BP"}
MARGIN = 28


def sides(report: Report, name: str) -> tuple[tuple[str, JSON], tuple[str, JSON]]:
    """The name and the claimed value of each side of a condition."""
    proof, values = cast(Partition, report.proof), report.claims.get("values", {})
    left, right = proof.sides(name)
    with time_limit(0.2):  # an enclosure is only wider for being cut short
        first = LEFT_SIDES[name], values.get(LEFT_SIDES[name]) or enclose(left, 30)
        if name in ("prc", "drc"):
            return first, ("inradius", values.get("inradius") or enclose(right, 30))
    return first, ("1/(2M-1)" if name == "theorem14" else "1", fraction_claim(right.lower.at(EXACT), 30))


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


def reason(proof: Partition, name: str) -> str:
    """The witness of a failure, in one sentence; empty if the failure only follows from a lower rung."""
    d, outliers = proof.dictionary, proof.outliers
    if name == "theorem14":
        i = _largest_row(d.coherence)
        j = _nearest(np.delete(d.atoms, i), lambda t, atoms: d.gram(t, d.atoms[[i]], atoms))
        return f"Atoms {min(i, j)} and {max(i, j)} are the closest pair."
    if name == "prc" and (found := _best(proof.found("inradius"), Points, upper=True)):
        points = cast(Points, found.witness)
        outlier = outliers[_largest_row(proof.found("subspace_coherence")[0].lower)]
        point = point_phrase(points, _largest_row(points.longest))
        return f"Outlier {outlier} is nearest to the subspace. The inradius is limited by {point}."
    if name == "drc" and (found := _best(proof.found("dual_coherence"), Points)):
        if Value(cast(Real, found.lower)).against(proof.value("inradius")).least < 0:
            return ""
        points, row = cast(Points, found.witness), _largest_row(found.lower)
        rows = np.array([row])
        outlier = _nearest(outliers, lambda t, atoms: points.subspace.correlations(t, points.at(t, rows), atoms))
        return f"Outlier {outlier} is too close to {point_phrase(points, row)}."
    if name in ("omp", "bp") and (found := _best(proof.found(LEFT_SIDES[name]), Signal)):
        side, signal = found.lower.compare(1) if found.lower else -1, cast(Signal, found.witness)
        if name == "omp" and side >= 0:
            verb = "selects" if side else "meets a tie and may select"
            outlier = _nearest(outliers, signal.correlations)
            return f"OMP {verb} outlier {outlier} first on the signal {signal_phrase(signal)}."
        if side >= 0:
            how = "more cheaply than" if side else "as cheaply as"
            return f"BP goes wrong on the signal {signal_phrase(signal)}: outliers give it {how} inliers can."
    return ""


def witness(report: Report, name: str) -> str:
    """The reason for a failure, if there is one and it is quickly found."""
    if report.verdict(name) == "fails":
        with suppress(OutOfTime, Undecided), time_limit(2):
            return reason(cast(Partition, report.proof), name)
    return ""


def _rung(report: Report, name: str, last: bool) -> Iterator[str]:
    (left_name, left), (right_name, right) = sides(report, name)
    relation, why = report.relation(name), witness(report, name)
    digits = 6 if relation == "=" else telling_digits(left, right)
    if name in report.claims.get("within_rounding", ()):
        why = "Within rounding: see below."
    details = [f"{shown(left, digits)}  {relation}  {shown(right, digits)}", *paragraph(why, MARGIN)]
    yield f"{TITLES[name]:12}{report.word(name):16}{left_name} {relation} {right_name}"
    for k, line in enumerate(details):
        arrow = "" if last else "  v" if k == len(details) - 1 else "  |"
        yield f"{arrow:{MARGIN}}{line.strip()}"


def conclusion(report: Report) -> str:
    """One plain sentence on what is guaranteed."""
    omp, bp = report.verdict("omp"), report.verdict("bp")
    if "holds" in (omp, *map(report.verdict, SUFFICIENT)):
        return "OMP and BP are both guaranteed to use only inliers, for every signal in the inliers' span."
    if bp == "holds":
        rest = ", but OMP can select an outlier" if omp == "fails" else ""
        return f"BP is guaranteed to use only inliers, for every signal in the inliers' span{rest}."
    if bp == "fails":
        return "Neither OMP nor BP is guaranteed: each can use an outlier for some signal in the inliers' span."
    if omp == "fails":
        return "OMP is not guaranteed, since it can select an outlier; nothing is proved here about BP."
    return "No guarantee is proved here, and no failure of OMP or BP either."


def _within(space: Subspace, atoms: Rows) -> list[int]:
    d = space.dictionary
    if space.rank == d.dimension:
        return list(atoms.tolist())

    def gaps(t: Tier, rows: Rows) -> Array:
        return d.norms(t)[rows] * d.scales(t)[rows] - space.shadows(t, rows)

    near = atoms[tier_signs(FLOATS, gaps, atoms, space.rank) != 1]
    return [j for j in near.tolist() if d.rank(np.append(space.basis, j)) == space.rank]


def _inside(proof: Partition) -> Iterator[str]:
    """Point out outliers in S, which the paper excludes."""
    d, space = proof.dictionary, proof.fact(SUBSPACE)
    if space and len(proof.outliers):
        with suppress(OutOfTime, Undecided), time_limit(2):
            if inside := _within(space, proof.outliers):
                which = f"Outlier {inside[0]} lies" if len(inside) == 1 else f"Outliers {index_list(inside)} lie"
                whole = " (the inliers span the whole space)" if space.rank == d.dimension else ""
                yield f"{which} inside the inliers' span{whole}. The paper excludes that, but the verdicts stand."


def _legend(names: list[str]) -> str:
    if len(names) == len(TITLES):
        return "Each condition implies the next. The first three are only sufficient; the last two are exact."
    kinds = {
        "Only sufficient": [TITLES[name] for name in names if name in SUFFICIENT],
        "Exact": [TITLES[name] for name in names if name not in SUFFICIENT],
    }
    sentences = [f"{kind}: {', '.join(titles)}." for kind, titles in kinds.items() if titles]
    return " ".join(["Each condition implies the next."] * (len(names) > 1) + sentences)


def lines(report: Report) -> Iterator[str]:
    yield from opening(report)
    names = [name for name in TITLES if report.verdict(name)]
    if names:
        yield from ("", _legend(names), "")
    for name in names:
        yield from _rung(report, name, last=name == names[-1])
    yield ""
    yield from value_table(report.claims.get("values", {}))
    yield from notes([*_inside(cast(Partition, report.proof)), *report.notes])
    if names:
        yield from ("", conclusion(report))
