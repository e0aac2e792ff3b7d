"""How far one large dictionary lies from another, in tier 1."""

from __future__ import annotations

import numpy as np
from flint import arb

from certify.exact.balls import Balls
from certify.exact.tiers import FLOATS, Array, Tier
from certify.kernel.large.dictionary import Large


def _upper(x: Balls) -> Array:
    """An upper bound on each entry, in Arb. It is not finite if the entry is not."""
    bounds = np.nextafter(x.mid + x.rad, np.inf)
    return np.array([arb(bound) if np.isfinite(bound) else arb("nan") for bound in bounds.tolist()], object)


def _lengths(x: Balls) -> Array:
    """Lemma: the length of a vector grows with the size of each entry."""
    sizes = Balls.rounded(np.abs(x.mid) + x.rad, 0)
    return _upper((sizes * sizes).sum(-1).sqrt())


def distances(a: Large, b: Large) -> Array:
    """An upper bound on each ‖φ_j − φ′_j‖."""
    return FLOATS.run(lambda _: _lengths(a.units - b.units))


def widest(a: Large, b: Large) -> Array:
    """For each atom, an upper bound on the differences between its entries in the two."""
    return FLOATS.run(lambda _: _upper(abs(a.parts.floats - b.parts.floats).maximum()))


def moves(t: Tier, centre: Large, data: Large, tolerances: Array) -> dict[int, arb]:
    """For each atom of the centre that is proved to lie within its tolerance of the data, an upper bound on its
    distance from any other vector that does."""
    far = FLOATS.run(lambda f: _lengths(abs(centre.parts.floats - data.parts.floats) + f.lift(tolerances)[:, None]))
    within = widest(centre, data) <= t.lift(tolerances)
    return {j: far[j] for j in np.flatnonzero(within).tolist() if far[j].is_finite()}
