"""Replay the parts of a sweep, here or on workers. Workers run the kernel's own code and are trusted like it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeAlias

from certify.exact.errors import Undecided

Map: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_map: ContextVar[Map] = ContextVar("map", default=map)


@contextmanager
def using(mapper: Map) -> Iterator[None]:
    """Have `each` work through this function, which is like the built-in `map`."""
    token = _map.set(mapper)
    try:
        yield
    finally:
        _map.reset(token)


def _signed(work: Callable[[Any], Any], numbered: tuple[int, Any]) -> tuple[int, Any]:
    return numbered[0], work(numbered[1])


def each(work: Callable[[Any], Any], parts: Iterable[Any]) -> Iterator[Any]:
    """work(part) for each part, lazily and in order. The work, the parts and the results must be picklable.

    Each result comes back with the number of its part, so this ends normally only if every part was answered once.
    """
    total, done = None, 0

    def numbered() -> Iterator[tuple[int, Any]]:
        nonlocal total
        count = 0
        for count, part in enumerate(parts, 1):
            yield count, part
        total = count

    for done, (number, result) in enumerate(_map.get()(partial(_signed, work), numbered()), 1):
        if number != done:
            raise Undecided(f"part {done} of a sweep was lost")
        yield result
    if done != total:
        raise Undecided(f"part {done + 1} of a sweep was lost")
