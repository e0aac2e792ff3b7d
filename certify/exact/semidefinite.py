"""The test for a positive semidefinite matrix."""

from collections.abc import Callable

from certify.exact.clock import tick
from certify.exact.tiers import ARBS, EXACT, Arbs, Array, Tier


def semidefinite(matrix: Callable[[Tier], Array]) -> bool:
    """Whether a symmetric matrix is positive semidefinite.

    Lemma: [[p, vᵀ], [v, A]] ⪰ 0 exactly when p > 0 and A − vvᵀ/p ⪰ 0, or p = 0, v = 0 and A ⪰ 0.
    """

    def eliminate(t: Tier) -> bool | None:
        a = matrix(t)
        while len(a):
            tick()
            row = t.signs(a[0])
            if row[0] == 1:
                a = a[1:, 1:] - a[1:, :1] * (a[:1, 1:] / a[0, 0])
            elif not row.any():
                a = a[1:, 1:]
            else:
                return False if row[0] == -1 or t is EXACT else None
        return True

    return next(answer for t in (ARBS, Arbs(768), EXACT) if (answer := t.run(eliminate)) is not None)  # type: ignore[no-any-return]
