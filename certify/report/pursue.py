"""The report of `pursue`: each step of OMP, and BP's minimiser with its dual certificate."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, cast

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import decimal, precision
from certify.exact.tiers import EXACT, Array, Constant, Tier
from certify.kernel.node import JSON
from certify.kernel.pursuit.omp import MOST_STATES, Order
from certify.kernel.pursuit.proof import Pursuit
from certify.kernel.pursuit.target import Vector
from certify.notation.closed_forms import LONGEST, exact_text
from certify.read import plural
from certify.report.common import Report, heading, index_list, notes, paragraph, printable, table
from certify.report.numbers import shown, signed

MOST_ENTRIES, MOST_STEPS, MOST_BRANCHES = 10, 24, 12  # in the text
SECONDS = 3  # for the numbers of one part of the text


@dataclass(frozen=True, repr=False)
class Numbers:
    """A vector of exact numbers: `expr` is a SymPy matrix, `texts` the same in writing, `floats` an array."""

    proof: Pursuit
    formula: Callable[[Tier], Array]

    @cached_property
    def texts(self) -> list[str]:
        return [exact_text(x, self.proof.dictionary.entries) for x in self.formula(EXACT)]

    @property
    def expr(self) -> Any:
        from certify.report.symbolic import column

        return column(self.texts)

    @property
    def floats(self) -> Any:
        return Constant(self.formula)(precision(1)).astype(float)

    def to_json(self, digits: int = 30) -> list[JSON]:
        """Each entry as a value. Exact arithmetic is tried only on a small problem with short entries."""
        d, exact = self.proof.dictionary, None
        if d.matrix.size <= 4096 and all(len(text) < 18 or "(" in text for row in d.texts for text in row):
            with suppress(OutOfTime, Undecided), time_limit(0.5):
                exact = self.formula(EXACT)
                texts = [exact_text(x, d.entries) for x in exact]
                return self._values(lambda t: t.lift(exact), digits, texts)
        return self._values(self.formula, digits, None)

    @staticmethod
    def _values(formula: Callable[[Tier], Array], digits: int, texts: list[str] | None) -> list[JSON]:
        balls = Constant(formula)(precision(4 * digits + 64))
        if not all(x.is_finite() for x in balls):
            raise Undecided("the atoms are too close to dependent")
        return [
            {
                "lower": decimal(x, digits, up=False),
                "upper": decimal(x, digits, up=True),
                "exact": text if text and len(text) <= LONGEST else "0" if x.is_zero() else None,
            }
            for x, text in zip(balls, texts or [""] * len(balls), strict=True)
        ]

    def __repr__(self) -> str:
        values = self.to_json()
        return f"({', '.join([*map(signed, values[:MOST_ENTRIES]), *['...'] * (len(values) > MOST_ENTRIES)])})"


def _scattered(proof: Pursuit, atoms: Array, formula: Callable[[Tier], Array]) -> Numbers:
    """Numbers that belong to these atoms, as a vector with 0 for every other atom."""

    def whole(t: Tier) -> Array:
        x = t.lift(np.zeros(proof.dictionary.count, int))
        if len(atoms):
            x[atoms] = formula(t)
        return x

    return Numbers(proof, whole)


def _in_space(proof: Pursuit, vector: Vector, t: Tier) -> Array:
    """A vector's coordinates or, for a Gram matrix, its coefficients on the atoms as written."""
    d = proof.dictionary
    if d.is_gram:
        return _scattered(proof, vector.atoms, vector.coefficients).formula(t)
    if len(vector.atoms) == 0:
        return t.lift(np.zeros(d.dimension, int))
    return t.dot(vector.coefficients(t)[None], t.lift(d.matrix[vector.atoms]))[0]


def signal(proof: Pursuit) -> Numbers:
    """The signal's coordinates or, for a Gram matrix, its coefficients on the atoms as written."""
    if proof.dictionary.is_gram and (given := proof.combination):
        return _scattered(proof, given.atoms, lambda t: t.lift(given.coefficients))
    return Numbers(proof, lambda t: t.lift(proof.target.row))


@dataclass(frozen=True)
class Step:
    """One step of OMP. `correlations` are φ_j·r before it, and `choices` the atoms that tie for the largest size."""

    correlations: Numbers
    choices: Order
    atom: int
    residual: Numbers


