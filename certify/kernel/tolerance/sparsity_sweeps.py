"""The rules of `sparsity` that visit every set of atoms, in every member at once. They have no exact tier."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import arb

from certify.exact.balls import EPS, Balls, Doubles
from certify.exact.clock import tick
from certify.exact.decide import Rows
from certify.exact.tiers import ARBS, FLOATS, Array, Tier
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.proof import Finding, Standing
from certify.kernel.sparsity.babel import last_size
from certify.kernel.sparsity.conditions import Counterexample, Known
from certify.kernel.sparsity.span import Span, span_of
from certify.kernel.sparsity.spark import SPARK_AT_LEAST, Family, families, suspects
from certify.kernel.sparsity.sweep import Sweep, sweep
from certify.kernel.tolerance.members import Members, doubles
from certify.kernel.tolerance.sparsity_constants import stretch
from certify.kernel.workers import each

if TYPE_CHECKING:
    from certify.kernel.tolerance.sparsity import TolerantSparsity

MOST_GROWTH = 16  # of an entry during elimination
_ball = np.frompyfunc(lambda radius: arb(0, radius) if math.isfinite(radius) else arb("nan"), 1, 1)


def _upper(x: Balls) -> Doubles:
    """Upper ends, and NaN where there is none."""
    ends: Doubles = np.nextafter(x.mid + x.rad, np.inf)
    return np.where(np.isfinite(ends), ends, np.nan)


def _in_tier(t: Tier, x: Doubles) -> Array:
    """Balls about zero with these radii."""
    return Balls(np.zeros(x.shape), x) if t is FLOATS else _ball(x)


def threshold(proof: TolerantSparsity, name: str, left: Callable[[int], arb]) -> list[Finding]:
    """Where `left(M) < 1` surely holds and surely fails. The ball holds a number that never falls as M grows."""
    ball, count = cache(left), proof.dictionary.count
    holds, may_hold = last_size(lambda m: ball(m) < 1, count), last_size(lambda m: not ball(m) > 1, count)
    sizes = sorted(size for size in {holds, may_hold + 1, proof.size or 0} if 1 <= size <= count)
    return [Known(name, m, Standing(1 if ball(m) > 1 else -1, -1 if ball(m) < 1 else 1)).finding for m in sizes]


def pairs(proof: TolerantSparsity, step: Node) -> list[Finding]:
    """Rule T3 `babel`: rule S2 for every member. Lemma: μ₁(m) changes by at most 2εm."""
    step.keys("rule")
    d, members = proof.dictionary, proof.members
    if not d.normalize:
        step.reject("this rule needs normalised atoms")

    def findings(t: Tier) -> list[Finding]:
        change = 2 * members.error(d.atoms) * arb(0, 1)
        mu = cache(lambda size: proof.centre.babel_function(size).at(t) + change * size)
        spark = SPARK_AT_LEAST.proved(1 + last_size(lambda size: mu(size - 1) < 1, d.count))
        return [*threshold(proof, "babel", lambda size: mu(size - 1) + mu(size)), spark]

    found: list[Finding] = members.tier.run(findings)
    return found


class BlurredSweep(Sweep):
    """Lemma: a member's G_ij lies within (ε_i + ε_j)L of the centre's, and unit atoms stay so."""

    def __init__(self, dictionary: Dictionary, name: str, size: int, errors: Balls, length: Balls) -> None:
        super().__init__(dictionary, name, size)
        self.errors, self.length = errors, length

    def _arguments(self) -> tuple[Any, ...]:
        return self.name, self.size, self.errors, self.length

    def _products(self, t: Tier, atoms: Rows) -> Array:
        radii = FLOATS.run(lambda _: _upper((self.errors[atoms][:, None] + self.errors) * self.length))
        if self.dictionary.normalize:
            radii[np.arange(len(atoms)), atoms] *= 0
        return super()._products(t, atoms) + _in_tier(t, radii)

    def side(self, row: Rows) -> int:
        return -1 if ARBS.run(lambda t: self.margin(t, row[None])[0] < 0) else 1


def blurred(proof: TolerantSparsity, step: Node) -> list[Finding]:
    """Rule T4 `sweep`: rule S6, for which this proof supplies a `BlurredSweep`."""
    return sweep(proof, step)


def _eliminate(x: Doubles) -> Doubles:
    """One step of Gaussian elimination on the first row of each matrix, with its largest entry as the pivot.

    The last row is no atom: it holds the product of the pivots' sizes, each cut to 1. Too much growth gives NaN.
    """
    tick()
    each_one, at = np.arange(len(x)), np.abs(x[:, 0]).argmax(1)
    column = x[each_one, :, at]
    column[~(np.abs(column) <= MOST_GROWTH)] = np.nan
    others = x[:, :, 1:].copy()
    moved = np.flatnonzero(at)
    others[moved, :, at[moved] - 1] = x[moved, :, 0]
    rest: Doubles = others[:, 1:] - column[:, 1:, None] * (others[:, :1] / column[:, :1, None])
    rest[:, -1] = x[:, -1, :1] * np.minimum(np.abs(column[:, :1]), 1)
    return rest


def _small(x: Doubles, least: float) -> Any:
    return ~(np.minimum(np.abs(x[:, :-1, 0]), 1) * x[:, -1:, 0].real > least)


def _suspects(images: Doubles, least: float, family: Family) -> Rows:
    with np.errstate(all="ignore"):
        found = suspects(_eliminate, partial(_small, least=least), images, len(images) - 1, family)
    return np.array(found, np.intp).reshape(-1, images.shape[1])


def images(members: Members, span: Span, size: int) -> tuple[Doubles, Doubles]:
    """The atoms under one linear map to `size` coordinates, and how far a member's image can lie from each."""
    choose = Random(size)
    mixing = np.linalg.qr([[choose.gauss() for _ in range(size)] for _ in range(span.rank)])[0]
    c, norm = members.tier.run(lambda _: stretch(span, span.whitening @ mixing))
    y = span.images(c)
    return y.mid, FLOATS.run(lambda _: _upper(members.float_errors * doubles(norm)) + np.linalg.norm(y.rad, axis=1))


