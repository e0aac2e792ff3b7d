"""Parts come back in order, each exactly once, wherever they ran and whatever became of the workers."""

import itertools
import math
import os
import subprocess
import sys
from concurrent.futures import Future
from types import SimpleNamespace

import psutil
import pytest

from certify.exact.clock import remaining, tick, time_limit
from certify.exact.errors import InputError, OutOfTime, Rejected, Undecided
from certify.kernel.workers import each, using
from certify.runtime import workers
from certify.runtime.workers import spread


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(workers, "START_SECONDS", 0)
    monkeypatch.setattr(workers, "HANDOVER_SECONDS", 0)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


@pytest.fixture(params=["joblib", "dask"])
def where(request):
    return (2, None) if request.param == "joblib" else (None, request.getfixturevalue("cluster").scheduler_address)


@pytest.mark.parametrize(
    "mapper",
    [
        lambda work, parts: (work(part) for part in parts if part[0] != 3),
        lambda work, parts: [work(part) for part in parts][:-1],
        lambda work, parts: map(work, itertools.islice(parts, 4)),
        lambda work, parts: [work(part) for part in parts][::-1],
        lambda work, parts: [work(part) for part in parts for _ in range(2)],
        lambda work, parts: [],
    ],
)
def test_the_kernel_notices_a_part_that_is_lost_or_out_of_place(mapper):
    with using(mapper), pytest.raises(Undecided, match="lost"):
        list(each(abs, range(5)))


def test_no_parts_give_no_results():
    with spread(2, None):
        assert list(each(abs, [])) == []


def test_a_short_sweep_loads_no_pool():
    code = """if True:
        import sys
        from certify.kernel.workers import each
        from certify.runtime.workers import spread
        with spread(None, None):
            print(sum(each(abs, range(-9, 0))), "joblib" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "45 False\n"


def test_workers_answer_lazily_in_order_and_know_the_time_limit(where):
    def refuse(part):
        raise Rejected(f"part {part}")

    parts = itertools.count()
    with spread(*where):
        with time_limit(500):
            found = list(itertools.islice(each(lambda n: (n * n, os.getpid(), remaining()), parts), 30))
        with pytest.raises(Rejected, match="part 7"):
            list(each(refuse, [7, 8]))
        ((pid, unlimited),) = each(lambda _: (os.getpid(), remaining()), [0])
    squares, pids, limits = zip(*found, strict=True)
    assert list(squares) == [n * n for n in range(30)]
    assert os.getpid() not in {*pids, pid}
    assert max(limits) <= 500 and unlimited == math.inf
    assert next(parts) < 40


def test_the_time_limit_ends_endless_parts(where):
    def endless(_):
        while True:
            tick()

    with spread(*where), time_limit(0.3), pytest.raises(OutOfTime):
        list(each(endless, range(9)))


def test_the_time_limit_ends_a_pool_that_takes_no_work():
    pool = workers._Processes(2)
    pool._pool = SimpleNamespace(submit=lambda *_: Future())
    with pytest.raises(OutOfTime), time_limit(0.1):
        list(workers._map(pool, abs, [1]))


def test_an_interruption_ends_the_processes():
    def work(part):
        while part:
            pass
        return os.getpid()

    with pytest.raises(KeyboardInterrupt), spread(2, None):
        pid = next(each(work, range(9)))
        raise KeyboardInterrupt
    assert not psutil.pid_exists(pid)


def test_the_part_of_a_killed_worker_is_done_again(where, tmp_path):
    home, mark = os.getpid(), tmp_path / "died"

    def work(part):
        if part == 5 and os.getpid() != home and not mark.exists():
            mark.touch()
            os._exit(1)
        return -part

    with spread(*where):
        assert list(each(work, range(12))) == [-part for part in range(12)]
    assert mark.exists()


def test_a_cluster_without_workers_leaves_the_work_here():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty,
        spread(None, empty.scheduler_address),
    ):
        assert list(each(abs, [-1, -2, -3])) == [1, 2, 3]


def test_an_address_that_is_none_is_refused():
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="no Dask scheduler"), spread(None, "nonsense://"):
        pass
