"""A large table of floats, read as a whole. The results are those of reading each cell by itself."""

from __future__ import annotations

from typing import cast

import numpy as np

from certify.kernel.dictionary import Texts
from certify.kernel.large.arrays import TYPES, Binary
from certify.read import precision
from certify.read.floats import binary_value, float_type, short_decimals
from certify.read.table import Table
from certify.rounding.large import narrowest
from certify.rounding.tolerance import Rounding


def binary_entries(table: Table) -> tuple[Binary, Rounding | None] | None:
    """The cells and their rounding, which is None for integers. None unless all are floats at their binary values."""
    kinds = {kind for row in table.cells for kind in set(map(type, row))}
    if len(kinds) > 1 or not issubclass(kind := kinds.pop(), float | np.floating) or np.dtype(kind).name not in TYPES:
        return None
    values = (array := np.array(table.cells, kind)).ravel()
    if not np.isfinite(values).all():
        return None
    if (values == np.rint(values)).all() and np.abs(values).max() <= 2 ** (np.finfo(float_type(values)).nmant + 1):
        return narrowest(array), None
    if short_decimals(values) is not None:
        return None
    return narrowest(array), precision.of_floats(values, ())


def transposed(rows: Texts) -> Binary:
    return Binary(cast(Binary, rows).array.T)


def joined(first: Texts, second: Texts) -> Texts:
    """The atoms of two sources together."""
    if isinstance(first, Binary) and isinstance(second, Binary):
        return narrowest(np.vstack([first.array, second.array], dtype=float))
    return [*first, *second]


def largest_entries(atoms: Texts) -> list[list[str]]:
    """For each atom, the one entry on which its tolerance depends."""
    return [[binary_value(size)] for size in np.abs(cast(Binary, atoms).array.astype(float)).max(1).tolist()]
