"""The spark: a null vector bounds it from above, and a sweep modulo a prime from below."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from random import Random
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq_poly, fmpz, nmod_mat, nmod_poly
from numpy.typing import NDArray

from certify.exact import linalg
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.field import Algebraic
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.proof import Fact, Finding, Proof
from certify.kernel.sparsity.conditions import Counterexample
from certify.kernel.workers import each

Residues: TypeAlias = NDArray[np.int64]
Family: TypeAlias = tuple[tuple[int, ...], int]  # the sets that go on from these atoms, with atoms from this index on
PART = 2**22  # entries worked out in one part
SPARK_AT_LEAST = Fact[int]()
NULL_VECTOR = Fact[Signal]()


def null_vector(proof: Proof, step: Node) -> list[Finding]:
    """Rule S4 `null-vector`: coefficients, none of them zero, with Σ c_j a_j = 0. The spark is at most their number."""
    step.keys("rule", "atoms", "coefficients")
    d = proof.dictionary
    atoms = step["atoms"].indices(d.count)
    vector = Signal(d, atoms, step["coefficients"].numbers(d.entries, len(atoms)))
    if len(atoms) == 0 or not all(vector.coefficients) or any(vector.row):
        step.reject("this is not a null vector without zero coefficients")
    return [NULL_VECTOR.proved(vector)]


def residues(d: Dictionary, size: int) -> tuple[int, Residues]:
    """A prime p ≡ 1 (mod 4) below 2³¹, and the atoms' images in `size` coordinates modulo p.

    Lemma: sending θ to a root of its polynomial modulo p is a ring homomorphism on the numbers whose denominators p
    does not divide. So a minor that is not zero modulo p is not zero, and atoms with independent images are
    independent. The prime and the mixing of the coordinates bear on the time only.
    """
    choose, modulus = Random(repr(d.texts)), d.entries.field.modulus.numer()
    polynomials = [x.poly if isinstance(x, Algebraic) else fmpq_poly([x]) for x in d.matrix.flat]
    while True:
        tick()
        p = choose.randrange(2**30 + 1, 2**31, 4)
        usable = fmpz(p).is_prime() and modulus.leading_coefficient() % p and all(f.denom() % p for f in polynomials)
        if usable and (roots := nmod_poly(modulus, p).roots()):
            break
    images = [nmod_poly(f.numer(), p)(roots[0][0]) / f.denom() for f in polynomials]
    width = d.matrix.shape[1]
    mixing = nmod_mat(width, size, [choose.randrange(p) for _ in range(width * size)], p)
    return p, linalg.from_flint(nmod_mat(d.count, width, images, p) * mixing).astype(np.int64)


def work_of(atoms: int, size: int) -> int:
    """About how many entries it takes to sweep the sets of this size."""
    return math.comb(atoms + 3, size)


def families(count: int, size: int, whole: Family = ((), 0)) -> Iterator[Family]:
    """Small families that hold each set once: a large one is split by whether its first free atom is taken."""
    waiting = [whole]
    while waiting:
        tick()
        chosen, start = waiting.pop()
        if count - start >= (more := size - len(chosen)):
            if more == 1 or work_of(count - start, more) <= PART:
                yield chosen, start
            else:
                waiting += [(chosen, start + 1), ((*chosen, start), start + 1)]


def _eliminate(x: Residues, p: int) -> Residues:
    """Lemma: v ↦ a₀v − v₀a is linear and sends a to 0, so if the images of some vectors are independent, then they
    and a are independent. Here a is the first row of each matrix.
    """
    tick()
    rest: Residues = (x[:, 1:, 1:] * x[:, :1, :1] - x[:, 1:, :1] * x[:, :1, 1:]) % p
    return rest


def _zeros(x: Residues) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = x[:, :, 0] == 0
    return found


def suspects(
    eliminate: Callable[[Any], Any], vanishing: Callable[[Any], Any], images: Any, count: int, family: Family
) -> list[list[int]]:
    """The sets of a family whose elimination ends in a number that is `vanishing`. Rows past `count` are no atoms.

    Atom after atom is taken or left. `pools[r]` holds the choices so far that need r more atoms, and for each the
    later atoms' images in the r coordinates that remain.
    """
    (chosen, start), size = family, images.shape[1]
    x = images[None, [*chosen, *range(start, len(images))]]
    for _ in chosen:
        x = eliminate(x)
    pools: dict[int, tuple[Any, Residues]] = {size - len(chosen): (np.array([chosen], np.int32), x)}
    found = []
    for atom in range(start, count):
        if 1 in pools:
            sets, x = pools.pop(1)
            found += [[*sets[i].tolist(), atom + k] for i, k in np.argwhere(vanishing(x)).tolist()]
        following = {r: (sets, x[:, 1:]) for r, (sets, x) in pools.items() if r < count - atom}
        for r, (sets, x) in pools.items():
            taken = np.column_stack([sets, np.full(len(sets), atom, np.int32)]), eliminate(x)
            left = following.get(r - 1)
            following[r - 1] = (np.vstack([taken[0], left[0]]), np.vstack([taken[1], left[1]])) if left else taken
        if not (pools := following):
            break
    return found


def vanishing_sets(p: int, images: Residues, family: Family) -> list[list[int]]:
    """The sets of a family that elimination modulo p does not show to be independent."""
    return suspects(partial(_eliminate, p=p), _zeros, images, len(images), family)


def confirmed(d: Dictionary, size: int, found: Iterator[list[list[int]]], step: Node) -> list[Finding]:
    """The bound on the spark, unless one of the sets that a sweep has found is dependent."""
    for suspect in chain.from_iterable(found):
        tick()
        atoms: Rows = np.array(suspect)
        if d.rank(atoms) < size:
            raise Counterexample(f"{step.place}: atoms {ascii(suspect)[:80]} are dependent", atoms)
    return [SPARK_AT_LEAST.proved(size + 1)]


def independent(proof: Proof, step: Node, residues: Callable[..., tuple[int, Residues]] = residues) -> list[Finding]:
    """Rule S5 `independent`: every set of this size is independent. Sets that vanish modulo p get their exact rank."""
    step.keys("rule", "size")
    d = proof.dictionary
    size = step["size"].integer(1, min(d.count, d.dimension))
    return confirmed(d, size, each(partial(vanishing_sets, *residues(d, size)), families(d.count, size)), step)
