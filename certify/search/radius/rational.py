"""From a dictionary in doubles to an exact one of the same ranks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import fmpq

from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.linalg import Objects
from certify.search.hunt.measures import Doubles, lengths, unit
from certify.search.radius.excess import Group
from certify.search.radius.slopes import spanning


def _rounded(x: Doubles, step: float) -> Objects:
    """To the power of ten at or below the step."""
    power = int(np.floor(np.log10(step)))
    return np.frompyfunc(lambda each: round(each / 10.0**power) * fmpq(10) ** power, 1, 1)(x)  # type: ignore[no-any-return]


def rational(atoms: Doubles, groups: Sequence[Group], step: float) -> Objects:
    """Each group becomes rounded coefficients times a basis of its own rounded atoms.

    An atom that an earlier group has placed goes into the basis, so groups may share one.
    """
    exact, placed = _rounded(atoms, step), np.zeros(len(atoms), bool)
    for rows, rank in groups:
        tick()
        if rank < min(len(rows), atoms.shape[1]):
            basis = rows[spanning(unit(atoms[rows]) * np.where(placed[rows], 1e3, 1)[:, None], rank)]
            rest = np.setdiff1d(rows, basis)
            weights = np.linalg.lstsq(exact[basis].astype(float).T, atoms[rest].T)[0].T
            exact[rest] = linalg.product(_rounded(weights, step / lengths(atoms[basis]).max()), exact[basis])
            placed[rows] = True
    return exact
