"""The Gram matrix, and `check` and `geometry`, worked through by hand. Equations are numbered as in the paper.

Each maximum and each verdict is the certified one. The rows between are worked out again, exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import cast

import numpy as np

from certify.exact.clock import tick, time_limit
from certify.exact.decide import Rows
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.real import Real
from certify.exact.tiers import ARBS, Array, Constant, Tier
from certify.kernel.cells import cell_text
from certify.kernel.claims import equals
from certify.kernel.dictionary import Dictionary
from certify.kernel.partition.points import Points
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.split import SUBSPACE
from certify.kernel.proof import Value
from certify.kernel.subspace import Subspace
from certify.logic.identity import real_atoms
from certify.logic.vectors import dual_points
from certify.notation.closed_forms import guesses
from certify.notation.digits import rough
from certify.notation.formula import Math, math
from certify.notation.tex import LONGEST_IN_WORKING, figures, vector, written
from certify.notation.words import plural
from certify.report.common import Report, stated
from certify.report.terms import SYMBOLS
from certify.report.typeset.document import Block, Heading, Line, Matrix, Tabular, header, say
from certify.results.lengths import times

MOST_ATOMS, MOST_POINTS, MOST_OUTLIERS, MOST_COORDINATES = 12, 16, 12, 8  # that are written out


def _closed_form(size: Real, d: Dictionary) -> str | None:
    with suppress(OutOfTime, Undecided, InputError), time_limit(0.5):
        for text in guesses(Value.point(size), d.entries):
            if len(text) <= LONGEST_IN_WORKING and equals(Value.point(size), read_numbers([text], str)[1][0]):
                return text
    return None


def _entry(number: Real, d: Dictionary) -> Math:
    tick()
    ball = number.at(ARBS)
    text = _closed_form(-number if ball < 0 else number, d)
    if text is None:
        return figures(f"~{rough(ball, 6)}")
    return written(times(text, "-1") if ball < 0 else text)


def worked(d: Dictionary, formula: Callable[[Tier], Array]) -> list[list[Math]]:
    """The entries of a matrix: each a closed form that is proved, or else rounded and marked as such."""
    known = Constant(formula)

    def at(place: tuple[int, int], t: Tier) -> Array:
        return known(t)[place]

    height, width = np.shape(known(ARBS))
    return [[_entry(Real(partial(at, (i, j))), d) for j in range(width)] for i in range(height)]


def worked_vector(d: Dictionary, formula: Callable[[Tier], Array]) -> list[Math]:
    return worked(d, lambda t: formula(t)[None])[0]


def gram_matrix(d: Dictionary) -> Iterator[Block]:
    """The first step of every worked example."""
    if d.count > MOST_ATOMS:
        yield say("It is not written out for more than @ atoms.", MOST_ATOMS)
        return
    entry = r"a_i \cdot a_j/(\Vert a_i\Vert\,\Vert a_j\Vert)" if d.normalize else r"a_i \cdot a_j"
    if d.is_complex:
        real, columns = real_atoms(d), 2 * d.atoms
        yield say(rf"Everything depends only on the inner products of the atoms, $G_{{ij}} = {entry}$:")
        for name, rows in ("Re", columns), ("Im", columns + 1):
            yield Matrix(math(rf"\operatorname{{{name}}} G"), worked(d, partial(real.gram, rows=rows, columns=columns)))
        return
    yield say(rf"Everything depends only on the inner products of the atoms, $G_{{ij}} = {entry}$:")
    yield Matrix(math("G"), worked(d, lambda t: d.gram(t, d.atoms, d.atoms)))


def _result(report: Report, lead: str, name: str) -> Iterator[Block]:
    """A certified value, after the words that lead to it."""
    if claim := report.values.get(name):
        yield say(lead + " @.", stated(SYMBOLS[name], claim))


def _cells(columns: list[list[Math]]) -> list[list[Line]]:
    return [[[entry] for entry in row] for row in zip(*columns, strict=True)]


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
        r"vertices are the dual points (Definition 6). Each solves $\phi_j \cdot \omega = \pm 1$ for @, with the signs "
        "shown, and keeps within the other constraints.",
        plural(space.rank, "independent inlier"),
    )
    if space.independent:
        yield say(
            r"The inliers are independent, so every choice $u$ of signs gives one: "
            r"$\omega = \Phi(\Phi^\top \Phi)^{-1} u$ (Lemma 2)."
        )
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
    yield Tabular(header(*titles, r"$\Vert \omega\Vert$"), _cells([*columns, lengths]))


def _inradius(report: Report, points: Points | None) -> Iterator[Block]:
    if points is None:
        yield from _result(report, "By Theorem 1 and equation (7), $r = 1/R$. What is proved is", "inradius")
        return
    (radius,) = worked_vector(report.proof.dictionary, lambda t: np.array([points.radius.at(t)]))
    yield say("The circumradius of the polar is the greatest length of a dual point, which is $@$.", radius)
    yield from _result(report, "By Theorem 1 and equation (7), the inradius is its reciprocal:", "inradius")


def _shadows(report: Report, space: Subspace, outliers: Rows) -> Iterator[Block]:
    shown = outliers[:MOST_OUTLIERS]
    yield say(
        r"Over $\eta \in \mathcal{R}(\Phi)$, the largest $\lvert \psi \cdot \eta\rvert/\Vert \eta\Vert$ is the "
        r"length of the outlier's shadow $P\psi$, its projection onto the subspace.@",
        f" These are the first {len(shown)} of {len(outliers):,} outliers." * (len(shown) < len(outliers)),
    )
    lengths = worked_vector(space.dictionary, lambda t: space.shadows(t, shown))
    yield Tabular(header("Outlier", r"$\Vert P\psi\Vert$"), _cells([[math("@", j) for j in shown], lengths]))
    yield from _result(report, "Equation (8) takes the largest:", "subspace_coherence")


def _products(points: Points, rows: Rows, outliers: Rows) -> Iterator[Block]:
    space = points.subspace

    def sizes(t: Tier) -> Array:
        w = points.at(t, rows)
        reach = space.reach(t, w, outliers)
        return np.array([reach, reach / space.norms(t, w)])

    yield say("For each dual point above, take its largest product with an outlier, and divide by its length.")
    reach = r"\Vert \Psi^\top \omega\Vert_\infty"
    titles = header("Point", f"${reach}$", rf"${reach}/\Vert \omega\Vert$")
    yield Tabular(titles, _cells([_names(rows), *worked(space.dictionary, sizes)]))


def steps(report: Report) -> Iterator[Block]:
    proof = cast(Partition, report.proof)
    space, points = proof.fact(SUBSPACE), proof.dual_points
    rows = _chosen(points) if points else np.arange(0)
    yield from _result(report, "The coherence is the largest size of an entry off the diagonal:", "coherence")
    if proof.dictionary.is_complex:
        lead = r"OMP is decided by the largest $\ell_1$ norm that inliers need to give an outlier's projection:"
        yield from _result(report, lead, "omp_ratio")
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
        yield from _result(report, "Equation (9) takes the largest quotient:", "dual_coherence")
        yield from _result(report, "The largest product, as in (15), decides OMP:", "omp_ratio")
        yield from _result(report, r"With $p$ the least $\ell_1$ norm in (5), BP is decided by", "bp_ratio")
