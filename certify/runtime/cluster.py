"""The user's Dask cluster, as a pool of workers. Its scheduler may freeze or die at any moment."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from certify.exact.clock import tick, time_limit
from certify.exact.errors import InputError, OutOfTime
from certify.exact.grammar import quote

CONNECT_SECONDS = 5
ANSWER_SECONDS = 10  # a scheduler that is silent for this long is given up
CLOSE_SECONDS = 0.5
POLL_SECONDS = 0.05
THREAD = "certify's Dask client"


def _from_elsewhere(record: logging.LogRecord) -> bool:
    return record.threadName != THREAD


def _hush() -> None:
    """Drop what this thread logs. A lost scheduler costs no result, and the user's other clients keep their logs."""
    threading.current_thread().name = THREAD
    for handler in logging.getLogger("distributed").handlers:
        handler.addFilter(_from_elsewhere)
    for name in ("asyncio", "tornado.application"):
        logging.getLogger(name).addFilter(_from_elsewhere)


class Cluster:
    """It is the user's own, so its workers are left running. Once it is `broken`, nothing more is asked of it."""

    delay = 0.0

    def __init__(self, address: str, seconds: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask. Install it: pip install 'subspace-certify[cluster]'") from None
        self.broken, patience = False, min(CONNECT_SECONDS, max(seconds, 1))
        try:
            with time_limit(patience):
                self._client = self._ask(partial(Client, address, timeout=patience, set_as_default=False))
        except (OSError, ValueError, OutOfTime):
            raise InputError(
                f"--scheduler: no Dask scheduler answers at {quote(str(address))}. "
                "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from None
        self._client.loop.add_callback(_hush)

    def _ask(self, call: Callable[[], Any]) -> Any:
        """Dask waits for its scheduler without end, so the call runs in a thread that can be left behind."""
        answer: Future[Any] = Future()

        def run() -> None:
            try:
                answer.set_result(call())
            except BaseException as error:  # Dask's cancellation is no Exception
                answer.set_exception(error if isinstance(error, Exception) else ConnectionError(error))

        if not self.broken:
            thread, deadline = threading.Thread(target=run, daemon=True), time.monotonic() + ANSWER_SECONDS
            thread.start()
            while time.monotonic() < deadline:
                thread.join(POLL_SECONDS)
                if answer.done():
                    return answer.result()
                tick()
        self.broken = True
        raise ConnectionError("the scheduler does not answer")

    def size(self) -> int:
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                return len(self._ask(self._client.nthreads))
        return 0

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._ask(partial(self._client.submit, function, *arguments, pure=False))

    def result(self, future: Any, seconds: float | None) -> Any:
        return self._ask(partial(future.result, seconds))

    def cancel(self, future: Any) -> None:
        """This sends a message, and waits for no answer."""
        future.release()

    def close(self) -> None:
        def close() -> None:
            with suppress(Exception):
                self._client.close()

        closing = threading.Thread(target=close, daemon=True)
        closing.start()
        closing.join(CLOSE_SECONDS)
