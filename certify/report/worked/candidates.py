"""How a dual point is found: one candidate that is solved for and kept, and one that is rejected."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.cells import codes_of, sign_vectors, signs_of
from certify.kernel.partition.points import CellPoints
from certify.kernel.subspace import Subspace
from certify.logic.vectors import dual_points
from certify.notation.formula import Math, joined, math
from certify.notation.tex import vector
from certify.report.typeset.document import Block, Line, line, say
from certify.report.worked.atoms import has_coordinates
from certify.report.worked.numbers import worked_vector

MOST_RANK, MOST_OTHERS, MOST_TRIED = 6, 8, 64
_FIRST = np.arange(1)


def _product(atom: int, value: Math) -> Math:
    return math(r"\phi_{@} \cdot \omega = @", atom, value)


def _solved(space: Subspace, cell: Rows) -> Line:
    """The equations of some signed atoms, and their solution in the subspace."""
    d, atoms, signs = space.dictionary, cell >> 1, signs_of(cell)
    equations = joined(_product(j, math("@", u)) for j, u in zip(atoms.tolist(), signs.tolist(), strict=True))
    weights = worked_vector(d, lambda t: t.solve(d.gram(t, atoms, atoms), t.lift(signs[:, None]))[:, 0])
    terms = joined((math(r"c_{@}\,\phi_{@}", j, j) for j in atoms.tolist()), " + ")
    values = joined(math("c_{@} = @", j, c) for j, c in zip(atoms.tolist(), weights, strict=True))
    said = line(r"$@$. Putting $\omega = @$ into these equations gives $@$", equations, terms, values)
    if not has_coordinates(d):
        return said
    point = worked_vector(d, lambda t: dual_points(t, CellPoints(space, cell[None]), _FIRST)[0])
    return line(r"@, so $\omega = @$", said, vector(point))


def _products(space: Subspace, cell: Rows, atoms: Rows) -> Math:
    values = worked_vector(space.dictionary, lambda t: space.correlations(t, space.points(t, cell[None]), atoms)[0])
    return joined(map(_product, atoms.tolist(), values))


def _infeasible(space: Subspace) -> tuple[Rows, int] | None:
    """A cell whose point is proved to break the constraint of some inlier, and that inlier."""
    sets = np.array(list(islice(combinations(space.inliers.tolist(), space.rank), MOST_TRIED)))
    cells = codes_of(sets[:, None], sign_vectors(space.rank)).reshape(-1, space.rank)
    atoms = space.inliers[:MOST_TRIED]

    def broken(t: Tier) -> Array:
        return t.signs(t.abs(space.correlations(t, space.points(t, cells), atoms)) - 1) == 1

    found = np.argwhere(FLOATS.run(broken))
    return (cells[found[0, 0]], int(atoms[found[0, 1]])) if len(found) else None


def candidates(space: Subspace, cell: Rows) -> Iterator[Block]:
    """`cell` is that of a dual point."""
    if space.rank > MOST_RANK:
        return
    others = np.setdiff1d(space.inliers, cell >> 1)
    check = line("There is no other inlier, so it is a dual point.")
    if len(others):
        products = _products(space, cell, others[:MOST_OTHERS])
        more = ", and so on" if len(others) > MOST_OTHERS else ""
        check = line("The other inliers have $@$@. None exceeds 1 in size, so it is a dual point.", products, more)
    yield say("For example, take @. @", _solved(space, cell), check)
    if len(others) and (found := _infeasible(space)):
        excess = _products(space, found[0], np.array([found[1]]))
        yield say(
            "Now take @. But then $@$, which exceeds 1 in size, so this candidate is rejected.",
            _solved(space, found[0]),
            excess,
        )
