"""The constants of the supports of one size, and the bounds on them that need no step of their own.

The rules that measure them are in nsc.py, erc.py and ric.py, which are loaded only when they are used.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from certify.exact.errors import Undecided
from certify.exact.real import Real, largest
from certify.exact.tiers import Array, Tier
from certify.kernel.node import Node
from certify.kernel.partition.proof import Partition
from certify.kernel.partition.signal_rules import Signal
from certify.kernel.proof import ONE, ZERO, Bound, Fact, Finding, Value, exactly
from certify.kernel.sparsity.babel import greatest

if TYPE_CHECKING:
    from certify.kernel.sparsity.proof import Sparsity

RIC_SIDES = ("ric_lower", "ric_upper")
CONSTANTS = ("babel_function", "erc", "nsc", "ric", *RIC_SIDES)


class Measured(NamedTuple):
    """What a rule has proved of a constant at one size."""

    size: int
    bound: Bound

    @property
    def finding(self) -> Finding:
        return MEASURED.proved(self)


MEASURED = Fact[Measured]()


def read_bound(step: Node) -> fmpq | None:
    """What a step says of the supports that it does not name. Null says nothing."""
    if (bound := step["bound"]).value is None:
        return None
    return bound.rational() if 0 <= bound.rational() < 2**64 else bound.expected("a fraction from 0 to 2^64")


def attained(name: str, lower: Real, upper: Real, rest: fmpq | None, witness: object) -> Bound:
    """Bounds on a maximum of which some terms give `lower` and `upper`, and the others are at most `rest`."""
    if rest is None:
        return Bound(name, lower, None, witness)
    with suppress(Undecided):
        if upper.compare(rest) >= 0:
            return Bound(name, lower, upper, witness)
    return Bound(name, lower, largest([upper, Real.of(rest)]), witness)


def heavy_share(z: Signal, size: int) -> Real:
    """The part of a null vector's ℓ1 norm that its largest entries hold."""

    def share(t: Tier) -> Array:
        sizes = t.abs(z.normalised(t))
        return greatest(t, sizes, size).sum() / sizes.sum()

    return Real(share)


def support_share(partition: Partition) -> Real:
    """Lemma: a signal that costs ρ times as much on a support as off it gives a null vector with ρ/(1 + ρ) on it."""
    ratio = partition.value("bp_ratio").lower
    return ratio / (ratio + 1)


def _measured(proof: Sparsity, name: str, size: int) -> Iterator[Bound]:
    """Lemma: `nsc` and the sides of `ric` never fall as the size grows, and averaging bounds how fast they rise."""
    for at, bound in MEASURED.among(proof.findings):
        if bound.name != name or (at != size and name == "erc"):
            continue
        if at == size:
            yield bound
        elif at > size:
            yield Bound(name, upper=bound.upper)
        else:
            yield bound._replace(upper=bound.upper and _grown(proof, name, bound.upper, at, size))


def _grown(proof: Sparsity, name: str, upper: Real, at: int, size: int) -> Real | None:
    grown: Real | None = None
    if name == "nsc":
        grown = upper * fmpq(size, at)
    elif proof.dictionary.normalize and at > 1:
        grown = upper * fmpq(size - 1, at - 1)
    elif name == "ric_upper":
        grown = (upper + 1) * fmpq(size, at) - 1
    return grown


def _dependent(proof: Sparsity, size: int) -> bool:
    most = proof.spark_bounds()[1]
    return most is not None and most <= size


def _nsc(proof: Sparsity, size: int) -> list[Bound]:
    """Lemma: for unit atoms, |z_j| ≤ μ(‖z‖₁ − |z_j|) in every null vector z."""
    d = proof.dictionary
    if _dependent(proof, size):
        return [exactly("nsc", ONE)]
    if proof.spark_bounds()[0] > d.count:
        return [exactly("nsc", ZERO)]
    bounds = [Bound("nsc", upper=ONE), *(Bound("nsc", heavy_share(z, size), None, z) for z in proof.null_vectors)]
    failing = [known.witness for known in proof.known if known.name == "bp" and known.witness and known.size <= size]
    bounds += [Bound("nsc", support_share(partition), None, partition) for partition in failing]
    if proof.standing_at("bp", size).most <= 0:
        bounds.append(Bound("nsc", upper=Real.of(fmpq(1, 2))))
    if d.normalize and (mu := proof.value("coherence").upper):
        bounds.append(Bound("nsc", upper=mu * size / (mu + 1)))
    return bounds


def _erc(proof: Sparsity, size: int) -> list[Bound]:
    """Lemma (Tropp): for unit atoms, every `omp_ratio` is at most μ₁(M)/(1 − μ₁(M − 1)) if that is positive."""
    if size == proof.dictionary.count:
        return [exactly("erc", ZERO)]
    if proof.dictionary.normalize:
        with suppress(Undecided):
            if (before := proof.babel_function(size - 1)).compare(1) < 0:
                return [Bound("erc", upper=proof.babel_function(size) / (ONE - before))]
    return []


def _ric_side(proof: Sparsity, name: str, size: int) -> list[Bound]:
    """Lemma (Gershgorin): for unit atoms both sides are at most μ₁(M − 1), and equal to it if M ≤ 2."""
    if name == "ric_lower" and _dependent(proof, size):
        return [exactly(name, ONE)]
    bounds = [Bound(name, upper=ONE)] if name == "ric_lower" else []
    if proof.dictionary.normalize:
        bounds.append(Bound(name, proof.babel_function(min(size - 1, 1)), proof.babel_function(size - 1)))
    return bounds


def larger(x: Value, y: Value) -> Bound:
    """Bounds on `ric`, the larger of its sides."""
    for side, other in ((x, y), (y, x)):
        if side.lower is side.upper and other.lower is not other.upper and other.against(side).most <= 0:
            return exactly("ric", side.lower)
    lower = x.lower if x.lower is y.lower else largest([x.lower, y.lower])
    if x.lower is x.upper and y.lower is y.upper:
        return exactly("ric", lower)
    return Bound("ric", lower, x.upper and y.upper and largest([x.upper, y.upper]))


def bounds_on(proof: Sparsity, name: str, size: int) -> list[Bound]:
    """Every bound on a constant at a size."""
    if name == "ric":
        return [larger(*(proof.constant(side, size) for side in RIC_SIDES))]
    if name == "babel_function":
        return [exactly(name, proof.babel_function(size))]
    free = _nsc(proof, size) if name == "nsc" else _erc(proof, size) if name == "erc" else _ric_side(proof, name, size)
    return [*_measured(proof, name, size), *free]
