"""The numbers of a worked example."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from certify.exact.clock import tick, time_limit
from certify.exact.entries import read_numbers
from certify.exact.errors import InputError, OutOfTime, Undecided
from certify.exact.grammar import Operation, Parser
from certify.exact.real import Real
from certify.exact.tiers import ARBS, Array, Constant, Tier
from certify.kernel.claims import equals
from certify.kernel.dictionary import Dictionary
from certify.kernel.proof import Value
from certify.notation.closed_forms import guesses
from certify.notation.digits import rough
from certify.notation.formula import Math, math
from certify.notation.tex import LONGEST_IN_WORKING, figures, written
from certify.report.typeset.document import Block, Matrix, say

MOST_ATOMS = 12  # of a Gram matrix that is written out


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
    if ball < 0:
        text = (
            f"-({text})" if isinstance(tree := Parser(text).parse(), Operation) and tree.operator == "+" else f"-{text}"
        )
    return written(text)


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
    yield say(rf"Everything depends only on the inner products of the atoms, $G_{{ij}} = {entry}$:")
    yield Matrix(math("G"), worked(d, lambda t: d.gram(t, d.atoms, d.atoms)))
