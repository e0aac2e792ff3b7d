"""`check` and `geometry`, worked through."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import cast

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.cells import cell_text
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.subspace import Subspace
from certify.logic.vectors import combined, dual_points
from certify.notation.formula import Math, math
from certify.notation.tex import vector
from certify.notation.words import plural
from certify.report.common import Report
from certify.report.typeset.document import Block, Heading, Tabular, header, say
from certify.report.worked import basis_pursuit
from certify.report.worked.atoms import MOST_COORDINATES, has_coordinates
from certify.report.worked.candidates import candidates
from certify.report.worked.numbers import by_columns, result, worked, worked_vector

MOST_POINTS, MOST_OUTLIERS = 16, 12  # that are written out


def _names(rows: Rows) -> list[Math]:
    return [math(r"\omega_{@}", k) for k in range(1, len(rows) + 1)]


def _chosen(points: Points) -> Rows:
    """The first few points, a longest among them."""
    rows = np.arange(min(points.count, MOST_POINTS))
    rows[-1] = max(rows[-1], points.longest.row)
    return rows


def _dual_points(points: Points, rows: Rows) -> Iterator[Block]:
    space, d = points.subspace, points.subspace.dictionary
    yield say(
        r"The polar is the set of $\eta \in \mathcal{R}(\Phi)$ with $\Vert \Phi^\top \eta\Vert_\infty \le 1$, and its "
        r"vertices are the dual points (Definition 6). Each solves $\phi_j \cdot \omega = \pm 1$ for @, with some "
        "choice of signs, and keeps within the other constraints.",
        plural(space.rank, "independent inlier"),
    )
    if space.independent:
        yield say(
            r"The inliers are independent, so every choice $u$ of signs gives one: "
            r"$\omega = \Phi(\Phi^\top \Phi)^{-1} u$ (Lemma 2)."
        )
    yield from candidates(space, np.sort(points.cells(rows[:1]))[0].astype(np.intp))
    some = (
        f"these are {len(rows)} of the pairs, a longest among them"
        if len(rows) < points.count
        else "here is one of each"
    )
    yield say(r"There are @, in pairs $\pm\omega$; @.", plural(2 * points.count, "dual point"), some)
    signs = [
        Math(cell.replace(" ", r"\;{}").replace("+", "{+}").replace("-", "{-}"), cell)
        for cell in map(cell_text, np.sort(points.cells(rows)))
    ]
    titles, columns = ["Point", "Signed atoms"], [_names(rows), signs]
    if len(d.texts[0]) <= MOST_COORDINATES:
        titles.append("Coefficients on the $a_j$" if d.is_gram else "Coordinates")
        found = worked(d, lambda t: dual_points(t, points, rows))
        columns.append(list(map(vector, found)))
    lengths = worked_vector(d, lambda t: space.norms(t, points.at(t, rows)))
    yield Tabular(header(*titles, r"$\Vert \omega\Vert$"), by_columns([*columns, lengths]))


def _inradius(report: Report, points: Points | None) -> Iterator[Block]:
    if points is None:
        yield from result(report, "By Theorem 1 and equation (7), $r = 1/R$. What is proved is", "inradius")
        return
    (radius,) = worked_vector(report.proof.dictionary, lambda t: np.array([points.radius.at(t)]))
    yield say("The circumradius of the polar is the greatest length of a dual point, which is $@$.", radius)
    yield from result(report, "By Theorem 1 and equation (7), the inradius is its reciprocal:", "inradius")


def _shadow_title(space: Subspace) -> str:
    on_basis = f" on the atoms {', '.join(map(str, space.basis))}"
    return r"$P\,\psi$" + ("" if has_coordinates(space.dictionary) else on_basis)


def _shadows_of(space: Subspace, atoms: Rows, t: Tier) -> Array:
    """Their coordinates or, if those are not shown, their coefficients on the basis."""
    d, x = space.dictionary, space.coordinates(t)[atoms]
    return combined(t, d, space.basis, x * d.scales(t)[space.basis]) if has_coordinates(d) else x


def _shadows(report: Report, space: Subspace, outliers: Rows) -> Iterator[Block]:
    shown = outliers[:MOST_OUTLIERS]
    yield say(
        r"Over $\eta \in \mathcal{R}(\Phi)$, the largest $\lvert \psi \cdot \eta\rvert/\Vert \eta\Vert$ is the "
        r"length of the outlier's shadow $P\,\psi$, its projection onto the subspace.@",
        f" These are the first {len(shown)} of {len(outliers):,} outliers." * (len(shown) < len(outliers)),
    )
    lengths = worked_vector(space.dictionary, lambda t: space.shadows(t, shown))
    titles, columns = ["Outlier"], [[math("@", j) for j in shown]]
    if space.rank <= MOST_COORDINATES:
        titles.append(_shadow_title(space))
        columns.append(list(map(vector, worked(space.dictionary, partial(_shadows_of, space, shown)))))
    yield Tabular(header(*titles, r"$\Vert P\,\psi\Vert$"), by_columns([*columns, lengths]))
    yield from result(report, "Equation (8) takes the largest:", "subspace_coherence")


def _products(points: Points, rows: Rows, outliers: Rows) -> Iterator[Block]:
    space = points.subspace

    def sizes(t: Tier) -> Array:
        w = points.at(t, rows)
        reach = space.reach(t, w, outliers)
        return np.array([reach, reach / space.norms(t, w)])

    yield say("For each dual point above, take its largest product with an outlier, and divide by its length.")
    reach = r"\Vert \Psi^\top \omega\Vert_\infty"
    titles = header("Point", f"${reach}$", rf"${reach}/\Vert \omega\Vert$")
    yield Tabular(titles, by_columns([_names(rows), *worked(space.dictionary, sizes)]))


def steps(report: Report) -> Iterator[Block]:
    proof = cast(Partition, report.proof)
    space, points = proof.fact(SUBSPACE), proof.dual_points
    rows = _chosen(points) if points else np.arange(0)
    yield from result(report, "The coherence is the largest size of an entry off the diagonal:", "coherence")
    if proof.dictionary.is_complex:
        lead = r"OMP is decided by the largest $\ell_1$ norm that inliers need to give an outlier's projection:"
        yield from result(report, lead, "omp_ratio")
    if space:
        yield Heading("The dual points")
        if points:
            yield from _dual_points(points, rows)
        else:
            yield say("They were not listed, so bounds and witnesses stand in for them.")
        yield Heading("The inradius")
        yield from _inradius(report, points)
    if space and len(proof.outliers):
        yield Heading("The outliers and the subspace")
        yield from _shadows(report, space, proof.outliers)
        yield Heading("The outliers and the dual points")
        if points:
            yield from _products(points, rows, proof.outliers)
        yield from result(report, "Equation (9) takes the largest quotient:", "dual_coherence")
        yield from result(report, "The largest product, as in (15), decides OMP:", "omp_ratio")
    if len(proof.outliers) and report.verdict("bp"):
        yield Heading("Basis pursuit")
        lead = (
            r"Let $p(A, \xi)$ be the least $\ell_1$ norm with which the atoms $A$ give $\xi$, in (5). BP is decided by"
        )
        yield from result(report, lead, "bp_ratio")
        yield from basis_pursuit.reason(proof)
