"""Property tests draw the same examples on every run, and no test depends on the clock."""

import signal
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from certify.exact import clock, decide
from certify.runtime.confined import unconfined

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it in a job that runs in the background


@pytest.fixture(autouse=True)
def _verify_in_this_process(request, monkeypatch):
    """Patches and mutants do not reach a child process, so only tests marked `confined` use one."""
    if not request.node.get_closest_marker("confined"):
        monkeypatch.setattr("certify.questions.verify.confined", unconfined)


@pytest.fixture(params=[0, 10**30], ids=["with tier 1", "without"])
def tiers(request, monkeypatch):
    """Run a test both with and without the tier of doubles, whatever the size of its problem."""
    monkeypatch.setattr(decide, "FLOATS_FROM", request.param)


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: 0))
