"""Read from a proof the support, and where there is one the signal, at which a condition fails."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cmp_to_key
from typing import cast

import numpy as np

from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import Maximum, Real
from certify.exact.tiers import Array, Tier
from certify.kernel.conditions import CONDITIONS
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.sparsity import Sparsity
from certify.kernel.sparsity.conditions import BY_COHERENCE, implies


@dataclass(frozen=True)
class Break:
    """Why a condition fails at a size. The support may be smaller, where failure passes on to larger sizes.

    `partition` is the support's own proof, with the two `sides` of each condition; `own` says that it bounds this
    condition's value directly. Otherwise the support is the heavier half of `null_vector`, or all of it.
    For `theorem14` the support is the closest pair; for `babel`, an atom and then its nearest neighbours.
    """

    support: list[int]
    signal: Signal | None = None
    partition: Partition | None = None
    null_vector: Signal | None = None
    own: bool = False
    cause: str = ""  # the condition whose failure on `partition` the proof holds

    @property
    def dependent(self) -> bool:
        return self.null_vector is not None and len(self.support) == len(self.null_vector.atoms)


def sparsest(proof: Sparsity) -> Signal | None:
    """The null vector with the fewest atoms."""
    return min(proof.null_vectors, key=lambda z: len(z.atoms), default=None)


def _descending(row: Callable[[Tier], Array], count: int) -> list[int]:
    """The columns of one row by exact size: in a near tie, the wrong order names a support that does not fail."""
    x = cache(lambda t: t.abs(row(t)[0]))
    sizes = [Real(lambda t, k=k: x(t)[k]) for k in range(count)]  # type: ignore[misc]
    size = cmp_to_key(Real.compare)
    return sorted(range(count), key=lambda k: size(sizes[k]), reverse=True)


def neighbourhood(proof: Sparsity, size: int) -> Break:
    d = proof.dictionary
    atom = cast(Maximum, proof.babel_function(size)).row
    others = np.delete(d.atoms, atom)
    nearest = _descending(lambda t: d.moduli(t, d.atoms[[atom]], others), len(others))[:size]
    return Break([atom, *others[nearest].tolist()])


def _on_partition(partition: Partition, name: str) -> Break:
    support = partition.inliers.tolist()
    for found in partition.found(CONDITIONS[name].left):
        with suppress(Undecided, OutOfTime):
            if isinstance(found.witness, Signal) and found.lower and found.lower.compare(1) >= 0:
                return Break(support, found.witness, partition, own=True)
    own = name in ("prc", "drc") and (left := partition.sides(name))[0].against(left[1]).least >= 0
    return Break(support, None, partition, own=own)


def breaking(proof: Sparsity, name: str, size: int) -> Break | None:
    """The most direct witness that the proof holds of a failure at this size; None if it holds none."""
    if size > proof.dictionary.count or proof.standing_at(name, size).verdict != "fails":
        return None
    if name in BY_COHERENCE and not proof.dictionary.zeros:
        return neighbourhood(proof, 1 if name == "theorem14" else size)
    count = proof.dictionary.count
    known = [k for k in proof.known if k.witness and implies(name, size, k.name, k.size, count)]
    known.sort(key=lambda k: (k.size, k.standing.least), reverse=True)
    found = [replace(_on_partition(k.witness, name), cause=k.name) for k in known]
    if found:
        return max(found, key=lambda one: (len(one.support), one.own))
    z = sparsest(proof)
    if z is None or len(z.atoms) > 2 * size:
        return None
    heavy = sorted(_descending(z.normalised, len(z.atoms))[:size], key=z.atoms.__getitem__)
    half = replace(z, atoms=z.atoms[heavy], coefficients=z.coefficients[heavy])
    return Break(half.atoms.tolist(), half if name == "unique" and any(half.row) else None, null_vector=z)
