"""Where the parts of a long sweep run: here, in joblib's processes, or on a Dask cluster."""

from __future__ import annotations

import math
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from certify.exact.clock import remaining, tick, time_limit
from certify.kernel import workers

if TYPE_CHECKING:
    from certify.runtime.cluster import Cluster

START_SECONDS = 1.0  # a sweep runs here for this long before processes are started
HANDOVER_SECONDS = 0.05  # and for this long once they are running
POLL_SECONDS = 0.1
# One thread each; and glibc keeps the memory of freed arrays, which it would otherwise fault in again for each batch.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
_ARB = threading.Lock()  # Arb's precision belongs to the process, and a Dask worker may have several threads

_unpacked = lru_cache(1)(pickle.loads)  # a worker keeps what the work has computed from one part to the next


def _remotely(packed: bytes, part: Any, seconds: float) -> Any:
    with time_limit(seconds), _ARB:
        return _unpacked(packed)(part)


def _serve(owner: int) -> None:
    """Make this worker leave Ctrl-C to its owner, and end with it even if that is killed."""
    import psutil

    def follow() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(owner).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


class _Processes:
    """joblib's process pool, which neither forks nor imports the user's script again."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs
        self._pool: Any = None
        self.broken = (jobs or os.cpu_count() or 1) == 1

    @property
    def delay(self) -> float:
        return HANDOVER_SECONDS if self._pool else START_SECONDS

    def size(self) -> int:
        from joblib import cpu_count

        return self._jobs or int(cpu_count())

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        from joblib.externals.loky import ProcessPoolExecutor

        self._pool = self._pool or ProcessPoolExecutor(
            self.size(), initializer=_serve, initargs=(os.getpid(),), env=ENVIRONMENT
        )
        future = self._pool.submit(function, *arguments)
        # loky stumbles if it is killed with parts still to queue, so this may outlast the time limit by a moment.
        while not (future.running() or future.done()) and remaining() > -1:
            time.sleep(0.0005)
        return future

    def result(self, future: Any, seconds: float | None) -> Any:
        return future.result(seconds)

    def cancel(self, future: Any) -> None:
        """A part that is queued cannot be called back, but there are few."""

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


def _wait(pool: _Processes | Cluster, future: Any) -> Any:
    while not future.done():
        tick()
        with suppress(TimeoutError):
            return pool.result(future, POLL_SECONDS)
        if pool.size() == 0:
            raise ConnectionError("no worker is left")
    return pool.result(future, None)


def _map(pool: _Processes | Cluster, work: Callable[[Any], Any], parts: Iterable[Any]) -> Iterator[Any]:
    """Work here, then on the pool with a few parts in hand for each worker.

    If the pool fails to answer, whatever the cause, the work goes on here from that part. An error that belongs to
    the work itself is then raised here too.
    """
    waiting, spent = iter(parts), 0.0
    while pool.broken or spent < pool.delay:
        if not (first := list(islice(waiting, 1))):
            return
        tick()
        start = time.monotonic()
        result = work(first[0])
        spent += time.monotonic() - start
        yield result
    from joblib import wrap_non_picklable_objects

    packed = pickle.dumps(wrap_non_picklable_objects(work, keep_wrapper=False))
    held: deque[Any] = deque()
    futures: deque[Any] = deque()
    try:
        most_held = 2 * max(pool.size(), 1)
        while True:
            held.extend(islice(waiting, most_held - len(held)))
            if not held:
                return
            try:
                for part in list(held)[len(futures) :]:
                    futures.append(pool.submit(_remotely, packed, part, remaining()))
                result = _wait(pool, futures[0])
            except Exception:
                tick()
                break
            held.popleft()
            futures.popleft()
            yield result
    finally:
        for future in futures:
            pool.cancel(future)
    yield work(held.popleft())
    pool.broken = True
    yield from _map(pool, work, chain(held, waiting))


@contextmanager
def spread(jobs: int | None, scheduler: str | None, seconds: float = math.inf) -> Iterator[None]:
    """Within this, `kernel.workers.each` uses `jobs` processes (one for each core by default) or a Dask cluster.

    Leaving it, for whatever reason, ends the processes at once. A cluster only finishes the parts that it has begun,
    so a part should take well under a second. `seconds` is the question's time limit, which connecting must respect.
    """
    pool: _Processes | Cluster = _Processes(jobs)
    if scheduler is not None:
        from certify.runtime.cluster import Cluster

        pool = Cluster(scheduler, seconds)
    with closing(pool), workers.using(lambda work, parts: _map(pool, work, parts)):
        yield
