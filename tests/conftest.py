"""Property tests draw the same examples on every run, and no test depends on the clock."""

import pytest
from hypothesis import HealthCheck, settings

from certify.runtime.confined import unconfined

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def _verify_in_this_process(request, monkeypatch):
    """Patches and mutants do not reach a child process, so only tests marked `confined` use one."""
    if not request.node.get_closest_marker("confined"):
        monkeypatch.setattr("certify.questions.verify.confined", unconfined)
