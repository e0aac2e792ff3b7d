"""Tell whoever is waiting what is going on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str, bool], None] | None] = ContextVar("listener", default=None)


def report(text: str, lasting: bool = False) -> None:
    """Pass on a passing status or, with `lasting`, a result that has just been proved."""
    if listener := _listener.get():
        listener(text, lasting)


def watched() -> bool:
    """Whether anyone is listening."""
    return _listener.get() is not None


@contextmanager
def listening(listener: Callable[[str, bool], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
