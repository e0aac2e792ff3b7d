"""The Lasso and stopped OMP are carried over a tolerance exactly as far as lemmas E17 to E20 allow.

Each lemma's margin is worked out here in plain doubles, as a function of the size of the moves.
"""

from fractions import Fraction
from functools import partial
from math import inf

import numpy as np
import pytest
from scipy.optimize import brentq

from certify.kernel.node import Node
from certify.kernel.noise.cluster import NoisyCluster
from certify.kernel.noise.pursuit import NoisyPursuit
from certify.kernel.tolerance.section import widen
from tests import lasso_oracle as oracle
from tests.kernel.sparsity.support import within
from tests.kernel.support import HOLDS, OPEN, STRICTLY, begin, group
from tests.kernel.tolerance.support import close, ends, turned

ATOMS = [[2, 0, 0], [-1, -2, 0], [0.5, 0, 1], [0, 0.25, -1.5]]
SHARES, SIGNAL_SHARE, LEVEL = np.array([1, 2, 3, 5]), 4, 1.5  # how far each atom and the signal move, in proportion


class Example:
    def __init__(self, signal, atoms=ATOMS, inliers=(0, 1), steps=None):
        self.atoms, self.signal, self.inliers = np.array(atoms, float), np.array(signal, float), list(inliers)
        x = min(oracle.vertices(oracle.stretches(self.atoms, self.signal), LEVEL), key=list)
        self.support, self.x = list(x), np.array(list(x.values()))
        self.residual = self.signal - self.x @ self.atoms[self.support]
        question = {"signal": {"coordinates": turned([signal])[0]}, "inliers": self.inliers, "lambda": str(LEVEL)}
        cell = [2 * j + int(c < 0) for j, c in x.items()]
        evidence = [{"rule": "lasso", "cell": cell}, {"rule": "omp"}]
        question |= {"steps": steps} if steps else {}
        self.centre = begin(NoisyPursuit, turned(atoms), question, *evidence, normalize=False)

    def nearby(self, size):
        half = Fraction(size) / 2
        signal = {"read": self.centre.question["signal"]["coordinates"], "entries": str(half * SIGNAL_SHARE)}
        section = {"entries": [str(half * int(x)) for x in SHARES], "signal": signal, "evidence": []}
        return widen(self.centre, self.centre.dictionary, Node(section, "tolerance"))

    def products(self, size, residual, drift):
        """Lemma E11: the least and the largest size of each atom's product with a member's residual."""
        longest = (np.linalg.norm(self.atoms, axis=1) + size * SHARES).max()
        change = longest * drift + size * SHARES * np.linalg.norm(residual)
        return abs(self.atoms @ residual) - change, abs(self.atoms @ residual) + change

    def zero(self, size):
        return LEVEL - self.products(size, self.signal, size * SIGNAL_SHARE)[1].max()

    def miss(self, size):
        return size * (SIGNAL_SHARE + SHARES[self.support].max(initial=0) * abs(self.x).sum())

    def firm(self, size):
        inverse = np.linalg.inv(self.atoms[self.support] @ self.atoms[self.support].T)
        tilt = size * SHARES[self.support].max() * np.sqrt(abs(inverse).sum())
        drift = self.miss(size) + tilt / (1 - tilt) * np.linalg.norm(self.residual)
        slacks = LEVEL - np.delete(self.products(size, self.residual, drift)[1], self.support)
        return min(*slacks, *(abs(self.x) - np.sqrt(inverse.diagonal()) / (1 - tilt) * drift))

    def kept(self, size):
        length = np.linalg.norm(self.residual)
        masses = 2 * abs(self.x).sum() + (length + self.miss(size)) ** 2 / (2 * LEVEL)
        drift = self.miss(size) + np.sqrt(size * SHARES[self.inliers].max() * length * masses)
        return LEVEL - np.delete(self.products(size, self.residual, drift)[1], self.inliers).max()

    def after_the_first(self, side, size):
        """How far the bounds on the products lie from λ, once OMP has selected atom 0."""
        x = self.atoms[0] @ self.signal / 4
        residual = self.signal - x * self.atoms[0]
        drift = size * (SIGNAL_SHARE + abs(x) + np.linalg.norm(residual) / 2)
        return self.products(size, residual, drift)[side][1:].max() - LEVEL

    def either_side(self, margin):
        """The proofs just inside and just outside the size at which a margin vanishes."""
        edge = brentq(margin, 0, 0.2, xtol=1e-15)
        return self.nearby(edge * (1 - 1e-6)), self.nearby(edge * (1 + 1e-6))


