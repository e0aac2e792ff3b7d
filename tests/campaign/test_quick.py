"""A short run of each campaign, and planted faults that the campaigns must find."""

from collections import Counter
from itertools import islice

import pytest
from flint import arb

from certify.kernel.node import Node
from certify.kernel.partition import proof as partition
from certify.kernel.tolerance import cluster, members, omp, signal, tilt, vertices
from tests.campaign import answers, lies, mutants, parsers, peers, tolerances, tolerant_mutants
from tests.campaign.trials import faults


def tally(module, count):
    outcomes = Counter()
    assert list(islice(faults(module.campaign, 0, range(count), outcomes), 3)) == []
    return outcomes


def first_fault(module, count):
    return next(faults(module.campaign, 0, range(count), Counter()), "")


def test_mutants_are_rejected_or_true():
    outcomes = tally(mutants, 21 * mutants.EACH)
    assert min(outcomes[name] for name in ("as edited: true", "as edited: rejected")) > 50
    assert outcomes["restated from all its steps: true"] > 50


def test_lies_change_no_verdict():
    outcomes = tally(lies, len(lies.TURNS))
    assert min(outcomes["answered in full"], outcomes["left partly open"]) > 3


@pytest.mark.skipif(bool(peers.missing()), reason="needs pycddlib and lrs")
def test_the_peers_find_the_same_dual_points():
    assert tally(peers, 120)["degenerate"] > 30


def test_answers_equal_the_oracle():
    assert tally(answers, 70)["with a tie"] > 0


def test_parsers_read_or_refuse():
    assert len(tally(parsers, 2000)) == 2 * len(set(parsers.PARSERS))


@pytest.mark.parametrize("reason", ["is not feasible", "do not span the inliers"])
def test_a_rule_that_skips_a_check_is_caught(monkeypatch, reason):
    reject = Node.reject
    monkeypatch.setattr(Node, "reject", lambda node, text: None if reason in text else reject(node, text))
    assert "a false certificate is accepted" in first_fault(mutants, 21 * mutants.EACH)


def test_a_tie_that_is_taken_to_hold_is_caught(monkeypatch):
    standing = partition.Partition.standing

    def lenient(proof, name):
        found = standing(proof, name)
        return type(found)(-1, -1) if found.tie else found

    monkeypatch.setattr(partition.Partition, "standing", lenient)
    assert "but the oracle finds the sign 0" in first_fault(answers, 70)


def test_no_member_of_a_tolerance_refutes_its_claims():
    outcomes = tally(tolerances, 16)
    assert outcomes["members judged by the oracle"] > 25
    assert outcomes["bounds searched"] > 60


def test_mutants_with_a_tolerance_are_rejected_or_true():
    outcomes = tally(tolerant_mutants, 2 * mutants.EACH)
    assert min(outcomes[name] for name in ("as edited: true", "as edited: rejected")) > 3


def afterwards(kind, **changes):
    """The constructor of a class, followed by changes to some attributes."""
    original = kind.__init__

    def changed(self, *arguments):
        original(self, *arguments)
        for name, change in changes.items():
            setattr(self, name, change(self))

    return kind, "__init__", changed


WEAKENED = {
    "atoms move a fifth less": afterwards(members.Members, errors=lambda self: self.errors * arb("0.8")),
    "the span does not tilt": afterwards(tilt.Tilt, shift=lambda self: self.outlier_error),
    "the inradius does not shrink": afterwards(tilt.Tilt, least_r=lambda self: self.r),
    "no dual point appears": afterwards(vertices.Vertices, small_slack=lambda self: self.error * 0 - 1),
    "coefficients do not change": afterwards(signal.Projection, miss=lambda self: self.miss * 0),
    "the residual does not move": afterwards(signal.Projection, drift=lambda self: self.drift * 0),
    "OMP never stops early": (omp, "above_zero", lambda _: True),
    "an isolated point stays so": (cluster.TolerantClass, "isolated", property(lambda self: self.centre.isolated)),
}
# The trials before these catch nothing, and are skipped.
FIRST_CAUGHT = {"no dual point appears": 34, "OMP never stops early": 275, "an isolated point stays so": 83}


@pytest.mark.parametrize("name", WEAKENED)
def test_a_weakened_lemma_is_caught(monkeypatch, name):
    monkeypatch.setattr(*WEAKENED[name])
    first = FIRST_CAUGHT.get(name, 0)
    assert "for the member" in next(faults(tolerances.campaign, 0, range(first, first + 400), Counter()), "")
