"""A quick look, in doubles, for signs of symmetry. Atoms that a symmetry exchanges have the same products."""

from __future__ import annotations

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.decide import Rows
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary
from certify.search.precision import DOUBLES, Stuck, scatter

SAMPLE = 48  # atoms whose products are looked at first
CLOSE = 1e-9
FEWEST = 8  # atoms; a group that permutes fewer saves nothing


def _sample(atoms: Rows, most: int) -> Rows:
    return atoms[np.argsort(scatter(len(atoms)))[:most]]


def _sizes(d: Dictionary, rows: Rows, atoms: Rows) -> Doubles:
    sizes: Doubles = np.abs(DOUBLES.of(lambda t: d.gram(t, rows, atoms)))
    sizes /= max(sizes.max(), 1e-300)
    return sizes


def _distinct(numbers: Doubles, within: float) -> int:
    """How many values there are, if those that follow each other so closely count as one."""
    return 1 + int(np.count_nonzero(np.diff(np.sort(numbers, axis=None)) > within))


def looks_symmetric(d: Dictionary, atoms: Rows, within: float = CLOSE) -> bool:
    """Whether products repeat, and atoms have the same products as others, as under a group that is worth finding.

    Products count as equal if they are `within` this of each other, and such values leave most of their range empty.
    """
    try:
        if len(atoms) < FEWEST:
            return False
        sizes = _sizes(d, _sample(atoms, SAMPLE), atoms)
        if _distinct(sizes, within) > sizes.size / 8 or _distinct(sizes // within, 0.5) * within > 0.05:
            return False
        marks = np.sort(_sizes(d, _sample(atoms, 4 * SAMPLE), atoms), axis=1) @ scatter(len(atoms)) / len(atoms)
    except Stuck:
        return False
    return _distinct(marks, within / 2) <= len(marks) * 2 / 3


def ties_are_exact(d: Dictionary, atoms: Rows, within: float = CLOSE) -> bool:
    """Whether most products of one atom that are `within` this of each other are equal. Rounding parts them."""
    row, others = _sample(atoms, 1), _sample(atoms, 2 * SAMPLE)
    products = d.products(EXACT, row, others)[0]
    squares = products * products
    if d.normalize:
        squares /= d.matrix[others, others] if d.is_gram else np.square(d.matrix[others]).sum(1)
    return len(set(squares)) <= 2 * _distinct(_sizes(d, row, others), within)
