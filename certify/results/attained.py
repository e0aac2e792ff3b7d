"""The support and the vector at which a constant of `sparsity` reaches its proved lower bound."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from certify.exact.balls import Doubles
from certify.exact.clock import time_limit
from certify.exact.decide import Rows
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import Real
from certify.exact.tiers import ARBS, Array, Constant, Tier
from certify.kernel.cells import signs_of
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import JSON
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.constants import RIC_SIDES
from certify.notation.closed_forms import LONGEST, polynomial_text
from certify.results.breaks import neighbourhood, sparsest
from certify.results.inner import gram_values, in_doubles
from certify.results.packed import Packed

if TYPE_CHECKING:
    from certify.kernel.sparsity.eigenvalues import Stretch
    from certify.kernel.sparsity.erc import Contenders
    from certify.kernel.sparsity.nsc import Listed

SECONDS = 2  # for describing one constant


@dataclass(frozen=True)
class Attained(Packed):
    """`vector` maps atoms to coefficients on the normalised atoms, rounded to doubles.

    For `babel_function` they are the products of the `outlier` with the `support`, and for `erc` they give its
    projection on the support's span. For `nsc` they are a null vector of ℓ1 norm 1, and for `ric` a unit eigenvector.
    """

    support: list[int]
    vector: dict[int, complex] | None
    outlier: int | None = None

    def to_json(self) -> JSON:
        """A complex number is a pair."""
        vector = {str(j): [x.real, x.imag] if isinstance(x, complex) else x for j, x in (self.vector or {}).items()}
        return {"support": self.support, "outlier": self.outlier, "vector": vector or None}


def _doubles(formula: Callable[[Tier], Array]) -> Doubles:
    found: Doubles = Constant(formula)(ARBS).astype(float)
    if not np.isfinite(found).all():
        raise Undecided("a vector is beyond floating point")
    return found


def _vector(atoms: Rows, x: Doubles) -> dict[int, complex]:
    return dict(sorted(zip(atoms.tolist(), (x + 0.0).tolist(), strict=True)))


def _rough(x: Real | None) -> Array:
    return 0 if x is None else x.at(ARBS).mid()


def _witness(proof: Sparsity, name: str, size: int) -> object:
    """That of the best lower bound, or None if that bound needed no step."""
    best = max(proof.bounds_on(name, size), key=lambda b: (_rough(b.lower), b.witness is not None), default=None)
    return best and best.witness


def _padded(d: Dictionary, atoms: Rows, size: int) -> Rows:
    return np.union1d(atoms, np.setdiff1d(d.atoms, atoms)[: size - len(atoms)])


def _dependence(proof: Sparsity, size: int) -> Rows | None:
    """At most this many dependent atoms, if such are known."""
    most, z = proof.spark_bounds()[1], sparsest(proof)
    if most is None or most > size:
        return None
    return z.atoms if z and len(z.atoms) <= size else proof.dictionary.atoms[:most]


def _eigenvector(d: Dictionary, atoms: Rows, side: int) -> Doubles:
    vector: Doubles = np.linalg.eigh(side * gram_values(d, atoms, atoms, _doubles))[1][:, -1]
    lead = vector[np.abs(vector).argmax()]
    turned: Doubles = vector * (np.abs(lead) / lead)
    return turned


def _babel(proof: Sparsity, size: int) -> Attained | None:
    d = proof.dictionary
    if d.count == 1:
        return None
    atom, *nearest = neighbourhood(proof, size).support
    products = gram_values(d, d.atoms[[atom]], np.array(nearest), _doubles)[0]
    return Attained(sorted(nearest), _vector(np.array(nearest), products), atom)


def _projections(t: Tier, d: Dictionary, support: Rows, outliers: Rows) -> Array:
    return t.solve(d.gram(t, support, support), d.gram(t, support, outliers))


def _erc(proof: Sparsity, size: int) -> Attained | None:
    d, terms = proof.dictionary, cast("list[tuple[Array, Partition | Contenders]]", _witness(proof, "erc", size))
    if not terms:
        return None
    _, best = max(terms, key=lambda term: _rough(term[0].lower))
    support = np.sort(best.inliers if isinstance(best, Partition) else best.rows[best.ratio.row, :-1])
    if d.rank(support) < size:
        return Attained(support.tolist(), None)
    outliers = np.setdiff1d(d.atoms, support)
    x = in_doubles(d, _projections, support, outliers, _doubles)
    worst = np.abs(x).sum(0).argmax()
    return Attained(support.tolist(), _vector(support, x[:, worst]), int(outliers[worst]))


def _null_vector(proof: Sparsity, size: int) -> tuple[Rows, Doubles] | None:
    d, witness = proof.dictionary, _witness(proof, "nsc", size)
    if (atoms := _dependence(proof, size)) is not None:
        return atoms, _eigenvector(d, atoms, -1)
    if isinstance(witness, Signal):
        return witness.atoms, _doubles(lambda t: witness.normalised(t) / t.abs(witness.normalised(t)).sum())[0]
    if isinstance(witness, Partition):
        for signal in (bound.witness for bound in witness.found("bp_ratio") if isinstance(bound.witness, Signal)):
            basis = witness.subspace().basis
            x = _doubles(lambda t: t.solve(d.gram(t, basis, basis), signal.correlations(t, basis).mT))  # noqa: B023
            return np.concatenate([basis, signal.atoms]), np.concatenate([x[:, 0], -_doubles(signal.normalised)[0]])
        return None
    if witness is None:
        return None
    cell = cast("Listed", witness).cells[0]
    return (cell >> 1).astype(np.intp), _doubles(cast("Listed", witness).weights)[0] * signs_of(cell)


def _nsc(proof: Sparsity, size: int) -> Attained | None:
    if (found := _null_vector(proof, size)) is None:
        return None
    atoms, z = found[0], found[1] / np.abs(found[1]).sum()
    used = np.abs(z) > 1e-40
    heavy = atoms[np.argsort(-np.abs(z), kind="stable")[:size]]
    return Attained(_padded(proof.dictionary, heavy, size).tolist(), _vector(atoms[used], z[used]))


def _sides(proof: Sparsity, name: str, size: int) -> list[str]:
    """The sides that may give this value's lower bound."""
    lower = proof.constant(name, size).lower.at(ARBS)
    sides = RIC_SIDES[::-1] if name == "ric" else (name,)
    return [side for side in sides if proof.constant(side, size).lower.at(ARBS).overlaps(lower)]


