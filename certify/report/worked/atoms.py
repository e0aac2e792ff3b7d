"""The first steps of every worked example: the unit atoms and their inner products."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from certify.exact.tiers import Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.logic.identity import real_atoms
from certify.notation.formula import math
from certify.notation.tex import vector
from certify.report.typeset.document import Block, Matrix, say
from certify.report.worked.numbers import worked, worked_vector

MOST_ATOMS, MOST_COORDINATES = 12, 8  # that are written out


def has_coordinates(d: Dictionary) -> bool:
    return not (d.is_gram or d.is_complex) and d.dimension <= MOST_COORDINATES


def unit_atoms(d: Dictionary) -> Iterator[Block]:
    def units(t: Tier) -> Array:
        return (t.lift(d.matrix[d.atoms]) * d.scales(t)[:, None]).T

    if d.normalize and d.count <= MOST_ATOMS and has_coordinates(d) and not d.zeros:
        lengths = vector(worked_vector(d, d.norms))
        yield say(r"The $a_j$ have the lengths $@$. Dividing by those gives the unit atoms $\phi_j$:", lengths)
        yield Matrix(math(r"\Pi"), worked(d, units))
    else:
        yield say(r"Write $\phi_j$ for atom $j$ of $\Pi$.")


def gram_matrix(d: Dictionary) -> Iterator[Block]:
    if d.count > MOST_ATOMS:
        yield say("It is not written out for more than @ atoms.", MOST_ATOMS)
        return
    yield say(r"Everything depends only on the inner products of the atoms, $G_{ij} = \phi_i^\top \phi_j$:")
    if not d.is_complex:
        yield Matrix(math("G"), worked(d, lambda t: d.gram(t, d.atoms, d.atoms)))
        return
    real, columns = real_atoms(d), 2 * d.atoms
    for name, rows in ("Re", columns), ("Im", columns + 1):
        yield Matrix(math(rf"\operatorname{{{name}}} G"), worked(d, partial(real.gram, rows=rows, columns=columns)))
