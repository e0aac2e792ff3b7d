"""The products of the parts of atoms that are orthogonal to the inliers' span."""

from certify.exact.decide import Rows
from certify.exact.tiers import Array, Tier
from certify.kernel.subspace import Subspace


def residual_products(t: Tier, space: Subspace, atoms: Rows, chosen: Rows) -> Array:
    """ψ_j·(I − P)ψ_k, for each of the atoms j and each chosen k."""
    d = space.dictionary
    return d.gram(t, atoms, chosen) - t.dot(space.coordinates(t)[atoms], d.gram(t, space.basis, chosen))