def test_lambda_trivial_is_enclosed_and_bounds_lambda_safe():
    example = Example([3, -4, 1])
    least, most = (x.max() for x in example.products(0.01, example.signal, 0.01 * SIGNAL_SHARE))
    proof = example.nearby(0.01)
    assert ends(proof.value("lambda_trivial")) == close(least, most)
    assert ends(proof.value("lambda_safe")) == close(0, most)
    assert ends(proof.value("l1_norm")) == (0, inf)


def test_the_minimiser_stays_zero_while_no_product_can_reach_lambda():
    example = Example([0.25, -0.125, 0.75])
    inside, outside = example.either_side(example.zero)
    assert (inside.standing("lasso"), outside.standing("lasso")) == (HOLDS, OPEN)
    assert inside.facts()["lasso_support"] == [] and inside.standing("lasso_unique") == HOLDS
    assert "lasso_support" not in outside.facts() and outside.standing("lasso_unique") == OPEN


@pytest.mark.parametrize(
    ("signal", "support", "standing"),
    [([3, 0.40625, 0], [0, 1], HOLDS), ([4, 4, 0.5], [0, 1], HOLDS), ([4, 0, 3], [0, 3], STRICTLY)],
    ids=["a small coefficient is at stake", "a product is", "with outliers"],
)
def test_the_support_is_kept_while_the_kkt_conditions_stay_strict(signal, support, standing):
    example = Example(signal)
    inside, outside = example.either_side(example.firm)
    assert (inside.standing("lasso"), inside.facts()["lasso_support"]) == (standing, support)
    assert "lasso_support" not in outside.facts() and outside.standing("lasso") != STRICTLY


@pytest.mark.parametrize("signal", [[3, 0.375, 0.25], [0.75, 0, 0.25]], ids=["an idle inlier", "a zero minimiser"])
def test_the_verdict_outlasts_the_support_while_no_outlier_can_be_tight(signal):
    example = Example(signal)
    inside, outside = example.either_side(example.kept)
    assert (inside.standing("lasso"), outside.standing("lasso")) == (HOLDS, OPEN)
    assert "lasso_support" not in inside.facts()


def test_a_failure_that_is_not_firm_is_withheld():
    example = Example([0.75, 0, 3])
    assert example.centre.standing("lasso") == STRICTLY and example.nearby(0.2).standing("lasso") == OPEN


@pytest.mark.parametrize(("signal", "side", "standing"), [([5, 0, 0.75], 1, HOLDS), ([5, 0, 1.25], 0, STRICTLY)])
def test_omp_surely_stops_or_surely_goes_on_while_lambda_lies_outside_the_bounds(signal, side, standing):
    example = Example(signal)
    inside, outside = example.either_side(partial(example.after_the_first, side))
    assert (inside.standing("omp"), outside.standing("omp")) == (standing, OPEN)


def test_omp_stops_after_its_steps():
    proof = Example([5, 0, 1.25], steps=1).nearby(1e-3)
    assert proof.standing("omp") == HOLDS and proof.facts()["selected"] == [0]


def pursued(atoms, signal, tolerance, inliers=(0,), **parts):
    question = {"signal": {"coordinates": list(map(str, signal))}, "inliers": list(inliers)} | parts
    return within(tolerance, begin(NoisyPursuit, atoms, question, {"rule": "omp"}, normalize=False))


def test_no_support_is_kept_if_its_atoms_may_become_dependent():
    question = {"signal": {"coordinates": ["3"]}, "lambda": "1"}
    centre = begin(NoisyPursuit, [[1]], question, {"rule": "lasso", "cell": [0]}, normalize=False)
    assert ["lasso_support" in within(x, centre).facts() for x in ("1/10", "2")] == [True, False]


