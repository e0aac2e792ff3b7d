"""What goes wrong in `cluster`, and where: the points that break Theorem 15, and those on which SSC fails."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, cast

import numpy as np

from certify.exact.real import Real
from certify.kernel.cluster.classes import Class
from certify.kernel.cluster.proof import Cluster
from certify.kernel.proof import Value
from certify.notation.formula import joined, math
from certify.report.common import Report
from certify.report.typeset.document import Block, Heading, Tabular, header, say
from certify.report.worked.numbers import by_columns, worked_value, worked_vector
from certify.results.pursuit import branches

if TYPE_CHECKING:
    from certify.kernel.pursuit.proof import Pursuit, Pursuits

MOST_CLASSES, MOST_POINTS, MOST_TERMS, MOST_BRANCHES = 3, 12, 12, 256  # that are looked at


def _left_out(part: Class) -> dict[int, tuple[Value | Real, Value | Real]]:
    """The inradius of the rest, and the outliers' coherence with its dual points, for each point that has them."""
    if part.left_out:
        return {j: (each.inradius, each.coherence) for j, each in part.left_out.items()}
    return {j: (proof.value("inradius"), proof.value("dual_coherence")) for j, proof in part.without.items()}


def _theorem(part: Class) -> Iterator[Block]:
    if not (values := dict(islice(sorted(_left_out(part).items()), MOST_POINTS))):
        return
    some = f" These are {len(values)} of its {len(part.members):,} points." if len(values) < len(part.members) else ""
    yield say(
        "Class @ does not meet the hypothesis of Theorem 15: with some point left out, a point of another class has a "
        "cosine with a dual point that is not below the least inradius.@",
        part.label,
        some,
    )
    columns = [[worked_value(part.dictionary, pair[k]) for pair in values.values()] for k in range(2)]
    titles = header("Left out", "Inradius", "Largest cosine")
    yield Tabular(titles, by_columns([[math("@", j) for j in values], *columns]))


def _omp(report: Report, point: int, proof: Pursuits) -> Iterator[Block]:
    orders = [*proof.runs, *(b.atoms for b in islice(branches(cast("Pursuit", proof), report.lengths), MOST_BRANCHES))]
    if not (wrong := next((order for order in orders if not proof.outliers.isdisjoint(order)), None)):
        return
    step = next(k for k, atom in enumerate(wrong) if atom in proof.outliers)
    before, atom, labels = wrong[:step], wrong[step], cast(Cluster, report.proof).labels
    own, correlations = np.setdiff1d(proof.inliers, before), proof.greedy.correlations(before)
    scale = proof.dictionary.scales  # the signal is the point as written
    sizes = [np.array([atom]), own] if len(own) else [np.array([atom])]
    found = worked_vector(
        proof.dictionary, lambda t: np.array([t.maximum(t.abs(correlations(t, x))) for x in sizes]) * scale(t)[[point]]
    )
    yield say(
        "On point @, OMP @can select point @ of class @. Its product with the residual has the size $@$, and no point "
        "of class @ has more than $@$.",
        report.named(point),
        f"selects {', '.join(map(str, before))} and then " if before else "",
        report.named(atom),
        labels[atom],
        found[0],
        labels[point],
        found[1] if len(own) else math("0"),
    )


def _bp(report: Report, point: int, proof: Pursuits) -> Iterator[Block]:
    if (found := proof.minimisers) is None or not (wrong := sorted(proof.outliers & {*found.used})):
        return
    values = worked_vector(
        proof.dictionary, lambda t: found.normalised(t)[:MOST_TERMS] * proof.dictionary.scales(t)[[point]]
    )
    terms = joined(math("x_{@} = @", j, x) for j, x in zip(found.atoms.tolist(), values, strict=False))
    yield say(
        r"For point @, a representation of least $\ell_1$ norm has $@$@. It uses @ @ from outside class @.",
        report.named(point),
        terms,
        ", and so on" if len(found.atoms) > MOST_TERMS else "",
        "point" if len(wrong) == 1 else "points",
        report.named(*wrong),
        cast(Cluster, report.proof).labels[point],
    )


def _blocks(report: Report) -> Iterator[Block]:
    proof = cast(Cluster, report.proof)
    if report.verdict("theorem15") == "fails":
        failing = [label for label, standing in proof.by_class("theorem15").items() if standing.verdict == "fails"]
        for label in failing[:MOST_CLASSES]:
            yield from _theorem(proof.classes[label])
    for name, shown in ("bp", _bp), ("omp", _omp):
        for part in islice(proof.classes.values(), MOST_POINTS) if report.verdict(f"ssc_{name}") == "fails" else ():
            wrong = ((j, each) for j, each in sorted(part.pursuits.items()) if each.standing(name).verdict == "fails")
            for point, pursuits in islice(wrong, 1):
                yield from shown(report, point, pursuits)


def faults(report: Report) -> list[Block]:
    """For each class, the first point on which each method fails."""
    blocks = list(_blocks(report))
    return [Heading("What goes wrong, and where"), *blocks] if blocks else []
