"""The inliers' subspace in orthonormal coordinates, and symmetric polytopes in it, as doubles."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.exact.tiers import ARBS, Array, Constant, Tier
from certify.kernel.subspace import Subspace
from certify.report.pictures.style import Floats, NoPicture


def shadows(space: Subspace) -> Floats:
    """Pφ_j for every atom, on the axes that Gram-Schmidt makes of the basis. Arb keeps a thin body's small width."""
    d, basis = space.dictionary, np.sort(space.basis)

    def on_axes(t: Tier) -> Array:
        rows = d.gram(t, basis, d.atoms)
        for k, atom in enumerate(basis):
            rows[k] = rows[k] / t.sqrt(rows[k, atom])
            rows[k + 1 :] -= rows[k, basis[k + 1 :], None] * rows[k]
        return rows.T

    found: Floats = Constant(on_axes)(ARBS).astype(float)
    return found


def own_axes(space: Subspace) -> Floats | None:
    """The same on the dictionary's own axes, if the subspace is spanned by some of them."""
    d = space.dictionary
    used = np.flatnonzero(d.matrix[space.basis].astype(bool).any(0))
    if d.is_gram or len(used) != space.rank:
        return None
    found: Floats = ARBS.run(lambda t: t.lift(d.matrix[:, used]) * d.scales(t)[:, None]).astype(float)
    return found


class Polytope(NamedTuple):
    """The hull of some points and their negatives. Simplex i lies in the facet {x : x·poles[facets[i]] = 1}."""

    points: Floats
    simplices: NDArray[np.intp]
    neighbours: NDArray[np.intp]
    facets: NDArray[np.intp]
    poles: Floats  # the vertices of the polar
    vertices: Floats  # in the plane, in order


def hull(half: Floats) -> Polytope:
    """Qhull works on a well-rounded linear image, so that a thin body is no harder than a round one."""
    from scipy.spatial import ConvexHull, QhullError

    points, scale = np.vstack([half, -half]), np.abs(half).max(0)
    if not (1e-140 < scale.min() <= scale.max() < 1e140):
        raise NoPicture("its sizes are beyond floating point")
    if half.shape[1] == 1:
        ends, none = np.array([[1.0], [-1.0]]), np.zeros(0, np.intp)
        return Polytope(points, none, none, none, ends / scale, ends * scale)
    rounded, shear = np.linalg.qr(points / scale)
    if np.abs(shear.diagonal()).min() < 1e-13:
        raise NoPicture("it is too thin for floating point")
    try:
        found = ConvexHull(rounded)
    except QhullError:
        raise NoPicture("it is too thin for floating point") from None
    poles = found.equations[:, :-1] / -found.equations[:, -1:]
    _, first, facets = np.unique(poles.round(7) + 0.0, axis=0, return_index=True, return_inverse=True)
    poles = np.linalg.solve(shear, poles[first].T).T / scale
    return Polytope(points, found.simplices, found.neighbors, facets.ravel(), poles, points[found.vertices])
