"""The runs of OMP and the minimiser of BP, as Python users hold them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from certify.exact.clock import time_limit
from certify.exact.entries import read_numbers
from certify.exact.errors import OutOfTime, Undecided
from certify.exact.real import precision
from certify.exact.tiers import EXACT, Array, Constant, Tier
from certify.kernel.node import JSON
from certify.kernel.proof import Proof
from certify.kernel.pursuit.omp import Order
from certify.kernel.pursuit.proof import Pursuit
from certify.logic import vectors
from certify.notation.checked import checked_text
from certify.notation.closed_forms import LONGEST
from certify.notation.decimals import decimal
from certify.notation.digits import signed
from certify.notation.formula import Math, math
from certify.notation.tex import figures, vector
from certify.results.lengths import Lengths, times
from certify.results.packed import Packed

MOST_ENTRIES = 10  # that a vector shows of itself


@dataclass(frozen=True, repr=False)
class Numbers(Packed):
    """A vector of exact numbers: `expr` is a SymPy matrix, `texts` the same in writing, `floats` an array.

    Its entries are those of `formula` times the `factors`, if there are any.
    """

    proof: Proof
    formula: Callable[[Tier], Array]
    factors: Sequence[str] = ()

    def _texts(self, exact: Array) -> list[str]:
        texts = [checked_text(x, self.proof.dictionary.entries) for x in exact]
        return list(map(times, texts, self.factors)) if self.factors else texts

    def _balls(self, formula: Callable[[Tier], Array], bits: int) -> Array:
        factors = np.array([read_numbers([text], str)[1][0] for text in self.factors], object)
        return Constant(lambda t: formula(t) * t.lift(factors) if self.factors else formula(t))(precision(bits))

    @cached_property
    def texts(self) -> list[str]:
        return self._texts(self.formula(EXACT))

    @property
    def expr(self) -> Any:
        from certify.notation.symbolic import column

        return column(self.texts)

    @property
    def floats(self) -> Any:
        return self._balls(self.formula, 1).astype(float)

    def at(self, places: list[int]) -> Numbers:
        """Only these entries."""
        return Numbers(
            self.proof, lambda t: self.formula(t)[places], self.factors and [self.factors[j] for j in places]
        )

    def to_json(self, digits: int = 30, exactly: bool = True) -> list[JSON]:
        """Each entry as a value. Exact arithmetic is tried only on a small problem with short entries."""
        d = self.proof.dictionary
        small = exactly and d.matrix.size <= 4096
        if small and all(len(text) < 18 or "(" in text for row in d.texts for text in row):
            with suppress(OutOfTime, Undecided), time_limit(0.5):
                exact = self.formula(EXACT)
                return self._values(lambda t: t.lift(exact), digits, self._texts(exact))
        return self._values(self.formula, digits, None)

    def _values(self, formula: Callable[[Tier], Array], digits: int, texts: list[str] | None) -> list[JSON]:
        balls = self._balls(formula, 4 * digits + 64)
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

    def brief(self) -> Math:
        values = self.to_json()
        entries = [figures(signed(x)) for x in values[:MOST_ENTRIES]]
        return vector([*entries, math(r"\dots")] if len(values) > MOST_ENTRIES else entries)

    def __repr__(self) -> str:
        return self.brief().plain


def scattered(proof: Proof, atoms: Array, formula: Callable[[Tier], Array]) -> Numbers:
    """Numbers that belong to these atoms, as a vector with 0 for every other atom."""

    def whole(t: Tier) -> Array:
        x = t.lift(np.zeros(proof.dictionary.count, int))
        if len(atoms):
            x[atoms] = formula(t)
        return x

    return Numbers(proof, whole)


def factors(proof: Proof, lengths: Lengths) -> list[str]:
    """What turns coefficients on the dictionary's atoms into those on the user's."""
    d = proof.dictionary
    return [lengths.factor(d, j, inverse=True) for j in range(d.count)] if any(lengths.squares) else []


def vector_of(proof: Proof, lengths: Lengths, formula: Callable[[Tier], Array]) -> Numbers:
    """A vector's coordinates or, for a Gram matrix, its coefficients on the user's atoms."""
    return Numbers(proof, formula, factors(proof, lengths) if proof.dictionary.is_gram else ())


def signal(proof: Pursuit, lengths: Lengths) -> Numbers:
    return vector_of(proof, lengths, lambda t: vectors.signal(t, proof))


@dataclass(frozen=True)
class Step(Packed):
    """One step of OMP. `correlations` are φ_j·r before it, and `choices` the atoms that tie for the largest size."""

    correlations: Numbers
    choices: Order
    atom: int
    residual: Numbers


@dataclass(frozen=True, repr=False)
class Branch(Packed):
    """One run of OMP: the `atoms` in the order of selection, its `steps`, and its final `coefficients`."""

    proof: Pursuit
    atoms: Order
    lengths: Lengths

    def _step(self, k: int) -> Step:
        proof, before = self.proof, self.atoms[:k]
        rest, correlations = np.setdiff1d(proof.dictionary.atoms, before), proof.greedy.correlations(before)
        fitted = proof.target.projection(np.array(self.atoms[: k + 1]))
        residual = partial(vectors.residual, proof=proof, projection=fitted, last=k + 1 == len(self.atoms))
        sizes = scattered(proof, rest, lambda t: correlations(t, rest))
        return Step(sizes, proof.greedy.choices(before), self.atoms[k], vector_of(proof, self.lengths, residual))

    @cached_property
    def steps(self) -> list[Step]:
        return [self._step(k) for k in range(len(self.atoms))]

    @cached_property
    def coefficients(self) -> Numbers:
        """On the normalised atoms, unless they are taken at their given lengths."""
        fitted, lengths = self.proof.target.projection(np.array(self.atoms, np.intp)), self.proof.dictionary.lengths
        return scattered(self.proof, fitted.atoms, lambda t: fitted.coefficients(t) * lengths(t)[fitted.atoms])

    def __repr__(self) -> str:
        return f"Branch{self.atoms}"


def branches(proof: Pursuit, lengths: Lengths) -> Iterator[Branch]:
    """Every branch in order, or the known ones if the ties were too many to follow."""
    if proof.branches is None:
        yield from (Branch(proof, order, lengths) for order in dict.fromkeys(proof.runs))
        return
    stack = [(proof.branches.states[0], cast(Order, ()))]
    while stack:
        state, order = stack.pop()
        if not state.following:
            yield Branch(proof, order, lengths)
        stack += [(after, (*order, atom)) for atom, after in reversed(state.following.items())]


def leading_branch(proof: Pursuit, lengths: Lengths) -> Branch | None:
    """The branch whose steps are shown: one that selects an outlier, if one is known to."""
    if proof.runs:
        return Branch(proof, min(proof.runs, key=proof.outliers.isdisjoint), lengths)
    return next(branches(proof, lengths), None)


@dataclass(frozen=True)
class Minimiser(Packed):
    """`coefficients` are on the normalised atoms, `as_written` on the atoms as given; `dual` is η."""

    support: list[int]
    unique: bool
    coefficients: Numbers
    as_written: Numbers
    dual: Numbers
    dual_products: Numbers  # φ_j·η


def minimiser(proof: Pursuit, lengths: Lengths) -> Minimiser | None:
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
        scattered(proof, found.atoms, found.normalised),
        replace(scattered(proof, found.atoms, lambda t: t.lift(found.coefficients)), factors=factors(proof, lengths)),
        vector_of(proof, lengths, lambda t: vectors.in_space(t, found.dual)),
        Numbers(proof, products),
    )