def screen_of(y: Doubles, errors: Doubles, roundoff: int = 1) -> Callable[[Family], Rows]:
    """The sets of a family that elimination in doubles does not show to be independent in every member.

    Lemma F2: a square matrix whose rows are no longer than 1 has no singular value below |det|/√e.
    """
    size = y.shape[1]
    with np.errstate(all="ignore"):
        scale = 1 / (np.linalg.norm(y, axis=1).max() * (1 + 2.0**-20))
        blur = errors.max() * scale + roundoff * 128 * size**2.5 * EPS
        least = 2 * math.sqrt(size) * blur if size * blur < 1 / 8 else np.inf
        return partial(_suspects, np.vstack([y * scale, np.ones(size)]), least)


def _screen(members: Members, span: Span, size: int) -> Callable[[Family], Rows]:
    return screen_of(*images(members, span, size))


def fragile(members: Members, sets: Rows) -> Rows:
    """The first of these sets that is not shown to be independent in every member, if there is one.

    Lemma F1: with Q the inverse of a set's Gram matrix, it is if Σ ε_k·√Q_kk < 1.
    """
    d, size = members.centre, sets.shape[1]

    def firm(t: Tier, some: Rows) -> Any:
        atoms, at = np.unique(some, return_inverse=True)
        at, diagonal = at.reshape(some.shape), np.arange(size)
        q = t.solve(d.gram(t, atoms, atoms)[at[:, :, None], at[:, None]], t.lift(np.eye(size, dtype=int)))
        errors = members.float_errors if t is FLOATS else members.errors
        return t.signs((t.sqrt(q[:, diagonal, diagonal]) * errors[some]).sum(-1) - 1) == -1

    for start in range(0, len(sets), most := 1 + 2**16 // size**2):
        tick()
        some = sets[start : start + most]
        for row in some[~FLOATS.run(firm, some)]:
            tick()
            if not members.tier.run(firm, row[None])[0]:
                return np.array([row])
    return sets[:0]


def independent(proof: TolerantSparsity, step: Node, screen: Any = _screen, fragile: Any = fragile) -> list[Finding]:
    """Rule T5 `independent`: every set of this size is independent in every member."""
    step.keys("rule", "size")
    d, span = proof.dictionary, span_of(proof.centre, step)
    size = step["size"].integer(1, min(span.rank, d.count))
    found = [d.atoms[None]] if size == d.count else each(screen(proof.members, span, size), families(d.count, size))
    for sets in found:
        for atoms in fragile(proof.members, sets):
            raise Counterexample(f"{step.place}: atoms {ascii(atoms.tolist())[:80]} may be dependent", atoms)
    return [SPARK_AT_LEAST.proved(size + 1)]
