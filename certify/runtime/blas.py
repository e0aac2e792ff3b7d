"""Batches of small matrices run on threads of their own, and BLAS's threads would fight them for the cores."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().lib_controllers


class _Limit:
    """The count belongs to the process, so the first call to begin sets it and the last one to end restores it."""

    def __init__(self) -> None:
        self._lock, self._calls, self._restore = Lock(), 0, ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if self._calls == 0 and os.environ.get("OPENBLAS_NUM_THREADS") != "1":
                for library in _libraries():  # `limit` would also describe each, which slows a small question
                    self._restore.callback(library.set_num_threads, library.num_threads)
                    library.set_num_threads(1)
            self._calls += 1
        try:
            yield
        finally:
            with self._lock:
                self._calls -= 1
                if self._calls == 0:
                    self._restore.close()


one_thread = _Limit().held
