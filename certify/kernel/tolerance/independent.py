"""Whether the classes' subspaces are independent in every member."""

from __future__ import annotations

import numpy as np

from certify.exact.balls import TINY, Balls
from certify.exact.decide import Rows
from certify.exact.tiers import FLOATS, Tier
from certify.kernel.tolerance.members import Members
from certify.kernel.tolerance.signal import above_zero


def _definite(t: Tier, a: Balls) -> bool:
    """Lemma: a symmetric A is positive definite if, for any R, each row of R·A·Rᵀ − I has an ℓ1 norm below 1."""
    try:
        guess = np.linalg.inv(np.linalg.cholesky(a.mid))
    except np.linalg.LinAlgError:
        return False
    r = Balls(guess, np.full(guess.shape, TINY))
    return above_zero(1 - abs(r @ a @ r.mT - t.lift(np.eye(len(guess), dtype=int))).sum(-1))


def spans_as_many(members: Members, basis: Rows) -> bool:
    """Whether every member's atoms are proved to span at least as many dimensions as `basis` has atoms.

    Lemma E21: they do if ‖Πᵀu‖² > ‖u‖²·Σε_j² for every combination u of the basis with coefficients other than 0.
    """

    def proved(t: Tier) -> bool:
        products, errors = members.centre.gram(t, members.centre.atoms, basis), members.float_errors
        return _definite(t, products.mT @ products - products[basis] * (errors * errors)[None].sum(-1))

    return bool(FLOATS.run(proved))