@pytest.mark.parametrize(
    ("signal", "tolerance", "parts", "standing"),
    [
        ([1, 1], "1e-6", {"steps": 1}, OPEN),
        ([3, "1 + 1e-30"], "0", {"lambda": "1"}, OPEN),
        ([3, 2], "1e-6", {"lambda": "1"}, STRICTLY),
    ],
    ids=[
        "one of the last choices is an outlier",
        "doubles cannot tell a product from lambda",
        "every atom is selected",
    ],
)
def test_the_ways_in_which_a_run_can_end(signal, tolerance, parts, standing):
    proof = pursued([[1, 0], [0, 1]], signal, tolerance, **parts)
    assert proof.standing("omp") == standing
    assert proof.facts().get("selected") == (None if standing == OPEN else [0, 1])


def test_without_lambda_omp_takes_all_its_steps_and_nothing_is_said_of_the_lasso():
    proof = pursued([[1, 0], [0, 1]], [3, "1/100"], "1e-6", steps=2)
    assert proof.standing("omp") == STRICTLY and proof.facts()["selected"] == [0, 1]
    assert proof.standing("lasso") == OPEN and "lasso_support" not in proof.facts()


def test_omp_may_stop_or_select_any_atom_once_its_atoms_may_be_dependent():
    runs = pursued([[1, 0, 0], [0, 1, 0], [0, 0, 1]], [9, 8, 0], ["1", "0", "0"], **{"lambda": "1000"}).outcomes.runs
    assert runs.after(frozenset([0])) == ([1, 2], True)


def points(atoms, labels, cells, tolerance, level="1"):
    groups = [group("lasso", j, {"rule": "lasso", "cell": cell}) for j, cell in cells.items()]
    question = {"labels": list(labels), "lambda": level}
    return within(tolerance, begin(NoisyCluster, atoms, question, *groups, normalize=False))


@pytest.mark.parametrize(
    ("first", "cell", "standing", "support"),
    [
        ([3, 0, 0], [2], HOLDS, [1]),
        ([3, 1, 0], [2], HOLDS, None),
        ([1, 0, 0], [], OPEN, None),
        (["1/2", 0, 0], [], STRICTLY, []),
        ([0, 0, 3], [6], STRICTLY, [3]),
        ([3, 0, 1], [2], OPEN, None),
    ],
    ids=["firm", "an idle inlier", "it may be zero", "it is zero", "an outlier", "an idle outlier"],
)
def test_a_point_keeps_to_its_class_only_if_its_minimiser_is_surely_nonzero(first, cell, standing, support):
    proof = points([first, [1, 0, 0], [0, 1, 0], [0, 0, 1]], "aaab", {0: cell}, "1e-6")
    assert proof.preserves(0) == standing and proof.facts()["points"][0].get("lasso_support") == support
    assert ends(proof.lassos[0].error()) == (0, 0 if standing == HOLDS else 1)


def test_a_firm_minimiser_is_not_zero_even_if_lambda_trivial_may_be_below_lambda():
    proof = points([["1.001", 0], [1, 0], [0, 100]], "aab", {0: [2]}, "1e-4")
    assert proof.preserves(0) == HOLDS and ends(proof.lassos[0].value("lambda_trivial"))[0] < 1


def test_a_point_is_a_signal_that_moves():
    proof = points(turned([[3, 0], [2, 0]]), "aa", {0: [2], 1: [0]}, "1/200")
    change = [3.01 * 0.01 + 0.01 * length for length in (3, 2)]
    assert ends(proof.value("lambda_trivial")) == close(6 - change[0], 6 + change[1])
    assert ends(proof.value("lambda_safe")) == close(0, 6 + change[0])
    assert ends(proof.of_centre()["values"]["preserving_share"]) == (1, 1) and "subspaces" in proof.of_centre()


def test_a_lone_point_has_no_minimiser_but_zero():
    assert points([[1]], "a", {0: []}, "1/10").preserves(0) == STRICTLY
