"""A family of dictionaries, and the dictionary of functions that it gives on one place."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpq

from certify.exact.entries import TRIGONOMETRIC, Entries, read_numbers
from certify.exact.errors import InputError
from certify.exact.field import Number
from certify.exact.grammar import IMAGINARY_UNITS, Parser, Tree, quote
from certify.exact.tiers import EXACT
from certify.kernel.dictionary import Dictionary, Texts
from certify.kernel.family.angles import INVERSES
from certify.kernel.family.entries import MOST_MULTIPLE, NoValue, Reader, leaves
from certify.kernel.family.functions import Function
from certify.kernel.family.parameter import Parameter
from certify.kernel.family.places import Line, Place
from certify.kernel.family.ring import Ring
from certify.kernel.family.terms import SPARE
from certify.kernel.node import JSON
from certify.kernel.zeros import WithZeros

MOST_ATOMS = 128
RESERVED = (
    "undefined",
    "holds",
    "fails",
    "pi",
    "GoldenRatio",
    "sqrt",
    "cbrt",
    "abs",
    "Abs",
    *TRIGONOMETRIC,
    *INVERSES,
    *IMAGINARY_UNITS,
)


class Undefined(Exception):
    """At every point of the place, the entries make no dictionary. The message says why."""


def check_name(name: str) -> None:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,31}", name) or name in RESERVED:
        raise InputError(f"{quote(name)} cannot name the parameter. Use letters and digits, such as t or rho.")


class Member(Dictionary):
    """The entries are functions on one place, and `entries` reads coefficients as functions of u."""

    def __init__(self, family: Parametric, numbers: list[Function], reader: Reader) -> None:
        self._given: tuple[Any, list[Any]] = reader, numbers
        super().__init__(family.texts, family.is_gram, family.normalize)

    def _read(self, texts: Sequence[str], where: Callable[[int], str]) -> tuple[Entries, list[Number]]:
        return self._given

    def _gram_rank(self) -> int:
        try:
            return super()._gram_rank()
        except InputError:
            raise Undefined("the matrix is not a Gram matrix") from None

    def find_lengths(self) -> None:
        """Make the lengths quotients, so that the rules can eliminate with them."""
        for square in self._squares(EXACT) if self.normalize else ():
            square.root()


class MemberWithZeros(Member, WithZeros):
    pass


class Parametric:
    """The texts of a dictionary, in which one name stands for the parameter."""

    provable, zeros = True, ()  # as a `Proof` asks

    def __init__(
        self,
        texts: Texts,
        is_gram: bool,
        normalize: bool,
        name: str,
        where: Callable[[int, int], str] = "atom {}, entry {}".format,
    ) -> None:
        self.texts, self.is_gram, self.normalize = texts, is_gram, normalize
        self.count, width = len(texts), len(texts[0]) if texts else 0
        if width == 0 or any(len(row) != width for row in texts) or self.count > MOST_ATOMS:
            raise InputError(f"a family needs from 1 to {MOST_ATOMS} atoms, and the same number of entries in each")
        if is_gram and width != self.count:
            raise InputError(f"a Gram matrix is square, but this one is {width}x{self.count}. Drop --gram.")
        check_name(name)
        self.trees: list[Tree] = []
        found: dict[str | fmpq | None, str] = {}  # each leaf, and where it first stands
        for j, k, text in ((j, k, text) for j, row in enumerate(texts) for k, text in enumerate(row)):
            try:
                self.trees.append(Parser(text).parse())
                found |= {leaf: where(j, k) for leaf in leaves(self.trees[-1], name) if leaf not in found}
            except InputError as error:
                raise InputError(f"{where(j, k)}: cannot read {quote(text)}: {error}.") from None
        constants = [leaf for leaf in found if isinstance(leaf, str)]
        self.entries = read_numbers(constants, lambda i: found[constants[i]])[0]
        self.parameter = Parameter(name, _unit(found, name))
        roots = sum(text.count("sqrt") + text.count("/2)") + text.count(".5") for row in texts for text in row)
        self.line = Line(Ring(self.entries.field, self.count + min(roots, 32) + SPARE + 2))

    def __reduce__(self) -> tuple[Any, ...]:
        """What has been worked out is left behind: FLINT's polynomials cannot be pickled."""
        return Parametric, (self.texts, self.is_gram, self.normalize, self.parameter.name)

    def to_json(self) -> JSON:
        return {"gram" if self.is_gram else "atoms": self.texts, "normalize": self.normalize}

    def reader(self, place: Place, chart: int, exactly: bool = False) -> Reader:
        """For texts in the parameter."""
        return Reader(place, chart, self.parameter, self.entries, exactly)

    def on(self, place: Place, chart: int, with_zeros: bool) -> Member:
        """The dictionary on a place. Raise Undefined if it is one nowhere, and Undecided if that changes."""
        try:
            numbers = list(map(self.reader(place, chart, exactly=True).value, self.trees))
        except NoValue as error:
            raise Undefined(f"an entry has no value, as {error}") from None
        coefficients = Reader(place, 0, Parameter("u", 0), self.entries, exactly=True)
        width = len(self.texts[0])
        zeros = [j for j in range(self.count) if not any(numbers[j * width : (j + 1) * width])]
        if zeros and (not with_zeros or len(zeros) == self.count):
            raise Undefined(f"atom {zeros[0]} is zero")
        member = (MemberWithZeros if with_zeros else Member)(self, numbers, coefficients)
        member.find_lengths()
        return member


def _unit(found: dict[str | fmpq | None, str], name: str) -> int:
    """0 if the parameter is a number, and otherwise the least n such that each angle is a multiple of t/n."""
    multiples = [leaf for leaf in found if isinstance(leaf, fmpq)]
    if not multiples:
        return 0
    if None in found:
        raise InputError(
            f"{found[None]}: {name} stands by itself here, but as an angle in {found[multiples[0]]}. "
            "Such thresholds are not algebraic, so use it in one way only."
        )
    unit = math.lcm(*(int(multiple.q) for multiple in multiples))
    if max(1, *map(abs, multiples)) * unit > MOST_MULTIPLE:
        raise InputError(f"the angles are past the limit: each must be at most {MOST_MULTIPLE} times a common part.")
    return unit
