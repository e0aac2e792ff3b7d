"""Evidence on the Lasso of one signal: its minimisers at one λ, and the knots of its path."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import cast

import numpy as np
from flint import fmpq

from certify.exact import field
from certify.exact.decide import Rows
from certify.exact.errors import Rejected, Undecided
from certify.exact.field import Number
from certify.kernel.dictionary import Dictionary
from certify.kernel.large.kind import skeleton
from certify.kernel.node import JSON, Node
from certify.kernel.noise.path import solution_at_knot
from certify.kernel.noise.signal import Lassos, solution_at
from certify.kernel.proof import ZERO
from certify.kernel.pursuit.proof import FAILS
from certify.kernel.pursuit.target import represent
from certify.notation.entry_text import entry_text
from certify.runtime import progress
from certify.search.homotopy import Gram, Homotopy, onward
from certify.search.nearest import nearest
from certify.search.precision import Arithmetic, Stuck, refine

Tied = tuple[frozenset[int], frozenset[int]]  # a support, and all the tight atoms


def _ordered(codes: Collection[int]) -> Rows:
    return np.array(sorted(codes), np.intp)


def _add(z: dict[int, Number], more: dict[int, Number]) -> None:
    """Add to positive coefficients a multiple of others, small enough that they all stay positive."""
    if any(field.sign(c) < 0 for code, c in more.items() if code not in z):
        raise Stuck
    length = fmpq(1)
    while any(field.sign(z[code] + length * c) <= 0 for code, c in more.items() if code in z):
        length /= 16
    for code, c in more.items():
        z[code] = z.get(code, fmpq(0)) + length * c


def _ties(p: Arithmetic, d: Dictionary, support: frozenset[int], tight: frozenset[int]) -> JSON:
    """Which of the tight atoms a minimiser can use.

    Either some vector is orthogonal to those in use and positive on all the other tight ones, or some of those have a
    positive combination in the span of those in use (Gordan). They are then in use too.
    """
    z: dict[int, Number] = {}
    basis, pins = _ordered(support), _ordered(())
    while len(idle := _ordered(tight - support - z.keys())):
        found = nearest(p, d, basis, 0, idle, 1)
        if found.blocked is None:
            pins = found.active[len(basis) :]
            break
        if (exact := represent(skeleton(d), found.active >> 1, skeleton(d)[found.blocked >> 1])) is None:
            raise Stuck
        more = {found.blocked: fmpq(1)}
        for code, c in zip(found.active.tolist(), exact, strict=True):
            if c and code not in support:
                more[code] = c if (code ^ found.blocked) & 1 else -c
        _add(z, more)
        basis = np.r_[basis, [code for code in found.active[len(basis) :] if code in more]].astype(np.intp)
    texts = [entry_text(c, d.entries) for c in z.values()]
    return {"extra": list(z), "coefficients": texts, "zero": (basis >> 1).tolist(), "pins": pins.tolist()}


def _offer(proof: Lassos, step: JSON, tied: Callable[[], dict[str, Tied]]) -> bool:
    """Ties are rare, so they are looked into only if the step is rejected without them."""
    try:
        proof.accept(step)
    except Rejected:
        sets = tied()  # which raises again if the cell itself is wrong

        def attempt(p: Arithmetic) -> bool:
            proof.accept(step | {key: _ties(p, proof.dictionary, *pair) for key, pair in sets.items()})
            return True

        return bool(sets) and refine(attempt)
    return True


def _insist(attempt: Callable[[Arithmetic], bool]) -> None:
    if not refine(attempt):
        raise Undecided("the Lasso's path is too delicate to follow")


def decide_lasso(proof: Lassos, gram: Gram, ties: bool = True) -> None:
    """Offer all the minimisers at the proof's λ and, with `ties`, whether a failure is one."""
    level = cast(Number, proof.level)

    def minimisers(p: Arithmetic) -> bool:
        step = {"rule": "lasso", "cell": sorted(Homotopy(p, gram, proof.target).cell_at(level).tolist())}

        def among_ties() -> dict[str, Tied]:
            found = solution_at(level, proof.target, Node(step, "search"))
            return {"ties": (found.support, found.tight)}

        return _offer(proof, step, among_ties)

    def of_inliers(p: Arithmetic) -> bool:
        inliers = _ordered(set(proof.lasso_facts()["lasso_support"]) - proof.outliers)
        cell = Homotopy(p, gram, replace(proof.target, atoms=inliers)).cell_at(level)
        proof.accept({"rule": "lasso-inliers", "cell": sorted(cell.tolist())})
        return True

    if not proof.lassos:
        _insist(minimisers)
    if ties and proof.lasso_standing() == FAILS:
        _insist(of_inliers)


def offer_knot(proof: Lassos, gram: Gram) -> None:
    """Follow a path, which must not have reached 0, to its next knot."""
    d, above = proof.dictionary, knots[-1].solution if (knots := proof.knots) else None

    def attempt(p: Arithmetic) -> bool:
        cell = onward(p, d, _ordered(above.support), _ordered(above.tight - above.support)) if above else _ordered(())
        event = Homotopy(p, gram, proof.target).after(cell)
        step = {"rule": "lasso-knot", "cell": sorted(event.cell.tolist()), "pivot": event.pivot.tolist()}

        def among_ties() -> dict[str, Tied]:
            here, level = solution_at_knot(proof.target, Node(step, "search"))
            sets = {} if level is ZERO else {"ties": (here.support, here.tight)}
            if above:
                sets["between"] = (here.support | above.support, here.tight & above.tight)
            return {key: pair for key, pair in sets.items() if pair[0] and proof.keeps_in(pair[0])}

        return _offer(proof, step, among_ties)

    _insist(attempt)


def ended(proof: Lassos) -> bool:
    """Whether the path has reached λ = 0."""
    return bool(knots := proof.knots) and knots[-1].level is ZERO


def whole_path(proof: Lassos) -> None:
    gram = Gram(proof.dictionary)
    while not ended(proof):
        offer_knot(proof, gram)


def search(proof: Lassos, asked: Collection[str]) -> None:
    """Offer evidence on those of `lasso`, `lambda_trivial` and `lambda_safe` that are asked."""
    gram = Gram(proof.dictionary)
    progress.report("running the Lasso")
    if "lambda_trivial" in asked or "lambda_safe" in asked:
        proof.accept({"rule": "lasso-zero"})
    if "lasso" in asked:
        decide_lasso(proof, gram)
    while "lambda_safe" in asked and not ended(proof) and not any(knot.strays_above for knot in proof.knots):
        offer_knot(proof, gram)
