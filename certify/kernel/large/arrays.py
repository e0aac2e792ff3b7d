"""Rational matrices. Each is a sequence of rows of texts, and also gives its rows as integers and as doubles."""

from __future__ import annotations

import base64
import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from certify.exact.balls import Balls
from certify.exact.clock import tick
from certify.exact.errors import InputError
from certify.exact.grammar import plain_number, quote
from certify.exact.linalg import Objects
from certify.exact.tiers import FLOATS
from certify.kernel.node import Node

TYPES = ("float64", "float32", "float16", "int32", "int16", "int8", "uint8")  # doubles hold each of them exactly
MOST_BITS = 1000  # of a written row's integers, so that no quotient overflows a double
MOST_COMMON_BITS = 4096
MOST_ENTRIES = 2**23


class Scaled(NamedTuple):
    """Row j of a matrix is `integers[j] / denominators[j]`. Both hold Python's integers."""

    integers: Objects
    denominators: Objects

    def row(self, j: int) -> list[fmpq]:
        tick()
        unit = fmpq(1, self.denominators[j])
        return [unit * x for x in self.integers[j].tolist()]


def common(denominators: Iterable[int]) -> int:
    """The least common multiple, which hostile input could make vast."""
    multiple = 1
    for each in set(denominators):
        if (multiple := math.lcm(multiple, each)).bit_length() > MOST_COMMON_BITS:
            raise InputError(f"a common denominator is past the limit of {MOST_COMMON_BITS:,} bits")
    return multiple


def scaled(rows: Iterable[Sequence[fmpq] | Objects]) -> Scaled:
    """Each row over its least common denominator."""
    integers, denominators = [], []
    for row in rows:
        tick()
        lower = [int(x.q) for x in row]
        denominators.append(multiple := common(lower))
        integers.append([int(x.p) * (multiple // q) for x, q in zip(row, lower, strict=True)])
    return Scaled(np.array(integers, object), np.array(denominators, object))


class Matrix(Sequence[list[str]]):
    """It stands for the list of its rows' texts, each of which is written only when it is asked for."""

    shape: tuple[int, int]

    @property
    @abstractmethod
    def exact(self) -> Scaled: ...

    @property
    @abstractmethod
    def floats(self) -> Balls: ...

    @abstractmethod
    def to_json(self) -> Any: ...

    def texts(self, j: int) -> list[str]:
        return list(map(str, self.exact.row(j)))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        return list(map(self.texts, rows)) if isinstance(rows, range) else self.texts(rows)

    def __eq__(self, other: object) -> bool:
        if self is other or (isinstance(other, Matrix) and self.to_json() == other.to_json()):
            return True
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(list.__eq__, self, map(list, other)))

    def __repr__(self) -> str:
        return repr(self.to_json())


class Binary(Matrix):
    """An array of one of the `TYPES`, at its exact values."""

    def __init__(self, array: NDArray[Any]) -> None:
        if array.dtype.name not in TYPES or array.ndim != 2 or array.size == 0 or not np.isfinite(array).all():
            raise InputError("expected a matrix of finite numbers")
        self.array, self.shape = np.array(array, order="C"), array.shape

    @cached_property
    def exact(self) -> Scaled:
        """Lemma: a double is an integer of 53 bits times a power of 2, and `frexp` finds both exactly."""
        mantissas, exponents = np.frexp(self.array.astype(np.float64))
        whole = (mantissas * 2.0**53).astype(np.int64)
        spare = np.frexp(whole & -whole)[1] - 1  # its trailing zeros
        powers = np.where(whole != 0, exponents - 53 + spare, 0)
        least = np.minimum(powers.min(1), 0)
        integers = np.empty(self.shape, object)
        for j, (odd, shift) in enumerate(zip(whole >> np.maximum(spare, 0), powers - least[:, None], strict=True)):
            tick()
            integers[j] = odd.astype(object) << shift.astype(object)
        return Scaled(integers, 1 << (-least).astype(object))

    @cached_property
    def floats(self) -> Balls:
        balls: Balls = FLOATS.run(lambda _: Balls.rounded(self.array.astype(np.float64), 0))
        return balls

    def texts(self, j: int) -> list[str]:
        tick()
        return [str(p) if q == 1 else f"{p}/{q}" for p, q in (x.as_integer_ratio() for x in self.array[j].tolist())]

    def to_json(self) -> Any:
        stored = self.array.astype(self.array.dtype.newbyteorder("<")).tobytes()
        return {"type": self.array.dtype.name, "width": self.shape[1], "base64": base64.b64encode(stored).decode()}


class Written(Matrix):
    """Rows of integers, decimals and fractions."""

    def __init__(self, rows: Sequence[list[str]]) -> None:
        if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
            raise InputError("expected at least one row, and the same number of entries in each")
        self.rows, self.shape = rows, (len(rows), len(rows[0]))
        self._exact = scaled(list(map(_short_fraction, row)) for row in rows)

    @property
    def exact(self) -> Scaled:
        return self._exact

    @cached_property
    def floats(self) -> Balls:
        """Python rounds the quotient of two integers correctly."""
        mid = (self.exact.integers / self.exact.denominators[:, None]).astype(np.float64)
        balls: Balls = FLOATS.run(lambda _: Balls.rounded(mid, 0))
        return balls

    def texts(self, j: int) -> list[str]:
        return self.rows[j]

    def to_json(self) -> Any:
        return list(self.rows)


def _short_fraction(text: str) -> fmpq:
    if (x := plain_number(text)) is None or x.height_bits() > MOST_BITS:
        raise InputError(f"{quote(text)} is not a fraction of at most {MOST_BITS:,} bits")
    return x


def read_matrix(node: Node) -> Matrix:
    """Raise Rejected or InputError unless it is one."""
    if isinstance(node.value, list):
        return Written([[entry.text() for entry in row.items()] for row in node.items()])
    node.keys("type", "width", "base64")
    kind, width = np.dtype(node["type"].choice(*TYPES)).newbyteorder("<"), node["width"].integer(1, MOST_ENTRIES)
    text = node["base64"].text()
    try:
        array = np.frombuffer(base64.b64decode(text, validate=True), kind).reshape(-1, width)
    except ValueError:
        node.reject("this is not the Base64 of whole rows")
    return Binary(array)
