"""The clock of one question, and what happens when it runs out or the user presses Ctrl-C."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from certify.exact.clock import time_limit
from certify.exact.errors import OutOfTime, Rejected, Undecided
from certify.questions.options import seconds
from certify.runtime import blas, interruption

T = TypeVar("T")
GRACE = 1.0  # seconds for writing down what is proved, once the time is up
READING = 3.0  # seconds for reading and settling the input, however short the limit


class Run:
    """The time of one question, from reading to the last enclosure."""

    def __init__(self, limit: float | None) -> None:
        self._left = seconds(limit)
        self._reading = READING
        self.notes: list[str] = []

    def do(self, work: Callable[[], T], at_least: float = 0) -> T:
        """Do some work in the time that is left. Raise OutOfTime if that is not enough."""
        began = time.monotonic()
        try:
            with blas.one_thread(), time_limit(max(self._left, at_least)):
                return work()
        finally:
            self._left -= time.monotonic() - began

    def read(self, work: Callable[[], T]) -> T:
        """Nothing can be reported before the input is read, so a very short limit does not cut that off."""
        began = time.monotonic()
        try:
            return self.do(work, at_least=max(self._reading, GRACE))
        finally:
            self._reading -= time.monotonic() - began

    def interrupted(self, result: object = None) -> None:
        """Take a Ctrl-C as the end of this question's time. If the caller has its `result` already, pass it on."""
        interruption.defer(result)
        self._left = 0

    def search(self, work: Callable[[], object], at_least: float = 0) -> None:
        """Do work that may be cut short by the time limit or Ctrl-C. The proof keeps what it has accepted."""
        try:
            self.do(work, at_least)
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
