"""Whole replays leave nearly all their work to the tier of doubles. Systems are counted, never time."""

from collections import Counter

import numpy as np
import pytest

import certify
from certify.exact.tiers import EXACT, Tier
from certify.kernel.certificate import replay
from tests.exact.support import calls


def union(classes, size, rank, dimension):
    rng = np.random.default_rng(1)
    parts = [rng.integers(-99, 100, (size, rank)) @ rng.integers(-9, 10, (rank, dimension)) for _ in range(classes)]
    return np.vstack(parts)


@pytest.mark.parametrize(
    ("ask", "most_in_arb"),
    [
        (lambda: certify.check(union(2, 16, 6, 12), range(16), rows=True), 12),
        (lambda: certify.sparsity(union(1, 20, 12, 12), rows=True), 16),
        (lambda: certify.cluster(union(2, 14, 4, 30), [0] * 14 + [1] * 14, rows=True), 800),
    ],
    ids=["check", "sparsity", "cluster"],
)
def test_few_systems_are_solved_in_the_slow_tiers(ask, most_in_arb):
    document, solved = ask().certificate(), Counter()
    with calls(Tier, "solve") as batches:
        replay(document)
    for tier, matrices, _ in batches:
        if matrices.ndim == 3:
            solved["exact" if tier is EXACT else "arb"] += len(matrices)
    assert solved["exact"] == 0 and 0 < solved["arb"] <= most_in_arb, solved
