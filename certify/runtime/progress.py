"""Tell whoever is waiting what is going on."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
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


def silent() -> AbstractContextManager[None]:
    """For a side question, whose verdicts are not the user's."""
    return listening(lambda text, lasting: None)


def provisional(rounded: bool) -> AbstractContextManager[None]:
    """Results on `rounded` data may yet be withheld, so each says what it is about."""
    listener = _listener.get()
    if not (rounded and listener):
        return nullcontext()
    return listening(lambda text, lasting: listener(text + " as written" * lasting, lasting))
