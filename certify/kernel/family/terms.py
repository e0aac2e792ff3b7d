"""Functions of u as terms: a quotient of the ring, or an operation that is left undone, such as a maximum.

A term says nothing of where it is defined, so one term serves every place, and nothing is worked out twice.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, reduce
from itertools import product
from typing import NamedTuple

from flint import fmpq, fmpq_poly, fmpz_poly

from certify.exact.clock import afford, tick
from certify.exact.errors import Undecided
from certify.exact.field import Number
from certify.kernel.family.ring import Balls, Parts, Polynomial, Quotient, Ring
from certify.kernel.family.roots import Root, real_roots

SPARE = 8  # roots kept free for those that are left undone in one branch
MOST_BRANCHES = 512
MOST_DEPTH = 160


class Term:
    """`operator` is "+" or "*" on two operands, "/" (reciprocal) or "sqrt" on one, "max" on several, or "" on none."""

    __slots__ = ("branching", "depth", "operands", "operator", "quotient")

    def __init__(self, operator: str, operands: tuple[Term, ...], quotient: Quotient | None = None) -> None:
        self.operator, self.operands, self.quotient = operator, operands, quotient
        self.depth: int = 1 + max((operand.depth for operand in operands), default=0)
        if self.depth > MOST_DEPTH:
            raise Undecided(f"a formula is nested more than the limit of {MOST_DEPTH} deep")
        self.branching: bool = operator == "max" or any(operand.branching for operand in operands)

    @property
    def rational(self) -> fmpq | None:
        """Its value, if it is plainly a fraction."""
        if self.quotient and self.quotient.top.is_constant() and self.quotient.bottom.is_one():
            return self.quotient.top.leading_coefficient()
        return None


class Size(NamedTuple):
    """A rough measure, which bears only on when exact work begins."""

    branches: int
    degree: int
    roots: int


class _NoSide(Exception):
    """The sign of one more square root must be chosen."""


def _worked_out(ring: Ring, operator: str, operands: list[Quotient]) -> Quotient:
    return (
        ring.invert(*operands) if operator == "/" else reduce(ring.add if operator == "+" else ring.multiply, operands)
    )


class Terms:
    """The terms over one ring. Equal quotients are the same object."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self._quotients: dict[str, Term] = {}
        self._known: dict[str, tuple[fmpz_poly, list[Root]]] = {}  # irreducible polynomials, and the roots met
        self.apply = cache(self._apply)
        self.constant = cache(self._constant)
        self.square_root = cache(self._square_root)
        self.echelon = cache(self._echelon)
        self.branches = cache(self._branches)
        self._factors = cache(self._critical_factors)
        self.roots = cache(self._roots_within)
        self.size = cache(self._size)
        self.parts = cache(self._parts)
        self.in_balls = cache(self._in_balls)
        self.u = self.polynomial(ring.u)

    def of(self, x: Quotient) -> Term:
        return self._quotients.setdefault(f"{x.top}:{x.bottom}", Term("", (), x))

    def polynomial(self, f: Polynomial) -> Term:
        return self.of(Quotient(f, self.ring.one))

    def _constant(self, x: Number | int) -> Term:
        return self.polynomial(self.ring.constant(x))

    def _apply(self, operator: str, *operands: Term) -> Term:
        """Raise ZeroDivisionError only if the result is defined nowhere."""
        if operator == "max":
            flat = [y for x in operands for y in (x.operands if x.operator == "max" else (x,))]
            fractions = [x.rational for x in flat if x.rational is not None]
            kept = (*dict.fromkeys(x for x in flat if x.rational is None or x.rational == max(fractions)),)
            return kept[0] if len(kept) == 1 else Term("max", kept)
        quotients = [x.quotient for x in operands if x.quotient]
        if operator != "sqrt" and len(quotients) == len(operands):
            with suppress(Undecided):  # past the limits it is left undone, for balls to enclose
                return self.of(_worked_out(self.ring, operator, quotients))
        return Term(operator, operands)

    def _square_root(self, x: Term) -> Term:
        """One of the two roots of a quotient, as a quotient. Failing that, the root that is not negative."""
        if x.quotient:
            with suppress(Undecided):
                return self.of(self.ring.square_root(x.quotient, SPARE))
        return self.apply("sqrt", x)

    def _echelon(self, matrix: tuple[tuple[Term, ...], ...]) -> tuple[list[list[Term]], list[int], Term] | None:
        """As `Ring.echelon`, with the entries divided by the minor."""
        if not all(x.quotient for row in matrix for x in row):
            return None
        found = None
        with suppress(Undecided):
            found = self.ring.echelon([[x.quotient for x in row if x.quotient] for row in matrix])
        if found is None:
            return None
        rows, pivots, minor = found
        scale = self.apply("/", self.polynomial(minor))
        return (
            [[self.apply("*", self.polynomial(x), scale) for x in row] for row in rows],
            pivots,
            self.polynomial(minor),
        )

    def _branches(self, term: Term) -> list[Term]:
        """Terms without a maximum. Wherever the term is defined, one of them is defined and equal to it."""
        if not term.branching:
            return [term]
        choices = [self.branches(operand) for operand in term.operands]
        if (sum if term.operator == "max" else math.prod)(map(len, choices)) > MOST_BRANCHES:
            raise Undecided("too many cases of a maximum are close together")
        if term.operator == "max":
            return [*dict.fromkeys(branch for each in choices for branch in each)]
        found = []
        for operands in product(*choices):
            with suppress(ZeroDivisionError):
                found.append(self.apply(term.operator, *operands))
        return [*dict.fromkeys(found)]

    def flattened(self, branch: Term, ring: Ring, root: Callable[[Quotient], Quotient]) -> Quotient:
        """A term without a maximum as one quotient, in a ring to which `root` may add."""

        @cache
        def flat(term: Term) -> Quotient:
            operands = [flat(operand) for operand in term.operands]
            if term.operator == "sqrt":
                return root(*operands)
            return term.quotient or _worked_out(ring, term.operator, operands)

        return flat(branch)

    def _critical(self, branch: Term, sides: tuple[int, ...] = ()) -> list[fmpq_poly]:
        """`Ring.critical` for each choice of the signs of the branch's roots that begins with `sides`.

        Lemma: √x is plus or minus the ring's root of x, and which of the two may change with u, as for √(u²). A new
        variable stands for both. Any other root is tried with each sign.
        """
        ring, unused = self.ring.extended(), [*sides]

        def root(x: Quotient) -> Quotient:
            before, either = len(ring.radicands), ring.square_root(x)
            if len(ring.radicands) > before:
                return either
            if not unused:
                raise _NoSide
            return Quotient(either.top * unused.pop(0), either.bottom)

        try:
            return ring.critical(self.flattened(branch, ring, root).top)[0]
        except _NoSide:
            return self._critical(branch, (*sides, 1)) + self._critical(branch, (*sides, -1))
        except ZeroDivisionError:  # with these signs, the branch is defined nowhere
            return []

    def _critical_factors(self, branch: Term) -> list[str] | Undecided:
        """Irreducible polynomials, by their keys in `_known`."""
        factors = []
        try:
            for f in self._critical(branch):
                afford(30 * f.degree() ** 2, f.numer().height_bits() + 64)
                for factor, _ in f.numer().factor()[1]:
                    factors.append(key := str(factor))
                    self._known.setdefault(key, (factor, []))
        except Undecided as error:  # which is kept, so that the work is not done again
            return error
        return [*dict.fromkeys(factors)]

    def cuts(self, branch: Term, low: fmpq, high: fmpq) -> list[Root]:
        """Points of [low, high]. Near any other, the branch is either 0 or not small, wherever it is defined."""
        tick()
        if isinstance(factors := self._factors(branch), Undecided):
            raise Undecided(*factors.args)
        return [root for f in factors for root in self.roots(f, low, high)]

    def _roots_within(self, key: str, low: fmpq, high: fmpq) -> list[Root]:
        f, known = self._known[key]
        return list(real_roots(f, low, high, known))

    def _parts(self, term: Term) -> list[Parts]:
        return [self.ring.parts(f) for f in term.quotient or ()]

    def _in_balls(self, term: Term, bits: int) -> list[Balls]:
        """The top and the bottom of a quotient."""
        return [self.ring.in_balls(parts, bits) for parts in self.parts(term)]

    def _size(self, term: Term) -> Size:
        if term.quotient:
            parts = [part for half in self.parts(term) for part in half]
            return Size(1, max(f.degree() for _, _, f in parts), len({k for roots, _, _ in parts for k in roots}))
        branches, degrees, roots = zip(*map(self.size, term.operands), strict=True)
        if term.operator == "max":
            return Size(sum(branches), max(degrees), max(roots))
        return Size(math.prod(branches), sum(degrees), sum(roots) + (1 if term.operator == "sqrt" else 0))

    def cost(self, term: Term) -> int:
        """About how much work it is to find the cuts of every branch."""
        branches, degree, roots = self.size(term)
        of_norm = (1 + degree) * self.ring.field.degree << max(roots - 1, 0)
        return int(branches * of_norm**2)
