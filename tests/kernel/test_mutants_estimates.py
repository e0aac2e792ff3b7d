"""A formula's estimate of its work sets the length of its parts, so it must not fall far short of the truth."""

from itertools import product

import numpy as np
import pytest

from certify.exact import decide, real
from certify.exact.balls import Balls
from certify.exact.tiers import FLOATS
from certify.kernel.cluster import rules
from certify.kernel.node import Node
from certify.kernel.partition import cover, points, polar_rules
from certify.kernel.sparsity import Sparsity, duals
from tests.kernel.test_mutants_rules import start
from tests.mutation.support import begin, calls

RANK = 5
FACETS = np.array([(0, *rest) for rest in product((0, 1), repeat=RANK - 1)], np.uint8) + 2 * np.arange(RANK, dtype="u1")


@pytest.fixture
def measure(monkeypatch):
    """Do some work, and check each estimate against the widest array that its formula makes for a row in doubles."""
    evaluate, checked = decide.evaluate, []

    def measured(tier, formula, rows, size):
        parts = list(evaluate(tier, formula, rows, size))  # this fills the caches
        if tier is FLOATS and len(rows) > 1:
            with calls(Balls, "__init__") as made:
                tier.run(formula, np.full(100, rows[0]))
            checked.append((max(mid.size for _, mid, _ in made) / 100, size))
        return iter(parts)

    def check(work, *arguments):
        monkeypatch.setattr(decide, "FLOATS_FROM", -np.inf)
        for module in (decide, real, points, rules, duals):
            monkeypatch.setattr(module, "evaluate", measured)
        work(*arguments)
        assert checked and all(widest <= 2 * size for widest, size in checked), checked

    return check


def general(outliers, *steps):
    atoms = np.random.default_rng(0).integers(-9, 10, (RANK + outliers, 2 * RANK))
    return start(atoms, RANK, RANK, *steps)


@pytest.mark.parametrize(
    ("outliers", "step"),
    [
        (30, {"rule": "cover", "repeats": [], "cells": FACETS.tobytes().hex()}),
        (2, {"rule": "representations", "cells": FACETS[:2].tobytes().hex()}),
        (7, {"rule": "bp-duals", "complement": [5, 6, 7, 8, 9], "points": [0, 1], "cells": "0a0c0e101214" * 2}),
    ],
    ids=["cover", "representations", "bp-duals"],
)
def test_points_polar_rules_and_signal_rules_estimate_their_work(outliers, step, measure):
    measure(general(outliers, {"rule": "lemma2"}).accept, step)


def test_polar_rules_count_every_entry_of_the_metric():
    with calls(polar_rules, "Maximum") as maxima:
        general(0)
    assert [size for *_, size in maxima] == [RANK**2]


def test_cover_estimates_the_work_of_its_sides(measure):
    space = general(0).subspace()
    measure(cover.check_sides, space, FACETS, FACETS ^ 1, np.arange(2), Node(None, "cells"))


def test_rules_estimate_the_work_of_coherences(measure):
    proof = general(30, {"rule": "lemma2"})
    measure(rules._Coherences, proof.dual_points, proof.outliers)


@pytest.mark.parametrize(
    "step",
    [
        {"rule": "bp-atoms", "cells": "0002040608" * 5},
        {"rule": "bp-sweep", "ties": False, "patterns": "0002", "cells": "0002040608" * 2},
    ],
    ids=["bp-atoms", "bp-sweep"],
)
def test_duals_estimate_their_work(step, measure):
    """The corners of a simplex, whose only null vector has equal entries."""
    proof = begin(Sparsity, [*np.eye(4, dtype=int), [-1] * 4], {}, normalize=False)
    measure(proof.accept, step | {"size": 1, "basis": [0, 1, 2, 3]})