@dataclass(frozen=True, repr=False)
class Branch:
    """One run of OMP: the `atoms` in the order of selection, its `steps`, and its final `coefficients`."""

    proof: Pursuit
    atoms: Order

    def _step(self, k: int) -> Step:
        proof, before = self.proof, self.atoms[:k]
        rest, correlations = np.setdiff1d(proof.dictionary.atoms, before), proof.greedy.correlations(before)
        fitted = proof.target.projection(np.array(self.atoms[: k + 1]))
        vanishes = k + 1 == len(self.atoms) and proof.fact("in_span") and not proof.dictionary.is_gram

        def residual(t: Tier) -> Array:
            return signal(proof).formula(t) * 0 if vanishes else signal(proof).formula(t) - _in_space(proof, fitted, t)

        sizes = _scattered(proof, rest, lambda t: correlations(t, rest))
        return Step(sizes, proof.greedy.choices(before), self.atoms[k], Numbers(proof, residual))

    @cached_property
    def steps(self) -> list[Step]:
        return [self._step(k) for k in range(len(self.atoms))]

    @cached_property
    def coefficients(self) -> Numbers:
        """On the normalised atoms, unless they are taken at their given lengths."""
        fitted, lengths = self.proof.target.projection(np.array(self.atoms, np.intp)), self.proof.dictionary.lengths
        return _scattered(self.proof, fitted.atoms, lambda t: fitted.coefficients(t) * lengths(t)[fitted.atoms])

    def __repr__(self) -> str:
        return f"Branch{self.atoms}"


def branches(proof: Pursuit) -> Iterator[Branch]:
    """Every branch in order, or the known ones if the ties were too many to follow."""
    if proof.branches is None:
        yield from (Branch(proof, order) for order in dict.fromkeys(found.source for found in proof.found("branch")))
        return
    stack = [(proof.branches.states[0], cast(Order, ()))]
    while stack:
        state, order = stack.pop()
        if not state.following:
            yield Branch(proof, order)
        stack += [(after, (*order, atom)) for atom, after in reversed(state.following.items())]


def leading_branch(proof: Pursuit) -> Branch | None:
    """The branch whose steps are shown: one that selects an outlier, if one is known to."""
    orders = [found.source for found in proof.found("branch")]
    return Branch(proof, min(orders, key=proof.outliers.isdisjoint)) if orders else next(branches(proof), None)


@dataclass(frozen=True)
class Minimiser:
    """`coefficients` are on the normalised atoms, `as_written` on the atoms as given; `dual` is η."""

    support: list[int]
    unique: bool
    coefficients: Numbers
    as_written: Numbers
    dual: Numbers
    dual_products: Numbers  # φ_j·η


def minimiser(proof: Pursuit) -> Minimiser | None:
    """A minimiser that uses every atom that any minimiser does."""
    if (found := proof.minimisers) is None:
        return None

    def products(t: Tier) -> Array:
        x = found.dual.correlations(t, proof.dictionary.atoms)
        x[found.atoms] = t.lift(EXACT.signs(found.coefficients))
        return x

    return Minimiser(
        found.used,
        found.unique,
        _scattered(proof, found.atoms, found.normalised),
        _scattered(proof, found.atoms, lambda t: t.lift(found.coefficients)),
        Numbers(proof, lambda t: _in_space(proof, found.dual, t)),
        Numbers(proof, products),
    )


def _terms(numbers: Numbers, atoms: list[int], letter: str = "x") -> str:
    listed = atoms[:MOST_STEPS]
    values = Numbers(numbers.proof, lambda t: numbers.formula(t)[listed]).to_json()
    terms = [f"{letter}{j} = {signed(value)}" for j, value in zip(listed, values, strict=True)]
    return ", ".join(terms + ["..."] * (len(atoms) > MOST_STEPS)) or "all 0"


def _atoms(proof: Pursuit, atoms: Any) -> str:
    """Atoms in the order given, with the outliers marked."""
    marked = [f"{j}{'*' * (j in proof.outliers)}" for j in atoms]
    return ", ".join(marked if len(marked) <= MOST_STEPS else [*marked[:MOST_STEPS], "..."])


def _labelled(rows: list[tuple[str, str]], indent: int) -> Iterator[str]:
    width = indent + max(len(label) for label, _ in rows) + 2
    for label, text in rows:
        for k, line in enumerate(paragraph(text.replace(" = ", "\0=\0"), width)):
            yield ((" " * indent + label * (k == 0)).ljust(width) + line.lstrip()).replace("\0", " ")


def _steps(proof: Pursuit, branch: Branch) -> Iterator[str]:
    for k, step in enumerate(branch.steps[:MOST_STEPS], 1):
        tie = f", in a tie of atoms {_atoms(proof, step.choices)}" * (len(step.choices) > 1)
        correlations = repr(step.correlations)
        if proof.dictionary.count > MOST_ENTRIES:
            keenest = np.argsort(-np.abs(step.correlations.floats), kind="stable")[:3].tolist()
            shown_first = list(dict.fromkeys([step.atom, *keenest]))[:3]
            correlations = "the largest are " + _terms(step.correlations, shown_first, "c")
        yield from paragraph(f"Step {k} selects atom {_atoms(proof, [step.atom])}{tie}.", 2)
        yield from _labelled([("correlations", correlations), ("residual", repr(step.residual))], 4)
    if len(branch.atoms) > MOST_STEPS:
        yield f"  ... and {len(branch.atoms) - MOST_STEPS} more steps; Python has them in `steps`."


