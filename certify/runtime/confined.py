"""Run work in a child process that is ended at a time and a memory limit.

Nothing can interrupt a call to FLINT, cddlib or HDF5, and such libraries can crash, so only a process can be held to
limits. This module imports little, so that the child can start while its parent is still loading.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from certify.exact.clock import tick, time_limit
from certify.exact.errors import OutOfTime, Undecided
from certify.runtime import memory

# A function of the previous stage's result, and the seconds after the first stage began by which it must end.
Stage: TypeAlias = tuple[Callable[[Any], Any], float]

GIGABYTE = 10**9
BYTES_A_BYTE = 1000  # by default work may take a gigabyte, this much for each byte of its input that is not blank,
MOST_FOR_INPUT = 3 * GIGABYTE  # up to this, since whoever wrote the input may have padded it,
BYTES_A_WORKER = GIGABYTE // 5  # this much for each process that it starts,
SHARE = 0.75  # and at most this share of the memory that was free
BYTES_KEPT = GIGABYTE // 4  # a child that has grown past this is not used again
POLL_SECONDS = 0.05
LOADING = 10  # seconds that a child may take to start
REPLY = b"certify replies:\n"  # precedes each reply, as a site's start-up code may have printed something


class _Child:
    def __init__(self, *modules: str) -> None:
        # The working folder is left out, as it may hold a stranger's modules beside the stranger's file.
        path = [entry for entry in sys.path if isinstance(entry, str) and os.path.isabs(entry)]
        home = str(Path(__file__).parents[2])
        path = path if home in path else [home, *path]
        settings = {"PYTHONPATH": os.pathsep.join(path), "PYTHONSAFEPATH": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._process: Any = subprocess.Popen(
            [sys.executable, "-m", "certify.runtime.child", *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
        )
        self._family: list[Any] = []  # the child and its workers, as last seen
        self._peak, self._deadline = 0, 0.0

    @property
    def usable(self) -> bool:
        return self._process.poll() is None and self._peak < BYTES_KEPT

    def _measure(self) -> int:
        import psutil

        with suppress(psutil.Error):
            child = psutil.Process(self._process.pid)
            self._family = list({*self._family, child, *child.children(recursive=True)})
        sizes = []
        for member in self._family:
            with suppress(psutil.Error):  # macOS and Windows may deny access to a process that is ending
                sizes.append(member.memory_info().rss)
        self._peak = max(self._peak, sum(sizes))
        return sum(sizes)

    def _exchange(self, request: bytes, replies: list[bytes]) -> None:
        """The child announces the seconds that each stage has as it begins it, and then replies."""
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):  # the child has ended
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            if any(line.endswith(REPLY) for line in self._process.stdout):
                while not isinstance(message := pickle.load(self._process.stdout), bytes):
                    self._deadline = time.monotonic() + message
                replies.append(message)

    def ask(self, request: bytes, deadline: float, gigabytes: float | None) -> bytes:
        replies: list[bytes] = []
        self._deadline = deadline
        exchange = threading.Thread(target=self._exchange, args=(request, replies), daemon=True)
        exchange.start()
        exchange.join(POLL_SECONDS)
        free = for_input = 0
        while exchange.is_alive():
            tick()
            used = self._measure()
            if not free:
                free = used + memory.available()
                for_input = min(BYTES_A_BYTE * (len(request) - sum(map(request.count, b" \t\r\n"))), MOST_FOR_INPUT)
            default = GIGABYTE + for_input + BYTES_A_WORKER * (len(self._family) - 1)
            if gigabytes != 0 and used > (gigabytes * GIGABYTE if gigabytes else min(default, SHARE * free)):
                raise MemoryError
            if time.monotonic() > self._deadline:
                raise OutOfTime
            exchange.join(POLL_SECONDS)
        if replies:
            self._family.clear()
            return replies[0]
        status = self._process.wait()
        raise Undecided(f"the process that did the work ended with status {status}, perhaps for lack of memory")

    def end(self) -> None:
        self._process.kill()
        for member in self._family:
            import psutil

            with suppress(psutil.Error):
                member.terminate()  # joblib's tracker ignores this, and lives to tidy up
        with suppress(OSError), self._process:
            pass  # closes the pipes and waits


_idle: defaultdict[int, list[_Child]] = defaultdict(list)  # by process, as a fork must not share its parent's


@atexit.register
def _end_idle() -> None:
    for child in _idle.pop(os.getpid(), ()):
        child.end()


def _take() -> _Child:
    with suppress(IndexError):
        while not (child := _idle[os.getpid()].pop()).usable:
            child.end()
        return child
    return _Child()


def prepare(module: str) -> None:
    """Have a child start now and import a module, for work that is to come."""
    if not (idle := _idle[os.getpid()]):
        idle.append(_Child(module))


def unconfined(given: Any, stages: Sequence[Stage], gigabytes: float | None = None) -> Any:
    """Like `confined`, but in this process and with no limits."""
    for work, _ in stages:
        given = work(given)
    return given


def confined(given: Any, stages: Sequence[Stage], gigabytes: float | None = None, alone: bool = False) -> Any:
    """Pass `given` through the stages in a child, and return the last one's result or raise its error.

    `gigabytes` is for the child and its workers together; 0 is no limit. Work that might corrupt its process must be
    `alone` in it. Raise OutOfTime or MemoryError at a limit, and Undecided if the child ends in any other way.
    """
    from certify.runtime.packing import pack

    request, kept, deadline = pack((given, stages)), False, time.monotonic() + stages[-1][1]
    child = _Child() if alone else _take()
    try:
        reply = child.ask(request, deadline + LOADING, gigabytes)
        kept = child.usable and not alone
    finally:
        if kept:
            _idle[os.getpid()].append(child)
        else:
            child.end()
    with time_limit(deadline - time.monotonic()):
        result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result
