"""Replay the parts of a sweep, here or on workers. Workers run the kernel's own code and are trusted like it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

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


def each(work: Callable[[Any], Any], parts: Iterable[Any]) -> Iterable[Any]:
    """work(part) for each part, in order."""
    return _map.get()(work, parts)
