"""Written entries as elements of the one real number field that they generate.

The arguments are in proofs/soundness/fields.md.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from flint import arb, fmpq, fmpq_mat, fmpq_poly

from certify.exact import limits
from certify.exact.bounded import bounded, integer_power, reciprocal
from certify.exact.clock import afford, tick
from certify.exact.errors import InputError
from certify.exact.field import (
    RATIONALS,
    Algebraic,
    Field,
    Number,
    ball,
    coordinates,
    field_of,
    height,
    multiplication_matrix,
    sign,
    square_root,
)
from certify.exact.grammar import TOO_MUCH, Operation, Parser, Tree, plain_number, quote

if TYPE_CHECKING:
    from certify.exact.angles import Cosines

HALF = fmpq(1, 2)
TRIGONOMETRIC = ("cos", "sin", "tan", "cot", "sec", "csc")
_ROOTS = {"sqrt": HALF, "cbrt": fmpq(1, 3)}

_OUTSIDE = "it does not lie in the number field of the dictionary's entries. Use only the roots and angles found there"
DEGREE_TOO_HIGH = (
    f"with it the entries need a number field past the limit of degree {limits.MAX_DEGREE}. "
    "Use fewer different roots and angles (atoms need not have unit length), or write decimals"
)
_SWOLLEN = (
    f"with it the long entries outgrow their texts by more than the limit of {limits.MAX_SWELLING:,} bits. "
    "Use smaller exponents"
)


class _Grown(Exception):
    """The field has been replaced by a larger one, so the evaluation under way must start again."""


class Entries:
    """The field of some entries, and how its roots and cosines are written. Made by `read_numbers`."""

    def __init__(self) -> None:
        self.field: Field = RATIONALS
        # The field is Q with cos(pi/q) adjoined for each q in `angles`, then each (radicand, prime) of `radicals`.
        self.angles: list[int] = []
        self.radicals: list[tuple[Number, int]] = []
        self.cosine_tables: dict[int, list[Number]] = {}  # q -> cos(k·pi/q) for k = 0, 1, …
        self._roots: dict[tuple[Number, int], Number] = {}
        self._growing = False

    def number(self, text: str) -> Number:
        """The value of one more text, which must lie in the field, as must each root and cosine in it."""
        try:
            return self.value(_parse(text))
        except InputError as error:
            raise InputError(_complaint(text, error)) from None

    def numbers(self, texts: Sequence[str]) -> list[Number]:
        """The values of several more texts, which together may not far outgrow them."""
        swelling: dict[str, int] = {}
        values = {}
        for text, copies in Counter(texts).items():
            values[text] = self.number(text)
            _swell(swelling, text, height(values[text]), copies)
        return [values[text] for text in texts]

    def value(self, tree: Tree) -> Number:
        """The value of a parsed text."""
        if isinstance(tree, str):
            if tree == "GoldenRatio":
                return (1 + self.root(fmpq(5), 2)) / 2
            raise _unknown_name(tree)
        if not isinstance(tree, Operation):
            return tree
        operator, operands = tree
        if operator in TRIGONOMETRIC:
            return self.cosines.value(tree)
        x = self.value(operands[0])
        if operator in ("+", "*"):
            for operand in operands[1:]:
                x = bounded(x + self.value(operand) if operator == "+" else x * self.value(operand))
            return x
        if operator == "-":
            return -x
        if operator == "/":
            return reciprocal(x)
        if operator == "**":
            return self._power(x, self.value(operands[1]))
        if operator in _ROOTS:
            return self._power(x, _ROOTS[operator])
        if operator in ("abs", "Abs"):
            return x * sign(x)
        raise InputError(f"{quote(operator)} is not an algebraic function. Use sqrt, cbrt, cos, sin, tan or a decimal")

    def _power(self, x: Number, exponent: Number) -> Number:
        if isinstance(exponent, Algebraic):
            raise InputError("an exponent is irrational. Use rational exponents, or write a decimal")
        if exponent.q > limits.MAX_DEGREE:
            raise InputError(
                f"an exponent's denominator is past the limit of {limits.MAX_DEGREE}. Write it like 2**(1/3)"
            )
        if exponent.q > 1 and sign(x) < 0:
            raise InputError("a root or fractional power of a negative number is complex. Put the sign outside it")
        for prime, times in sorted(exponent.q.factor(), reverse=True):
            for _ in range(times):
                x = self.root(x, int(prime))
        return integer_power(x, exponent.p)

    def root(self, x: Number, prime: int) -> Number:
        """The non-negative root of x ≥ 0 whose order is the prime.

        Lemma: t^prime − x is irreducible unless x is a prime-th power, and then so is its norm.
        """
        if not isinstance(x, Algebraic) and (rational := _rational_root(x, prime)) is not None:
            return rational
        if (x, prime) not in self._roots:
            bounded(x, self.field.degree**2 // 16 + 1)  # Its minimal polynomial is far longer than it is.
            found = square_root(x, self.field) if prime == 2 else None
            if found is None:
                outside = prime == 2 or _rational_root(abs(multiplication_matrix(x, self.field).det()), prime) is None
                lower = [-x, *[fmpq(0)] * (prime - 1)]
                found, embed = self.locate(lower, lambda: ball(x).root(prime), outside)
                if embed:
                    self.radicals.append((embed(x), prime))
                    self._roots[embed(x), prime] = found
                    raise _Grown
            self._roots[x, prime] = found
        return self._roots[x, prime]

    @cached_property
    def cosines(self) -> Cosines:
        from certify.exact.angles import Cosines  # only an entry with an angle loads it

        return Cosines(self)

    def locate(
        self, lower: list[Number], enclose: Callable[[], arb], outside: bool
    ) -> tuple[Number, Callable[[Number], Number] | None]:
        """The number α of `_adjoin` and, if the field had to grow to hold it, the map from the old field to the new.

        `outside` says that α is already known not to lie in the field.
        """
        old = self.field
        if outside and not self._growing:
            raise InputError(_OUTSIDE)
        if old.degree * len(lower) > (limits.MAX_DEGREE if outside else limits.MAX_WORKING_DEGREE):
            raise InputError(DEGREE_TOO_HIGH)
        new, theta, alpha = _adjoin(old, lower, enclose)
        if new.degree > old.degree and not self._growing:
            raise InputError(_OUTSIDE)
        if new.degree > limits.MAX_DEGREE:
            raise InputError(DEGREE_TOO_HIGH)
        powers: list[Number] = [fmpq(1)]
        while len(powers) < old.degree:
            powers.append(bounded(powers[-1] * theta))
        images = fmpq_mat([coordinates(power, new.degree) for power in powers])
        if new.degree == old.degree:
            column = images.transpose().solve(fmpq_mat(new.degree, 1, coordinates(alpha, new.degree)))
            return old.from_coordinates(column.entries()), None

        def embed(x: Number) -> Number:
            tick()
            return new.from_coordinates((fmpq_mat([coordinates(x, old.degree)]) * images).entries())

        self.field = new
        self.radicals = [(embed(x), prime) for x, prime in self.radicals]
        self._roots = {(embed(x), prime): embed(root) for (x, prime), root in self._roots.items()}
        self.cosine_tables = {q: [table[0], embed(table[1])] for q, table in self.cosine_tables.items()}
        return alpha, embed


def _adjoin(field: Field, lower: list[Number], enclose: Callable[[], arb]) -> tuple[Field, Number, Number]:
    """The field Q(θ, α), with θ and α in it.

    α is the real number that `enclose` encloses at every precision. It is a root of the squarefree polynomial
    g = y^d + Σ lower[j]·y^j.

    Lemma: for all but finitely many k the powers of γ = y + kθ span Q(θ)[y]/g. The relations γ^N = F(γ) and
    θ = T(γ) found there remain true when α is put for y.
    """
    size, zeros = field.degree * len(lower), [fmpq(0)] * (len(lower) - 1)
    for k in count():
        shift = k * field.generator
        power: list[Number] = [fmpq(1), *zeros]
        rows = []
        for _ in range(size + 1):
            rows.append([c for x in power for c in coordinates(bounded(x, size), field.degree)])
            power = [a - power[-1] * b + shift * c for a, b, c in zip([fmpq(0), *power], lower, power, strict=False)]
        targets = fmpq_mat([rows.pop(), coordinates(field.generator, size)])
        afford(200 * size, sum(max(map(fmpq.height_bits, row)) for row in rows))
        with suppress(ZeroDivisionError):  # The powers are dependent.
            relation, theta = fmpq_mat(rows).transpose().solve(targets.transpose()).transpose().tolist()
            break
    larger = field_of(fmpq_poly([*relation, -1]).numer(), lambda: enclose() + ball(shift))
    image = larger.from_coordinates(theta)
    return larger, image, larger.generator - k * image


def _rational_root(x: fmpq, order: int) -> fmpq | None:
    root = fmpq(x.p.root(order), x.q.root(order))
    return root if root**order == x else None


def _unknown_name(name: str) -> InputError:
    if name.lower() in ("nan", "na", "inf", "infinity", "oo", "zoo"):
        return InputError("it is not a finite number. Fill in the value, or remove its atom")
    if name in ("pi", "e", "E"):
        return InputError(f"{name} is transcendental. Write a decimal; pi may appear only in angles, like cos(pi/7)")
    return InputError(f"{quote(name)} is not a number. Write numbers like -3, 2/7, 1.5e-3 or 2*sqrt(5)")


def _parse(text: str) -> Tree:
    plain = plain_number(text)
    return Parser(text).parse() if plain is None else plain


def _complaint(text: str, error: InputError) -> str:
    return f"cannot read {quote(text)}: {error}."


def _swell(swelling: dict[str, int], text: str, bits: int, copies: int) -> None:
    """Count how far a long number outgrows its text, and refuse a list whose numbers do so too far in all."""
    if bits > limits.LONG_BITS and (excess := bits - limits.BITS_A_CHARACTER * len(text)) > 0:
        swelling[text] = excess * copies
        if sum(swelling.values()) > limits.MAX_SWELLING:
            raise InputError(_SWOLLEN)


def read_numbers(texts: Sequence[str], where: Callable[[int], str]) -> tuple[Entries, list[Number]]:
    """The field that the texts generate, and their values in it. `where(i)` names the place of texts[i].

    >>> entries, (a, b) = read_numbers(["sqrt(3+2*sqrt(2))", "1+2*cos(pi/4)"], str)
    >>> entries.field.degree, a == b
    (2, True)
    """
    entries = Entries()
    copies = Counter(texts)
    values: dict[str, Number] = {}
    trees: dict[str, Tree] = {}
    has_angles = False
    bits_left = limits.MAX_TOTAL_BITS
    swelling: dict[str, int] = {}

    def held(text: str, bits: int) -> int:
        """Copies of an entry share its value, but not what is computed from it."""
        if bits <= limits.LONG_BITS:
            return bits
        _swell(swelling, text, bits, copies[text])
        return bits * copies[text]

    try:
        for index, text in enumerate(copies):
            if index % 256 == 0:
                tick()
            if (plain := plain_number(text)) is None:
                parser = Parser(text)
                trees[text] = parser.parse()
                bits_left -= parser.bits
                if any(name in text for name in TRIGONOMETRIC):
                    entries.cosines.expect(trees[text])
                    has_angles = True
            else:
                values[text] = plain
                bits_left -= held(text, plain.height_bits())
            if bits_left < 0:
                raise InputError(TOO_MUCH)
        entries._growing = True
        if has_angles:
            entries.cosines.adjoin_expected()
        while True:
            with suppress(_Grown):
                used = 0
                for text, tree in trees.items():
                    values[text] = x = entries.value(tree)
                    if (used := used + held(text, height(x)) * entries.field.degree) > bits_left:
                        raise InputError(TOO_MUCH)
                break
    except InputError as error:
        raise InputError(f"{where(texts.index(text))}: {_complaint(text, error)}") from None
    entries._growing = False
    return entries, [values[text] for text in texts]


def as_fraction(text: str) -> fmpq:
    """The exact value of an integer, p/q or decimal."""
    try:
        if (value := plain_number(text.strip())) is None:
            raise InputError("expected an integer, a fraction or a decimal, like -3, 2/7 or 1.5e-3")
    except InputError as error:
        raise InputError(_complaint(text, error)) from None
    return value