def _omp(proof: Pursuit, branch: Branch) -> Iterator[str]:
    count = proof.branches.count if proof.branches else None
    if not branch.atoms:
        yield "OMP selects nothing: the signal is orthogonal to every atom."
        return
    if count is None and all(len(step.choices) == 1 for step in branch.steps):
        count = 1
    ties = "meets ties" if count is None else f"meets ties, and has {count:,} branches" if count > 1 else "meets no tie"
    yield f"OMP {ties}.{' One of them:' * (count != 1)}"
    yield from _steps(proof, branch)
    yield from _labelled([("Coefficients:", _terms(branch.coefficients, sorted(branch.atoms)))], 2)
    if count is None:
        yield f"  Not every branch was followed; the limit is {MOST_STATES:,} different residuals."
    elif count > 1 and proof.branches:
        listed = list(islice(branches(proof), MOST_BRANCHES))
        rows = [(_atoms(proof, each.atoms), _terms(each.coefficients, sorted(each.atoms))) for each in listed]
        yield from table([("Branch, in order of selection", "Coefficients"), *rows], indent=2)
        if count > len(listed):
            rest = f"... and {count - len(listed):,} more. Together they select atoms"
            yield from paragraph(f"{rest} {_atoms(proof, proof.branches.selected)}.", 2)


def _bp(report: Report, proof: Pursuit, found: Minimiser) -> Iterator[str]:
    norm = report.claims.get("values", {}).get("l1_norm")
    many = "many minimisers. This one uses every atom that any of them does"
    yield f"BP has {'a unique minimiser' if found.unique else many}."
    rows = [
        *([("l1 norm", shown(norm))] if norm else []),
        ("support", _atoms(proof, found.support) or "empty"),
        ("minimiser", _terms(found.coefficients, found.support)),
    ]
    if proof.dictionary.normalize:
        rows.append(("on the atoms as written", _terms(found.as_written, found.support, "c")))
    rows += [("dual certificate", repr(found.dual)), ("its correlations", repr(found.dual_products))]
    yield from _labelled(rows, 2)
    yield "  Those are the signs of the coefficients on the support, and less than 1 in size everywhere else."


def _verdicts(report: Report, proof: Pursuit) -> Iterator[str]:
    sentences = {
        "omp": (
            "OMP never selects an outlier",
            "Some branches select an outlier, and some do not",
            "OMP selects an outlier",
        ),
        "bp": (
            "Every minimiser is subspace-sparse",
            "Some minimisers use an outlier, and some do not",
            "BP uses an outlier",
        ),
    }
    rows = []
    for name, (holds, tie, fails) in sentences.items():
        if verdict := report.verdict(name):
            text = holds if verdict == "holds" else tie if name in report.claims["ties"] else fails
            if name in report.claims["ties_undecided"]:
                text = f"At least one {'branch' if name == 'omp' else 'minimiser'} takes an outlier"
            if name == "bp" and proof.fact("in_span") is False:
                text = "There is no representation at all"
            rows.append((name.upper(), report.word(name), f"{text}." * (verdict != "undecided")))
    yield from ["", *table(rows)] if rows else []


def _in_time(part: Iterator[str]) -> Iterator[str]:
    """As much of a part as there is time to work out, after an empty line."""
    found = [""]
    try:
        with time_limit(SECONDS):
            found.extend(part)
    except (OutOfTime, Undecided):
        found.append("  ... the rest would take too long to write out; the certificate and Python have it.")
    return iter(found)


def lines(report: Report) -> Iterator[str]:
    proof = cast(Pursuit, report.proof)
    d, inliers = proof.dictionary, proof.inliers.tolist()
    split = f"; {plural(len(inliers), 'inlier')}: {index_list(inliers)}" * ("inliers" in proof.question)
    yield from paragraph(f"{heading(report)}{split}, counting from 0.{' * marks an outlier.' * bool(proof.outliers)}")
    yield from paragraph(f"Signal: {signal(proof)!r}{', which is zero' * (not any(proof.target.row))}.")
    scale = "the normalised atoms" if d.normalize else "the atoms as written"
    vectors = " Vectors are coefficients on the atoms as written." * d.is_gram
    yield from paragraph(f"Correlations and the coefficients x are for {scale}.{vectors}")
    if withheld := report.claims.get("within_rounding"):
        yield ""
        yield from paragraph(
            f"The rounding decides these results, which are withheld: {printable(', '.join(withheld))}. What follows "
            "shows the pursuits on the numbers taken literally, rounding errors and all."
        )
    if proof.fact("in_span") is False:
        distance = report.claims.get("values", {}).get("residual_norm")
        yield ""
        yield from paragraph(
            f"The signal lies outside the span of the atoms{f' (by {shown(distance)})' if distance else ''}. "
            "So BP has no solution, and OMP ends at the signal's projection, with a residual other than 0."
        )
    if branch := leading_branch(proof):
        yield from _in_time(_omp(proof, branch))
    if found := minimiser(proof):
        yield from _in_time(_bp(report, proof, found))
    yield from _verdicts(report, proof)
    yield from notes(report.notes)
