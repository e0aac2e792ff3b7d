"""The grammar of written entries: text in, a tree out. Nothing is ever run as code.

    sum      = product {("+" | "-") product}
    product  = signed {("*" | "/") signed}
    signed   = ("+" | "-") signed | primary [("**" | "^") signed]
    primary  = decimal | name | name "(" sum ")" | "(" sum ")"

The parser gives names no meaning. A larger language subclasses `Parser` and overrides `expression`.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpz

from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.exact.limits import MAX_DIGITS, MAX_ENTRY_CHARACTERS, MAX_EXPONENT, MAX_NESTING, MAX_TOTAL_BITS

IMAGINARY_UNITS = ("i", "I", "j", "J", "im")
DIVISION_BY_ZERO = "it divides by zero. Write a finite number"
TOO_MUCH = f"with it the numbers read pass the limit of {MAX_TOTAL_BITS:,} bits in all. Round or rescale them"

_PLAIN = re.compile(r"([-+]?(?=\.?[0-9])[0-9]*)(?:/([0-9]+)|(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]+))?)")
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[A-Za-z_][A-Za-z_0-9]*|\*\*|[<>=!]=|\S")


class Operation(NamedTuple):
    """An operation: "+" or "*" on two or more operands, "-" or "/" (negative, reciprocal) on one, "**" on two,
    or a function's name on one."""

    operator: str
    operands: tuple[Tree, ...]


Tree: TypeAlias = fmpq | str | Operation  # A str is a name.


def quote(text: str) -> str:
    """A user's text, shortened and escaped for a one-line message."""
    return ascii(text if len(text) <= 40 else f"{text[:25]}...{text[-12:]}")


def plain_number(text: str) -> fmpq | None:
    """The exact value of an integer, p/q or decimal, or None for any other text.

    >>> plain_number("-1.25e-1"), plain_number("2/6"), plain_number("1+1")
    (-1/8, 1/3, None)
    """
    match = _PLAIN.fullmatch(text)
    if match is None:
        return None
    whole, divisor, decimals, exponent = match.groups("")
    numerator = _integer(whole + decimals)
    if divisor:
        if not (denominator := _integer(divisor)):
            raise InputError(DIVISION_BY_ZERO)
        return fmpq(numerator, denominator)
    shift = _integer(exponent) if exponent else 0
    if abs(shift) > MAX_EXPONENT:
        raise InputError(f"its exponent is past the limit of {MAX_EXPONENT:,}. Rescale the data")
    return _power_of_ten(int(shift) - len(decimals)) * numerator


def _integer(digits: str) -> int | fmpz:
    if len(digits) < 600:  # Python's int is the quicker, but may be set to refuse more than 640 digits.
        return int(digits)
    if len(digits.lstrip("+-")) > MAX_DIGITS:
        raise InputError(f"it has more than the limit of {MAX_DIGITS:,} digits. Round it")
    return fmpz(digits.lstrip("+"))


@lru_cache(maxsize=128)
def _power_of_ten(exponent: int) -> fmpq:
    return fmpq(10) ** exponent


class Parser:
    """Recursive descent over the tokens of one text. An InputError says what is wrong; the caller adds where."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_ENTRY_CHARACTERS:
            raise InputError(f"it is longer than the limit of {MAX_ENTRY_CHARACTERS:,} characters. Simplify it")
        self._tokens = (match[0] for match in _TOKEN.finditer(text.replace("\N{MINUS SIGN}", "-")))
        self._depth = 0
        self.bits = 0  # Of the numbers met so far: 1e99999 is short to write but long to hold.
        self.token = next(self._tokens, "")  # The first token not yet taken; empty at the end.

    def take(self, *choices: str) -> str:
        """Take and return the next token if it is one of the choices; otherwise return ""."""
        if self.token not in choices:
            return ""
        taken, self.token = self.token, next(self._tokens, "")
        return taken

    def unexpected(self, wanted: str) -> InputError:
        """The error for a next token that is not what the grammar wants."""
        found = quote(self.token) if self.token else "nothing"
        return InputError(f"expected {wanted} but found {found}. Write numbers like -3, 2/7, 1.5e-3 or 2*sqrt(5)")

    def descend(self, levels: int) -> None:
        """Call with 1 before a rule that can recur, and with −1 after it."""
        self._depth += levels
        if self._depth > MAX_NESTING:
            raise InputError(f"it is nested more than the limit of {MAX_NESTING} deep. Simplify it")

    def parse(self) -> Tree:
        """The tree of the whole text.

        >>> Parser("-2^pi").parse()
        Operation(operator='-', operands=(Operation(operator='**', operands=(2, 'pi')),))
        """
        tree = self.expression()
        if self.token:
            raise self.unexpected("an operator or the end")
        return tree

    def expression(self) -> Tree:
        """What a whole text, or a pair of brackets, holds."""
        return self.sum()

    def sum(self) -> Tree:
        terms = [self._product()]
        while operator := self.take("+", "-"):
            terms.append(self._product() if operator == "+" else Operation("-", (self._product(),)))
        return terms[0] if len(terms) == 1 else Operation("+", tuple(terms))

    def _product(self) -> Tree:
        factors = [self._signed()]
        while operator := self.take("*", "/"):
            factors.append(self._signed() if operator == "*" else Operation("/", (self._signed(),)))
        return factors[0] if len(factors) == 1 else Operation("*", tuple(factors))

    def _signed(self) -> Tree:
        tick()
        self.descend(1)
        if operator := self.take("+", "-"):
            tree = self._signed() if operator == "+" else Operation("-", (self._signed(),))
        else:
            tree = self._primary()
            if self.take("**", "^"):
                tree = Operation("**", (tree, self._signed()))
        self.descend(-1)
        return tree

    def _primary(self) -> Tree:
        token = self.token
        if token == "(":
            return self._bracketed()
        if token.isascii() and token.isidentifier():
            self.take(token)
            return Operation(token, (self._bracketed(),)) if self.token == "(" else token
        if (value := plain_number(token)) is None:
            raise self.unexpected("a number")
        self.bits += value.height_bits()
        if self.bits > MAX_TOTAL_BITS:
            raise InputError(TOO_MUCH)
        self.take(token)
        return value

    def _bracketed(self) -> Tree:
        self.take("(")
        tree = self.expression()
        if not self.take(")"):
            raise self.unexpected("an operator or ')'")
        return tree
