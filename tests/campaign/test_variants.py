"""A short run of the campaigns on complex atoms, noise, radii, symmetry and parts, and planted faults in each."""

from collections import Counter

import numpy as np
import pytest

from certify.kernel.complex import partition as complex_partition
from certify.kernel.complex.tolerance import ComplexMembers
from certify.kernel.node import Node
from certify.kernel.noise import cluster, gain, pursuit
from certify.kernel.tolerance import lasso, radius
from tests.campaign import asymmetries, corners, lies, mutants, variant_answers, variant_mutants, variants
from tests.campaign.trials import faults


def tally(module, numbers):
    outcomes = Counter()
    assert next(faults(module.campaign, 0, numbers, outcomes), None) is None
    return outcomes


def test_answers_are_true():
    assert tally(variant_answers, range(14)).keys() >= variants.VARIANTS.keys()


def test_mutants_are_rejected_or_true():
    outcomes = tally(variant_mutants, range(0, 10 * mutants.EACH, 10))
    assert min(outcomes["as edited: rejected"], outcomes["restated from the surviving steps: true"]) > 5


def test_the_rules_about_the_gain_are_common():
    outcomes = tally(variant_mutants, range(3 * mutants.EACH, 4 * mutants.EACH))
    assert min(outcomes["rule noise-gain"], outcomes["rule noise-signal"]) > 5


def test_no_corner_refutes_a_tolerance():
    assert tally(corners, range(6))["members judged by the oracle"] > 20


def test_no_symmetry_outlives_the_move_of_an_atom_that_breaks_it():
    assert tally(asymmetries, range(16)).keys() >= {"orbits: rejected", "orbit-independent: rejected"}


def unchecked(reason):
    reject = Node.reject
    return Node, "reject", lambda node, text: None if reason in text else reject(node, text)


def half_moves(self, _):
    return self.real.moves[::2] / 2


PLANTED = {
    "a cost ignores imaginary parts": (variant_answers, (complex_partition, "modulus", lambda t, x, _: t.abs(x))),
    "the gain ignores the distance": (
        variant_answers,
        (gain.Outliers, "distances", lambda _, t, rows: t.lift(np.ones(len(rows), int))),
    ),
    "OMP does not stop at lambda": (variant_answers, (pursuit.Stopped, "_exceeds", lambda *_: True)),
    "a zero minimiser is right": (
        variant_answers,
        (cluster.PointLassos, "preserves", cluster.PointLassos.lasso_standing),
    ),
    "any vector is null": (variant_mutants, unchecked("not a null vector")),
    "a Lasso need not be optimal": (variant_mutants, unchecked("exceeds lambda")),
    "any signal breaks a small lambda": (variant_mutants, unchecked("is too small")),
    "any outlier has the largest gain": (variant_mutants, unchecked("has a larger gain")),
    "search is trusted about the Lasso": (lies, unchecked("exceeds lambda")),
    "a flip may lie anywhere": (variant_mutants, (radius, "_confirm_near", lambda *_: None)),
    "a symmetry may change products": (asymmetries, unchecked("changes an inner product")),
    "complex atoms move half as far": (corners, (ComplexMembers, "_coordinate_moves", half_moves)),
    "a Lasso's support never changes": (corners, (lasso._Minimiser, "firm", lambda _: True)),
}
# The trials before these catch nothing, and are skipped.
FIRST_CAUGHT = {
    "the gain ignores the distance": 8,
    "OMP does not stop at lambda": 102,
    "a zero minimiser is right": 4,
    "any vector is null": 44,
    "a Lasso need not be optimal": 485,
    "any signal breaks a small lambda": 263,
    "any outlier has the largest gain": 572,
    "search is trusted about the Lasso": 50,
    "a flip may lie anywhere": 960,
    "a symmetry may change products": 48,
    "complex atoms move half as far": 9,
    "a Lasso's support never changes": 43,
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_caught(monkeypatch, name):
    (module, fault), first = PLANTED[name], FIRST_CAUGHT.get(name, 0)
    monkeypatch.setattr(*fault)
    found = faults(module.campaign, 0, range(first, first + 2000), Counter())
    assert any("the oracle finds" in text or "the flip of" in text for text in found)
