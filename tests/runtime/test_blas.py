"""BLAS gets its threads back, in whatever order calls end."""

from threadpoolctl import threadpool_info, threadpool_limits

import certify
from certify.runtime import blas


def counts():
    return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]


def test_calls_that_overlap_restore_the_thread_count(monkeypatch):
    certify.geometry([[1]])  # loads NumPy's BLAS
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    with threadpool_limits(2):
        before, first, second = counts(), blas.one_thread(), blas.one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert 1 in counts() or not before
        second.__exit__(None, None, None)
        assert counts() == before
