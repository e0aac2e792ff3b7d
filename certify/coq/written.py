"""The user's matrix in Coq's notation for real numbers, entry for entry as it was written."""

from __future__ import annotations

import re

from flint import fmpq

from certify.exact.errors import InputError
from certify.exact.field import Number, height
from certify.exact.grammar import Operation, Parser, Tree, plain_number, quote
from certify.kernel.dictionary import Dictionary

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
    `angles` the tactics that turn their cosines and sines into square roots."""

    def __init__(self, dictionary: Dictionary) -> None:
        if dictionary.is_gram:
            raise InputError("--coq states the atoms, so it cannot take a Gram matrix. Give the atoms themselves.")
        if dictionary.matrix.size > MOST_ENTRIES:
            raise InputError(f"--coq takes at most {MOST_ENTRIES:,} entries, not {dictionary.matrix.size:,}.")
        self.dictionary = dictionary
        self.roots: dict[Number, Number] = {}
        self.angles: dict[str, None] = {}
        written: dict[str, str] = {}
        for j, atom in enumerate(dictionary.texts):
            for i, text in enumerate(atom):
                try:
                    written[text] = written.get(text) or self._entry(text.strip())
                except _Unserved as error:
                    raise InputError(f"--coq cannot state {quote(text)} (atom {j}, entry {i}). {error}.") from None
        if dictionary.entries.field.degree > MOST_DEGREE:
            raise InputError(
                f"--coq takes at most {MOST_DEGREE.bit_length() - 1} independent square roots in the entries."
            )
        self.rows = [[written[text] for text in row] for row in zip(*dictionary.texts, strict=True)]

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
        value = self.dictionary.entries.value
        self.roots[value(radicand)] = value(Operation("sqrt", (radicand,)))
        return f"sqrt {text}"

    def _power(self, base: Tree, exponent: Tree) -> tuple[str, int]:
        power = self.dictionary.entries.value(exponent)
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
        entries = self.dictionary.entries
        twelfths = 12 * entries.value(_with_pi_as_one(tree.operands[0]))
        if not isinstance(twelfths, fmpq) or twelfths.q > 1 or twelfths.p.gcd(6) == 1 or abs(twelfths) > MOST_POWER:
            raise _Unserved(_SERVED)
        twice = 2 * entries.value(tree)
        self.roots[twice * twice] = entries.root(twice * twice, 2)
        angle = self._write(tree.operands[0], _PRIMARY)
        self.angles[f"replace_{tree.operator} ({angle}) ({twelfths})%Z"] = None
        return f"{tree.operator} {angle}"


def _with_pi_as_one(tree: Tree) -> Tree:
    """The multiple of pi that an angle is. Coq confirms it by linear arithmetic, so only the four operations may occur."""
    if not isinstance(tree, Operation):
        return fmpq(1) if isinstance(tree, str) and tree == "pi" else tree
    if tree.operator not in ("+", "-", "*", "/"):
        raise _Unserved(_SERVED)
    return Operation(tree.operator, tuple(map(_with_pi_as_one, tree.operands)))
