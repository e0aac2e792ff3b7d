"""The vectors that are shown, against their definitions worked out in doubles."""

import numpy as np
import pytest

from certify.exact.tiers import ARBS
from certify.kernel.noise.gain import NoisyPartition
from certify.kernel.noise.pursuit import NoisyPursuit
from certify.kernel.partition.split import DUAL_POINTS
from certify.kernel.pursuit.proof import Pursuit
from certify.logic import noisy_vectors, vectors
from tests.kernel.support import BASIS, begin, cells, with_basis

ATOMS = np.array([[3, 4, 0], [0, -2, 0], [1, 2, 12]])
UNIT = ATOMS / np.linalg.norm(ATOMS, axis=1)[:, None]
FORMS = pytest.mark.parametrize("gram", [False, True], ids=["coordinates", "gram"])


def given(gram):
    return ATOMS @ ATOMS.T if gram else ATOMS


def coordinates(gram, formula, *arguments):
    found = ARBS.run(formula, *arguments).astype(float)
    return found @ ATOMS if gram else found


@FORMS
def test_dual_points_lie_in_the_subspace_and_touch_their_cells(gram):
    points = with_basis(given(gram), 2, 2, {"rule": "lemma2"}, is_gram=gram).fact(DUAL_POINTS)
    found = coordinates(gram, vectors.dual_points, points, np.arange(2))
    assert found == pytest.approx(np.array([[3, -1, 0], [1 / 3, 1, 0]]))


@FORMS
def test_a_signal_and_what_each_projection_leaves_of_it(gram):
    question = {"signal": {"atoms": [1, 0], "coefficients": ["-1", "2"]}}
    proof = begin(Pursuit, given(gram), question, {"rule": "span", "basis": [0, 1, 2]}, is_gram=gram)
    assert coordinates(gram, vectors.signal, proof) == pytest.approx([6, 10, 0])
    for atoms, left in (([], [6, 10, 0]), ([1], [6, 0, 0]), ([1, 0], [0, 0, 0])):
        projection = proof.target.projection(np.array(atoms, np.intp))
        assert coordinates(gram, vectors.residual, proof, projection, len(atoms) == 2) == pytest.approx(left)


def test_a_last_residual_is_shown_as_exactly_zero_only_where_it_is():
    def last(kind, signal, **more):
        question = {"signal": {"coordinates": signal}} | more
        proof = begin(kind, ATOMS[:2], question, {"rule": "span", "basis": [0, 1]})
        atoms = np.array([1] if more else [0, 1])
        return ARBS.run(vectors.residual, proof, proof.target.projection(atoms), True)

    assert all(x.is_zero() for x in last(Pursuit, ["1/3", "1", "0"]))
    assert last(Pursuit, ["1", "1", "5"]).astype(float) == pytest.approx([0, 0, 5])
    for stop in ({"steps": 1}, {"lambda": "2"}):
        assert last(NoisyPursuit, ["1", "-9", "0"], **stop).astype(float) == pytest.approx([1, 0, 0])


def test_a_gram_matrix_shows_the_last_residual_on_the_atoms_that_give_it():
    """Atom 1 is twice atom 0, so a_1 − 2a_0 is zero though its coefficients are not."""
    question = {"signal": {"atoms": [1], "coefficients": ["1"]}}
    proof = begin(Pursuit, [[1, 2], [2, 4]], question, {"rule": "span", "basis": [0]}, is_gram=True)
    found = ARBS.run(vectors.residual, proof, proof.target.projection(np.array([0])), True)
    assert found.astype(float) == pytest.approx([-2, 1])


@FORMS
def test_the_signals_that_break_a_small_lambda(gram):
    """The outlier's shadow is (5/3·φ_0 − 2/3·φ_1)/√149, so its cell is +0 −1. The noise is 3 along the last axis."""
    steps = (
        {"rule": "noise-gain", "cells": cells("+0 -1"), "worst": [2]},
        {"rule": "noise-signal", "coefficients": ["7", "5"]},
    )
    proof = begin(NoisyPartition, given(gram), {"inliers": [0, 1], "noise": "3"}, BASIS, *steps, is_gram=gram)
    point = np.array([1 / 3, 1, 0])
    gain = UNIT[2, 2] / (1 - UNIT[2] @ point)
    for kind, inside in (("lasso", 7 * ATOMS[0] - 5 * ATOMS[1]), ("omp", gain * 3 * point)):
        assert coordinates(gram, noisy_vectors.signal, proof, kind) == pytest.approx(np.add(inside, [0, 0, 3]))


def test_the_projection_onto_no_atom_has_every_coordinate():
    proof = begin(Pursuit, ATOMS[:2], {"signal": {"coordinates": ["1", "1", "1"]}})
    assert ARBS.run(vectors.in_space, proof.target.projection(np.arange(0))).tolist() == [0, 0, 0]