def _ric(proof: Sparsity, name: str, size: int) -> Attained:
    d, side = proof.dictionary, _sides(proof, name, size)[0]
    if side == "ric_upper" or (atoms := _dependence(proof, size)) is None:
        if stretches := cast("list[Stretch]", _witness(proof, side, size)):
            atoms = max(stretches, key=_rough).support
            atoms = atoms[::2] // 2 if d.is_complex else atoms  # it is a support of the real atoms
        else:
            atoms = np.array(neighbourhood(proof, 1).support[:size]) if d.count > 1 else d.atoms
    support = _padded(d, atoms, size)
    return Attained(support.tolist(), _vector(support, _eigenvector(d, support, 1 if side == "ric_upper" else -1)))


def attained(proof: Sparsity, name: str, size: int) -> Attained | None:
    """None if no support is known, or none is needed."""
    with suppress(OutOfTime, Undecided), time_limit(SECONDS):
        if name in ("ric", *RIC_SIDES):
            return _ric(proof, name, size)
        return {"babel_function": _babel, "erc": _erc, "nsc": _nsc}[name](proof, size)
    return None


def ric_polynomial(proof: Sparsity, name: str, size: int) -> str | None:
    """The minimal polynomial, if it is short. Each eigenvalue that may be the value must have the same one."""
    with suppress(OutOfTime, Undecided), time_limit(SECONDS / 2):
        if name in ("ric", *RIC_SIDES) and (value := proof.constant(name, size)).lower is value.upper:
            lists = [cast("list[Stretch]", _witness(proof, side, size)) for side in _sides(proof, name, size)]
            x = value.lower.at(ARBS)
            if all(lists) and 0 < x != 1:
                found = [one.polynomial for some in lists for one in some if one.at(ARBS).overlaps(x)]
                if found and found.count(found[0]) == len(found) and found[0].height_bits() < 4 * LONGEST:
                    return text if len(text := polynomial_text(found[0])) <= LONGEST else None
    return None
