"""However a sweep is cut into parts, and wherever they run, it proves the same."""

import os
import random
from collections import Counter
from functools import partial
from itertools import combinations

import numpy as np
import pytest

import certify
from certify.exact import decide
from certify.exact.errors import Rejected
from certify.exact.tiers import ARBS, FLOATS
from certify.kernel import workers
from certify.kernel.dictionary import Dictionary
from certify.kernel.node import Node
from certify.kernel.sparsity import Sparsity, spark, sweep
from certify.runtime import workers as pools
from tests import oracle
from tests.campaign import answers
from tests.campaign.boundaries import small_parts
from tests.campaign.trials import faults

# Only the last four atoms are dependent, so only the last parts of a sweep hold a failure.
LATE = [*np.eye(7, dtype=int).tolist(), [0, 0, 0, 0, 1, 1, 1]]


def dictionary(atoms, normalize=True):
    return Dictionary([list(map(str, atom)) for atom in atoms], False, normalize)


def accepted(atoms):
    """The sweeps that the kernel accepts, as (condition, size), and all that it then claims."""
    proof, found = Sparsity(dictionary(atoms), Node({}, "question")), set()
    for size in range(1, 5):
        common = {"size": size, "ties": False}
        steps = {name: {"rule": "sweep", "condition": name, **common} for name in ("prc", "drc", "omp")}
        steps["bp"] = {"rule": "bp-sweep", "basis": list(range(7)), "patterns": "", "cells": "", **common}
        for name, step in (steps | {"independent": {"rule": "independent", "size": size}}).items():
            try:
                proof.accept(step)
                found.add((name, size))
            except Rejected:
                continue
    return found, proof.facts()


@pytest.fixture(scope="module")
def whole():
    return accepted(LATE)


def test_whole_sweeps_accept_what_the_oracle_finds(whole):
    holds = {(name, m) for m in (1, 2) for name, word in oracle.level_verdicts(LATE, m).items() if word == "holds"}
    expected = {(name, m) for name, m in holds if name in oracle.LADDER} | {("independent", m) for m in (1, 2, 3)}
    assert whole[0] == expected


@pytest.mark.parametrize("seed", range(4))
def test_small_parts_prove_the_same(whole, seed):
    with small_parts(random.Random(seed)):
        assert accepted(LATE) == whole


def test_worker_processes_prove_the_same(whole, monkeypatch):
    monkeypatch.setattr(pools, "START_SECONDS", 0)
    monkeypatch.setattr(pools, "HANDOVER_SECONDS", 0)
    monkeypatch.setattr(sweep, "PART", 0)
    monkeypatch.setattr(spark, "PART", 40)
    places = Counter()

    def located(work, part):
        return os.getpid(), work(part)

    def counting(spread, work, parts):
        for place, answer in spread(partial(located, work), parts):
            places[place] += 1
            yield answer

    with pools.spread(2, None), workers.using(partial(counting, workers._map.get())):
        assert accepted(LATE) == whole
    assert os.getpid() not in places
    assert places.total() > 40


@pytest.mark.parametrize("tier", [FLOATS, ARBS])
@pytest.mark.parametrize("name", ["prc", "omp"])
def test_a_family_is_dropped_only_if_every_support_in_it_holds(name, tier):
    """Nearly orthogonal atoms, at distances on both sides of where the condition begins to fail."""
    rng, outcomes = np.random.default_rng(0), Counter()
    for spread in range(2, 14):
        atoms = (40 * np.eye(5, dtype=int) + rng.integers(-spread, spread + 1, (5, 5))).tolist()
        normalize, supports = spread % 2 == 0, combinations(range(5), 3)
        failing = [{*s} for s in supports if oracle.check(atoms, s, normalize)["verdicts"][name] == "fails"]
        work = sweep.Sweep(dictionary(atoms, normalize), name, 3, tier)
        for depth in (1, 2):
            prefixes = np.array(list(combinations(range(5), depth)))
            for prefix, kept in zip(prefixes.tolist(), work.unproved(work.bound, prefixes, 1), strict=True):
                outcomes[bool(kept), any({*prefix} <= support for support in failing)] += 1
    assert outcomes[False, True] == 0
    assert min(outcomes[False, False], outcomes[True, True]) > 5


def test_a_box_in_small_batches_has_the_same_outcome():
    def hunted():
        sizes = {"atoms": 3, "dimension": 3, "max_entry": 1}
        none, found = (certify.hunt(x, exhaustive=True, jobs=1, **sizes) for x in ("omp_ratio > 9", "omp and not prc"))
        return none.outcome, none.box["decided"], found.result.certificate()["dictionary"]

    expected = hunted()
    assert expected[0] == "none" and expected[1] > 100
    with small_parts(random.Random(0)):
        assert hunted() == expected


def test_the_campaigns_notice_a_fault_that_needs_several_parts(monkeypatch):
    in_parts = decide.in_parts

    def first_part_again(work, rows, step, threads=False):
        return in_parts(work, np.resize(np.array(rows[:step]), len(rows)), step, threads)

    monkeypatch.setattr(decide, "in_parts", first_part_again)
    assert any("but the oracle finds" in fault for fault in faults(answers.campaign, 0, range(70), Counter()))
