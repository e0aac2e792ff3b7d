"""The user's matrix in Coq's notation for real numbers, entry for entry as it was written."""

from __future__ import annotations

import re

from flint import fmpq

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.exact.field import Number, height
from certify.exact.grammar import Operation, Parser, Tree, plain_number, quote
from certify.kernel.dictionary import Dictionary, Texts

MOST_ENTRIES = 50_000
MOST_BITS = 4096  # of one number
MOST_DEGREE = 16  # of the entries' field
MOST_POWER = 1000

_SUM, _PRODUCT, _SIGNED, _POWER, _PRIMARY = range(5)  # how tightly a text binds
_NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?|-?[0-9]+/[0-9]+")  # what Coq reads as the grammar does
_GOLDEN_RATIO = Parser("(1 + sqrt(5)) / 2").parse()
_SERVED = (
    "Coq is given integers, fractions, decimals, square roots, and cosines and sines of multiples of pi/4 and pi/6"
)


class _Unserved(Exception):
    """An entry has no counterpart in the library."""


class WrittenMatrix:
    """`rows` has one atom a column. `roots` lists (x, √x) for the square roots in them, inner ones first, and
    `angles` the tactics that turn their cosines and sines into square roots.

    `texts` are the user's atoms, if the dictionary holds some of them divided by a common factor. `divisors` then has
    the squares of those factors, and `radicands` what stands under the roots in those atoms. All these are rational.
    """

    def __init__(self, dictionary: Dictionary, texts: Texts | None = None) -> None:
        if dictionary.is_gram:
            raise InputError("--coq states the atoms, so it cannot take a Gram matrix. Give the atoms themselves.")
        if dictionary.matrix.size > MOST_ENTRIES:
            raise InputError(f"--coq takes at most {MOST_ENTRIES:,} entries, not {dictionary.matrix.size:,}.")
        self.dictionary = dictionary
        self.roots: dict[Number, Number] = {}
        self.angles: dict[str, None] = {}
        self.divisors: dict[int, fmpq] = {}
        self.radicands: dict[fmpq, None] = {}
        if dictionary.entries.field.degree > MOST_DEGREE:
            raise InputError(
                f"--coq takes at most {MOST_DEGREE.bit_length() - 1} independent square roots in the entries."
            )
        self.rows = list(zip(*(self._atom(j, atom) for j, atom in enumerate(texts or dictionary.texts)), strict=True))

    def _atom(self, j: int, texts: list[str]) -> list[str]:
        divided = texts != self.dictionary.texts[j]
        own = Dictionary([texts]) if divided else self.dictionary
        self._entries = own.entries
        written = []
        for i, text in enumerate(texts):
            tick()
            try:
                written.append(self._entry(text.strip()))
                if divided and (entry := self.dictionary.matrix[j, i]):
                    self.divisors[j] = _rational((own.matrix[0, i] / entry) ** 2)
            except _Unserved as error:
                raise InputError(f"--coq cannot state {quote(text)} (atom {j}, entry {i}). {error}.") from None
        return written

    def _entry(self, text: str) -> str:
        plain = plain_number(text)
        written = self._write(Parser(text).parse() if plain is None else plain, _SUM)
        return text.lower() if _NUMERAL.fullmatch(text.lower()) and len(text) < MOST_BITS // 4 else written

    def _write(self, tree: Tree, context: int) -> str:
        text, binding = self._text(tree)
        return text if binding >= context else f"({text})"

    def _text(self, tree: Tree) -> tuple[str, int]:
        if isinstance(tree, str):
            return ("PI", _PRIMARY) if tree == "pi" else self._text(_GOLDEN_RATIO)
        if not isinstance(tree, Operation):
            if height(tree) > MOST_BITS:
                raise _Unserved(f"It is past the limit of {MOST_BITS:,} bits")
            return str(tree), _PRODUCT if tree.q > 1 else _SIGNED if tree < 0 else _PRIMARY
        operator, operands = tree
        if operator == "+":
            return self._chain(operands, "+", "-", _SUM), _SUM
        if operator == "*":
            return self._chain(operands, "*", "/", _PRODUCT), _PRODUCT
        if operator == "-":
            return f"-{self._write(operands[0], _PRIMARY)}", _SIGNED
        if operator == "sqrt":
            return self._root(operands[0]), _POWER
        if operator == "**":
            return self._power(*operands)
        if operator in ("cos", "sin"):
            return self._angle(tree), _POWER
        raise _Unserved(_SERVED)

    def _chain(self, operands: tuple[Tree, ...], direct: str, inverse: str, binding: int) -> str:
        words = [self._write(operands[0], binding)]
        for operand in operands[1:]:
            if isinstance(operand, Operation) and operand.operator == inverse:
                words += [inverse, self._write(operand.operands[0], binding + 1)]
            else:
                words += [direct, self._write(operand, binding + 1)]
        return " ".join(words)

    def _root(self, radicand: Tree) -> str:
        text = self._write(radicand, _PRIMARY)
        value = self._entries.value
        self._note_root(value(radicand), value(Operation("sqrt", (radicand,))))
        return f"sqrt {text}"

    def _note_root(self, square: Number, root: Number) -> None:
        if self._entries is self.dictionary.entries:
            self.roots[square] = root
        else:
            self.radicands[_rational(square)] = None

    def _power(self, base: Tree, exponent: Tree) -> tuple[str, int]:
        power = self._entries.value(exponent)
        if not isinstance(power, fmpq) or power.q not in (1, 2, 4, 8, 16):
            raise _Unserved(_SERVED)
        if abs(power.p) > MOST_POWER:
            raise _Unserved(f"Its exponent is past the limit of {MOST_POWER:,}")
        for _ in range(power.q.bit_length() - 1):
            base = Operation("sqrt", (base,))
        if power.p == 1:
            return self._text(base)
        text = f"{self._write(base, _PRIMARY)} ^ {abs(power.p)}"
        return (text, _POWER) if power >= 0 else (f"1 / {text}", _PRODUCT)

    def _angle(self, tree: Operation) -> str:
        entries = self._entries
        twelfths = 12 * entries.value(_with_pi_as_one(tree.operands[0]))
        if not isinstance(twelfths, fmpq) or twelfths.q > 1 or twelfths.p.gcd(6) == 1 or abs(twelfths) > MOST_POWER:
            raise _Unserved(_SERVED)
        twice = 2 * entries.value(tree)
        self._note_root(twice * twice, entries.root(twice * twice, 2))
        angle = self._write(tree.operands[0], _PRIMARY)
        self.angles[f"replace_{tree.operator} ({angle}) ({twelfths})%Z"] = None
        return f"{tree.operator} {angle}"


def _rational(x: Number) -> fmpq:
    if not isinstance(x, fmpq):
        raise _Unserved("Write this atom without its common factor, which normalising removes anyway")
    return x


def _with_pi_as_one(tree: Tree) -> Tree:
    """The multiple of pi that an angle is. Coq confirms it by linear arithmetic, with no roots or powers."""
    if not isinstance(tree, Operation):
        return fmpq(1) if isinstance(tree, str) and tree == "pi" else tree
    if tree.operator not in ("+", "-", "*", "/"):
        raise _Unserved(_SERVED)
    return Operation(tree.operator, tuple(map(_with_pi_as_one, tree.operands)))
