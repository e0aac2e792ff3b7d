"""Ctrl-C ends the work early, but what is proved is still written down. Python's caller then gets it raised."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

_pressed: ContextVar[Event | None] = ContextVar("pressed", default=None)


@contextmanager
def deferring() -> Iterator[Event]:
    """Within this, work may go on after Ctrl-C in order to report. The event says whether that has happened."""
    token = _pressed.set(pressed := Event())
    try:
        yield pressed
    finally:
        _pressed.reset(token)


def interrupt_with(result: object) -> KeyboardInterrupt:
    """The exception to raise. Its `result` is what was proved, or None."""
    error = KeyboardInterrupt()
    vars(error)["result"] = result
    if result is not None:
        error.add_note("What is proved so far is this exception's `result`; at a prompt, sys.last_value.result.")
    return error


def defer(result: object = None) -> None:
    """Note a Ctrl-C that has been caught. Outside `deferring` nobody would pass it on, so it is raised again here."""
    if (pressed := _pressed.get()) is None:
        raise interrupt_with(result) from None
    pressed.set()


def stop_if_deferred() -> None:
    """Call before beginning new work."""
    if (pressed := _pressed.get()) and pressed.is_set():
        raise KeyboardInterrupt
