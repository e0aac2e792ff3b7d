"""Typed access to untrusted JSON. Every complaint names its place."""

from __future__ import annotations

from typing import Any, NoReturn, TypeAlias

import numpy as np
from flint import fmpq

from certify.exact.decide import Rows
from certify.exact.entries import Entries, as_fraction
from certify.exact.errors import InputError, Rejected
from certify.exact.linalg import Objects

JSON: TypeAlias = dict[str, Any]


def brief(value: Any) -> str:
    """Untrusted JSON, for a message. Python cannot print a deep list or a huge integer."""
    if isinstance(value, str | float | None) or (isinstance(value, int) and value.bit_length() < 200):
        return ascii(value)[:60]
    return {list: "a list", dict: "an object", int: "a huge integer"}.get(type(value), "something that is not JSON")


class Node:
    """A JSON value and the path that leads to it."""

    def __init__(self, value: Any, place: str) -> None:
        self.value, self.place = value, place

    def reject(self, reason: str) -> NoReturn:
        raise Rejected(f"{self.place}: {reason}")

    def expected(self, wanted: str) -> NoReturn:
        self.reject(f"expected {wanted}, found {brief(self.value)}")

    def _typed(self, kind: type, name: str) -> Any:
        # Not isinstance: True is no index.
        return self.value if type(self.value) is kind else self.expected(name)

    def keys(self, *allowed: str) -> list[str]:
        """The keys of an object, which must be among those allowed."""
        for key in self._typed(dict, "an object"):
            if key not in allowed:
                self.reject(f"unknown key {brief(key)}")
        return list(self.value)

    def __contains__(self, key: str) -> bool:
        return key in self._typed(dict, "an object")

    def __getitem__(self, key: str) -> Node:
        if key not in self:
            self.reject(f"'{key}' is missing")
        return Node(self.value[key], f"{self.place}.{key}")

    def items(self, length: int | None = None) -> list[Node]:
        """The items of a list."""
        found = len(self._typed(list, "a list"))
        if length is not None and found != length:
            self.reject(f"expected {length} items, found {found}")
        return [Node(item, f"{self.place}[{i}]") for i, item in enumerate(self.value)]

    def flag(self) -> bool:
        return bool(self._typed(bool, "true or false"))

    def text(self) -> str:
        return str(self._typed(str, "a string"))

    def choice(self, *allowed: str) -> str:
        return self.text() if self.text() in allowed else self.expected(f"one of {', '.join(allowed)}")

    def integer(self, least: int, most: int) -> int:
        found = int(self._typed(int, "an integer"))
        return found if least <= found <= most else self.expected(f"an integer from {least} to {most}")

    def indices(self, count: int, among: Rows | None = None) -> Rows:
        """Distinct integers from 0 to count − 1."""
        found = np.array([item.integer(0, count - 1) for item in self.items()], np.intp)
        if len(set(found.tolist())) < len(found):
            self.reject("an index is repeated")
        if among is not None and (strays := set(found.tolist()) - set(among.tolist())):
            self.reject(f"atom {min(strays)} is not allowed here")
        return found

    def rational(self) -> fmpq:
        if self.text() != self.text().strip():
            self.expected("a fraction without blanks")
        try:
            return as_fraction(self.text())
        except InputError as error:
            self.reject(str(error))

    def numbers(self, entries: Entries, length: int) -> Objects:
        """A list of texts, read into the dictionary's field."""
        try:
            return np.array(entries.numbers([item.text() for item in self.items(length)]), object)
        except InputError as error:
            self.reject(str(error))
