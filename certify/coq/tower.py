"""Exact numbers as Checkers/Numbers.v holds them: sums of products of square roots, with integer coefficients."""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq, fmpq_mat, fmpz

from certify.exact.field import Algebraic, Field, Number, coordinates, square_root
from certify.exact.surd import Exact, Root, Surd

Monomial = tuple[int, ...]  # the numbers of its roots, descending
Terms = dict[Monomial, fmpq]
_DIGIT = 62  # bits


def listed(items: Iterable[object]) -> str:
    return f"[{'; '.join(map(str, items))}]"


class Tower:
    """Roots that lie in the entries' field, and above them one root for each kind of length among the atoms."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.radicands: list[str] = []
        self.longest = 0  # the bits of the longest integer in an irrational radicand
        self._monomials: list[Monomial] = [()]
        self._values: list[Number] = [fmpq(1)]
        self._lengths: dict[Root, int] = {}
        self._refresh()

    def _refresh(self) -> None:
        self._basis = fmpq_mat([coordinates(x, self.field.degree) for x in self._values])
        self._left_inverse = self._basis.transpose() * (self._basis * self._basis.transpose()).inv()

    def _row(self, x: Number) -> fmpq_mat:
        return fmpq_mat([coordinates(x, self.field.degree)])

    def _append(self, radicand: Number) -> int:
        self.radicands.append(self.integer(radicand))
        if isinstance(radicand, Algebraic):
            self.longest = max(self.longest, *(c.height_bits() for c in self._terms(radicand).values()))
        return len(self.radicands)

    def adjoin(self, square: Number, root: Number) -> None:
        """Make sure that the tower holds this root in the field, given that it holds the square."""
        if self._row(root) * self._left_inverse * self._basis != self._row(root):
            scale = self.denominator([square])
            k = self._append(square * scale * scale)
            self._monomials += [(k, *monomial) for monomial in self._monomials]
            self._values += [x * root * scale for x in self._values]
            self._refresh()

    def length(self, square: Number) -> Exact:
        """The root of a positive number with integer coefficients.

        Lengths with a ratio in the field share a root, so that ties among them cancel term by term.
        """
        if (root := square_root(square, self.field)) is not None:
            self.adjoin(square, root)
            return root
        for known in self._lengths:
            if (root := square_root(square * known.radicand, self.field)) is not None:
                self.adjoin(square * known.radicand, root)
                return Surd({frozenset([known]): root / known.radicand})
        new = Root(square)
        self._lengths[new] = self._append(square)
        return Surd({frozenset([new]): fmpq(1)})

    def rational_root(self, x: fmpq) -> Exact:
        return self.length(fmpq(x.p * x.q)) / x.q

    def _terms(self, x: Exact | int) -> Terms:
        if isinstance(x, Surd):
            return {
                tuple(sorted([*inner, *map(self._lengths.__getitem__, roots)], reverse=True)): c
                for roots, coefficient in x.terms.items()
                for inner, c in self._terms(coefficient).items()
            }
        if isinstance(x, Algebraic):
            found = (self._row(x) * self._left_inverse).entries()
            return {monomial: c for monomial, c in zip(self._monomials, found, strict=True) if c}
        return {(): fmpq(x)}

    def denominator(self, numbers: Iterable[Exact]) -> fmpz:
        """The least positive integer that clears the denominators of these numbers."""
        common = fmpz(1)
        for x in numbers:
            for c in self._terms(x).values():
                common = common.lcm(c.q)
        return common

    def integer(self, x: Exact | int) -> str:
        """A number with integer coefficients."""
        return _polynomial(self._terms(x))

    def cleared(self, numbers: Iterable[Exact]) -> tuple[str, list[str]]:
        """A common denominator of some numbers, and their numerators."""
        numbers = list(numbers)
        common = self.denominator(numbers)
        return self.integer(common), [self.integer(x * common) for x in numbers]


def _polynomial(terms: Terms) -> str:
    top = max(terms, default=())
    if not top:
        return _integer(int(terms.get((), fmpq(0)).p))
    without = {monomial: c for monomial, c in terms.items() if monomial[:1] != top[:1]}
    within = {monomial[1:]: c for monomial, c in terms.items() if monomial[:1] == top[:1]}
    return f"r {top[0]} ({_polynomial(without)}) ({_polynomial(within)})"


def _integer(n: int) -> str:
    size = abs(n)
    digits = [size >> shift & (1 << _DIGIT) - 1 for shift in range(0, max(size.bit_length(), 1), _DIGIT)]
    if len(digits) == 1:
        return f"{'m' if n < 0 else 'p'} {size}"
    return f"{'M' if n < 0 else 'P'} {listed(digits)}"
