"""Field elements written as a person would write them, in the grammar of entries."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz

from certify.exact.clock import tick
from certify.exact.entries import Entries
from certify.exact.field import Algebraic, Number, Varying, coordinates

# In larger fields sqrt(2)*sqrt(3) is quicker to read back than sqrt(6), which is a new root to look for.
_MERGE_UP_TO_DEGREE = 16


class _Term(NamedTuple):
    """A product of leaves: sqrt(radicand), for an integer radicand, times the written factors."""

    value: Number
    radicand: fmpz = fmpz(1)
    factors: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        root = [f"sqrt({self.radicand})"] if self.radicand != 1 else []
        return "*".join([*root, *self.factors])


class _Basis:
    """A basis over Q, made of products of leaves, of a subfield that grows by one leaf's powers at a time."""

    def __init__(self, degree: int) -> None:
        self.degree = degree
        self.terms = [_Term(fmpq(1))]

    def extend(self, steps: list[_Term]) -> None:
        self.terms += [self._product(term, step) for step in steps for term in self.terms]

    def _product(self, a: _Term, b: _Term) -> _Term:
        tick()
        if self.degree > _MERGE_UP_TO_DEGREE and a.radicand != 1:
            return _Term(a.value * b.value, a.radicand, (*a.factors, b.text))
        common = a.radicand.gcd(b.radicand)
        return _Term(a.value * b.value / common, a.radicand * b.radicand // common**2, a.factors + b.factors)

    def write(self, x: Number) -> str:
        columns = fmpq_mat([coordinates(y, self.degree) for y in [*(term.value for term in self.terms), x]]).transpose()
        echelon = columns.rref()[0]
        return sum_text([(echelon[i, len(self.terms)], term.text) for i, term in enumerate(self.terms)])


def sum_text(terms: list[tuple[fmpq, str]]) -> str:
    """Σ coefficient·text over a common denominator, led by a positive term if there is one."""
    terms = [(c, text) for c, text in terms if c]
    denominator = reduce(fmpz.lcm, (c.q for c, _ in terms), fmpz(1))
    terms.insert(0, terms.pop(next((i for i, (c, _) in enumerate(terms) if c > 0), 0)))
    parts = []
    for c, text in terms:
        size = abs(c * denominator)
        parts += ["+" if c > 0 else "-", text if text and size == 1 else f"{size}*{text}".rstrip("*")]
    total = parts[0].strip("+") + " ".join(parts[1:])
    if denominator == 1:
        return total
    return f"({total})/{denominator}" if len(terms) > 1 else f"{total}/{denominator}"


def _cosine(angle: fmpq, entries: Entries) -> _Term:
    """cos(angle·pi), or the square root that generates the same quadratic field."""
    if radicand := {4: 2, 5: 5, 6: 3}.get(int(angle.q)):
        cosine = entries.cosines.cosine(fmpq(1, angle.q))
        return _Term(4 * cosine - 1 if radicand == 5 else 2 * cosine, fmpz(radicand))
    complement = fmpq(1, 2) - angle
    name, shown = ("sin", complement) if complement.q < angle.q else ("cos", angle)
    multiple = "" if shown.p == 1 else f"{shown.p}*"
    return _Term(entries.cosines.cosine(angle), factors=(f"{name}({multiple}pi/{shown.q})",))


def _powers(x: Number, prime: int, entries: Entries, basis: _Basis) -> Iterator[_Term]:
    """The powers 1, …, prime − 1 of the root of x, each up to a rational factor."""
    root = entries.root(x, prime)
    if prime == 2 and not isinstance(x, Algebraic):
        radicand, root = x.p * x.q, root * x.q
        for factor in range(2, 1000):
            while radicand % factor**2 == 0:
                radicand, root = radicand // factor**2, root / factor
        yield _Term(root, radicand)
    elif prime == 2:
        yield _Term(root, factors=(f"sqrt({basis.write(x)})",))
    else:
        text = basis.write(x)
        base = text if text.isdigit() else f"({text})"
        yield from (_Term(root**k, factors=(f"{base}**({k}/{prime})",)) for k in range(1, prime))


@lru_cache(maxsize=4)
def _notation(entries: Entries) -> tuple[_Basis, dict[Number, _Term]]:
    """A basis of the whole field, and every cosine in it, which need not be a basis element, by its direction."""
    basis = _Basis(entries.field.degree)
    cosines: dict[Number, _Term] = {}
    for q in entries.angles:
        terms = [_cosine(angle, entries) for k in range(1, (q + 1) // 2) if (angle := fmpq(k, q)).q > 3]
        cosines |= {_direction(term.value): term for term in terms}
        # cos(k·pi/q) has degree k in cos(pi/q), so the first few are independent.
        basis.extend(terms[: int(fmpz(2 * q).euler_phi()) // 2 - 1])
    for x, prime in entries.radicals:
        basis.extend(list(_powers(x, prime, entries, basis)))
    return basis, cosines


def _direction(x: Algebraic) -> Number:
    return x / x.poly.leading_coefficient()


def entry_text(x: Number, entries: Entries) -> str:
    """A text that `entries.number` and SymPy both read as x.

    >>> from certify.exact.entries import read_numbers
    >>> entries, (golden,) = read_numbers(["2*cos(pi/5)"], str)
    >>> entry_text(golden, entries), entry_text(1 / golden**3, entries)
    ('(1 + sqrt(5))/2', 'sqrt(5) - 2')
    """
    if isinstance(x, Varying):
        from certify.notation.family.formulas import coefficient_text

        return coefficient_text(x, entries)
    if not isinstance(x, Algebraic):
        return str(x)
    basis, cosines = _notation(entries)
    if term := cosines.get(_direction(x)):
        return sum_text([(x.poly.leading_coefficient() / term.value.poly.leading_coefficient(), term.text)])
    return basis.write(x)
