"""Rounded data in `pursue`: how precise the signal is, and which results on it the rounding decides."""

from __future__ import annotations

import math
from collections.abc import Collection
from decimal import Decimal

import numpy as np

from certify.exact.tiers import ARBS, Array, Tier
from certify.kernel.pursuit.proof import Pursuit
from certify.questions.rounding.examination import UNCHECKED, examined
from certify.questions.rounding.pursuit import FACTS, Atoms, PursuitGuard
from certify.questions.run import Run
from certify.read.precision import Precision
from certify.rounding.rounded import Rounded

MOST_TERMS = 64  # of a sum of atoms that is suggested


def _guard(proof: Pursuit, data: Rounded, precision: Precision | None) -> PursuitGuard:
    d, combination = proof.dictionary, proof.combination
    # A signal that was computed from the atoms has their rounding to its own float type.
    atoms = Atoms(Rounded(d, np.maximum(data.errors, 4 * precision.epsilon)) if precision else data)

    def coordinates(t: Tier) -> Array:
        if d.is_gram and combination:
            sizes = t.lift(combination.coefficients) * d.norms(t)[combination.atoms]
            return (sizes[:, None] * atoms.units[combination.atoms]).sum(0)
        return t.lift(proof.target.row)

    row = ARBS.run(coordinates)
    length = ARBS.run(lambda _: (row * row).sum().sqrt())
    direction = (row / length).astype(float)
    error = (precision.relative or 0) * abs(direction).max() * math.sqrt(len(row)) if precision else 0
    return PursuitGuard(proof, atoms, direction, length, error)


def _as_a_sum(guard: PursuitGuard, supports: list[Collection[int]]) -> list[str]:
    """Advice, if a few atoms give the signal up to rounding but not exactly."""
    d, atoms = guard.proof.dictionary, guard.atoms
    for support in sorted(supports, key=len):
        chosen = np.array(sorted(support), np.intp)
        chosen = chosen[guard.fit(chosen).firm]
        found = guard.fit(chosen)
        if found.exact and 0 < len(chosen) <= MOST_TERMS and not guard.proof.target.spanned_by(chosen):
            digits = max(3, round(-math.log10(found.noise)))
            factors = found.coefficients * guard.length / atoms.unit / d.lengths(ARBS)[chosen]
            texts = [Decimal(c.str(digits, radius=False, more=True)).normalize() for c in factors]
            terms = (f"{c:{'f' if abs(c.adjusted()) < 6 else 'g'}}*a{j}" for c, j in zip(texts, chosen, strict=True))
            text = " + ".join(terms).replace("+ -", "- ")
            return [f'Up to rounding the signal is a sum of atoms. To pursue that sum exactly, give --signal "{text}".']
    return []


def within_rounding(
    proof: Pursuit, asked: Collection[str], data: Rounded, precision: Precision | None, run: Run
) -> tuple[dict[str, str], list[str]]:
    """The results that are to be withheld, each with its reason, and advice on how to give the signal."""
    known = {*proof.facts(), *(name for name in proof.verdict_names if proof.standing(name).verdict != "undecided")}
    reasons, advice = dict.fromkeys(sorted(known), UNCHECKED), list[str]()

    def examine() -> None:
        guard = _guard(proof, data, precision)
        outcomes = [getattr(guard, kind) for kind in FACTS if kind in asked or kind in known]
        doubts = {name: reason for outcome in outcomes for name, reason in outcome.doubts.items()}
        doubts["in_span"] = guard.span_doubt()
        reasons.clear()
        reasons.update({name: reason for name, reason in doubts.items() if reason and name in known})
        if reasons:
            advice.extend(_as_a_sum(guard, [*(outcome.sure for outcome in outcomes), proof.inliers.tolist()]))

    if not any(proof.target.row):
        return {}, []
    examined(run, examine)
    return reasons, advice
