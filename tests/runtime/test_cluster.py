"""A scheduler that freezes or dies neither outlasts the time limit nor prints a traceback."""

import os
import subprocess
import sys

import pytest

pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

SCHEDULER = """if True:
    import sys
    from distributed import LocalCluster
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp", "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=1, **quiet) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()"""
CLIENT = """if True:
    import os, signal, sys, time
    from certify.exact.clock import time_limit
    from certify.exact.errors import InputError, OutOfTime
    from certify.kernel.workers import each
    from certify.runtime import cluster, workers
    address, pid, name, step, patience, seconds = *sys.argv[1:4], *map(float, sys.argv[4:])
    cluster.ANSWER_SECONDS = 999  # a busy machine may be slow to connect
    def lose():
        cluster.ANSWER_SECONDS = patience
        os.kill(int(pid), getattr(signal, name))
    def parts():
        for part in range(12):
            if part == step:
                lose()
            yield -part
    try:
        if step < 0:
            lose()
        with workers.spread(None, address, seconds), time_limit(seconds):
            print(sum(each(abs, parts())))
    except (InputError, OutOfTime) as error:
        print(type(error).__name__)
    time.sleep(0.5)"""


@pytest.mark.parametrize(
    ("name", "step", "patience", "limit", "outcome"),
    [
        ("SIGSTOP", -1, 999, 1, "InputError"),
        ("SIGSTOP", 5, 999, 3, "OutOfTime"),
        ("SIGSTOP", 5, 1, 999, "66"),
        ("SIGKILL", 5, 999, 999, "66"),
    ],
)
def test_a_lost_scheduler(name, step, patience, limit, outcome):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", SCHEDULER], text=True, **pipes) as scheduler:
        try:
            words = map(str, (scheduler.stdout.readline().strip(), scheduler.pid, name, step, patience, limit))
            done = subprocess.run([sys.executable, "-c", CLIENT, *words], capture_output=True, text=True, timeout=60)
        finally:
            scheduler.kill()
    assert (done.stdout.strip(), done.stderr) == (outcome, "")
