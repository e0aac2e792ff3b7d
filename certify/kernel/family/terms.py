"""Functions of u as terms: a quotient of the ring, or an operation that is left undone because of a maximum or a root.

A term says nothing of where it is defined, so one term serves every place, and nothing is worked out twice.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, reduce
from itertools import product

from flint import fmpq, fmpz_poly

from certify.exact.clock import afford, tick
from certify.exact.errors import Undecided
from certify.exact.field import Number
from certify.kernel.family.ring import Parts, Polynomial, Quotient, Ring
from certify.kernel.family.roots import Root, real_roots

SPARE = 8  # roots kept free for those that are left undone in one branch
MOST_BRANCHES = 512


class Term:
    """`operator` is "+" or "*" on two operands, "/" (reciprocal) or "sqrt" on one, "max" on several, or "" on none."""

    __slots__ = ("branching", "operands", "operator", "parts", "quotient")

    def __init__(self, operator: str, operands: tuple[Term, ...], quotient: Quotient | None = None) -> None:
        self.operator, self.operands, self.quotient = operator, operands, quotient
        self.branching: bool = operator == "max" or any(operand.branching for operand in operands)
        self.parts: tuple[Parts, Parts] | None = None  # of the quotient, once it has been enclosed

    @property
    def rational(self) -> fmpq | None:
        """Its value, if it is plainly a fraction."""
        if self.quotient and self.quotient.top.is_constant() and self.quotient.bottom.is_one():
            return self.quotient.top.leading_coefficient()
        return None


def _worked_out(ring: Ring, operator: str, operands: list[Quotient]) -> Quotient:
    return (
        ring.invert(*operands) if operator == "/" else reduce(ring.add if operator == "+" else ring.multiply, operands)
    )


class Terms:
    """The terms over one ring. Equal quotients are the same object."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self._quotients: dict[str, Term] = {}
        self._roots: dict[str, list[Root]] = {}
        self.apply = cache(self._apply)
        self.constant = cache(self._constant)
        self.square_root = cache(self._square_root)
        self.echelon = cache(self._echelon)
        self.branches = cache(self._branches)
        self._factors = cache(self._critical_factors)
        self.cuts = cache(self._cuts)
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
        if operator == "sqrt" or len(quotients) < len(operands):
            return Term(operator, operands)
        return self.of(_worked_out(self.ring, operator, quotients))

    def _square_root(self, x: Term) -> Term:
        """One of the two roots of a quotient, as a quotient. For any other term, the root that is not negative."""
        return self.of(self.ring.square_root(x.quotient, SPARE)) if x.quotient else self.apply("sqrt", x)

    def _echelon(self, matrix: tuple[tuple[Term, ...], ...]) -> tuple[list[list[Term]], list[int], Term] | None:
        """As `Ring.echelon`, with the entries divided by the minor."""
        if not all(x.quotient for row in matrix for x in row):
            return None
        if (found := self.ring.echelon([[x.quotient for x in row if x.quotient] for row in matrix])) is None:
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

    def _critical_factors(self, branch: Term) -> list[fmpz_poly] | Undecided:
        ring, factors = self.ring.extended(), []
        try:
            for f in ring.critical(self.flattened(branch, ring, ring.square_root).top)[0]:
                afford(30 * f.degree() ** 2, f.numer().height_bits() + 64)
                factors += [factor for factor, _ in f.numer().factor()[1]]
        except ZeroDivisionError:  # the branch is defined nowhere
            return []
        except Undecided as error:  # which is kept, so that the work is not done again
            return error
        return factors

    def _cuts(self, branch: Term, low: fmpq, high: fmpq) -> list[Root]:
        """Points of [low, high]. Near any other, the branch is either 0 or not small, wherever it is defined."""
        tick()
        if isinstance(factors := self._factors(branch), Undecided):
            raise Undecided(*factors.args)
        return [root for f in factors for root in self.roots(f, low, high)]

    def roots(self, f: fmpz_poly, low: fmpq, high: fmpq) -> list[Root]:
        """Those in [low, high] of an irreducible polynomial."""
        return list(real_roots(f, low, high, self._roots.setdefault(str(f), [])))
