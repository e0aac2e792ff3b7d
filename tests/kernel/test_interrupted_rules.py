"""Time may run out at any point of a rule, and the proof is used again afterwards."""

import math
import random
from contextlib import contextmanager, suppress
from itertools import chain, count, repeat
from unittest.mock import patch

import numpy as np
import pytest

from certify.exact import clock, surd
from certify.exact.errors import OutOfTime
from certify.exact.tiers import EXACT
from certify.kernel import certificate
from certify.kernel.dictionary import Dictionary
from certify.kernel.sparsity.sweep import Sweep
from tests import oracle
from tests.campaign import problems
from tests.campaign.originals import stated
from tests.campaign.truth import false_claims
from tests.support import reread


@contextmanager
def ending_after(ticks):
    """`afford` moves the nearest limit, so there must be one."""
    left = chain(repeat(math.inf, ticks), repeat(-1.0))
    with clock.time_limit(math.inf), patch.object(clock, "remaining", left.__next__):
        yield


@pytest.mark.parametrize("name", ["prc", "drc", "omp"])
def test_an_exact_margin_survives_an_interruption_at_each_tick(name):
    """NumPy's `@` on exact numbers frees memory twice if their arithmetic raises."""
    atoms = [["1", "1", "0"], ["1", "0", "2"], ["3", "1", "2"], ["1", "1", "1"]]
    work, support = Sweep(Dictionary(atoms), name, 2), np.array([[0, 1]])
    for ticks in count():
        with suppress(OutOfTime), ending_after(ticks):
            (margin,) = work.margin(EXACT, support)
            break
    assert ticks > 15
    assert oracle.check(atoms, [0, 1])["verdicts"][name] == ("holds" if surd.sign(margin) < 0 else "fails")


@pytest.mark.parametrize("command", ["sparsity", "cluster", "pursue"])
def test_what_an_interrupted_replay_keeps_is_true(command):
    rng, cut = random.Random(command), 0
    for _ in range(3):
        whole = reread(problems.exact(rng, command).ask())
        for ticks in (1, 4, 16, 64, 256):
            proof, _ = certificate.replay(whole | {"evidence": [], "claims": {}})
            with suppress(OutOfTime), ending_after(rng.randint(ticks, 4 * ticks)):
                for step in whole["evidence"]:
                    proof.accept(step)
                stated(proof)
            cut += proof.evidence != whole["evidence"]
            assert false_claims(whole | {"claims": stated(proof)}) == []
    assert cut > 2
