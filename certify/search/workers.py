"""Where the parts of a long sweep run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from certify.kernel import workers


@contextmanager
def spread(jobs: int | None, scheduler: str | None) -> Iterator[None]:
    """Within this, `kernel.workers.each` uses these workers."""
    with workers.using(map):
        yield
