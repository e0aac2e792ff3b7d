"""The signal of `pursue` under a tolerance. One that lies in a span to within its precision is taken to lie in it."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.exact import linalg
from certify.exact.balls import Doubles
from certify.exact.decide import Rows
from certify.exact.entries import as_fraction
from certify.exact.linalg import Objects
from certify.exact.tiers import Array, Tier
from certify.kernel.node import JSON, Node
from certify.questions.options import Options
from certify.questions.problem import Problem
from certify.questions.signals import fitting_form
from certify.read.precision import Precision
from certify.rounding.allowance import TIER, at_least, widest_gap
from certify.rounding.rounded import DOUBLE, Rounded

FINEST = 1e-35  # of a signal's largest coordinate; the kernel's enclosures could not confirm a narrower tolerance


class Meant(NamedTuple):
    """The signal of the centre, as a question holds it, and the signal's part of the tolerance if it has one."""

    signal: JSON
    tolerance: JSON | None = None


def _shortest(factors: Array, x: Doubles, allowed: float) -> list[str]:
    """Decimals for the `factors` on the atoms as written, which are the coefficients x on the unit atoms.

    Each has the fewest digits that change the unit signal by no more than its share of what is `allowed`.
    """

    def written(factor: arb, size: float) -> str:
        texts = (factor.mid().str(digits, radius=False) for digits in range(1, 18))
        close = (text for text in texts if float(abs(arb(text) / factor - 1)) * size <= allowed / len(x))
        return str(next(close, factor.mid().str(18, radius=False))).removesuffix(".")

    return [written(factor, abs(size)) for factor, size in zip(factors, x, strict=True)]


def _finest(t: Tier, row: Objects) -> arb:
    return t.maximum(t.abs(t.lift(row))) * FINEST


def _as_a_sum(t: Tier, row: Objects, tolerance: str, problem: Problem, inliers: Rows | None) -> Meant | None:
    from certify.search.sparse_signal import SparseFit

    d, y = problem.dictionary, t.lift(row)
    length = (y * y).sum().sqrt()
    error = float(arb(as_fraction(tolerance)) / length) * math.sqrt(d.dimension)
    fit = SparseFit(Rounded.within(d, problem.tolerances), (y / length).astype(float), error)
    if (support := fit.support(inliers)) is None:
        return None
    x = fit.coefficients(support)
    factors = np.array([arb(float(each)) for each in x], object) * length / d.norms(t)[support]
    texts = _shortest(factors, x, max(fit.miss(support, x), error / math.sqrt(d.dimension) / 2, DOUBLE))
    coefficients = np.array(list(map(as_fraction, texts)), object)
    total, signal = (
        linalg.product(coefficients[None], d.matrix[support])[0],
        {"atoms": support.tolist(), "coefficients": texts},
    )
    # A signal that was computed from the atoms has their errors too.
    errors = [as_fraction(problem.tolerances[j]) for j in support] if problem.tolerances else []
    if not (as_fraction(tolerance) or any(errors) or any(total - row)):
        return Meant(signal)
    inherited = t.lift(sum(abs(c) * e for c, e in zip(coefficients, errors, strict=False)))
    return Meant(
        signal, {"entries": at_least(tolerance, widest_gap(t, total, row).max(inherited).max(_finest(t, row)))}
    )


def coordinates_tolerance(precision: Precision | None, options: Options) -> str:
    """How far each coordinate of a signal may be off."""
    stated = [*(precision.tolerances if precision and not options.as_written else ()), options.stated_tolerance or "0"]
    return max(stated, key=as_fraction)


def meant_signal(
    forms: list[JSON],
    precision: Precision | None,
    problem: Problem,
    inliers: list[int] | None,
    options: Options,
    sparse: bool = True,
) -> Meant:
    """What a signal stands for in a settled problem. A sum of atoms stands for the same sum of each member's atoms.

    Unless it is meant to be `sparse`, as a noisy one is not, coordinates are never taken for such a sum.
    """
    tolerance = coordinates_tolerance(precision, options)
    form = fitting_form(forms, problem.dictionary)
    if not (problem.tolerances or as_fraction(tolerance)):
        return Meant(form)
    if sums := [each for each in forms if "atoms" in each]:
        return Meant(sums[0])
    d, read = problem.dictionary, form["coordinates"]
    row = Node(read, "--signal").numbers(d.entries, d.dimension)
    among = None if inliers is None else np.array(inliers, np.intp)
    found = TIER.run(_as_a_sum, row, tolerance, problem, among) if sparse and any(row) else None
    if found:
        return Meant(found.signal, found.tolerance and {"read": read} | found.tolerance)
    if not as_fraction(tolerance):
        return Meant(form)
    return Meant(form, {"read": read, "entries": at_least(tolerance, TIER.run(_finest, row))})
