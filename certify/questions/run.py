"""The clock of one question, and what happens when it runs out or the user presses Ctrl-C."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Rejected, Undecided
from certify.questions.options import seconds

T = TypeVar("T")
GRACE = 1.0  # seconds for writing down what is proved, once the time is up

# Ctrl-C before a question has taken so many seconds is meant for the caller, which may be asking many in a loop.
_brief: ContextVar[float] = ContextVar("brief", default=1.0)


@contextmanager
def sole_question() -> Iterator[None]:
    """Within this, Ctrl-C always ends the search with what is proved."""
    token = _brief.set(0.0)
    try:
        yield
    finally:
        _brief.reset(token)


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _one_blas_thread() -> AbstractContextManager[Any]:
    """Batches of small matrices run on threads of their own, and BLAS's threads would fight them for the cores."""
    return nullcontext() if os.environ.get("OPENBLAS_NUM_THREADS") == "1" else _libraries().limit(limits=1)


class Run:
    """The time of one question, from reading to the last enclosure."""

    def __init__(self, limit: float | None) -> None:
        self._left, self._spent = seconds(limit), 0.0
        self.notes: list[str] = []

    def do(self, work: Callable[[], T], at_least: float = 0) -> T:
        """Do some work in the time that is left. Raise OutOfTime if that is not enough."""
        began = time.monotonic()
        try:
            with _one_blas_thread(), time_limit(max(self._left, at_least)):
                return work()
        finally:
            took = time.monotonic() - began
            self._left, self._spent = self._left - took, self._spent + took

    def read(self, work: Callable[[], T]) -> T:
        """Nothing can be reported before the input is read, so a very short limit does not cut that off."""
        return self.do(work, at_least=20)

    def interrupted(self) -> None:
        """Take a Ctrl-C as the end of this question's time, or pass it on."""
        if self._spent < _brief.get():
            raise KeyboardInterrupt
        self._left = 0

    def search(self, work: Callable[[], object]) -> None:
        """Do work that may be cut short by the time limit or Ctrl-C. The proof keeps what it has accepted."""
        try:
            self.do(work)
        except OutOfTime:
            self.notes.append("The time limit ended the search. What is shown is proved; --time-limit allows more.")
        except KeyboardInterrupt:
            self.interrupted()
            self.notes.append("The search was interrupted. What is shown is proved.")
        except Undecided as error:
            self.notes.append(f"The search ended early: {error}. What is shown is proved.")
        except Rejected as error:
            self.notes.append(f"The search ended at a step that was rejected: {error}. What is shown is proved.")
        except MemoryError:
            self.notes.append("The search ran out of memory. What is shown is proved.")
