"""Entries with a symbol in them. Only `family` takes one, and it says which."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from certify.exact.errors import InputError

_symbol: ContextVar[re.Pattern[str] | None] = ContextVar("symbol", default=None)


class HasSymbol(InputError):
    """The entry at `place` would be a number if `symbol` were one."""

    place = symbol = ""


@contextmanager
def as_number(symbol: str) -> Iterator[None]:
    """While a table is read, let this symbol count as a number."""
    token = _symbol.set(re.compile(rf"(?<![\w.]){re.escape(symbol)}(?!\w)"))
    try:
        yield
    finally:
        _symbol.reset(token)


def has_symbol() -> bool:
    """Whether a family is being read."""
    return _symbol.get() is not None


def without_symbol(text: str) -> str:
    """The text with a number in place of the symbol, if there is one."""
    return text if (symbol := _symbol.get()) is None else symbol.sub("(1+1)", text)
