"""A cooperative time limit. Every long loop calls `tick`, so no signal or fork is needed."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from certify.exact.errors import OutOfTime

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


def remaining() -> float:
    """Seconds until the nearest enclosing limit; infinite if there is none."""
    return _deadline.get() - time.monotonic()


def tick() -> None:
    """Raise OutOfTime if a limit has passed."""
    if remaining() < 0:
        raise OutOfTime


def afford(products: float, bits: float) -> None:
    """`tick` before one library call, which nothing can interrupt, that costs so many products of numbers so long.

    If it could not end in time, the nearest limit passes now, as it would have during the call.
    """
    if remaining() < 1e-9 * products * (bits / 64) ** 1.5:
        _deadline.set(min(_deadline.get(), time.monotonic() - 1e-6))
        raise OutOfTime


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Limit the enclosed work. An inner limit never outlasts an outer one."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)
